"""A study of styles, from a table of features to prototypes, indices and their checks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.column import Column
from stylescape.core.errors import InputError
from stylescape.core.matrices import members_by_label, refuse_infinity
from stylescape.core.progress import stage
from stylescape.core.scaling import centre_and_spread
from stylescape.core.settings import HistorySettings
from stylescape.core.threads import deterministic_threads
from stylescape.groups.attribution import attribute_held_out, unattributed
from stylescape.groups.crossfit import Works, fit_model
from stylescape.groups.pairs import pairs_table
from stylescape.groups.splits import distinct_works, originals_of, small_groups
from stylescape.groups.validation import Validation, validate
from stylescape.history.caveats import grouping_notes, history_notes, sample_notes, validation_notes
from stylescape.history.chronology import Chronology, order_groups
from stylescape.history.evolution import Evolution
from stylescape.history.intervals import Bootstrap
from stylescape.history.moves import history_tables, shuffled_orders
from stylescape.history.projection import project_works
from stylescape.history.relations import relations

MOST_GROUPS = 5_000
CONSTANT = "Every feature is constant, so there is nothing to compare."
VALIDATION_BUDGET = 5e10  # multiplications, over all splits
ENOUGH_TESTS = 200_000  # works times splits: more would move the accuracy by a tenth of a point


@deterministic_threads()
@stage("Studying the groups")
def trace(
    features: pd.DataFrame | FloatArray,
    groups: pd.Series,
    *,
    columns: Sequence[Column] = (),
    masters: pd.Series | None = None,
    years: pd.Series | None = None,
    leeway: pd.Series | None = None,
    order: Sequence[str] | None = None,
    assume_order: bool = False,
    copies: ArrayLike | None = None,
    confounds: pd.DataFrame | None = None,
    settings: HistorySettings = HistorySettings(),  # noqa: B008 (never changed)
) -> Evolution:
    """Trace how style moved between groups of works.

    Parameters
    ----------
    features : (works, features), raw numbers; NaN for empty cells. All else follows its row order.
        A bare matrix is taken to hold no infinity, and is only read in blocks.
    columns : what the features are; by default, a table's headings
    groups : each work's group, as text. A work with "" is placed and attributed, but is no group.
    masters : for a work of no group, the name that its attribution qualifies, or ""
    years : each work's year, or NaN. Groups go by their median.
    leeway : how far each work's range of years reaches either way, for careers that overlap
    order : the groups in time order, in place of ``years``. With neither there are no indices.
    assume_order : take the groups in the order of the rows, and say so in the notes
    copies : equal for copies of one image, which are never used to judge one another
    confounds : facts of the files that should not tell the group, such as their size in pixels
    """
    if not features.size:
        raise InputError("The table has no rows, or no columns of numbers.")
    if isinstance(features, pd.DataFrame):
        single, rows, headings = (
            (features.dtypes == "float32").all(),
            features.index,
            features.columns,
        )
        values = refuse_infinity(features.to_numpy(np.float32 if single else np.float64), features)
        columns = columns or [Column(str(name), str(name)) for name in headings]
    else:
        values, rows, headings = features, groups.index, pd.Index([one.name for one in columns])
    labels, names = pd.factorize(groups.where(groups != ""))
    names = pd.Index(names).astype(str)
    if not 0 < len(names) <= MOST_GROUPS:
        raise InputError(
            f"There are {len(names):,} groups, and a study takes 1 to {MOST_GROUPS:,}. "
            "Name another column with --group."
        )
    dates = (
        np.full(len(labels), np.nan) if years is None else years.to_numpy(float, na_value=np.nan)
    )
    reach = np.zeros(len(labels)) if leeway is None else leeway.to_numpy(float)
    originals = originals_of(values, None if copies is None else np.asarray(copies))
    order = list(names) if assume_order else order
    # Small groups are numbered last. To every fit, their works have no group.
    small = small_groups(labels, originals)
    large, by_size = int(np.count_nonzero(~small)), np.argsort(small, kind="stable")
    names, labels = names[by_size], np.append(np.argsort(by_size), -1)[labels]
    chronology = order_groups(list(names), labels, dates, reach, order, large)
    works = Works.split(values, np.where(labels < large, labels, -1), originals, settings.seed)
    distinct = np.bincount(labels[works.sample])
    # From here on, results list the groups in time order, and then those without a place in it.
    listing = np.concatenate([chronology.history, np.delete(range(len(names)), chronology.history)])

    validation = confound = model = contests = None
    attributions = unattributed(names.append(pd.Index([""]))[labels], masters).set_axis(rows)
    if np.count_nonzero(distinct > 1) > 1:
        validation = _validated(works, values, names, listing, settings.seed)
        if confounds is not None:
            facts = confounds.to_numpy(float, na_value=np.nan)
            confound = _validated(works, facts, names, listing, settings.seed)
    if validation and validation.found:
        model, fit = fit_model(works, list(names[:large]))
        attributions, contests = attribute_held_out(model, fit, attributions, columns)
        del fit

    # The best of many pairs would seem to part groups that do not differ at all.
    paired = np.full(len(labels), -1) if validation and not validation.found else works.labels
    pairs, pair_notes = pairs_table(values, paired, headings)
    projection = project_works(works, headings, pairs, validation, settings)
    coordinates, dimensions = projection.coordinates, projection.dimensions
    used = coordinates[:, :dimensions]
    members = members_by_label(labels + 1)[1:]
    means, spreads = _prototypes(coordinates, members, dimensions)
    prototypes = means[:, :dimensions]

    bootstrap = None
    if len(chronology.history) > 1 and distinct.max() > 1:
        within = projection.space == "lda"
        bootstrap = Bootstrap(
            used,
            members[:large],
            originals,
            standardized=settings.standardize and not within,
            within=within,
            seed=settings.seed,
        )
    moves, triads = history_tables(
        prototypes[:large], names, chronology, bootstrap, settings.average
    )
    path = prototypes[chronology.history]
    tests = shuffled_orders(path, moves, triads, settings.average, settings.seed)
    related = relations(
        used,
        [members[group] for group in listing],
        prototypes[listing],
        spreads[listing],
        chronology.moments,
        names[listing],
    )
    steps = pd.Series(distinct, names[:large]).iloc[chronology.history]
    index = names[listing].rename("group")
    return Evolution(
        space=projection.space,
        dimensions=dimensions,
        ordered=len(chronology.history) > 0,
        coordinates=pd.DataFrame(coordinates, rows, projection.axes, copy=False),
        prototypes=pd.DataFrame(means[listing], index, projection.axes),
        states=_states(chronology, members, spreads, related, names).iloc[listing],
        moves=moves,
        triads=triads,
        groups=related,
        pairs=pairs,
        attributions=attributions,
        shuffled_orders=tests,
        validation=validation,
        confound=confound,
        average=settings.average,
        notes=[
            *([] if np.ptp(used, axis=0).any() else [CONSTANT]),
            *validation_notes(validation, confound, names[:large][distinct < 2], large),
            *grouping_notes(list(names[:large]) * assume_order, names[large:]),
            *sample_notes(len(works.sample), len(distinct_works(works.labels, originals))),
            *projection.notes,
            *chronology.notes,
            *history_notes(moves, steps, dimensions, len(names)),
            *pair_notes,
        ],
        model=model,
        contests=contests,
        surviving=projection.surviving,
        view=projection.view,
    )


def _validated(
    works: Works, values: FloatArray, names: pd.Index, listing: IntArray, seed: int
) -> Validation | None:
    """Validate on the fitting sample, with fewer splits where each is costly or tells enough."""
    rows, columns = works.sample, values.shape[1]
    cost = len(rows) * (columns + 10) * (min(len(rows), columns) + works.groups + 500)
    splits = int(np.clip(min(VALIDATION_BUDGET // cost, ENOUGH_TESTS // len(rows)), 5, 100))
    try:
        result = validate(
            values[rows], works.labels[rows], copies=works.originals[rows], splits=splits, seed=seed
        )
    except InputError:  # whole groups consist of identical rows
        return None
    present = listing[np.isin(listing, result.confusion.index)]
    confusion = result.confusion.loc[present, present].to_numpy()
    return replace(result, confusion=pd.DataFrame(confusion, names[present], names[present]))


def _prototypes(
    coordinates: FloatArray, members: Sequence[IntArray], dimensions: int
) -> tuple[FloatArray, FloatArray]:
    """Give each group's mean, and the root mean square distance of its works from it."""
    means, spreads = np.zeros((len(members), coordinates.shape[1])), np.full(len(members), np.nan)
    for group, rows in enumerate(members):
        means[group], deviations = centre_and_spread(coordinates, rows)
        if len(rows) > 1:
            spreads[group] = np.linalg.norm(np.nan_to_num(deviations[:dimensions], posinf=0))
    return means, spreads


def _states(
    chronology: Chronology,
    members: Sequence[IntArray],
    spreads: FloatArray,
    related: pd.DataFrame,
    names: pd.Index,
) -> pd.DataFrame:
    states = chronology.dates.assign(spread=spreads)
    states.insert(0, "works", [len(rows) for rows in members])
    states["position"] = pd.Series(chronology.moments, chronology.history).rank(method="min")
    states = states.set_axis(names.rename("group"))
    nearest = related[related["nearest_predecessor"]].set_index("b")["a"]
    return states.assign(nearest_predecessor=nearest.reindex(names, fill_value="").to_numpy())
