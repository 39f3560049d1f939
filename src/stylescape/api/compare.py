"""Comparing two groups of a finished study, and what the page needs to do the same."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from stylescape.api.files import check_replaceable, made_by
from stylescape.api.queries import Queries
from stylescape.api.steps.properties import FileFacts, file_properties
from stylescape.catalogue.groups import match_order
from stylescape.core.arrays import BoolArray, IntArray
from stylescape.core.checks import checked
from stylescape.core.errors import InputError
from stylescape.core.files import PathLike, as_path, replacing_file
from stylescape.core.settings import FeatureSettings
from stylescape.core.words import counted
from stylescape.features.family import Planes
from stylescape.features.overlays.traits import fixed_columns
from stylescape.groups.comparison import LEAST_WORKS, Comparison, compare, counted_once
from stylescape.pipeline import derivatives
from stylescape.report.comparison import comparison_table, summary_of
from stylescape.report.export import write_csv
from stylescape.report.section import Section
from stylescape.space.fitting import rounding_only
from stylescape.store.database import open_store
from stylescape.store.results import table_result

MAKER = {"Software": "stylescape compare"}
TABLE, FIGURE = "comparison.csv", "comparison.png"


def comparison_section(items: pd.DataFrame, facts: FileFacts) -> Section:
    """Give the page the copies and the files' ranks as the comparison needs them."""
    withheld = items["withheld"].to_numpy(bool)
    ranks = facts.confounds.rank(method="dense").to_numpy(np.int64)
    script = {
        "originals": facts.originals,
        "files": list(ranks.T),
        "hidden": np.flatnonzero(withheld | facts.blank),
    }
    groups = items["group"][items["group"] != ""].nunique()
    return Section(page={"compare": script} if groups > 1 else {})


def compare_groups(study: Queries, a: str, b: str, out: PathLike | None = None) -> pd.DataFrame:
    """Give the table of differences, with the accuracies in its ``attrs``; save it if asked."""
    if out is not None:
        check_replaceable(as_path(out) / TABLE, _is_comparison)
        check_replaceable(as_path(out) / FIGURE, made_by(MAKER))
    names, works = _two_groups(study, str(a), str(b))
    both = np.concatenate(works)
    # An older study holds the wording of its day.
    known = fixed_columns()
    columns = [known.get(column.name, column) for column in study.columns]
    features = [column.name for column in columns]
    values = study.measured(both)[:, pd.Index(study.features["measured"]).get_indexer(features)]
    values[:, rounding_only(values, features)] = 0
    with open_store(study.folder) as store:
        images = study.items["images"][both]
        facts = file_properties(store.matrix(derivatives.FACTS, images), store.sizes_of(images))
    comparison = compare(names, works, values, columns, facts.to_numpy(), _hidden(study))
    table = comparison_table(comparison, study.names["path"])
    table.attrs = summary_of(comparison)
    if out is not None:
        _write(as_path(out), table, comparison, study)
    return table


def _two_groups(
    study: Queries, a: str, b: str
) -> tuple[tuple[str, str], tuple[IntArray, IntArray]]:
    groups = pd.Series(study.names["group"])
    if groups[groups != ""].nunique() < 2:
        raise InputError(
            f"{study.folder}: it has no two groups to compare. Give each a sub-folder, or name a "
            "column with --metadata and --group, and run it again."
        )
    try:
        names = match_order([a, b], groups)
    except InputError as error:
        raise InputError(error.args[0].replace("--order", "compare", 1)) from None
    if len(names) < 2:
        raise InputError("compare: name two groups.")
    paths, originals = pd.Index(study.names["path"]), np.arange(len(groups))
    copies = study.read(table_result("duplicates"))
    originals[paths.get_indexer(copies["path"])] = paths.get_indexer(copies["copy_of"])
    # Equal blank files are not listed as copies.
    _, first, same = np.unique(study.items["images"], return_index=True, return_inverse=True)
    originals = np.where(study.items["blank"], first[same], originals)
    one, other = (np.flatnonzero(groups == name) for name in names)
    works = counted_once(one, other, originals)
    for name, items in zip(names, works, strict=True):
        if len(items) < LEAST_WORKS:
            raise InputError(
                f'"{name}" has {counted(len(items), "work")} of its own, copies aside. '
                f"A comparison needs {LEAST_WORKS} in each group, and finds little under 8."
            )
    return (names[0], names[1]), works


def _hidden(study: Queries) -> BoolArray:
    blank = study.items["blank"]
    return blank | study.items.get("withheld", blank)


def _write(folder: Path, table: pd.DataFrame, comparison: Comparison, study: Queries) -> None:
    from stylescape.report.figures.comparison import comparison_figure

    measuring = checked(FeatureSettings(**study.features["measuring"]))
    key = derivatives.preview_key(study.summary["settings"]["picture_size"])

    def picture(item: int) -> Planes:
        with open_store(study.folder) as store:
            stored = store.measure(key, study.items["images"][item])
        return Planes(np.asarray(Image.open(io.BytesIO(stored)).convert("RGB")), None, measuring)

    with replacing_file(folder / TABLE) as draft:
        write_csv(table, draft)
    with replacing_file(folder / FIGURE) as draft:
        figure = comparison_figure(comparison, study.names["path"], picture)
        figure.savefig(draft, dpi=150, metadata=MAKER, pil_kwargs={"compress_level": 2})


def _is_comparison(path: Path) -> bool:
    """Tell whether a table is ours, with no column that a user added."""
    names: Sequence[str] = list(pd.read_csv(path, nrows=0).columns)
    return names[:2] == ["feature", "effect"] and names[-1] == "b_works"
