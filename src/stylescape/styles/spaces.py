"""The spaces in which works are placed: discriminant axes, principal components, or columns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.scaling import centre_and_spread
from stylescape.styles.crossfit import BLOCK_CELLS, CrossFit, Scale, Works, blocks
from stylescape.styles.discriminant import principal_directions

SURVIVAL = 2.326  # the normal quantile of 99%


def linear_scale(works: Works, columns: IntArray, *, standardize: bool) -> Scale:
    """Make a scale that centres columns, and may divide them by their deviations.

    An empty cell takes its column's mean.
    """
    centre, spread = centre_and_spread(works.values[np.ix_(works.sample, columns)], ddof=0)
    return lambda values: np.nan_to_num(
        (values[:, columns] - centre) / (spread if standardize else 1), copy=False
    )


def place_all(works: Works, place: Callable[[FloatArray], FloatArray]) -> FloatArray:
    """Give every work its coordinates from its raw features, in bounded memory."""
    coordinates = _room(works, place(works.values[:1]).shape[1])
    for rows in blocks(np.arange(len(coordinates)), works.values.shape[1]):
        coordinates[rows] = place(works.values[rows])
    return coordinates


def _room(works: Works, axes: int) -> FloatArray:
    """Allocate coordinates; very many are kept in single precision."""
    count = len(works.values)
    return np.zeros((count, axes), np.float64 if count * axes <= 5 * BLOCK_CELLS else np.float32)


def principal_axes(centred: FloatArray, count: int) -> FloatArray:
    """Give up to ``count`` directions of greatest variance, (columns, axes)."""
    axes = principal_directions(centred)[1][:count].T
    return axes * _signs(axes)


def _signs(columns: FloatArray) -> FloatArray:
    """Give the signs that make each column's largest entry positive, on any machine alike."""
    return np.array([np.sign(column[np.abs(column).argmax()]) for column in columns.T])


def principal_coordinates(works: Works, scale: Scale, count: int) -> FloatArray:
    """Place works on the first principal components, which never see a label."""
    scaled = scale(works.values[works.sample])
    centre = scaled.mean(axis=0)
    axes = principal_axes(scaled - centre, count)
    return place_all(works, lambda values: (scale(values) - centre) @ axes)


@dataclass(frozen=True)
class _Axes:
    centre: FloatArray
    directions: FloatArray  # (columns, axes)
    prototypes: FloatArray  # (groups, axes), of the training works
    sizes: IntArray


class HeldOutAxes:
    """Discriminant axes in which each work is placed by a fit that did not see it."""

    def __init__(self, fit: CrossFit) -> None:
        self.fit = fit
        fits = {-1: fit.whole} | fit.without
        self.axes = {fold: _Axes(d.centre, *d.axes(), d.sizes) for fold, d in fits.items()}
        self.available = self.axes[-1].directions.shape[1]

    def surviving(self) -> int:
        """Count the leading axes on which held-out works lie toward their own group's mean.

        Each fold is judged on its own axes, so that no choice depends on the works judged.
        """
        fit = self.fit
        sums, variances = np.zeros((2, self.available))
        for fold in fit.without:
            axes, held = self.axes[fold], fit.folds == fold
            placed = (fit.scaled[held] - axes.centre) @ axes.directions[:, : self.available]
            count = placed.shape[1]
            products = placed * axes.prototypes[fit.labels[held], :count]
            sums[:count] += products.sum(axis=0)
            variances[:count] += np.sum(products**2, axis=0)
        # Each two works vouch for one another from their two folds, which doubles the variance.
        passed = sums > SURVIVAL * np.sqrt(2 * variances)
        return int(np.logical_and.accumulate(passed).sum())

    def coordinates(self, count: int, surviving: int) -> FloatArray:
        """Place every work on ``count`` axes; a lone axis gets a companion to be drawn against.

        A fold chooses its leading axes by itself. They are then turned rigidly, within their own
        span, until its training means best match those of the whole fit. The whole fit, which
        saw every work, thus fixes an orientation and selects nothing. Axes beyond the surviving
        ones are turned apart from those drawn, or it would gather their noise into the picture.
        """
        whole = self.axes[-1]
        target = whole.prototypes[:, :count] * _signs(whole.prototypes[:, :count])
        maps = {}
        for fold, axes in self.axes.items():
            match = axes.prototypes[:, :count].T @ (axes.sizes[:, None] * target)
            turn = np.zeros(match.shape)
            for part in (slice(max(surviving, 2)), slice(max(surviving, 2), None)):
                left, _, right = np.linalg.svd(match[part, part], full_matrices=False)
                turn[part, part] = left @ right
            maps[fold] = axes.directions[:, :count] @ turn
        if count == 1:
            companion = self._companion(maps[-1])
            maps = {fold: np.hstack([axis, companion]) for fold, axis in maps.items()}
        coordinates = _room(self.fit.works, maps[-1].shape[1])
        for fold, rows, scaled in self.fit.held_out():
            coordinates[rows] = (scaled - whole.centre) @ maps[fold]
        return coordinates

    def _companion(self, axis: FloatArray) -> FloatArray:
        """Find the direction of greatest variance that is uncorrelated with an axis."""
        centred = self.fit.scaled - self.axes[-1].centre
        leading = principal_axes(centred, 2)
        if leading.shape[1] < 2:
            return np.zeros_like(axis)
        first, second = ((centred @ leading).T @ (centred @ axis)).ravel()
        turn = np.array([[-second], [first]])
        return leading @ turn / max(np.hypot(first, second), 1e-300)


def standardize(coordinates: FloatArray, rows: IntArray) -> None:
    """Give each axis mean 0 and population deviation 1 over these rows, in place."""
    parts = blocks(rows, coordinates.shape[1])
    centre = sum(coordinates[part].sum(axis=0, dtype=np.float64) for part in parts) / len(rows)
    squares = sum(np.sum((coordinates[part] - centre) ** 2, axis=0) for part in parts)
    coordinates -= centre
    coordinates /= np.where(squares > 0, np.sqrt(squares / len(rows)), np.inf)
