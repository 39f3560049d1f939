"""Attributions with their evidence, and the entries of the catalogue that are disputed."""

import numpy as np
import pandas as pd

from stylescape.core.cells import TEXT
from stylescape.core.outputs import Tables
from stylescape.groups.attribution import CHANCES, MISLABELLED, Contests, most_doubted
from stylescape.groups.evidence import EVIDENCE_COLUMNS, Evidence
from stylescape.groups.strangers import STRANGERS, lookalike_share
from stylescape.report.content import Content
from stylescape.report.explorer.attributions import attribution_scripts, doubt_script
from stylescape.report.section import Section
from stylescape.report.tables import Frames, around

DOUBT_COLUMNS = ["kind", "catalogued", "suggested", "doubt", "reasons"]


def attribution_section(content: Content, dates: pd.DataFrame | None = None) -> Section:
    """Report each work's attribution, and the doubts.

    Parameters
    ----------
    dates : disputed dates, indexed by item: catalogued, suggested, doubt and reasons
    """
    evolution, names, nothing = content.evolution, content.names, pd.DataFrame()
    doubts = [] if dates is None else [dates.assign(kind="date")]
    tables: Frames = {}
    page: dict[str, object] = {}
    methods = []
    if evolution:
        table = evolution.attributions.reset_index(drop=True)
        table["attribution"] = content.items.get("attribution", "")
        table[EVIDENCE_COLUMNS] = ""
        if (model := evolution.model) and (contests := evolution.contests):
            evidence = Evidence(model, content.columns, content.space, names, table["group"])
            page |= _add_evidence(table, evidence, contests)
            doubts.insert(0, _disputed(table, evidence, contests))
            methods = [_method(len(model.groups))]
        tables[Tables.attributions] = around(names.to_frame(), table, nothing)
    if doubts:
        listed = pd.concat([part for part in doubts if len(part)] or doubts[:1])[DOUBT_COLUMNS]
        tables[Tables.doubts] = around(names.iloc[listed.index].to_frame(), listed, nothing)
        page["doubts"] = doubt_script(listed)
    return Section(tables, methods=methods, page=page)


def _add_evidence(table: pd.DataFrame, evidence: Evidence, contests: Contests) -> dict[str, object]:
    """Fill in the table's evidence, and give the same for the page."""
    first, second, claimed = contests.first, contests.second, contests.claimed
    third = np.where((first < 0) | (claimed == first) | (claimed == second), -1, claimed)
    candidates = np.column_stack([first, second, third])
    works = evidence.nearest_works(candidates)
    cells = [evidence.named_works(works[:, at]) for at in (0, 1)]
    cells += map(evidence.named_traits, contests.traits)
    for name, column in zip(EVIDENCE_COLUMNS, cells, strict=True):
        table[name] = column
    # On the page, the catalogue's name is weighed against the likeliest other.
    weighed = np.where(claimed >= 0, claimed, first)
    pairs = np.column_stack([weighed, np.where(weighed == first, second, first)])
    names = evidence.model.groups
    return attribution_scripts(table, names, candidates, works, pairs, contests.claims)


def _disputed(table: pd.DataFrame, evidence: Evidence, contests: Contests) -> pd.DataFrame:
    rows = table[["group", "predicted", *CHANCES]].iloc[disputed := most_doubted(table)]
    opposing, favouring = map(evidence.named_traits, contests.claims[:, disputed])
    suggested, own = (rows[name].astype(TEXT) for name in ("predicted", "group"))
    chances = [
        suggested + " " + _percent(rows["confidence"]),
        own + " " + _percent(rows["catalogued_confidence"]),
        "none of the groups " + _percent(rows["none"]),
    ]
    reasons = "By its features, " + chances[0] + ", " + chances[1] + ", " + chances[2] + "."
    for name, traits in ((suggested, favouring), (own, opposing)):
        reasons += (" For " + name + ": " + traits.array + ".").where(traits.array != "", "")
    renamed = rows.rename(columns={"group": "catalogued", "predicted": "suggested"})
    return renamed.assign(kind="attribution", reasons=reasons)


def _percent(chances: pd.Series) -> pd.Series:
    words = pd.array(["under 1%", *(f"{n}%" for n in range(1, 100)), "over 99%"], TEXT)
    return pd.Series(words.take(np.rint(100 * chances.to_numpy()).astype(int)), chances.index)


def _method(groups: int) -> str:
    return (
        "Each work was attributed by a fit without it. The chance that it is by none of the "
        "groups was calibrated by withholding each group in turn, supposing that "
        f"{STRANGERS:.0%} of works are by others and that {lookalike_share(groups):.0%} of those "
        f"cannot be told from members. Doubts suppose that {MISLABELLED:.0%} of labels are wrong."
    )
