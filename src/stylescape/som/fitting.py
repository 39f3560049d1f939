"""From a map's settings to its weights: the defaults, growth, and training on further rows."""

from dataclasses import dataclass, replace
from math import ceil, log

import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.checks import checked_as
from stylescape.core.errors import InputError
from stylescape.core.matrices import unit_length
from stylescape.core.settings import LONGEST_SIDE, MapSettings
from stylescape.core.threads import deterministic_threads
from stylescape.som.dataset import Dataset, fixed_generator
from stylescape.som.grid import Grid
from stylescape.som.initial import LARGEST_DEFAULT, principal_plane
from stylescape.som.training import Rule, Schedule, UnitMeans, batch_rule, train

BATCH_EPOCHS = 10  # twice as many for a small table, where they cost little
SMALL_TABLE = 5000  # distinct rows; a longer one is trained with twicing, on samples
LAST_ROWS_PER_PATCH, FEWEST_LAST_ROWS = 25, 4000
STEPS_PER_UNIT = 100  # of the online rule, by default


@dataclass(frozen=True)
class TrainedMap:
    """All that training leaves."""

    grid: Grid
    weights: FloatArray  # (units, features)
    history: FloatArray
    unit_means: UnitMeans
    converged: bool
    twicing: bool = False  # for the account of methods, and not saved


@deterministic_threads()
def fit_map(settings: MapSettings, data: Dataset, random: np.random.Generator) -> TrainedMap:
    """Train a map, and larger ones afresh while it stalls above the tolerance."""
    if not data.mass.all():
        data = data.subset(np.flatnonzero(data.mass))
    given = _given_weights(settings, data.values.shape[1])
    linear = settings.init == "pca" if isinstance(settings.init, str) else settings.rule == "batch"
    if linear and settings.rule == "batch":
        random = fixed_generator()
    plane = principal_plane(data, random)
    usual = plane.map_shape(min(settings.max_units or LARGEST_DEFAULT, LARGEST_DEFAULT))
    shape = settings.shape or usual if given is None else given.shape[:2]
    rows, columns = checked_as(MapSettings, "shape", shape)
    grid = _joinable(Grid(rows, columns, settings.topology, settings.toroidal))
    if grid.rows != rows and (settings.shape or given is not None):
        raise InputError(f"A hexagonal torus needs an even number of rows: give {grid.rows}.")
    ceiling = settings.max_units or min(4 * plane.distinct, LARGEST_DEFAULT)
    while True:
        if given is None:
            given = plane.linear_weights(grid) if linear else plane.random_weights(grid, random)
        start = given.reshape(grid.size, -1)
        start = unit_length(start) if data.cosine else start
        schedule = _schedule(settings, grid, len(data), plane.distinct)
        weights, history, means = train(
            _rule(settings), data, grid, start, schedule, settings.tolerance, random
        )
        converged = settings.tolerance is None or bool(history[-1, 0] <= settings.tolerance)
        if converged or (larger := _grown(grid, ceiling)).size <= grid.size:
            return TrainedMap(grid, weights, history, means, converged, schedule.twicing)
        grid, given = larger, None


@deterministic_threads()
def update_map(
    settings: MapSettings, old: TrainedMap, data: Dataset, random: np.random.Generator
) -> TrainedMap:
    """Train on new rows together with each unit's mean of the old.

    The schedule is resumed part way: the larger the new rows' share, the wider the radius.
    """
    share = data.mass.sum() / (data.mass.sum() + old.unit_means.mass.sum())
    values = np.concatenate([old.unit_means.means, data.values])
    data = replace(data, values=values, mass=np.concatenate([old.unit_means.mass, data.mass]))
    whole = _schedule(settings, old.grid, len(data), int(max(len(data), data.mass.sum())))
    epochs = min(whole.epochs, max(1, round(whole.epochs * share**0.5)))
    left = float(whole.decay(whole.epochs - epochs))
    schedule = Schedule(
        epochs, whole.sigma * left, whole.learning_rate * left, whole.tau, whole.twicing
    )
    weights, history, means = train(
        _rule(settings), data, old.grid, old.weights, schedule, None, random
    )
    return replace(
        old, weights=weights, history=np.vstack([old.history, history]), unit_means=means
    )


def _rule(settings: MapSettings) -> Rule:
    if settings.rule != "online":
        return batch_rule
    from stylescape.som.online import online_rule  # only this rule needs numba

    return online_rule


def _schedule(settings: MapSettings, grid: Grid, rows: int, distinct: int) -> Schedule:
    online = settings.rule == "online"
    if settings.epochs:
        epochs = settings.epochs
    elif online:
        epochs = min(max(ceil(STEPS_PER_UNIT * grid.size / rows), 2), 500)
    else:
        epochs = BATCH_EPOCHS * (2 if distinct < SMALL_TABLE else 1)
    # With few rows to a unit, a wide last radius would blur rows of different clusters together.
    # On a map of a few units, it would draw them all toward the middle.
    by_rows = np.interp(distinct / grid.size, [2, 24], [0.5, 1.15])
    by_side = np.interp(max(grid.shape), [3, 10], [0.25, 1.15])
    last = settings.final_sigma or float(min(by_rows, by_side))
    twicing = distinct >= SMALL_TABLE and not (online or settings.final_sigma or settings.tau)
    if twicing:  # which fits as closely with a wider radius, and so keeps better order
        last *= float(np.interp(distinct / grid.size, [24, 48], [1.35, 1.43]))
    sigma = settings.sigma or max(max(grid.shape) / 4, 2 * last)
    if settings.tau:
        tau = settings.tau / rows if online else settings.tau
    else:
        tau = epochs / log(sigma / last) if sigma > last else np.inf
    enough = max(FEWEST_LAST_ROWS, int(LAST_ROWS_PER_PATCH * grid.size / min(last, sigma) ** 2))
    rate = float(settings.learning_rate or 0.5)
    return Schedule(epochs, float(sigma), rate, tau, twicing, enough if twicing else None)


def _given_weights(settings: MapSettings, features: int) -> FloatArray | None:
    if not isinstance(settings.init, np.ndarray):
        if settings.init not in (None, "pca", "random"):
            raise InputError(f"init is {settings.init!r}: give 'pca', 'random' or weights.")
        return None
    given, shape = settings.init.copy(), checked_as(MapSettings, "shape", settings.shape)
    if given.ndim == 2 and shape and len(given) == np.prod(shape):
        given = given.reshape(*shape, -1)
    if given.shape != (*(shape or given.shape[:2]), features) or not np.isfinite(given).all():
        raise InputError(
            f"init has shape {given.shape}: give finite weights as (rows, columns, features), "
            f"to suit the map's shape and the {features} features."
        )
    return given


def _grown(grid: Grid, ceiling: int) -> Grid:
    """Give a grid of the same proportions and twice the units, or as many as the ceiling allows."""
    units = min(2 * grid.size, ceiling)
    short, long = sorted(grid.shape)
    short = max(1, round((units * short / long) ** 0.5))
    long = min(units // short, LONGEST_SIDE)
    rows, columns = (long, short) if grid.rows > grid.columns else (short, long)
    return _joinable(replace(grid, rows=rows, columns=columns))


def _joinable(grid: Grid) -> Grid:
    """Make a torus's shifted rows even in number, or its first and last would not fit together."""
    odd = grid.toroidal and grid.row_shift and grid.rows % 2
    return replace(grid, rows=max(grid.rows - 1, 2)) if odd else grid
