"""Kohonen's online rule: one row at a time, every unit moves by η h (x - w)."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.kernels import kernel
from stylescape.core.matrices import unit_length
from stylescape.som.dataset import Dataset
from stylescape.som.grid import Grid
from stylescape.som.training import Epoch, Schedule

STEPS = 4096  # taken by one call of the kernel


def online_rule(
    data: Dataset, grid: Grid, weights: FloatArray, schedule: Schedule, random: np.random.Generator
) -> Iterator[Epoch]:
    """Show the rows in a new order each epoch; if their weights differ, draw them by weight."""
    # The kernel works in float32, so it gets numbers near 1. Angles allow no shift.
    centre = np.zeros(weights.shape[1]) if data.cosine else np.median(weights, axis=0)
    scale = max(np.abs(np.nan_to_num(block - centre)).max() for _, block in data.chunks()) or 1.0
    planes = np.array((weights - centre).T / scale, np.float32, order="C")
    shares = None if data.mass.min() == data.mass.max() else data.mass / data.mass.sum()
    layout = (grid.row_step, grid.row_shift, grid.toroidal, data.cosine)
    across = np.zeros((2, grid.columns), np.float32)
    for epoch in count():
        order = random.choice(len(data), len(data), replace=shares is not None, p=shares)
        for start in range(0, len(data), STEPS):
            block = (data.read(order[start : start + STEPS]) - centre) / scale
            decay = schedule.decay(epoch + (start + np.arange(len(block))) / len(data))
            sigmas, rates = schedule.sigma * decay, schedule.learning_rate * decay
            scratch = np.zeros((3, grid.size), np.float32)
            _steps(planes, block.astype(np.float32, "C"), sigmas, rates, *layout, *scratch, across)
        weights = np.array(planes.T, np.float64, order="C") * scale + centre
        yield Epoch(unit_length(weights) if data.cosine else weights)


@kernel()
def _squared(step: float, period: int, toroidal: bool) -> float:
    step = min(abs(step), period - abs(step)) if toroidal else step
    return step * step


@kernel(fastmath={"contract"})
def _steps(
    planes: FloatArray,
    block: FloatArray,
    sigmas: FloatArray,
    rates: FloatArray,
    row_step: float,
    row_shift: float,
    toroidal: bool,
    cosine: bool,
    distances: FloatArray,
    pulls: FloatArray,
    squares: FloatArray,
    across: FloatArray,
) -> None:
    """Update (features, units) weights in place, once for each row. The last four are scratch."""
    features, units = planes.shape
    columns = across.shape[1]
    # One pass over the weights applies the last row's update and measures the next row.
    for step in range(len(block) + 1):
        for unit in range(units):
            distances[unit] = squares[unit] = 0
        for feature in range(features):
            plane = planes[feature]
            last, value = block[max(step - 1, 0), feature], block[step % len(block), feature]
            if last == last and value == value and not cosine:
                for unit in range(units):
                    moved = plane[unit] + pulls[unit] * (last - plane[unit])
                    plane[unit] = moved
                    distances[unit] += (value - moved) * (value - moved)
                continue
            if last == last:
                for unit in range(units):
                    plane[unit] += pulls[unit] * (last - plane[unit])
            if value == value:
                for unit in range(units):
                    distances[unit] += (value - plane[unit]) * (value - plane[unit])
                    squares[unit] += plane[unit] * plane[unit]
        if step == len(block):
            return
        if cosine:  # |x - w|² = |x|² + |w|² - 2 x·w gives the angle
            own = 0.0
            for value in block[step]:
                own += value * value if value == value else 0.0
            for unit in range(units):
                length = np.sqrt(squares[unit]) + 1e-30
                distances[unit] = (distances[unit] - squares[unit] - own) / length
        winner, least = 0, distances[0]
        for unit in range(units):
            if distances[unit] < least:
                winner, least = unit, distances[unit]
        row, falloff = winner // columns, -0.5 / (sigmas[step] * sigmas[step])
        place = winner % columns + row % 2 * row_shift
        for column in range(columns):
            power = falloff * _squared(column - place, columns, toroidal)
            across[0, column] = across[1, column] = np.exp(power) if power > -20 else 0.0
            if row_shift:
                power = falloff * _squared(column + row_shift - place, columns, toroidal)
                across[1, column] = np.exp(power) if power > -20 else 0.0
        for other in range(units // columns):
            power = (
                falloff * _squared(other - row, units // columns, toroidal) * row_step * row_step
            )
            down = np.float32(rates[step] * np.exp(power) if power > -20 else 0.0)
            line, bell = pulls[other * columns : (other + 1) * columns], across[other % 2]
            for column in range(columns):
                line[column] = down * bell[column]
