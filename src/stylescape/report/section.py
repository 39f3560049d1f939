"""What one analysis adds to a command's outputs."""

from dataclasses import dataclass, field
from typing import Any

from stylescape.report.figures.drawing import Drawings
from stylescape.report.tables import Frames
from stylescape.store.results import Encoded


@dataclass(frozen=True)
class Section:
    """An analysis's part of each output."""

    tables: Frames = field(default_factory=dict)
    figures: Drawings = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)  # keys of summary.json
    methods: list[str] = field(default_factory=list)  # sentences of methods.txt
    references: dict[str, str] = field(default_factory=dict)  # by how those sentences cite them
    # Published, as data/NAME.js: it may hold no text but that of `Content.public`.
    page: dict[str, object] = field(default_factory=dict)
    results: list[Encoded] = field(default_factory=list)  # for the store, besides the tables
