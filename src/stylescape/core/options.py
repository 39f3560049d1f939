"""The settings that users choose. Imports nothing heavy, so that --help can list them."""

from dataclasses import dataclass
from typing import Literal

Frame = Literal["whole", "thesis"]
Segmentation = Literal["slic", "watershed", "felzenszwalb"]
Space = Literal["lda", "pair", "pca", "all"]
Average = Literal["past", "published"]


@dataclass(frozen=True)
class Measuring:
    """How images are measured."""

    frame: Frame = "whole"
    segmentation: Segmentation = "slic"
    slic_k: int = 10
    model: str = "facebook/dinov2-small"  # for the set `neural`: a name or a folder


@dataclass(frozen=True)
class Tracing:
    """How the evolution of style is traced."""

    space: Space | None = None  # None: "lda", or "all" where each state is one row
    pair: tuple[str, str] | None = None  # the two features of the space "pair"; None: the best
    dimensions: int | None = None  # None: every axis that survives validation
    average: Average = "past"
    standardize: bool = True
    seed: int = 0
