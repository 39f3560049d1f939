"""Qualified attributions, such as "Workshop of Rembrandt": near a master, but not his own work."""

import re
from collections import defaultdict
from functools import cache

import pandas as pd

from stylescape.catalogue.groups import is_code, matching_groups
from stylescape.catalogue.wording import LIKELY, LINKED, SURELY, is_qualifier, split_qualifier
from stylescape.core.words import counted, listed
from stylescape.tables.text import TEXT, as_text, fold, tidy, words

_COLUMN = re.compile(
    r"(?:(?:artist|maker|creator|author|name|attribution) ?)?"
    r"(?:prefix|suffix|qualifi\w+|kwalificatie|attribution|attribuzione|atribuci?[oa][no]|"
    r"zuschreibung|toeschrijving)(?: (?:status|type|level))?|(?:artist|maker|creator) ?role"
)


def qualifier_columns(table: pd.DataFrame) -> list[str]:
    """List the columns whose names say that they qualify the artist, as "Artist Prefix" does."""
    return [column for column in table.columns if _COLUMN.fullmatch(words(column))]


def set_qualified_aside(groups: pd.Series, columns: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Take out of their groups the works whose own cell, or a cell of these columns, is qualified.

    Returns
    -------
    works : group; and for a qualified work, which has none, its `attribution` as it was worded
        and its `master`, under the group's name if there is such a group
    notes
    """
    texts = map(as_text, [groups, *(one for _, one in columns.items())])
    cells = pd.DataFrame({place: text.array for place, text in enumerate(texts)})
    codes, distinct = cells.groupby(list(cells), sort=False).ngroup(), cells.drop_duplicates()
    split = {name: split_qualifier(name) for name in set(distinct[0]) if name}
    by_word = defaultdict(list)
    for name, (_, qualifier) in split.items():
        for word in () if qualifier else set(words(name).split()):
            by_word[word].append(name)
    of_artists = any(name and SURELY.search(qualifier) for name, qualifier in split.values())

    @cache
    def group_of(name: str) -> str:
        name = name.removeprefix("Sir ")
        matches = matching_groups(name, by_word[words(name).partition(" ")[0]])
        return matches[0] if len(matches) == 1 else ""

    def master_in(cell: str) -> str:
        name, qualifier = split.get(cell) or split_qualifier(cell)
        if not (name and qualifier):
            return ""
        proper = name[0].isalpha() and not name.islower()
        if SURELY.search(qualifier) or (of_artists and proper and LIKELY.search(qualifier)):
            return group_of(name) or name
        # "Hals school" needs the group Hals; for "School of Hals" or "Hals Workshop", Frans Hals
        # will do.
        master = "" if is_code(name) or not name[0].isalpha() else group_of(name)
        partly = proper and (
            LINKED.search(qualifier) or re.search(r"\(|workshop|werkstatt", qualifier)
        )
        enough = fold(master) == fold(name) or (partly and not fold(master).startswith("before "))
        return master if enough else ""

    def read(group: str, *others: str) -> tuple[str, str, str]:
        if group and (master := master_in(group)):
            return "", group, master
        for other in others if group else ():
            # Where cells list several makers, as the Met's do, the first is the work's.
            other, first = tidy(other.partition("|")[0]), group.partition("|")[0].strip()
            if is_qualifier(other):
                leads = LINKED.search(fold(other))
                wording = f"{other} {first}" if leads else f"{first} ({other.strip('()[]')})"
                return "", wording, group_of(first) or first
            if other and master_in(other) == group:
                return "", other, group
        return group, "", ""

    readings = [read(*row) for row in distinct.to_numpy().tolist()]
    works = pd.DataFrame(readings, columns=["group", "attribution", "master"], dtype=TEXT)
    works = works.iloc[codes].set_axis(groups.index)
    qualified = works["attribution"][works["attribution"] != ""]
    wordings = listed([f'"{wording}"' for wording in qualified.unique()], 5)
    note = (
        f"Qualified, so in no group and judged against the master: "
        f"{counted(len(qualified), 'work')} ({wordings}). --no-qualifiers reads them as typed."
    )
    return works, [note] * bool(len(qualified))
