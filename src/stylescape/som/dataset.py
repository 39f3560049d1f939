"""The rows that a map is trained on or asked about, read a block at a time on all cores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import row_slices, unit_length
from stylescape.core.nearest import NeighbourIndex
from stylescape.core.sieve import SievedIndex, worth_sieving
from stylescape.core.threads import in_threads
from stylescape.som.grid import Grid

CHUNK_CELLS = 1 << 20  # of the table, read at a time
RandomState = int | np.random.Generator | np.random.RandomState | None


def generator(state: RandomState) -> np.random.Generator:
    """Make a generator from any seed that scikit-learn or NumPy accepts."""
    if isinstance(state, np.random.Generator):
        return state
    if not (state is None or isinstance(state, np.random.RandomState)):
        state = np.random.RandomState(state)
    return np.random.default_rng((state or np.random).randint(2**31 - 1))


def fixed_generator() -> np.random.Generator:
    """Give the draws of a step that samples only to save time, and so should need no seed."""
    return np.random.default_rng(0)


@dataclass(frozen=True)
class Matches:
    """Where rows fall on a map."""

    units: IntArray
    runners_up: IntArray
    errors: FloatArray  # each row's distance from its unit
    mass: FloatArray  # each row's weight

    def quality(self, grid: Grid) -> tuple[float, float]:
        """Give the quantisation error and the topographic error."""
        apart = ~grid.adjacent(self.units, self.runners_up)
        shares = self.mass / self.mass.sum()
        return float((self.errors * shares).sum()), float(shares[apart].sum())


@dataclass(frozen=True)
class Dataset:
    """A table, which is never copied whole, with its rows' weights and its metric."""

    values: FloatArray
    mass: FloatArray
    cosine: bool = False

    def __len__(self) -> int:
        return len(self.values)

    def read(self, which: IntArray | slice) -> FloatArray:
        """Give some rows as the map sees them."""
        return unit_length(self.values[which]) if self.cosine else self.values[which]

    @cached_property
    def order(self) -> IntArray:
        """The rows in an order that their values alone decide, whatever order they came in."""
        width: int = self.values.shape[1]
        mixing = fixed_generator().uniform(0.5, 1, width)

        def mixed(part: slice) -> FloatArray:
            block = np.ascontiguousarray(self.values[part], np.float64)
            keys = np.einsum("ij,j->i", block, mixing)
            if (gaps := np.isnan(keys)).any():
                keys[gaps] = np.einsum("ij,j->i", np.nan_to_num(block[gaps], nan=np.pi), mixing)
            return keys

        keys = np.concatenate(in_threads(mixed, row_slices(len(self), width, CHUNK_CELLS // 4)))
        order = np.argsort(keys)  # many times quicker than a stable sort, which only ties need
        return order if np.diff(keys[order]).all() else np.lexsort((self.mass, keys))

    @cached_property
    def _even(self) -> bool:
        return bool(self.mass.min() == self.mass.max())

    def draw(self, count: int, random: np.random.Generator) -> IntArray:
        """Choose up to ``count`` different rows, whatever their weights."""
        return self.order[np.sort(random.choice(len(self), min(count, len(self)), replace=False))]

    def subset(self, which: IntArray) -> "Dataset":
        """Copy some of the rows."""
        values = self.values  # `take` is quicker, but would read all of any other matrix
        rows = (
            values.take(which, axis=0)
            if isinstance(values, np.ndarray) and values.flags.c_contiguous
            else values[which]
        )
        return Dataset(rows, self.mass[which], self.cosine)

    def sample(self, count: int, random: np.random.Generator) -> "Dataset":
        """Draw ``count`` rows that stand for all of them; give all if there are no more."""
        if count >= len(self):
            return self
        if self._even:
            return self.subset(self.draw(count, random))
        shares = self.mass[self.order] / self.mass.sum()
        which = self.order[np.sort(random.choice(len(self), count, p=shares))]
        return Dataset(self.values[which], np.ones(count), self.cosine)

    def match(self, weights: FloatArray, *, exact: bool = True) -> Matches:
        """Find each row's two nearest units; its distance is good to float32 unless ``exact``."""
        index = (SievedIndex if worth_sieving(len(self), weights) else NeighbourIndex)(weights)
        best, errors = np.empty((len(self), 2), np.intp), np.empty(len(self))

        def search(part: slice) -> None:
            block = self.read(part)
            best[part], rough = index.rank(block, 1)
            errors[part] = (index.distances(block, best[part, :1]) if exact else rough)[:, 0]

        in_threads(search, index.tasks(len(self)))
        return Matches(best[:, 0], best[:, 1], errors**2 / 2 if self.cosine else errors, self.mass)

    def parts(self) -> list[slice]:
        """Cut the rows into pieces of bounded size."""
        return row_slices(len(self), self.values.shape[1], CHUNK_CELLS)

    def chunks(self) -> Iterator[tuple[slice, FloatArray]]:
        """Go through the rows in such pieces, in float64."""
        for part in self.parts():
            yield part, self.read(part).astype(np.float64)

    def totals(self, groups: IntArray, count: int) -> tuple[FloatArray, FloatArray]:
        """Add up the rows of each group, by weight, leaving out empty cells.

        Returns
        -------
        sums : (count, features)
        mass : (count, features), or (count, 1) where no cell is empty
        """
        from scipy.sparse import csc_array  # slow to import, and placing rows needs none

        width = self.values.shape[1]

        def added(part: slice) -> tuple[FloatArray, FloatArray]:
            block = self.read(part)
            layout = (self.mass[part], groups[part], np.arange(len(block) + 1))
            members = csc_array(layout, shape=(count, len(block)))
            if not np.isnan(sums := members @ block).any():
                return sums, np.zeros((count, 1))
            empty = np.isnan(block)
            return members @ np.where(empty, 0, block), members @ empty

        sums, missing = np.zeros((count, width)), np.zeros((count, 1))
        parts = row_slices(len(self), width, max(CHUNK_CELLS, 2 * count * width))
        for few in row_slices(len(parts), 1, 4):  # each part's sums are as large as the map
            for more, gaps in in_threads(added, parts[few]):
                sums += more
                missing = missing + gaps
        mass = np.bincount(groups, self.mass, count)[:, None]
        return sums, np.where(missing < mass * (1 - 1e-12), mass - missing, 0)

    def means(self, groups: IntArray, count: int) -> FloatArray:
        """Give the mean row of each group; NaN where it has no value."""
        sums, mass = self.totals(groups, count)
        return sums / np.where(mass > 0, mass, np.nan)
