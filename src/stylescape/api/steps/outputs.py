"""Writes the outputs that all commands have in common."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

from stylescape.core.arrays import IntArray
from stylescape.core.checks import recorded
from stylescape.core.column import Column
from stylescape.core.progress import stage, tracked
from stylescape.core.settings import Seed
from stylescape.report.content import Content
from stylescape.report.explorer.site import write_explorer
from stylescape.report.export import jsonable, write_csv, write_json
from stylescape.report.figures import drawers
from stylescape.report.figures.choice import evolution_drawings, map_drawings
from stylescape.report.methods import methods_paragraph
from stylescape.report.section import Section
from stylescape.report.summary import map_summary, style_summary, versions
from stylescape.report.tables import cluster_tables, style_tables
from stylescape.som.model import MapModel
from stylescape.space.traits import named_axis


def map_section(content: Content, som: MapModel, samples: Sequence[IntArray]) -> Section:
    """Report the map and its clusters."""
    clustered = content.clustered
    assert clustered
    labels = [column.label for column in content.columns]
    return Section(
        cluster_tables(clustered, content.names, samples),
        map_drawings(clustered, som.component_planes().transpose(1, 2, 0), labels),
        {"map": map_summary(clustered)},
    )


def history_section(content: Content, histograms: pd.DataFrame | None = None) -> Section:
    """Report the groups and the moves between them."""
    if not (evolution := content.evolution):
        return Section()
    # The drawn axes are worded after the features that follow them.
    columns = {column.name: column for column in content.columns if evolution.view is None}
    placed = evolution.coordinates.reindex(range(len(content.items)))
    axes = [
        named_axis(columns.get(name, Column("", "")), values, content.space, content.columns)
        for name, values in zip(placed, evolution.drawn(placed).T, strict=False)
    ]
    return Section(
        style_tables(evolution, content.names),
        evolution_drawings(evolution, content.features, content.columns, histograms, axes),
        style_summary(evolution),
    )


def publish(
    folder: Path,
    settings: Seed,
    content: Content,
    sections: Sequence[Section],
    counts: dict[str, int],
    notes: Iterable[str],
) -> dict[str, Any]:
    """Write the tables, summary, methods, figures and page into a folder; give the summary."""
    drawings = {name: one for section in sections for name, one in section.figures.items()}
    drawn = {name: drawers.begin(drawing.files) for name, drawing in drawings.items()}
    summary = _summary(settings, content, sections, counts, notes)
    write_json(summary, folder / "summary.json")
    methods = methods_paragraph(summary["settings"], content, sections)
    (folder / "methods.txt").write_text(methods + "\n", encoding="utf-8")
    (figures := folder / "figures").mkdir()
    with ThreadPoolExecutor(1) as beside:
        jobs = [beside.submit(_write_tables, folder, sections)]
        if (clustered := content.clustered) and (pictures := content.pictures):
            from stylescape.report.mosaic import write_mosaic

            jobs.append(beside.submit(write_mosaic, figures / "mosaic.png", clustered, pictures))
        scripts = {name: data for section in sections for name, data in section.page.items()}
        write_explorer(folder / "explorer", content, scripts)
    for job in jobs:
        job.result()
    for name, files in tracked(drawn.items(), "Drawing the figures"):
        for suffix, contents in files().items():
            (figures / f"{name}{suffix}").write_bytes(contents)
    return summary


@stage("Writing the tables")
def _write_tables(folder: Path, sections: Sequence[Section]) -> None:
    for section in sections:
        for table, frame in section.tables.items():
            write_csv(frame, folder / table.file)


def _summary(
    settings: Seed,
    content: Content,
    sections: Sequence[Section],
    counts: dict[str, int],
    notes: Iterable[str],
) -> dict[str, Any]:
    items = content.items
    texts = ("group", "date", "title", "link", "credit", "licence")
    published = [name for name in texts if name in items and (items[name] != "").any()]
    summary: dict[str, Any] = jsonable(
        {
            "title": content.title,
            "settings": recorded(settings),
            "versions": versions(),
            "seed": settings.seed,
            "counts": {**counts, "features": len(content.columns)},
            "map": None,
            **{key: value for section in sections for key, value in section.summary.items()},
            "published": [content.names.name, *published, *content.shown.columns],
            "notes": list(notes),
        }
    )
    return summary
