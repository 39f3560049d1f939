"""Everything in a run after extraction: from the store to the outputs."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.api.compare import comparison_section
from stylescape.api.inputs.plan import Plan
from stylescape.api.inputs.selection import among
from stylescape.api.steps.attribution import attribution_section
from stylescape.api.steps.curation import Curator
from stylescape.api.steps.mapping import fit_clusters
from stylescape.api.steps.measured import Measured, read_histograms, read_measured, read_pictures
from stylescape.api.steps.outputs import history_section, map_section, publish
from stylescape.api.steps.stored import results_of
from stylescape.api.steps.subjects import by_subject, with_subjects
from stylescape.api.steps.timeline import by_period, dated_works, retested, timeline_of
from stylescape.clustering.results import ClusteredMap
from stylescape.core.background import in_background
from stylescape.core.disk import folder_of
from stylescape.core.memory import release_memory
from stylescape.core.outputs import Tables
from stylescape.core.progress import stage
from stylescape.core.threads import deterministic_threads
from stylescape.curation.works import image_ids
from stylescape.history.evolution import Evolution
from stylescape.history.trace import MOST_GROUPS, trace
from stylescape.pipeline.ingest import Collection
from stylescape.report.content import Content
from stylescape.report.figures import drawers
from stylescape.report.rights import rights_section, withholding
from stylescape.report.section import Section
from stylescape.report.tables import Frames, around, levels, places
from stylescape.report.timeline import disputed_dates, timeline_section
from stylescape.store.database import Store
from stylescape.store.results import write_results
from stylescape.temporal.result import Timeline


@deterministic_threads()
def analyse(store: Store, plan: Plan, found: Collection, folder: Path, fingerprint: str) -> None:
    """Write a study's outputs into an empty folder, and its results into the store."""
    settings, found = plan.settings, by_subject(store, plan, found)
    plan = _of_measured(store, plan, found)
    items = plan.items
    curator = Curator(plan.writings, items["path"], lambda: items["id"], plan.notes)
    if settings.by_selection:
        items["group"] = curator.groups()
    measured = read_measured(store, plan, found, folder / "features.parquet")
    facts = measured.facts
    release_memory()
    if folder_of(measured.values):
        drawers.forgo()

    train = partial(fit_clusters, plan.som(), measured.space, plan.columns, settings, browse=True)
    mapping = in_background(train).result if measured.large else train
    timeline, evolution = _through_time(plan, measured)
    mapped = curator.clusters(mapping())
    plan.notes.say(mapped.notes)

    content = _content(store, plan, found, measured, mapped.clustered, evolution)
    histograms = read_histograms(store, found.images, items["group"]) if evolution else None
    sections = [
        _files_section(plan, found, measured, mapped.clustered, curator),
        rights_section(items),
        curator.keyed(map_section(content, mapped.som, mapped.samples)),
        curator.section(),
        history_section(content, histograms),
        attribution_section(content, disputed_dates(items, timeline)),
        timeline_section(content, timeline),
        comparison_section(items, facts),
    ]
    sections = with_subjects(sections, store, plan, found, content, facts.originals)
    mapped.som.save(folder / "map.npz")
    counts = {"images": len(items), "skipped": len(found.skipped), "copies": len(facts.duplicates)}
    counts |= {"monochrome": int(facts.monochrome.sum()), "blank": int(facts.blank.sum())}
    release_memory()
    summary = publish(folder, settings, content, sections, counts, plan.notes)
    release_memory()
    with stage("Storing the results"):
        results = results_of(plan, found, content, mapped.som, sections, summary)
        write_results(store, fingerprint, results)


def _of_measured(store: Store, plan: Plan, found: Collection) -> Plan:
    """Keep the rows of the images that were measured, and give them their ids."""
    kept = plan.items["path"].isin(found.paths) if len(found.paths) < len(plan.items) else np.s_[:]
    items, dates, metadata = (
        part[kept].reset_index(drop=True) for part in (plan.items, plan.dates, plan.metadata)
    )
    items = items.assign(
        id=image_ids(store.digests(found.images), items["path"]),
        leeway=dates["leeway"],
        # The same file may stand under another name.
        withheld=np.isin(found.images, found.images[items["withheld"]]),
    )
    return replace(plan, items=items, dates=dates, metadata=metadata)


def _through_time(plan: Plan, measured: Measured) -> tuple[Timeline | None, Evolution | None]:
    """Study the dates, and then the groups, which with --periods the dates decide."""
    settings, facts = plan.settings, measured.facts
    works = dated_works(
        plan.items,
        plan.dates,
        measured.values,
        plan.columns,
        measured.space,
        artists=not settings.span,
        copies=facts.originals,
        blank=facts.blank,
    )
    timeline = timeline_of(works, settings.seed, plan.notes, needed=settings.periods)
    if not settings.periods:
        return timeline, _trace(plan, measured)
    plan.items["group"], order = by_period(works, timeline)
    evolution = retested(
        _trace(replace(plan, order=order), measured), works, timeline, plan.tracing
    )
    plan.notes.say(evolution.notes)
    return timeline, evolution


def _trace(plan: Plan, measured: Measured) -> Evolution | None:
    groups = plan.items["group"]
    if not 0 < (count := groups[groups != ""].nunique()) <= MOST_GROUPS:
        cause = f"{count:,} groups are over the limit of {MOST_GROUPS:,}" if count else "No groups"
        way = "Give each artist a sub-folder, or name a column with --metadata and --group."
        plan.notes.say([f"{cause}, so there is no study of styles. {way}"])
        return None
    evolution = trace(
        measured.values,
        groups,
        columns=plan.columns,
        masters=plan.items["master"],
        years=plan.items["year"],
        leeway=plan.dates["leeway"],
        order=among(plan.order, groups),
        copies=measured.facts.originals,
        confounds=measured.facts.confounds,
        settings=plan.tracing,
    )
    plan.notes.say(evolution.notes)
    return evolution


def _content(
    store: Store,
    plan: Plan,
    found: Collection,
    measured: Measured,
    clustered: ClusteredMap,
    evolution: Evolution | None,
) -> Content:
    side = plan.settings.picture_size
    pictures = read_pictures(store, found.images, side)
    return Content(
        plan.title,
        plan.items,
        plan.metadata[plan.shown],
        plan.columns,
        measured.values,
        measured.space,
        clustered,
        evolution,
        withholding(pictures, plan.items["withheld"].to_numpy(bool), side),
        measured.facts.blank,
        measured.scaling,
    )


def _files_section(
    plan: Plan, found: Collection, measured: Measured, clustered: ClusteredMap, curator: Curator
) -> Section:
    """List every file: where it lies on the map, or why it does not."""
    facts = measured.facts
    flags = pd.DataFrame({"monochrome": facts.monochrome, "blank": facts.blank})
    first = pd.concat([plan.items[["path", "group", "year"]], places(clustered)], axis=1)
    first = first.join(curator.columns(clustered))
    tables: Frames = {
        Tables.images: around(first, plan.metadata, pd.concat([levels(clustered), flags], axis=1)),
        Tables.skipped: pd.DataFrame(found.skipped, columns=["path", "reason"]),
        Tables.duplicates: facts.duplicates,
        **({Tables.unmatched: plan.unmatched} if len(plan.unmatched) else {}),
    }
    return Section(tables)
