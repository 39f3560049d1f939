"""Each work's attribution by a fit that never saw it, and how far that disputes the catalogue."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.groups.crossfit import CrossFit
from stylescape.groups.model import StyleModel
from stylescape.groups.traits import LISTED, Traits

MISLABELLED = 0.05  # the share of a catalogue's entries that is taken to be wrong
DOUBTED_SHARE, DOUBTED_ANYWAY = 0.2, 25  # how long the list of doubts may grow

CHANCES = ["confidence", "runner_up_confidence", "catalogued_confidence", "none", "doubt"]
_UNJUDGED = {
    "predicted": "",
    "confidence": np.nan,
    "runner_up": "",
    "runner_up_confidence": np.nan,
    "none": np.nan,
    "catalogued_confidence": np.nan,
    "doubt": np.nan,
}


@dataclass(frozen=True)
class Contests:
    """For each work, the groups that contend for it, and why. -1 is none."""

    first: IntArray
    second: IntArray
    claimed: IntArray  # by the catalogue
    traits: IntArray  # (2, works, listed): for the first group, and for the second
    claims: IntArray  # the same for the claimed group, and for its likeliest rival


def unattributed(groups: ArrayLike, masters: ArrayLike | None) -> pd.DataFrame:
    """Give the table of attributions, with only what the catalogue says."""
    named = "" if masters is None else pd.Index(masters)
    return pd.DataFrame({"group": groups, **_UNJUDGED, "master": named})


def attribute_held_out(
    model: StyleModel, fit: CrossFit, table: pd.DataFrame, columns: Sequence[Column]
) -> tuple[pd.DataFrame, Contests]:
    """Fill in the table that `unattributed` gave."""
    labels, names, finder = fit.works.labels, pd.Index(model.groups), Traits(model, columns)
    claimed = names.get_indexer(catalogued(table)).astype(np.int16)
    likeliest = np.full((2, len(table)), -1, np.int16)
    chances = np.empty((len(CHANCES), len(table)))
    traits = np.empty((2, 2, len(table), LISTED), np.min_scalar_type(-2 * len(columns)))

    def judge(fold: int, rows: IntArray, values: FloatArray, scaled: FloatArray) -> None:
        verdicts = model.judge(values, scaled, fit.without.get(fold, fit.whole))
        (first, second), claim = verdicts.likeliest, claimed[rows]
        own = np.where(claim >= 0, verdicts.among[np.arange(len(rows)), claim], np.nan)
        doubt = np.where(labels[rows] >= 0, _doubt(own, np.exp(model.log_priors[claim])), np.nan)
        chances[:2, rows] = verdicts.confidence(verdicts.likeliest)
        chances[2:, rows] = own * (1 - verdicts.none), verdicts.none, doubt
        likeliest[:, rows] = first, second
        traits[:, :, rows] = finder.telling(scaled, first, second)
        at = np.flatnonzero((claim >= 0) & (claim != first))
        traits[1][:, rows[at]] = finder.telling(scaled[at], claim[at], first[at])
        empty = rows[np.isnan(values).all(axis=1)]
        chances[:, empty], likeliest[:, empty], traits[:, :, empty] = np.nan, -1, -1

    fit.each_held_out("Attributing works", judge)
    (first, second), names = likeliest, names.append(pd.Index([""]))
    found = dict(zip(CHANCES, chances, strict=True))
    table = table.assign(**found, predicted=names[first], runner_up=names[second])
    return table, Contests(first, second, claimed, *traits)


def catalogued(attributions: pd.DataFrame) -> pd.Series:
    """Give the name that each work is judged against: its group, or else its master."""
    return attributions["group"].where(attributions["group"] != "", attributions["master"])


def _doubt(own: FloatArray, prior: FloatArray) -> FloatArray:
    """Give the chance that a label is wrong, from its probability with and without the features."""
    wrong = MISLABELLED * (1 - own) * prior
    return wrong / (wrong + (1 - MISLABELLED) * own * (1 - prior) + 1e-300)


def most_doubted(attributions: pd.DataFrame) -> IntArray:
    """List the works that are taken for another group than their own, most disputed first."""
    doubt = attributions["doubt"].to_numpy()
    judged = ~np.isnan(doubt)
    disputed = np.flatnonzero(judged & (attributions["predicted"] != attributions["group"]))
    most = max(int(DOUBTED_SHARE * judged.sum()), DOUBTED_ANYWAY)
    return disputed[np.argsort(-doubt[disputed], kind="stable")][:most]
