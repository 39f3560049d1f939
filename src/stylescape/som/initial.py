"""A map before training: its size and its first weights, chosen from the data."""

from dataclasses import dataclass

import numpy as np

from stylescape.core.arrays import FloatArray
from stylescape.core.pca import randomized_loadings
from stylescape.som.dataset import Dataset
from stylescape.som.grid import Grid

SAMPLE = 4096  # rows enough to find the plane of the data
LARGEST_DEFAULT = 4096  # units


@dataclass(frozen=True)
class PrincipalPlane:
    """The centre of the data and the plane along which it spreads most."""

    centre: FloatArray
    axes: FloatArray  # (2, features), each one deviation long
    spread: FloatArray  # of each feature
    distinct: int  # rows

    def map_shape(self, most: int) -> tuple[int, int]:
        """Choose 16 √n units for n rows, so that clusters need not share one; wider than tall."""
        units = min(16 * self.distinct**0.5, 2 * self.distinct, most)
        long, short = np.hypot.reduce(self.axes, axis=1, initial=0)
        aspect = (long / short) ** 0.5 if long < 2.25 * short else 1.5
        rows = max(1, round((units / aspect) ** 0.5))
        return rows, max(1, int(units / rows))

    def linear_weights(self, grid: Grid) -> FloatArray:
        """Lay the units on the principal plane, the longer side along the first axis."""
        places = grid.positions()
        places -= places.mean(axis=0)
        places /= np.maximum(places.std(axis=0), 1e-9)
        return self.centre + places @ (self.axes if grid.rows > grid.columns else self.axes[::-1])

    def random_weights(self, grid: Grid, random: np.random.Generator) -> FloatArray:
        """Give small random weights: within a tenth of a deviation of the centre."""
        return self.centre + self.spread * random.uniform(-0.1, 0.1, (grid.size, len(self.centre)))


def principal_plane(data: Dataset, random: np.random.Generator) -> PrincipalPlane:
    """Measure a sample of the rows. An empty cell counts as its column's mean."""
    sample = data.sample(SAMPLE, random)
    centre = np.nan_to_num(sample.means(np.zeros(len(sample), np.intp), 1)[0])
    values = sample.read(slice(None)) - centre
    values[np.isnan(values)] = 0
    scale = max(values.max(), -values.min()) or 1.0
    values /= scale
    distinct = len(np.unique(np.einsum("ij,j->i", values, random.random(values.shape[1]))))
    count = distinct if 2 * distinct < len(sample) else distinct * len(data) // len(sample)
    roots = np.sqrt(sample.mass / sample.mass.sum())[:, None]
    values *= roots
    spread = np.sqrt(np.einsum("ij,ij->j", values, values))
    axes = randomized_loadings(values, 2, random)
    # Each axis points toward its longer tail, so the order of the columns cannot mirror the map.
    along = axes @ values.T
    cubes = along * along * along / np.maximum(roots.T, 1e-300)
    axes[cubes.sum(axis=1) < -1e-6 * np.abs(cubes).sum(axis=1)] *= -1
    return PrincipalPlane(centre, axes * scale, spread * scale, count)
