"""The tables of moves and triads, and how they compare with random orders of the groups."""

import numpy as np
import pandas as pd

from stylescape.core.arrays import BoolArray, FloatArray
from stylescape.core.matrices import row_slices
from stylescape.core.settings import Average
from stylescape.core.threads import in_threads
from stylescape.history.chronology import Chronology
from stylescape.history.indices import indices
from stylescape.history.intervals import TAIL, Bootstrap, intervals, replicates_for

FEWEST_STATES = 4  # for a comparison with random orders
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
    path: FloatArray, moves: pd.DataFrame, triads: pd.DataFrame, average: Average, seed: int
) -> pd.DataFrame:
    """Add to the moves and triads the range of each index at its own place, and test the whole.

    Each index's median along the path is compared with its medians along random orders; a mean
    would be ruled by the few orders in which opposition is huge. Only the places at which the
    observed index is defined count, and p is two-sided.
    """
    path = path[np.lexsort(path.T)]  # so that how tied groups are listed changes nothing
    random, total = np.random.default_rng(seed), replicates_for(*path.shape) - 1
    orders = random.permuted(np.tile(np.arange(len(path)), (total, 1)), axis=1)
    parts = row_slices(total, path.size, 1 << 17)
    batches = in_threads(lambda part: indices(path[orders[part]], average), parts)
    rows = []
    for name in batches[0]:
        table = moves if name in moves else triads
        values = table[name].dropna() if len(path) >= FEWEST_STATES else table[name][:0]
        shuffled = pd.DataFrame(np.concatenate([batch[name] for batch in batches]))[values.index]
        for end, share in (("low", TAIL), ("high", 1 - TAIL)):
            table[f"{name}_shuffled_{end}"] = shuffled.quantile(share).astype(float)
        if (medians := shuffled.dropna(how="all").median(axis=1)).empty:
            continue
        median = values.median()
        same = np.isclose(medians, median, rtol=1e-9, atol=0)
        below, above = np.sum((medians < median) | same), np.sum((medians > median) | same)
        p = min(1, 2 * (min(below, above) + 1) / (len(medians) + 1))
        differs = "" if p >= 2 * TAIL else "lower" if below < above else "higher"
        rows.append((name, median, medians.mean(), p, differs))
    tests = pd.DataFrame(rows, columns=["index", "observed", "shuffled", "p", "differs"])
    return tests.set_index("index").astype(dict.fromkeys(["observed", "shuffled", "p"], float))
