"""Match the file names in a table to the images that were found."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import pandas as pd

from stylescape.catalogue.spellings import (
    LINK,
    LOOSENINGS,
    Spellings,
    fronts,
    normalised,
    tails,
    without_escapes,
)
from stylescape.core.arrays import BoolArray, IntArray
from stylescape.tables.text import TEXT, places_among

_ABSOLUTE = re.compile(r"[/~]|\w+:")

Leads = Callable[[pd.Series], BoolArray]


@dataclass
class Join:
    """Which rows name which images. Both are given by their places."""

    images: IntArray  # for each row, or -1
    doubtful: dict[int, list[int]] = field(default_factory=dict)  # a row's candidate images
    outranked: dict[int, list[int]] = field(default_factory=dict)  # its image has a closer row


@dataclass(frozen=True)
class JoinedTable:
    """A table, and pairs of one of its rows and an item that the row describes."""

    table: pd.DataFrame
    rows: IntArray
    items: IntArray
    possible: Sequence[tuple[int, list[int]]] = ()  # unjoined rows, and the items they may mean

    @classmethod
    def whole(cls, table: pd.DataFrame) -> "JoinedTable":
        """Take each row for an item of its own."""
        return cls(table, np.arange(len(table)), np.arange(len(table)))


def join_names(paths: Spellings, names: pd.Series, folder: str = "") -> Join:
    """Give each image the rows that name it best.

    The closest kind of match is tried first, and an image that has its row is out of the running:
    the exact path; the path in another case or Unicode form; with folders in front, if they lead
    to the image folder, named `folder`; with folders missing; then the same as a link spells it,
    and without the extension.
    """
    names = names.reset_index(drop=True)
    join = Join(places_among(names, paths.exact).copy())
    waiting = names[(join.images < 0) & (names != "")]
    leads = cache(partial(_leads_to_folder, paths, names[names != ""], folder))
    spelled, tried = iter(paths), None
    for loosen in LOOSENINGS:
        if len(waiting):
            images, looser = next(spelled), loosen(waiting)
            if not (images.equals(tried) and looser.equals(waiting)):
                waiting, tried = _match(join, images, looser, leads), images
    return join


def _leads_to_folder(paths: Spellings, names: pd.Series, folder: str) -> Leads:
    """Make the test of whether the folders in front of a row's path end at the image folder.

    They do if they end in its name. If no row's do, it is the highest folder in which the table
    finds an image: beside a row for 1.jpg, sold/2.jpg is a file that is absent, and is not 2.jpg.
    Several folders may have been poured into one, but a lone find beside a folder that finds most
    of the images is a namesake.
    """
    known, names = paths.loosest.drop_duplicates(), Spellings(names).loosest
    folder = without_escapes(normalised(pd.Series([folder], dtype=TEXT))).item()
    whole = _among(names, known)
    found = _longest_tails(names[~whole], known, lambda ends: np.ones(len(ends), bool))
    finds = Counter(fronts(names, found).value_counts().to_dict())
    rest = names[~whole].drop(found.index)
    if bare := whole.sum() + (len(rest) and _among(rest, _all_tails(known)).sum()):
        finds[""] = bare
    unnamed = not folder
    if not ("/" + names).str.contains(f"/{folder}/", regex=False).any():
        folder = ""

    def leads(front: str) -> bool:
        if front.startswith(LINK):  # a download keeps none of a link's folders
            return not folder or front.endswith(f"/{folder}/") or not linked
        if folder:
            return f"/{front}".endswith(f"/{folder}/")
        above = [front[: slash.end()] for slash in re.finditer("/", front[:-1])]
        if finds[front] == 1 and most > max(len(known) / 2, 1):
            return False
        return finds.keys().isdisjoint(
            above if unnamed and _ABSOLUTE.match(front) else ["", *above]
        )

    def each_leads(texts: pd.Series) -> BoolArray:
        codes, distinct = pd.factorize(texts)
        return np.array([*map(leads, without_escapes(pd.Series(distinct)).tolist())], bool)[codes]

    most = max(finds.values(), default=0)
    linked = any(front.startswith(LINK) and front.endswith(f"/{folder}/") for front in finds)
    return each_leads


def _among(names: pd.Series, others: pd.Series) -> BoolArray:
    return places_among(names, others) >= 0


def _all_tails(paths: pd.Series) -> pd.Series:
    return pd.concat([paths.iloc[:0], *tails(paths)])


def _longest_tails(
    names: pd.Series, paths: pd.Series, allowed: Callable[[pd.Series], BoolArray]
) -> pd.Series:
    """Give, for the names that have one, the longest allowed tail that is a path."""
    found = [names.iloc[:0]]
    for ends in tails(names):
        if len(ends := ends[_among(ends, paths)]):
            found.append(ends[allowed(ends)])
    every = pd.concat(found)
    return every[~every.index.duplicated()].sort_index()


def _match(join: Join, paths: pd.Series, names: pd.Series, leads: Callable[[], Leads]) -> pd.Series:
    """Settle the rows that fit any image, and give the names of the others."""
    waiting = names.drop(_settle(join, names, paths))
    longer = _longest_tails(waiting, paths, lambda ends: leads()(fronts(names, ends)))
    if len(waiting := waiting.drop(_settle(join, longer, paths))):
        return waiting.drop(_settle(join, waiting.str.removeprefix(LINK), _all_tails(paths)))
    return waiting


def _settle(join: Join, names: pd.Series, paths: pd.Series) -> IntArray:
    """Join names, indexed by row, to equal paths, indexed by image. Give the rows that fit any."""
    if names.empty:
        return np.empty(0, int)
    codes, distinct = pd.factorize(names)
    meant = places_among(paths, pd.Series(distinct))
    images, meant = paths.index.to_numpy()[meant >= 0], meant[meant >= 0]
    images, counts = images[np.lexsort((images, meant))], np.bincount(meant, None, len(distinct))
    starts, rows = np.cumsum(counts) - counts, names.index.to_numpy()
    several, one = counts[codes] > 1, counts[codes] == 1
    lists = {n: images[starts[n] :][: counts[n]].tolist() for n in np.unique(codes[several])}
    for row, code in zip(rows[several].tolist(), codes[several].tolist(), strict=True):
        join.doubtful[row] = lists[code]
    sure, images = rows[one], images[starts[codes[one]]]
    taken = np.isin(images, join.images, kind="table")
    join.outranked.update(zip(sure[taken].tolist(), images[taken, None].tolist(), strict=True))
    join.images[sure[~taken]] = images[~taken]
    return rows[several | one]
