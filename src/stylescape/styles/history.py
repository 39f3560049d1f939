"""The tables of moves and triads, and how they compare with other orders of the same groups."""

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.core.options import Average
from stylescape.styles.chronology import Chronology
from stylescape.styles.indices import indices
from stylescape.styles.intervals import BATCH_CELLS, Bootstrap, intervals, replicates_for

FIRST = "The first move has no past to oppose."
FIXED = "Under the published average the first move is always opposition 1, innovation 0."
AT_AVERAGE = "The starting prototype lies at the average, so there is no line of opposition."
WEAK = "The starting prototype is within noise of the average, so the indices mean little."
SAME = "Thesis and antithesis coincide, so no plane lies between them."
CLOSE = "Thesis and antithesis are within noise of each other, so the index means little."
TIED = "The dates do not tell which group came first: use --order."


def history_tables(
    prototypes: FloatArray,
    names: pd.Index,
    chronology: Chronology,
    bootstrap: Bootstrap | None,
    average: Average,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give the moves and the triads, with intervals if there is a bootstrap."""
    path, tied = names[chronology.history], chronology.tied
    values = indices(prototypes[chronology.history], average)
    bounded = bootstrap is not None and len(path) > 1
    bounds = {name: np.full((2, len(value)), np.nan) for name, value in values.items()}
    if bootstrap is not None and bounded:
        bounds = intervals(bootstrap, prototypes, chronology.history, average)
    first = np.arange(len(values["length"])) == 0
    if bounded:
        for name in ("opposition", "innovation"):
            bounds[name][:, first] = values[name][first]

    def columns(name: str, unknown: BoolArray) -> dict[str, FloatArray]:
        value = np.where(unknown, np.nan, values[name])
        low, high = np.minimum(bounds[name][0], value), np.maximum(bounds[name][1], value)
        return {name: value, f"{name}_low": low, f"{name}_high": high}

    unknown = tied[:-1] | tied[1:]
    moves = pd.DataFrame(
        {"from": path[:-1], "to": path[1:]}
        | columns("opposition", unknown)
        | columns("innovation", unknown)
        | columns("length", unknown)
    )
    moves["note"] = np.select(
        [unknown, moves["opposition"].isna() & ~first, first, moves["opposition_low"].isna()],
        [TIED, AT_AVERAGE, FIRST if average == "past" else FIXED, WEAK if bounded else ""],
        "",
    )
    unknown = unknown[:-1] | unknown[1:]
    triads = pd.DataFrame(
        {"thesis": path[:-2], "antithesis": path[1:-1], "synthesis": path[2:]}
        | columns("counter_dialectics", unknown)
    )
    triads["note"] = np.select(
        [unknown, triads["counter_dialectics"].isna(), bounds["length"][0, :-1] == 0],
        [TIED, SAME, CLOSE],
        "",
    )
    return moves, triads


def shuffled_orders(
    path: FloatArray, observed: dict[str, FloatArray], average: Average, seed: int
) -> pd.DataFrame:
    """Compare each index's median along the path with its medians along random orders of it.

    A mean would be ruled by the few orders in which opposition is huge. Only the places at which
    the observed index is defined count, and p is two-sided.
    """
    table = pd.DataFrame(columns=["observed", "shuffled", "p"], dtype=float).rename_axis("index")
    if len(path) < 4:
        return table
    random, total = np.random.default_rng(seed), replicates_for(*path.shape) - 1
    orders = random.permuted(np.tile(np.arange(len(path)), (total, 1)), axis=1)
    parts = np.array_split(orders, min(total, 1 + total * path.size // BATCH_CELLS))
    batches = [indices(path[part], average) for part in parts]
    for name, values in observed.items():
        defined = ~np.isnan(values)
        shuffled = np.concatenate([batch[name] for batch in batches])[:, defined]
        medians = pd.DataFrame(shuffled).dropna(how="all").median(axis=1)
        if medians.empty:
            continue
        median = np.median(values[defined])
        same = np.isclose(medians, median, rtol=1e-9, atol=0)
        tail = min(np.sum((medians < median) | same), np.sum((medians > median) | same))
        table.loc[name] = median, medians.mean(), min(1, 2 * (tail + 1) / (len(medians) + 1))
    return table
