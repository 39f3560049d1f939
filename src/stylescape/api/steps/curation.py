"""Takes a curator's file, and an introduction, into a command's outputs."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stylescape.api.inputs.writings import Writings
from stylescape.clustering.results import ClusteredMap
from stylescape.core.notes import Notes
from stylescape.core.words import counted, listed
from stylescape.curation.clusters import Place, curate, match
from stylescape.curation.file import Curation
from stylescape.curation.works import Works
from stylescape.report.figures.drawing import Drawing
from stylescape.report.section import Section
from stylescape.tables.text import TEXT

if TYPE_CHECKING:
    from stylescape.api.steps.mapping import Mapped

NUMBERED_FIGURES = ("umatrix", "hits")


class Curator:
    """Applies writings to one study's items. Their ids are asked for only if it is curated."""

    def __init__(
        self, writings: Writings, paths: pd.Series, ids: Callable[[], pd.Series], notes: Notes
    ) -> None:
        self._curation, self._about = writings.curation, writings.about
        self._paths, self._ids, self._notes = paths, ids, notes
        self._matched: dict[Place, int] = {}
        self._found: ClusteredMap | None = None  # before any curation
        curation = self._curation
        named = [work for entry in curation.clusters for work in entry.moved]
        named += [work for selection in curation.selections for work in selection.works]
        named += [note.work for note in curation.notes]
        if curation.checksum:
            notes.say([f"Took the curation: {_tally(curation)}."])
        if absent := {work.path or work.id for work in named if self._works.find(work) is None}:
            notes.say([f"Curated, but not in this study: {listed(sorted(absent), 5)}."])

    @cached_property
    def _works(self) -> Works:
        return Works(self._ids(), self._paths)

    def groups(self) -> pd.Series:
        """Give each item's selection as its group. One that is in several has none."""
        names = self._selections()
        if shared := sum(len(several) > 1 for several in names.values()):
            self._notes.say([f"In several selections, so in no group: {counted(shared, 'work')}."])
        return self._column({item: one[0] for item, one in names.items() if len(one) == 1})

    def clusters(self, mapped: "Mapped") -> "Mapped":
        """Give a map whose clusters have the curator's names and moves."""
        if not (entries := self._curation.clusters):
            return mapped
        found = mapped.clustered
        self._found, self._matched = found, match(entries, found, self._works)
        placed = set(self._matched.values())
        if lost := [f'"{e.name or "unnamed"}"' for n, e in enumerate(entries) if n not in placed]:
            self._notes.say([f"No cluster is now like the curated {listed(lost, 5)}."])
        curated = curate(found, {at: entries[n] for at, n in self._matched.items()}, self._works)
        samples = [
            sample[np.isin(sample, cluster.members)]
            for sample, cluster in zip(
                mapped.samples, curated.levels[found.chosen].clusters, strict=True
            )
        ]
        return replace(mapped, clustered=curated, samples=samples)

    def keyed(self, section: Section) -> Section:
        """Write the curator's names of clusters under the figures that show their numbers."""
        names = {
            cluster: name
            for (level, cluster), entry in sorted(self._matched.items())
            if self._found and level == self._found.chosen
            if (name := self._curation.clusters[entry].name)
        }
        keyed = {
            name: Drawing("footnotes:with_names", section.figures[name], names)
            for name in NUMBERED_FIGURES
        }
        return replace(section, figures=section.figures | keyed)

    def columns(self, curated: ClusteredMap | None) -> pd.DataFrame:
        """Give the items' columns that the curation adds to their table."""
        columns = {}
        if curated and (found := self._found):
            clusters = curated.levels[curated.chosen].clusters
            names = {item: one.name for one in clusters for item in one.members.tolist()}
            columns["cluster_name"] = self._column(names)
            if any(entry.moved for entry in self._curation.clusters):
                columns["cluster_found"] = found.levels[found.chosen].unit_labels[found.units]
        if selections := self._selections():
            columns["selections"] = self._column({i: "|".join(s) for i, s in selections.items()})
        if notes := self._curation.notes:
            texts: dict[int, str] = {}
            for note in notes:
                for item in self._works.among([note.work]):
                    texts[item] = f"{texts.get(item, '')}\n{note.text}".strip()
            columns["note"] = self._column(texts)
        return pd.DataFrame(columns, range(len(self._paths)))

    def section(self) -> Section:
        """Give the page the introduction, and the part of the curation that may be published."""
        page: dict[str, object] = {"about": self._about} if self._about.strip() else {}
        if not self._curation.checksum:
            return Section(page=page)
        public = self._public()
        levels = self._found.levels if self._found else []
        page["curation"] = {
            **asdict(public),
            "partial": _extent(public) != _extent(self._curation),
            "found": [[cluster.name for cluster in level.clusters] for level in levels],
        }
        moved = any(entry.moved for entry in public.clusters)
        return Section(page=page, methods=["A curator moved works between clusters."] * moved)

    def _public(self) -> Curation:
        """Leave out private notes, works that are not in the study, and what is then empty."""
        works, curation = self._works, self._curation
        clusters = []
        for number in sorted(set(self._matched.values())):
            entry = curation.clusters[number]
            kept, moved = (works.named(works.among(some)) for some in (entry.works, entry.moved))
            size = round(entry.size * len(kept) / len(entry.works))
            clusters.append(replace(entry, size=size, works=kept, moved=moved))
        selections = [
            replace(selection, works=works.named(items))
            for selection in curation.selections
            if (items := works.among(selection.works))
        ]
        notes = [
            replace(note, work=work)
            for note in curation.notes
            for work in works.named(works.among([note.work]))
            if note.public
        ]
        return Curation(clusters, selections, notes, curation.checksum)

    def _selections(self) -> dict[int, list[str]]:
        names: dict[int, list[str]] = {}
        for selection in self._curation.selections:
            for item in self._works.among(selection.works):
                names.setdefault(item, []).append(selection.name)
        return names

    def _column(self, texts: dict[int, str]) -> pd.Series:
        cells = np.full(len(self._paths), "", object)
        cells[list(texts)] = list(texts.values())
        return pd.Series(cells, dtype=TEXT)


def _extent(curation: Curation) -> list[int]:
    return [
        *(len(entry.works) + len(entry.moved) for entry in curation.clusters),
        *(len(selection.works) for selection in curation.selections),
        len(curation.notes),
    ]


def _tally(curation: Curation) -> str:
    public = sum(note.public for note in curation.notes)
    parts = [
        counted(sum(bool(entry.name) for entry in curation.clusters), "named cluster"),
        counted(sum(len(entry.moved) for entry in curation.clusters), "moved work"),
        counted(len(curation.selections), "selection"),
        f"{counted(len(curation.notes), 'note')} ({public:,} public)",
    ]
    return ", ".join(parts)
