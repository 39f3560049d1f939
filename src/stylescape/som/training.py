"""The batch rule, and when training of either rule stops."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.matrices import unit_length
from stylescape.som.dataset import Dataset, Matches
from stylescape.som.grid import Grid

ROWS_PER_PATCH = 12  # in an epoch's sample, for each sigma² of the grid
FEWEST_ROWS = 1000
PROBE_ROWS = 500  # on which an epoch's errors are measured, if the rule has no sample of its own
STALLED = 0.995  # an epoch that leaves this share of the error has stopped lowering it
SMALLEST_SIGMA = 0.05  # below this no neighbour moves anyway


@dataclass(frozen=True)
class Schedule:
    """How the radius and the learning rate fall: both as exp(-t / tau), with t in epochs."""

    epochs: int
    sigma: float
    learning_rate: float
    tau: float
    twicing: bool = False  # of the batch rule
    last_rows: int | None = None  # that its last epoch reads; None for all

    def decay(self, t: FloatArray | float) -> FloatArray:
        """Give the share of their first values that is left at time ``t``."""
        return np.maximum(np.exp(-t / self.tau), SMALLEST_SIGMA / max(self.sigma, 1))

    def rows(self, epoch: int, patches: float) -> int | None:
        """Say how many rows a batch epoch needs for so many patches of sigma² units."""
        enough = max(FEWEST_ROWS, int(ROWS_PER_PATCH * patches))
        return self.last_rows if epoch >= self.epochs else enough * 2 // (3 if self.twicing else 2)


@dataclass(frozen=True)
class UnitMeans:
    """What a map keeps of the rows it has seen: the mean and the weight of each unit's rows."""

    means: FloatArray
    mass: FloatArray

    @classmethod
    def of(cls, sums: FloatArray, mass: FloatArray) -> "UnitMeans":
        """Make one from the totals of all units."""
        held = mass.any(axis=1)
        return cls(sums[held] / np.where(mass > 0, mass, np.nan)[held], mass[held].max(axis=1))


@dataclass(frozen=True)
class Epoch:
    """The weights after an epoch, and what the rule has learnt of them anyway."""

    weights: FloatArray
    matches: Matches | None = None  # of a sample of the rows
    totals: tuple[FloatArray, FloatArray] | None = None  # of each unit, at the schedule's end


Rule = Callable[[Dataset, Grid, FloatArray, Schedule, np.random.Generator], Iterator[Epoch]]


def batch_rule(
    data: Dataset, grid: Grid, weights: FloatArray, schedule: Schedule, random: np.random.Generator
) -> Iterator[Epoch]:
    """Move each unit to the mean of the rows, weighted by how near their winners lie to it.

    A wide radius averages over many units, so a sample of the rows gives the same means. An
    epoch is reported once the next has found its winners, which also tell its errors.
    """
    totals = None
    for epoch in count(1):
        if epoch > schedule.epochs:
            yield Epoch(weights, totals=totals)
        sigma = schedule.sigma * float(schedule.decay(min(epoch, schedule.epochs)))
        sample = data.sample(schedule.rows(epoch, grid.size / sigma**2) or len(data), random)
        matches = sample.match(weights, exact=False)
        if 1 < epoch <= schedule.epochs:
            yield Epoch(weights, matches)
        sums, mass = sample.totals(matches.units, grid.size)
        spread = grid.spreading(sigma)
        pull = spread(mass)
        weights = np.divide(spread(sums), pull, out=weights.copy(), where=pull > 0)
        if schedule.twicing:
            # Averaging draws the map in from its bends and edges. Tukey's remedy is to add the
            # same average of what it missed.
            weights += spread(sums - mass * weights) / np.where(pull > 0, pull, np.inf)
        if epoch >= schedule.epochs:
            share = sample.mass.sum() / data.mass.sum()
            totals = sums / share, mass / share
            if schedule.twicing:  # may overshoot, as to a share below 0
                means = UnitMeans.of(sums, mass).means
                weights = np.fmin(np.fmax(weights, np.fmin.reduce(means)), np.fmax.reduce(means))
        if data.cosine:
            weights = unit_length(weights)


def train(
    rule: Rule,
    data: Dataset,
    grid: Grid,
    start: FloatArray,
    schedule: Schedule,
    tolerance: float | None,
    random: np.random.Generator,
) -> tuple[FloatArray, FloatArray, UnitMeans]:
    """Train one map; give its weights, its two errors after each epoch, and its rows' means.

    With a tolerance, training stops as soon as the quantisation error of all rows is within it,
    and goes on past the schedule while that error still falls.
    """
    probe = data.sample(PROBE_ROWS, random) if tolerance is None else data
    epochs = rule(data, grid, start, schedule, random)
    history: list[tuple[float, float]] = []
    while True:
        epoch = next(epochs)
        last, weights = history[-1][0] if history else np.inf, epoch.weights
        matches = epoch.matches if tolerance is None else None
        history.append((matches or probe.match(weights, exact=probe is data)).quality(grid))
        error = history[-1][0]
        if tolerance is not None and error <= tolerance:
            break
        if len(history) >= schedule.epochs and (tolerance is None or error >= STALLED * last):
            break
    totals = epoch.totals or data.totals(data.match(weights, exact=False).units, grid.size)
    return weights, np.array(history), UnitMeans.of(*totals)
