"""A fitted map with its items and clusters: what tables, figures and the page are made from."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.som.grid import Grid

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Trait:
    """A feature that sets a cluster apart."""

    column: int
    effect: float  # signed: the cluster's mean less that of all items, in deviations
    words: str  # as in "vivid colour"


@dataclass(frozen=True)
class Cluster:
    """One cluster of one level."""

    name: str  # a few words, from its traits
    members: IntArray = field(repr=False)  # item numbers, most typical first
    traits: list[Trait]  # strongest first


@dataclass(frozen=True)
class Level:
    """One cut of the tree of basins. Clusters are numbered from 0, and none is empty."""

    unit_labels: IntArray  # (rows * columns,); an item's cluster is that of its unit
    clusters: list[Cluster]
    distances: FloatArray  # (clusters, clusters)

    def __repr__(self) -> str:
        return repr(Levels([self]))


class Levels(list[Level]):
    """Cuts of one tree, which print as a table."""

    def to_frame(self) -> "DataFrame":
        """Give each cluster's level, number, size, name and traits."""
        from pandas import DataFrame

        return DataFrame(
            {
                "level": len(level.clusters),
                "cluster": number,
                "size": len(cluster.members),
                "name": cluster.name,
                "traits": "; ".join(trait.words for trait in cluster.traits),
            }
            for level in self
            for number, cluster in enumerate(level.clusters)
        )

    def __repr__(self) -> str:
        brief = self.to_frame().drop(columns="traits")  # pandas would hide the sizes to fit them
        return str(brief.to_string(index=False, max_rows=60, max_colwidth=80))

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(index=False, max_rows=60))


@dataclass(frozen=True)
class Trust:
    """How sure a table's clusters are."""

    stability: FloatArray  # (items,)
    outliers: BoolArray  # (items,)
    toss_up: bool  # subsamples do not bear out the supported level


@dataclass(frozen=True)
class ClusteredMap:
    """Where each item lies on a map, and the map's clusters at several levels."""

    grid: Grid
    umatrix: FloatArray  # as `Grid.umatrix` gives it
    units: IntArray  # (items,): the flat index of each item's winning unit
    errors: FloatArray  # (items,): its distance from that unit
    levels: list[Level]  # nested, coarse to fine
    chosen: int  # the level of the column `cluster`
    supported: int  # the level that the data supports
    quantization_error: float
    topographic_error: float
    trust: Trust | None = None
    twicing: bool = False  # how the map was trained

    @property
    def shape(self) -> tuple[int, int]:
        """The map's rows and columns."""
        return self.grid.shape
