"""What a run reads from the store about its images, once they are measured."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stylescape.api.extract import columns_of
from stylescape.api.inputs.plan import Plan
from stylescape.api.steps.properties import FileFacts, file_properties
from stylescape.core.arrays import ByteArray, FloatArray, IntArray
from stylescape.core.background import in_background
from stylescape.core.disk import stacked
from stylescape.core.files import as_path
from stylescape.core.matrices import DOUBLE_CELLS, row_slices
from stylescape.core.progress import stage, tracked
from stylescape.core.threads import in_threads
from stylescape.pipeline import derivatives
from stylescape.pipeline.ingest import Collection
from stylescape.pipeline.worker import keyed_families
from stylescape.report.content import Pictures
from stylescape.report.export import feature_writer
from stylescape.space.duplicates import FINGERPRINT_BYTES, near_duplicates
from stylescape.space.fitting import fit_scaling, without_rounding
from stylescape.space.model import SpaceModel
from stylescape.store.database import Store

ROWS_AT_ONCE, THREAD_ROWS = 1 << 13, 1 << 10  # for all threads, and for one
FACT_BYTES = 4 * 8
HISTOGRAMS = 2000  # the most that a group's mean is taken of


@dataclass(frozen=True)
class Measured:
    """A row for each image. The matrices of a very large collection lie on disk."""

    values: FloatArray  # the features that are studied
    space: FloatArray
    scaling: SpaceModel
    facts: FileFacts

    @property
    def large(self) -> bool:
        """Whether steps take long enough to gain from running side by side."""
        return self.values.size > DOUBLE_CELLS


def read_measured(store: Store, plan: Plan, found: Collection, export: Path) -> Measured:
    """Export all the features, and place the images in the space of those that are studied."""
    names = [column.name for column in plan.columns]
    shape, scratch = (len(found.images), len(names)), as_path(plan.settings.out)
    dtype = np.float64 if np.prod(shape) <= DOUBLE_CELLS else np.float32
    summaries = np.empty((shape[0], FACT_BYTES + FINGERPRINT_BYTES), np.uint8)
    with closing(_exported(store, plan, found, export, summaries)) as blocks:
        values = without_rounding(stacked(blocks, shape, dtype, scratch), names)
    facts = in_background(_file_facts, summaries, found, plan.items["path"])
    scaling = fit_scaling(values, names, plan.settings.scaling)
    space = stacked(_placed(scaling, values), shape, np.float32, scratch)
    return Measured(values, space, scaling, facts.result())


def _exported(
    store: Store, plan: Plan, found: Collection, export: Path, summaries: ByteArray
) -> Generator[FloatArray, None, None]:
    """Give the studied features in blocks. Each is written out whole while the next is read.

    The same pass over the store fills ``summaries`` with each image's facts and fingerprint.
    """
    keys = [*keyed_families(plan.job.settings), derivatives.FACTS, derivatives.FINGERPRINT]
    names = pd.Index([column.name for column in columns_of(plan.job.settings)])
    studied = names.get_indexer([column.name for column in plan.columns])

    def read(places: IntArray) -> FloatArray:
        stored = store.features(keys, found.images[places], np.uint8)
        features, summaries[places] = np.hsplit(stored, [8 * len(names)])
        return features.view("<f8")

    with feature_writer(export, names) as write, ThreadPoolExecutor(1) as writer:
        written = writer.submit(lambda: None)
        for block in tracked(row_slices(len(summaries), 1, ROWS_AT_ONCE), "Reading the features"):
            rows = np.concatenate(
                in_threads(read, _parts(np.arange(*block.indices(len(summaries)))))
            )
            written.result()
            written = writer.submit(write, found.paths[block], rows)
            yield rows.take(studied, axis=1)
        written.result()


def _placed(scaling: SpaceModel, values: FloatArray) -> Iterator[FloatArray]:
    blocks = row_slices(len(values), 1, ROWS_AT_ONCE)
    for block in tracked(blocks, "Scaling the features"):
        yield from in_threads(scaling.transform, _parts(values[block]))


def _parts(rows: NDArray) -> list[NDArray]:
    return [rows[part] for part in row_slices(len(rows), 1, THREAD_ROWS)]


@stage("Looking for copies")
def _file_facts(summaries: ByteArray, found: Collection, paths: pd.Series) -> FileFacts:
    """Give the files' properties, and find their copies."""
    facts, fingerprints = summaries[:, :FACT_BYTES].copy().view("<f8"), summaries[:, FACT_BYTES:]
    monochrome, blank = facts.T[2:]
    confounds = file_properties(facts, found.sizes)
    # Equal files are copies even where fingerprints say nothing, as of a flat colour.
    _, first, same = np.unique(found.images, return_index=True, return_inverse=True)
    originals, distances = first[same], np.zeros(len(paths))
    pairs, apart = near_duplicates(fingerprints)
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
    """Give each group's mean histogram, of evenly spaced works in a large group."""
    members = groups.groupby(groups).indices
    samples = {group: rows[:: -(-len(rows) // HISTOGRAMS)] for group, rows in members.items()}
    means = {
        group: store.matrix(derivatives.HISTOGRAM, images[rows], "<f4").mean(axis=0, dtype=float)
        for group, rows in samples.items()
        if group
    }
    return pd.DataFrame(means).T


def read_pictures(store: Store, images: IntArray, side: int) -> Pictures:
    """Give the images' pictures, each read when it is asked for."""
    keys = derivatives.thumbnail_key(side), derivatives.preview_key(side)
    return Pictures(*(store.scattered(key, images) for key in keys))
