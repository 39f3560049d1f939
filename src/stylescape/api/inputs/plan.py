"""Everything about a run that can be settled, or refused, before an image is decoded."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from stylescape.api.extract import columns_of
from stylescape.api.inputs.collection import drawn
from stylescape.api.inputs.selection import (
    chosen_features,
    order_of,
    qualified,
    regrouped,
    resolved,
)
from stylescape.api.inputs.writings import Writings
from stylescape.catalogue.build import build_catalogue
from stylescape.catalogue.keys import are_linked
from stylescape.catalogue.rights import rights_of
from stylescape.catalogue.where import split_conditions
from stylescape.core.arguments import Run
from stylescape.core.column import Column
from stylescape.core.errors import InputError
from stylescape.core.notes import Notes
from stylescape.core.settings import HistorySettings, MapSettings, only
from stylescape.features.catalog import about_style
from stylescape.pipeline.worker import Job
from stylescape.sources.source import Source
from stylescape.tables.columns import find_columns

if TYPE_CHECKING:
    from stylescape.som.model import MapModel


@dataclass(frozen=True)
class Plan:
    """A run's checked input. `items`, `dates` and `metadata` have a row for each image."""

    settings: Run
    job: Job
    title: str
    items: pd.DataFrame
    dates: pd.DataFrame  # as `read_dates` gives them
    metadata: pd.DataFrame
    unmatched: pd.DataFrame
    shown: list[str]
    order: list[str] | None
    columns: list[Column]  # the features to study, of all that are measured
    tracing: HistorySettings
    notes: Notes
    writings: Writings

    def som(self) -> "MapModel":
        """Make the run's map, yet to be trained."""
        from stylescape.api.steps.mapping import new_map

        return new_map(self.settings, len(self.items), len(self.columns))


def make_plan(settings: Run, job: Job, source: Source) -> Plan:
    """Read the catalogue, and check every setting against it."""
    notes = Notes()
    tables = source.tables
    catalogue = build_catalogue(
        source.paths,
        tables,
        group=settings.group,
        date=settings.date,
        file=settings.file_column,
        folder=source.name,
        where=() if settings.order else settings.where,  # --order may name groups that it drops
    )
    notes.say(catalogue.notes)
    items, dates, metadata = catalogue.items, catalogue.dates, catalogue.metadata
    if settings.show and not tables:
        raise InputError("--show names columns of a catalogue. Give one with --metadata.")
    shown = find_columns(metadata, settings.show, "--show")
    everything = regrouped(qualified(items, metadata, settings, notes), settings)
    everything = everything.join(rights_of(catalogue, settings, linked=are_linked(tables)))
    writings = Writings.read(settings, settings.out)
    groups = writings.group_names(settings) if settings.by_selection else everything["group"]
    order = order_of(settings, groups)
    if where := split_conditions(settings, metadata.columns)[0]:
        chosen = catalogue.select(where)
        notes.say([f"--where keeps {chosen.sum():,} of {len(source.paths):,} images."])
        everything, dates, metadata = everything[chosen], dates[chosen], metadata[chosen]
    if not (chosen := drawn(everything["path"], settings)).all():
        notes.say([f"--subsample keeps {chosen.sum():,} of {len(chosen):,} images, at random."])
        everything, dates, metadata = everything[chosen], dates[chosen], metadata[chosen]
    measured = {column.name: column for column in columns_of(job.settings)}
    asked = settings.columns or settings.families
    offered = list(measured) if asked else about_style(list(measured), settings.features)
    names = chosen_features(offered, settings)
    plan = Plan(
        settings,
        job,
        settings.title or source.name,
        everything,
        dates,
        metadata,
        catalogue.unmatched,
        shown,
        order,
        [measured[name] for name in names],
        resolved(only(HistorySettings, settings), names),
        notes,
        writings,
    )
    # Loading the map's libraries takes a second, which its default settings need not wait for.
    if settings.clusters or any(
        repr(value) != repr(getattr(MapSettings, name))
        for name, value in vars(only(MapSettings, settings)).items()
    ):
        plan.som()
    return plan
