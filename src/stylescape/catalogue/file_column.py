"""Find the column of a table that names the images."""

import re

import pandas as pd

from stylescape.catalogue.spellings import Spellings, file_names
from stylescape.core.streams import streamed
from stylescape.tables.columns import find_column, usual_columns
from stylescape.tables.text import as_text, places_among, words

_FILE = (
    "path|relative path|file path|image path|file|file name|image file|image file name|image|"
    "image name|img|picture|photo|arquivo|archivo|fichier|datei|dateiname|bestand|imagem|imagen"
)


def named_column(table: pd.DataFrame, file: str | None) -> str | None:
    """Find the column of --file-column, if this table has it."""
    if file and words(file) in map(words, table.columns):
        return find_column(table, file, "--file-column")
    return None


def is_id(column: str) -> bool:
    """Tell whether a heading is that of ids."""
    return bool(re.search(r"\bid\b|(object|work|image|artist|uu)id$", words(column)))


def file_column(table: pd.DataFrame, paths: Spellings) -> tuple[str | None, bool, int]:
    """Find the column that names the images: by its heading if that fits, or else by content.

    Returns
    -------
    The column; whether its heading or its extensions leave no doubt; the images that it names.
    """

    usual = usual_columns(table, _FILE)
    if len(usual) == 1:
        names = as_text(table[usual[0]])
        same = places_among(file_names(paths.exact), file_names(names.iloc[:1000])) >= 0
        if same.any() or (places_among(Spellings(names).stems, paths.stems) >= 0).any():
            return usual[0], True, 0
    stems = paths.stems.drop_duplicates()

    def score(column: pd.Series) -> tuple[bool, int, float]:
        cells = as_text(column)
        cells = cells[cells != ""]
        names = cells.drop_duplicates()
        distinct = len(names) / max(len(cells), 1)
        names = names[places_among(Spellings(names).stems, stems) >= 0]
        extension = bool(names.str.contains(r"\.[A-Za-z]").any())
        # A few numbers may fit numbered files by chance.
        likely = 2 * len(names) > min(len(cells), len(stems)) and distinct > 0.9
        likely |= is_id(str(column.name)) and len(names) > 0.9 * len(stems)
        return extension, len(names) if extension or likely or column.name in usual else 0, distinct

    columns = dict.fromkeys([*usual, *filter(is_id, table.columns), *table.columns])
    scores = dict(zip(columns, streamed(score, (table[name] for name in columns)), strict=True))
    best = max(scores, key=lambda c: (*scores[c][:2], c in usual, is_id(c), scores[c][2]))
    extension, count, _ = scores[best]
    if count and not (usual and 10 * count < min(len(stems), len(table))):
        return best, extension or best in usual, count
    return next(iter(usual), None), False, 0
