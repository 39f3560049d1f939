"""Choosing the space that the settings ask for, or the nearest to it that the data supports."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.blocks import in_parts
from stylescape.core.errors import InputError
from stylescape.core.pca import principal_axes
from stylescape.core.scaling import centre_and_spread
from stylescape.core.settings import HistorySettings
from stylescape.core.words import listed
from stylescape.groups.crossfit import CrossFit, Scale, Works, blocks
from stylescape.groups.gaps import GapScale
from stylescape.groups.ranks import RankScale, informative_columns, precision_for
from stylescape.groups.validation import Validation
from stylescape.history.lda import HeldOutAxes, discriminant_axes


@dataclass(frozen=True)
class Projection:
    """Where the works lie."""

    space: str
    coordinates: FloatArray  # (works, two or more axes)
    axes: list[str]
    dimensions: int  # how many leading axes the indices use; the others are only drawn
    view: FloatArray | None  # (axes, 2): the plane to draw, unless it is the first two axes
    surviving: int | None
    notes: list[str]


def project_works(
    works: Works,
    columns: pd.Index,
    pairs: pd.DataFrame,
    validation: Validation | None,
    settings: HistorySettings,
) -> Projection:
    """Place every work. ``validation`` is None where too few works allow no classifier."""
    one_row_each = np.count_nonzero(works.labels >= 0) == works.groups
    space: str = settings.space or ("pair" if settings.pair else "all" if one_row_each else "lda")
    notes: list[str] = []
    surviving = None
    if space == "pair" and not settings.pair and pairs.empty:
        space = "all"
        notes.append("No pair of features can be ranked here, so all columns are used.")
    if space in ("pair", "all"):
        used = _columns(works, columns, pairs, space, settings)
        centre = centre_and_spread(works.values[np.ix_(works.sample, used)])[0]
        coordinates = _place_all(
            works, lambda v: np.where(np.isnan(v[:, used]), centre, v[:, used])
        )
        axes, dimensions = [str(name) for name in columns[used]], len(used)
        if space == "pair" and not settings.pair and len(pairs) > 1:
            notes.append(
                "The best pair was chosen on these same works, which flatters its separation."
            )
    elif space == "pca":
        used = _columns(works, columns, pairs, space, settings)
        scale = _linear_scale(works, used, standardize=settings.standardize)
        dimensions = settings.dimensions or 2
        coordinates = _principal_coordinates(works, scale, max(dimensions, 2))
        axes = _numbered("PC", coordinates)
    else:
        space, coordinates, dimensions, surviving = _discriminate(works, validation, settings)
        axes = _numbered("LD" if space == "lda" else "PC", coordinates)
        if space == "pca":
            few = "can be validated with so few groups or works"
            notes.append(
                f"No discriminant axis {'survives validation' if validation else few}, so works "
                "are placed on principal components, which never see the groups."
            )
        elif dimensions == 1:
            axes[1] = "Other variation"
        if space == "lda" and dimensions > (surviving or 0):
            notes.append(f"Of the {dimensions} axes in use, {surviving} survive validation.")

    dimensions = max(min(dimensions, len(axes)), 1)
    if space in ("lda", "pca") and dimensions < (settings.dimensions or 0):
        notes.append(f"{settings.dimensions} axes were asked for, and there are only {dimensions}.")
    if len(axes) < 2:
        coordinates = np.pad(coordinates, ((0, 0), (0, 2 - len(axes))))
        axes += ["No axis", "No second axis"][len(axes) :]
    if settings.standardize and space != "lda":
        centre, spread = centre_and_spread(coordinates, np.flatnonzero(works.labels >= 0), ddof=0)
        coordinates -= centre
        coordinates /= spread
    view = None
    if space == "all" and len(axes) > 2:
        sample = coordinates[works.sample[:: 1 + len(works.sample) // 10_000]].astype(np.float64)
        plane = principal_axes(sample - sample.mean(axis=0), 2)
        view = np.pad(plane, ((0, 0), (0, 2 - plane.shape[1])))
    return Projection(space, coordinates, axes, dimensions, view, surviving, notes)


def _linear_scale(works: Works, columns: IntArray, *, standardize: bool) -> Scale:
    """Make a scale that centres columns, and may divide them by their deviations.

    An empty cell takes its column's mean.
    """
    centre, spread = centre_and_spread(works.values[np.ix_(works.sample, columns)], ddof=0)
    return lambda values, dtype: np.nan_to_num(
        (values[:, columns] - centre) / (spread if standardize else 1), copy=False
    ).astype(dtype, copy=False)


def _place_all(works: Works, place: Callable[[FloatArray], FloatArray]) -> FloatArray:
    """Give every work its coordinates from its raw features, in bounded memory."""
    coordinates = works.zero_coordinates(place(works.values[:1]).shape[1])

    def fill(rows: IntArray) -> None:
        coordinates[rows] = place(works.values[rows])

    parts = blocks(np.arange(len(coordinates)), works.values.shape[1])
    in_parts("Placing works among the groups", fill, parts)
    return coordinates


def _principal_coordinates(works: Works, scale: Scale, count: int) -> FloatArray:
    """Place works on the first principal components, which never see a label."""
    dtype = precision_for(works.values)
    scaled = scale(works.values[works.sample], dtype)
    scaled -= (centre := scaled.mean(axis=0))
    axes = principal_axes(scaled, count)
    return _place_all(works, lambda values: (scale(values, dtype) - centre) @ axes)


def _numbered(prefix: str, coordinates: FloatArray) -> list[str]:
    return [f"{prefix}{number + 1}" for number in range(coordinates.shape[1])]


def _columns(
    works: Works, columns: pd.Index, pairs: pd.DataFrame, space: str, settings: HistorySettings
) -> IntArray:
    """Choose the columns of a space other than the discriminant one."""
    if space == "pair":
        pair = list(settings.pair or pairs.loc[0, ["a", "b"]])
        used = columns.get_indexer(pair)
        if used.min() < 0:
            raise InputError(f'No feature "{pair[used.argmin()]}" (found: {listed(columns)}).')
        if len(set(pair)) != 2:
            raise InputError(f"A pair is two different features, not {listed(pair)}.")
        return used
    if not settings.standardize:  # the geometry is the user's own, and must survive a rotation
        return np.arange(len(columns))
    return informative_columns(works.values[works.sample])


def _discriminate(
    works: Works, validation: Validation | None, settings: HistorySettings
) -> tuple[str, FloatArray, int, int | None]:
    """Give the space, the coordinates, how many axes are used and how many survive."""
    unscaled = None
    if not settings.standardize:
        columns = informative_columns(works.values[works.sample])
        unscaled = _linear_scale(works, columns, standardize=False)
    axes, surviving = None, 0 if validation else None
    if validation and validation.found:
        axes = discriminant_axes(works, unscaled or GapScale.fit(works))
        # Validation found something, so the best axis stands even where its own test is weaker.
        surviving = min(max(axes.surviving(), 1), axes.available)
    elif validation and settings.dimensions:  # nothing but the axes may then see the groups
        axes = HeldOutAxes(CrossFit(works, unscaled or RankScale.fit(works.values[works.sample])))
    if axes and (count := min(settings.dimensions or surviving or 0, axes.available)):
        return "lda", axes.coordinates(count, surviving or 0), count, surviving
    count = settings.dimensions or 2
    scale = unscaled or RankScale.fit(works.values[works.sample])
    return "pca", _principal_coordinates(works, scale, max(count, 2)), count, surviving
