"""`evolution`: the history of style, on any table."""

from dataclasses import replace

import pandas as pd

from stylescape.api.inputs.selection import (
    among,
    as_table,
    order_of,
    qualified,
    regrouped,
    resolved,
)
from stylescape.api.inputs.tabular import TableRows, claimed, table_items
from stylescape.api.inputs.writings import Writings
from stylescape.catalogue.groups import spelling_notes
from stylescape.core.arguments import Evolve
from stylescape.core.checks import takes
from stylescape.core.errors import InputError
from stylescape.core.notes import Notes
from stylescape.core.outputs import Tables
from stylescape.core.settings import HistorySettings, only
from stylescape.core.words import listed
from stylescape.history.evolution import Evolution
from stylescape.tables.columns import find_column
from stylescape.tables.text import table_name


@takes(Evolve)
def evolution(settings: Evolve) -> Evolution:
    """Trace how groups of rows moved: prototypes, opposition, innovation and dialectics.

    With neither ``date`` nor ``order``, groups are taken in the order of the rows.

    Parameters
    ----------
    table : a file or a DataFrame, with a row a work or a row a state
    out : a folder for the tables, figures and page; by default nothing is written

    Examples
    --------
    >>> table = pd.DataFrame({"school": list("abcd"), "warmth": [0, 6, 0, 3], "key": [0, 0, 1, 7]})
    >>> stylescape.evolution(table, group="school").moves
    """
    from stylescape.api.steps.attribution import attribution_section
    from stylescape.history.trace import trace

    table, out, notes = settings.table, settings.out, Notes()
    whole = as_table(table, settings)
    if not (
        (group := settings.group) or settings.span or settings.periods or settings.by_selection
    ):
        raise InputError(
            f"{table_name(whole)}: name the column of groups with --group "
            f"(found: {listed(whole.columns, 30)})."
        )
    group = group and find_column(whole, group, "--group")
    date = settings.date and find_column(whole, settings.date, "--date")
    rows = TableRows.of(whole, settings, [name for name in (group, date) if name], notes)
    items = table_items(rows.names, whole, notes, group, date)
    notes.say(spelling_notes(whole[group], items["group"]) if group else [])
    items = regrouped(qualified(items, whole, settings, notes), settings)
    writings = Writings.read(settings, out)
    curator = rows.curator(writings, notes)
    groups = writings.group_names(settings) if settings.by_selection else items["group"]
    order = order_of(settings, groups)
    if group and not (date or order) and getattr(whole[group].dtype, "ordered", False):
        order = [name for name in items["group"][whole[group].sort_values().index].unique() if name]
    items = items.loc[rows.table.index].reset_index(drop=True)
    if settings.by_selection:
        items["group"] = curator.groups()
    if settings.periods:
        from stylescape.api.steps.timeline import by_period, retested, timeline_of
        from stylescape.api.timeline import table_works, without_dates

        rows = without_dates(rows, items, notes)
        works = table_works(rows, items)
        timeline = timeline_of(works, settings.seed, notes, needed=True)
        items["group"], order = by_period(works, timeline)
    tracing = resolved(only(HistorySettings, settings), list(rows.features.columns))
    with claimed(out, "evolve") as folder:
        found = trace(
            rows.features,
            items["group"],
            masters=items["master"],
            years=items["year"],
            leeway=items["leeway"],
            order=among(order, items["group"]),
            assume_order=not (date or order),
            settings=tracing,
        )
        if settings.periods:
            found = retested(found, works, timeline, tracing)
        notes.say(found.notes)
        content = rows.content(items, rows.space(tracing.standardize), evolution=found)
        judged = attribution_section(content)
        if folder:
            from stylescape.api.steps.outputs import history_section, publish

            sections = [history_section(content), judged, curator.section()]
            with folder.replacing() as new:
                publish(new, settings, content, sections, {"rows": len(items)}, notes)
    attributions = judged.tables[Tables.attributions].iloc[:, 1:]
    found = replace(found, attributions=attributions, doubts=judged.tables.get(Tables.doubts))
    found.notes[:] = notes
    if isinstance(table, pd.DataFrame):
        found.coordinates.index = found.attributions.index = table.index[rows.table.index]
    return found
