"""Columns of text made from numbers, with no Python object for each row."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stylescape.core.arrays import IntArray
from stylescape.core.matrices import row_slices

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def listed_cells(words: Sequence[str] | pd.Series, chosen: IntArray) -> pd.Series:
    """List each row's choice of the words, as in "a; b". Rows are padded with -1."""
    known = pa.table({"word": pd.Series(words, dtype=TEXT)})["word"].combine_chunks()
    joint, cells = pa.scalar("; ", known.type), []
    for block in (chosen[part] for part in row_slices(len(chosen), 1, 1 << 16)):
        ends = np.append(0, np.count_nonzero(block >= 0, axis=1).cumsum())
        lists = pa.LargeListArray.from_arrays(ends, known.take(block[block >= 0]))
        cells.append(pc.binary_join(lists, joint))
    return pd.Series(pa.chunked_array(cells, known.type), dtype=TEXT)
