"""What is known of a study's files, apart from their features."""

from dataclasses import dataclass

import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray, IntArray


@dataclass(frozen=True)
class FileFacts:
    """The files' properties, and their copies."""

    confounds: pd.DataFrame  # of `file_properties`
    monochrome: BoolArray
    blank: BoolArray
    originals: IntArray  # for each image, the first of its copies
    duplicates: pd.DataFrame


def file_properties(facts: FloatArray, sizes: IntArray) -> pd.DataFrame:
    """Give what should not tell a group: the files' size in pixels, and their compression."""
    width, height = facts.T[:2]
    density = sizes / (width * height)
    return pd.DataFrame({"width": width, "height": height, "bytes_per_pixel": density})
