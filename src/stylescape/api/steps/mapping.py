"""From settings to a fitted map with its clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stylescape.clustering.description import describe_levels
from stylescape.clustering.leaves import build_tree
from stylescape.clustering.results import ClusteredMap
from stylescape.clustering.sampling import representative_sample
from stylescape.core.arguments import Cluster, Run
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.encoding import Encoding
from stylescape.core.errors import InputError
from stylescape.core.files import PathLike, as_path
from stylescape.core.progress import stage
from stylescape.core.settings import ClusterSettings, MapSettings, only
from stylescape.core.words import listed
from stylescape.som.dataset import Dataset
from stylescape.som.model import MapModel


@dataclass(frozen=True)
class Mapped:
    """A fitted map, and what it shows."""

    som: MapModel
    data: Dataset  # the rows, each of weight 1
    clustered: ClusteredMap
    samples: list[IntArray]  # of each cluster of the chosen level
    notes: list[str]


def new_map(
    settings: Run | Cluster, items: int, features: int, encoding: Encoding | None = None
) -> MapModel:
    """Make the map that the settings describe, and refuse those that cannot work."""
    parameters, clusters = vars(only(MapSettings, settings)), settings.clusters
    start = parameters["init"]
    if isinstance(start, Path) or (isinstance(start, str) and start not in ("pca", "random")):
        if not as_path(start).is_file():
            raise InputError(f'--init takes pca, random or a saved map; "{start}" is no file.')
        parameters["init"] = weights = _start(start, encoding)
        if weights.shape[2] != features:
            raise InputError(f"{start}: a map of {weights.shape[2]} features, not {features}.")
    if isinstance(start, np.ndarray) and (start.ndim < 2 or start.shape[-1] != features):
        raise InputError(f"init has shape {start.shape}: give (rows, columns, {features}) weights.")
    if clusters and clusters > items:
        raise InputError(f"--clusters {clusters} is more than the {items} items. Ask for fewer.")
    shape, start = parameters["shape"], parameters["init"]
    if shape and np.ndim(start) == 3 and np.shape(start)[:2] != shape:
        raise InputError("--shape differs from that of the map given with --init. Leave it out.")
    if shape and clusters and clusters > shape[0] * shape[1]:
        raise InputError(f"--clusters {clusters} is more than the map's units. Raise --shape.")
    return MapModel(**parameters, random_state=settings.seed)


def _start(path: PathLike, encoding: Encoding | None) -> FloatArray:
    """Give a saved map's weights, in the order and on the scale of this table's features."""
    saved = MapModel.load(path)
    names = saved.encoding_.names if saved.encoding_ else [*getattr(saved, "feature_names_in_", ())]
    if not (encoding and names):
        return saved.weights_
    if odd := sorted(set(names) ^ set(encoding.names)):
        raise InputError(
            f"{path}: its features differ from the table's in {listed(odd)}. "
            "Choose the same ones with --columns, or leave out --init."
        )
    order = [names.index(name) for name in encoding.names]
    if not saved.encoding_:
        return saved.weights_[..., order]
    own_units = saved.encoding_.inverse(saved.units_)[:, order]
    return encoding.scaled(own_units).reshape(saved.weights_.shape)


def fit_clusters(
    som: MapModel,
    space: FloatArray,
    columns: Sequence[Column],
    wanted: ClusterSettings,
    *,
    browse: bool = False,
    weights: FloatArray | None = None,
) -> Mapped:
    """Train a map, find its clusters, and describe them at several levels.

    The chosen level is the wanted one, or else the supported one. With ``browse``, a supported
    level of giant regions gives way to the first balanced one beneath it.
    """
    data = som.dataset(space)
    with stage("Training the map"):
        som.train(data if weights is None else som.dataset(space, weights))
    with stage("Placing everything on the map"):
        found = data.match(som.units_)
    tree = build_tree(som, data, found.units, wanted)
    chosen = wanted.clusters or tree.supported
    if browse and not wanted.clusters and wanted.method != "chapter":
        chosen = tree.balanced_count(np.bincount(found.units, minlength=som.grid_.size))
    counts = tree.levels({tree.supported, chosen})
    clustered = ClusteredMap(
        som.grid_,
        som.umatrix(),
        found.units,
        found.errors,
        describe_levels(data, found.units, [tree.cut(count) for count in counts], columns),
        counts.index(chosen),
        counts.index(tree.supported),
        *found.quality(som.grid_),
        twicing=som.twicing_,
    )
    samples = [
        representative_sample(cluster.members, clustered.units, space, wanted.sample)
        for cluster in clustered.levels[clustered.chosen].clusters
    ]
    missed = "The largest map allowed did not reach --tolerance. Raise it, or --max-units."
    return Mapped(som, data, clustered, samples, [] if som.converged_ else [missed])
