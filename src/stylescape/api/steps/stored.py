"""What a run leaves in the store, for `Study` and the commands that ask questions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from stylescape.api.extract import columns_of
from stylescape.api.inputs.plan import Plan
from stylescape.pipeline import derivatives
from stylescape.pipeline.ingest import Collection
from stylescape.pipeline.worker import keyed_families
from stylescape.report.content import Content
from stylescape.report.export import text_unless_numeric
from stylescape.report.section import Section
from stylescape.som.model import MapModel
from stylescape.store.results import Encoded, Features, Items, Results, table_result


def results_of(
    plan: Plan,
    found: Collection,
    content: Content,
    som: MapModel,
    sections: Sequence[Section],
    summary: dict[str, Any],
) -> Iterator[Encoded]:
    """Encode the results one at a time, as some are large."""
    items, clustered = content.items, content.clustered
    assert clustered and content.scaling and content.blank is not None
    yield Results.summary.encode(summary)
    yield Results.features.encode(_described(plan))
    yield Results.names.encode({"path": found.paths, "group": items["group"].tolist()})
    withheld = items["withheld"].to_numpy(bool)
    yield Results.items.encode(
        Items(images=found.images, units=clustered.units, blank=content.blank, withheld=withheld)
    )
    chosen = clustered.levels[clustered.chosen]
    ranked = np.concatenate([cluster.members for cluster in chosen.clusters])
    yield Results.clusters.encode({"unit_labels": chosen.unit_labels, "by_typicality": ranked})
    yield Results.points.encode(content.space)
    yield Results.space.encode(content.scaling.to_arrays())
    yield Results.som.encode(som.to_arrays())
    for section in sections:
        yield from section.results
        for table, frame in section.tables.items():
            cells = {name: text_unless_numeric(column) for name, column in frame.items()}
            yield table_result(table.name).encode(pd.DataFrame(cells, copy=False))
    if content.evolution and content.evolution.model:
        yield Results.classifier.encode(content.evolution.model.to_arrays())


def _described(plan: Plan) -> Features:
    """Say how the images were measured, and which features are studied."""
    return Features(
        measuring=asdict(plan.job.settings),
        keys=list(keyed_families(plan.job.settings)),
        thumbnail=derivatives.thumbnail_key(plan.settings.picture_size),
        measured=[column.name for column in columns_of(plan.job.settings)],
        studied=[vars(column) for column in plan.columns],
    )
