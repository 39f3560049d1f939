"""The lattice of a map: where its units lie, which are neighbours, and the U-matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.core.settings import Topology

FAINTEST = 1e-12  # a weaker pull is no pull; it would only make slow, subnormal numbers


@dataclass(frozen=True)
class Grid:
    """Units in rows and columns, one step apart, and numbered row by row.

    Only this class knows what a topology means: all other code asks it for geometry.
    """

    rows: int
    columns: int
    topology: Topology = "rectangular"
    toroidal: bool = False  # opposite edges are joined; if hexagonal, the rows are even in number

    @property
    def _hexagonal(self) -> bool:
        return self.topology == "hexagonal"

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns."""
        return self.rows, self.columns

    @property
    def size(self) -> int:
        """The number of units."""
        return self.rows * self.columns

    @property
    def row_step(self) -> float:
        """The distance from one row to the next."""
        return 3**0.5 / 2 if self._hexagonal else 1.0

    @property
    def row_shift(self) -> float:
        """How far odd rows lie to the right."""
        return 0.5 if self._hexagonal else 0.0

    @property
    def side(self) -> float:
        """The length of the side that two units' cells share."""
        return 3**-0.5 if self._hexagonal else 1.0

    @property
    def periods(self) -> tuple[float, float]:
        """The distances down and across after which a torus repeats; 0 for a flat map."""
        return self.rows * self.row_step * self.toroidal, float(self.columns * self.toroidal)

    def cell(self) -> FloatArray:
        """Give the corners of a unit's cell around its centre, as (corners, 2): across, down."""
        turns = np.arange(6) * np.pi / 3 if self._hexagonal else np.arange(0.5, 4) * np.pi / 2
        return np.column_stack([np.sin(turns), np.cos(turns)]) / (len(turns) / 2) ** 0.5

    def positions(self, *, fine: bool = False) -> FloatArray:
        """Place each unit, or with ``fine`` each cell of the U-matrix, as (n, 2): down, across."""
        split = 2 if fine else 1
        sides = [split * n if self.toroidal else split * (n - 1) + 1 for n in self.shape]
        row, column = np.indices(sides).reshape(2, -1) / split
        shift = (1 - np.abs(1 - row % 2)) * self.row_shift
        return np.column_stack([row * self.row_step, column + shift])

    def pairs_within(self, radius: float) -> tuple[IntArray, FloatArray]:
        """List the pairs of units this near, in order, as (pairs, 2), and their distances²."""
        reach = int(radius / self.row_step) + 1
        row, column = np.indices(self.shape).reshape(2, -1, 1)
        down, across = np.indices((2 * reach + 1,) * 2).reshape(2, -1) - reach
        # Steps off the edge come round, and on a flat map are then too long.
        first = np.arange(self.size)[:, None]
        second = (row + down) % self.rows * self.columns + (column + across) % self.columns
        codes = (first * self.size + second)[first < second]
        codes = codes[self._squared_distances(*np.divmod(codes, self.size)) <= radius**2]
        pairs = np.column_stack(np.divmod(np.unique(codes), self.size))
        return pairs, self._squared_distances(*pairs.T)

    def edges(self) -> IntArray:
        """List the pairs of units whose cells share a side, as (pairs, 2)."""
        return self.pairs_within(1.05)[0]

    def sides(self) -> tuple[IntArray, FloatArray]:
        """List the sides to draw: pairs of units, and the step from the first to the second.

        A torus is drawn cut open, so a side on the cut is listed from both of its units.
        """
        pairs, places = self.edges(), self.positions()
        straight = places[pairs[:, 1]] - places[pairs[:, 0]]
        steps = np.column_stack(list(map(_shortest, straight.T, self.periods)))
        cut = (steps != straight).any(axis=1)
        return np.vstack([pairs, pairs[cut, ::-1]]), np.vstack([steps, -steps[cut]])

    def adjacent(self, first: IntArray, second: IntArray) -> BoolArray:
        """Say which pairs of units touch: each has eight neighbours, or six if hexagonal."""
        return self._squared_distances(first, second) < 2.5

    def _squared_distances(self, first: IntArray, second: IntArray) -> FloatArray:
        down, across = (
            _shortest(places[first] - places[second], period)
            for places, period in zip(self._places, self.periods, strict=True)
        )
        return down**2 + across**2

    @cached_property
    def _places(self) -> FloatArray:
        return self.positions().T

    def spreading(self, sigma: float) -> Callable[[FloatArray], FloatArray]:
        """Give a function that sums (units, k) values around each unit, by exp(-l² / 2 sigma²).

        The Gaussian is applied along rows and then along columns, so no table of all pairs of
        units is made.
        """

        def bell(count: int, step: float, shift: float = 0.0) -> FloatArray:
            places = np.arange(count) * step
            apart = _shortest(places[:, None] + shift - places, count * step * self.toroidal)
            pull = np.exp((apart / sigma) ** 2 / -2)
            return np.where(pull < FAINTEST, 0, pull)

        kinds = 2 if self._hexagonal and self.rows > 1 else 1
        down = bell(self.rows, self.row_step)
        across = {n: bell(self.columns, 1.0, n * self.row_shift) for n in range(1 - kinds, kinds)}

        def spread(values: FloatArray) -> FloatArray:
            planes = values.reshape(self.rows, self.columns, -1)
            sources = [
                (down[:, n::kinds] @ planes[n::kinds].reshape(-1, planes[0].size)).reshape(
                    planes.shape
                )
                for n in range(kinds)
            ]
            result = across[0] @ sources[0]
            if kinds == 2:  # odd rows are shifted
                result[1::2] = across[1] @ sources[0][1::2] + across[0] @ sources[1][1::2]
                result[::2] += across[-1] @ sources[1][::2]
            return result.reshape(values.shape)

        return spread

    def hearts(self, labels: IntArray) -> IntArray:
        """Give the unit that lies deepest inside each label's region, as the map is drawn."""
        flat, hearts = Grid(*self.shape, self.topology), []
        for label in np.unique(labels):
            inside = labels == label
            depth = flat.spreading(1 + inside.sum() ** 0.5 / 4)(inside.astype(float))
            hearts.append(np.argmax(depth * inside))
        return np.array(hearts)

    def umatrix(self, weights: FloatArray) -> FloatArray:
        """Measure the distances between neighbouring units (Ultsch's U-matrix).

        A cell between two units holds their distance, and a unit's own cell the median of the
        cells around it. A cell between four holds (a + b) / 2√2 for the diagonals a and b; on a
        hexagonal grid, the one diagonal that joins neighbours.

        Returns
        -------
        (2 rows - 1, 2 columns - 1); on a torus one more of each, which join it up
        """
        if self.toroidal:  # two rows all round keep the odd rows odd
            margins = (2, 2), (2, 2), (0, 0)
            wrapped = np.pad(weights.reshape(*self.shape, -1), margins, "wrap")
            return Grid(self.rows + 4, self.columns + 4, self.topology).umatrix(wrapped)[4:-3, 4:-3]
        if self.size == 1:
            return np.zeros((1, 1))
        scale = np.abs(weights).max() or 1.0
        units = weights.reshape(self.rows, self.columns, -1) / scale
        padded = np.full((2 * self.rows + 1, 2 * self.columns + 1), np.nan)
        cells = padded[1:-1, 1:-1]
        cells[1::2, ::2] = np.linalg.norm(units[1:] - units[:-1], axis=2)
        cells[::2, 1::2] = np.linalg.norm(units[:, 1:] - units[:, :-1], axis=2)
        falling = np.linalg.norm(units[1:, 1:] - units[:-1, :-1], axis=2)
        rising = np.linalg.norm(units[1:, :-1] - units[:-1, 1:], axis=2)
        if self._hexagonal:
            cells[1::4, 1::2], cells[3::4, 1::2] = rising[::2], falling[1::2]
        else:
            cells[1::2, 1::2] = (falling + rising) / 8**0.5
        around = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))[::2, ::2].copy()
        if self._hexagonal:
            around[::2, :, ::2, 2] = around[1::2, :, ::2, 0] = np.nan
        cells[::2, ::2] = np.nanmedian(around, axis=(2, 3))
        return cells * scale


def _shortest(steps: FloatArray, period: float) -> FloatArray:
    """Take each step the short way round, where there is one."""
    return steps - np.round(steps / period) * period if period else steps
