"""The discriminant space: each work placed by a fit without it, in deviations within groups."""

from dataclasses import dataclass

import numpy as np

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.pca import principal_axes, signs
from stylescape.groups.crossfit import CrossFit, Scale, Works, blocks
from stylescape.groups.discriminant import group_means, significant_columns

SURVIVAL = 2.326  # the normal quantile of 99%
FEW_WORKS = 5
WORTH_SCREENING = 0.2  # the share of columns that must look like noise
SCREENING_GAIN = 1.02  # in the held-out separation of the groups


@dataclass(frozen=True)
class _Axes:
    centre: FloatArray
    directions: FloatArray  # (columns, axes)
    prototypes: FloatArray  # (groups, axes), of the training works
    sizes: IntArray


def discriminant_axes(works: Works, scale: Scale) -> "HeldOutAxes":
    """Fit on all columns, or on those that tell groups apart if held-out works then part better.

    Many columns of noise blur the weak axes more than the strong, and so shorten the short moves.
    """
    axes = HeldOutAxes(CrossFit(works, scale))
    significant = significant_columns(axes.fit.scaled, axes.fit.labels, works.groups)
    if axes.available and 0 < significant.sum() < (1 - WORTH_SCREENING) * len(significant):
        screened = HeldOutAxes(CrossFit(works, scale, screened=True))
        if screened.available and screened.separation() > SCREENING_GAIN * axes.separation():
            return screened
    return axes


class HeldOutAxes:
    """Discriminant axes in which each work is placed by a fit that did not see it."""

    def __init__(self, fit: CrossFit) -> None:
        self.fit = fit
        fits = {-1: fit.whole} | fit.without
        self.axes = {fold: _Axes(d.centre, *d.axes(), d.sizes) for fold, d in fits.items()}
        self.available = self.axes[-1].directions.shape[1]
        self.freedom = max(len(fit.labels) - fit.works.groups, 1)

    def _within(self, points: FloatArray) -> FloatArray:
        """Take from each fitted work's row the mean of its group."""
        return points - group_means(points, self.fit.labels, self.fit.works.groups)[self.fit.labels]

    def surviving(self) -> int:
        """Count the leading axes on which held-out works lie toward their own group's mean.

        Each fold is judged on its own axes, so that no choice depends on the works judged.
        """
        fit = self.fit
        placed, expected = np.zeros((2, len(fit.labels), self.available))
        for fold in fit.without:
            axes, held = self.axes[fold], fit.folds == fold
            count = min(self.available, axes.directions.shape[1])
            placed[held, :count] = (fit.scaled[held] - axes.centre) @ axes.directions[:, :count]
            expected[held, :count] = axes.prototypes[fit.labels[held], :count]
        products = placed * expected
        # An axis may rest on a group of a few works, whose own scatter cannot be trusted.
        sizes = fit.whole.sizes[fit.labels, None]
        scatter = self._within(products) ** 2 * len(products) / self.freedom
        variances = np.where(sizes < FEW_WORKS, products**2, scatter).sum(axis=0)
        # Each two works vouch for one another from their two folds, which doubles the variance.
        passed = products.sum(axis=0) > SURVIVAL * np.sqrt(2 * variances)
        return int(np.logical_and.accumulate(passed).sum())

    def separation(self) -> float:
        """Sum, over the surviving axes, the logarithm of held-out works' variance."""
        count = max(self.surviving(), 1)
        points = self._fitted_works(self._maps(count, count))
        return float(np.log(np.maximum((points @ self._unit(points, count)).var(axis=0), 1)).sum())

    def coordinates(self, count: int, surviving: int) -> FloatArray:
        """Place every work on ``count`` axes; a lone axis gets a companion to be drawn against."""
        maps = self._maps(count, surviving)
        if count == 1:
            companion = self._companion(maps[-1])
            maps = {fold: np.hstack([axis, companion]) for fold, axis in maps.items()}
        unit = self._unit(self._fitted_works(maps), min(count, surviving))
        coordinates = self.fit.works.zero_coordinates(len(unit))
        centre = self.axes[-1].centre.astype(self.fit.dtype)
        maps = {fold: (axes @ unit).astype(self.fit.dtype) for fold, axes in maps.items()}

        def place(fold: int, rows: IntArray, _: FloatArray, scaled: FloatArray) -> None:
            coordinates[rows] = (scaled - centre) @ maps[fold]

        self.fit.each_held_out("Placing works among the groups", place)
        return coordinates

    def _maps(self, count: int, surviving: int) -> dict[int, FloatArray]:
        """Give each fold's axes, (columns, count), made to agree with those of the whole fit.

        A fold chooses its leading axes by itself. The surviving ones are then mixed, within their
        own span, until its training means best match those of the whole fit: across a wide gap the
        least disagreement would pass for scatter. The others are only turned, and apart from those
        drawn, or the whole fit, which saw every work, would gather their noise into the picture.
        """
        whole, real = self.axes[-1], min(count, surviving)
        target = whole.prototypes[:, :count] * signs(whole.prototypes[:, :count])
        maps: dict[int, FloatArray] = {}
        for fold, axes in self.axes.items():
            directions, weights = axes.directions[:, :count], np.sqrt(axes.sizes)[:, None]
            means = weights * (
                axes.prototypes[:, :count] + (axes.centre - whole.centre) @ directions
            )
            match = means.T @ (weights * target)
            turn = np.zeros(match.shape)
            turn[:real, :real] = np.linalg.lstsq(means[:, :real], weights * target[:, :real])[0]
            for part in (slice(real, 2), slice(max(real, 2), None)):
                left, _, right = np.linalg.svd(match[part, part], full_matrices=False)
                turn[part, part] = left @ right
            maps[fold] = directions @ turn
        return maps

    def _fitted_works(self, maps: dict[int, FloatArray]) -> FloatArray:
        fit = self.fit
        points = np.zeros((len(fit.labels), maps[-1].shape[1]))
        for fold in np.unique(fit.folds):
            for rows in blocks(np.flatnonzero(fit.folds == fold), fit.scaled.shape[1]):
                points[rows] = (fit.scaled[rows] - self.axes[-1].centre) @ maps.get(fold, maps[-1])
        return points

    def _unit(self, points: FloatArray, real: int) -> FloatArray:
        """Give the matrix after which works scatter about their groups by 1 in every direction.

        Only the ``real`` leading axes are freed of correlation, and less so where works are few.
        """
        residuals = self._within(points)
        scatter = residuals.T @ residuals / self.freedom
        deviations = np.sqrt(np.maximum(np.diag(scatter), 1e-6 * points.var(axis=0)))
        deviations[deviations == 0] = np.inf
        correlations = (scatter / deviations / deviations[:, None])[:real, :real]
        correlations *= self.freedom / (self.freedom + real)
        np.fill_diagonal(correlations, 1)
        variances, vectors = np.linalg.eigh(correlations)
        unit = np.eye(len(scatter))
        unit[:real, :real] = vectors / np.sqrt(variances) @ vectors.T
        return unit / deviations[:, None]

    def _companion(self, axis: FloatArray) -> FloatArray:
        """Find the direction of greatest variance that is uncorrelated with an axis."""
        centred = self.fit.scaled - self.axes[-1].centre
        leading = principal_axes(centred, 2)
        if leading.shape[1] < 2:
            return np.zeros_like(axis)
        first, second = ((centred @ leading).T @ (centred @ axis)).ravel()
        turn = np.array([[-second], [first]])
        return leading @ turn / max(np.hypot(first, second), 1e-300)
