"""Attributions and doubts, as the page reads them. Numbers of things count from 1; 0 is none."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stylescape.core.arrays import IntArray
from stylescape.groups.attribution import CHANCES
from stylescape.report.explorer.items import CHUNK

MOST_DOUBTS = 1000  # of each kind


def attribution_scripts(
    table: pd.DataFrame,
    names: NDArray[np.str_],
    candidates: IntArray,
    works: IntArray,
    pairs: IntArray,
    traits: IntArray,
) -> dict[str, object]:
    """Give a script for each chunk of items.

    Parameters
    ----------
    candidates : (items, 3), the likeliest group, the next, and the catalogue's if it is neither
    works : (items, 3, n), the nearest works of each of those
    pairs, traits : (items, 2) groups, and the (2, items, n) traits that speak for each
    """
    arrays = {
        "candidates": candidates + 1,
        "chances": table[CHANCES].to_numpy(np.float32),
        "works": works.reshape(len(works), -1) + 1,
        "pairs": pairs + 1,
        "traits": np.hstack(list(traits), dtype=np.int32) + 1,
    }
    # The full name of a master who is no group may come from a withheld row.
    masters = table["master"].where(table["master"].isin(["", *names]), "the master")
    return {
        f"attributions-{start // CHUNK}": {
            "names": names.tolist(),
            "masters": masters.iloc[start : start + CHUNK].tolist(),
            **{name: array[start : start + CHUNK] for name, array in arrays.items()},
        }
        for start in range(0, len(table), CHUNK)
    }


def doubt_script(doubts: pd.DataFrame) -> object:
    """Give the first doubts of each kind, each with its item."""
    return doubts.groupby("kind").head(MOST_DOUBTS).reset_index(names="item").to_dict("records")
