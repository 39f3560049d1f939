"""Reading tables beside `pandas.read_csv`, and joining a long catalogue to its images."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.harness import report, seconds
from stylescape.catalogue.build import build_catalogue
from stylescape.tables.formats.read import read_table
from stylescape.tables.numbers import feature_table

SHAPES = (100_000, 50), (100_000, 100), (1_000_000, 10), (500, 5000)


def numbers(rows, columns):
    values = 4 * np.random.default_rng(0).normal(size=(columns, rows))
    return {f"x{place}": column for place, column in enumerate(values.round(5))}


def compare(what, columns):
    """From the file to a matrix of floats. pandas keeps no cell's text, and checks no column."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.csv")
        pyarrow.csv.write_csv(pa.table(columns), path)
        ours = seconds(lambda: feature_table(read_table(path))[0].to_numpy(), 5)
        theirs = seconds(lambda: pd.read_csv(path).select_dtypes("float").to_numpy(), 5)
    report(f"Read a CSV of {what}", f"{ours:.2f} s; pandas.read_csv {theirs:.2f} s", "No slower")


def csv_files(shapes=SHAPES):
    for rows, columns in shapes:
        compare(f"{rows:,} × {columns:,}", numbers(rows, columns))
    rows, columns = shapes[0]
    others = {"id": np.arange(rows), "remark": [f"seen, in room {n % 999}" for n in range(rows)]}
    compare(f"{rows:,} × {columns:,}, an id and a text", others | numbers(rows, columns))


def catalogue(count=1_000_000):
    rows = np.random.default_rng(0).permutation(count)
    paths = [f"g{number % 20:02}/{number:07}.jpg" for number in range(count)]
    table = pd.DataFrame(
        {
            "file": pd.Series(paths)[rows].array,
            "title": "Untitled " + pd.Series(rows).astype(str),
            "artist": "Painter " + pd.Series(rows % 2000).astype(str),
            "date": "c. " + pd.Series(1400 + rows % 600).astype(str),
        }
    )
    bare = table.assign(file=table["file"].str[4:])
    for how, one in {"sub-folders": None, "paths": table, "bare file names": bare}.items():
        taken = seconds(partial(build_catalogue, paths, one))
        report(f"Describe {count:,} images by {how}", f"{taken:.1f} s")


def main():
    csv_files()
    catalogue()
