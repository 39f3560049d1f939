"""What a run reads from the store about its images, once they are measured."""

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.api.extract import columns_of
from stylescape.api.inputs.plan import Plan
from stylescape.core.arrays import BoolArray, FloatArray, IntArray
from stylescape.pipeline import derivatives
from stylescape.pipeline.ingest import Collection
from stylescape.pipeline.worker import keyed_families
from stylescape.report.content import Pictures
from stylescape.report.export import feature_writer
from stylescape.space.duplicates import near_duplicates
from stylescape.space.fitting import rounding_only
from stylescape.store.database import Store
from stylescape.store.results import Features

ROWS_AT_ONCE = 1 << 13
DOUBLE_CELLS = 1 << 23  # a larger table is studied in single precision, in half the memory


@dataclass(frozen=True)
class FileFacts:
    """What is known of the files, apart from their features."""

    confounds: pd.DataFrame
    monochrome: BoolArray
    blank: BoolArray
    originals: IntArray  # for each image, the first of its copies
    duplicates: pd.DataFrame


def describe_features(plan: Plan) -> Features:
    """Say how the images were measured, and which features are studied."""
    return Features(
        measuring=asdict(plan.job.settings),
        keys=list(keyed_families(plan.job.settings)),
        thumbnail=derivatives.thumbnail_key(plan.settings.picture_size),
        measured=[column.name for column in columns_of(plan.job.settings)],
        studied=[asdict(column) for column in plan.columns],
    )


def read_features(store: Store, plan: Plan, found: Collection, export: Path) -> FloatArray:
    """Export all the features, and give those to study."""
    measuring = plan.job.settings
    names = pd.Index([column.name for column in columns_of(measuring)])
    studied = names.get_indexer([column.name for column in plan.columns])
    shape = len(found.images), len(studied)
    values = np.empty(shape, np.float64 if np.prod(shape) <= DOUBLE_CELLS else np.float32)
    with feature_writer(export, names) as write:
        for start in range(0, len(values), ROWS_AT_ONCE):
            block = slice(start, start + ROWS_AT_ONCE)
            rows = store.features(list(keyed_families(measuring)), found.images[block])
            write(found.paths[block], rows)
            values[block] = rows[:, studied]
    noise = rounding_only(values, list(names[studied]))
    values[:, noise] = values[0, noise]
    return values


def file_properties(store: Store, images: IntArray, sizes: IntArray) -> pd.DataFrame:
    """Give what should not tell a group: the files' size in pixels, and their compression."""
    width, height = store.matrix(derivatives.FACTS, images).T[:2]
    density = sizes / (width * height)
    return pd.DataFrame({"width": width, "height": height, "bytes_per_pixel": density})


def read_facts(store: Store, found: Collection, paths: pd.Series) -> FileFacts:
    """Give the files' properties, and find their copies."""
    monochrome, blank = store.matrix(derivatives.FACTS, found.images).T[2:]
    confounds = file_properties(store, found.images, found.sizes)
    # Equal files are copies even where fingerprints say nothing, as of a flat colour.
    _, first, same = np.unique(found.images, return_index=True, return_inverse=True)
    originals, distances = first[same], np.zeros(len(paths))
    pairs, apart = near_duplicates(store.matrix(derivatives.FINGERPRINT, found.images, np.uint8))
    originals[pairs[:, 1]], distances[pairs[:, 1]] = pairs[:, 0], apart
    copies = np.flatnonzero((originals != np.arange(len(paths))) & (blank == 0))
    exact = found.images[copies] == found.images[originals[copies]]
    duplicates = {
        "path": paths.array[copies],
        "copy_of": paths.array[originals[copies]],
        "kind": np.where(exact, "exact", "near"),
        "distance": distances[copies],
    }
    return FileFacts(confounds, monochrome > 0, blank > 0, originals, pd.DataFrame(duplicates))


def read_histograms(store: Store, images: IntArray, groups: pd.Series) -> pd.DataFrame:
    """Give each group's mean histogram."""
    members = groups.groupby(groups).indices
    means = {
        group: store.matrix(derivatives.HISTOGRAM, images[rows], "<f4").mean(axis=0, dtype=float)
        for group, rows in members.items()
        if group
    }
    return pd.DataFrame(means).T


def read_pictures(store: Store, images: IntArray, side: int) -> Pictures:
    """Give the images' pictures, each read when it is asked for."""

    def pictures(key: str, items: IntArray) -> list[bytes]:
        return store.measures(key, images[items])

    keys = derivatives.thumbnail_key(side), derivatives.preview_key(side)
    return Pictures(*(partial(pictures, key) for key in keys))
