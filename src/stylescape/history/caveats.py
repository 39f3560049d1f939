"""What the reader of a study must be told, as sentences."""

from collections.abc import Sequence

import pandas as pd

from stylescape.core.words import listed
from stylescape.groups.validation import Validation
from stylescape.history.lda import FEW_WORKS
from stylescape.history.moves import WEAK
from stylescape.history.relations import ALL_PAIRS_UP_TO, NEIGHBOURS


def validation_notes(
    validation: Validation | None, confound: Validation | None, lone: pd.Index, groups: int
) -> list[str]:
    """Say what could not be validated, and what validation casts doubt on."""
    notes = []
    if groups == 1:
        notes.append("There is only one group, so there is nothing to compare it with.")
    elif len(lone) == groups:
        notes.append("Each group is a single work, so there is no validation and no interval.")
    elif len(lone):
        notes.append(
            f"Groups of a single work: {listed(lone)}. They take no part in validation, cannot be "
            "attributed to themselves, and borrow the other groups' scatter for intervals."
        )
    if validation is None and 1 < groups > len(lone):
        notes.append("Validation needs two groups with two or more different works each.")
    if validation and not validation.found:
        notes.append(
            f"Nothing was found: the accuracy of {validation.accuracy:.0%} is not beyond what "
            f"shuffled labels give (chance is {validation.chance:.0%}). Differences between the "
            "prototypes may be noise, so no work is attributed and no feature is said to part them."
        )
    if validation and confound and confound.found:
        notes.append(
            f"Pixel size and bytes per pixel alone name the group {confound.accuracy:.0%} of the "
            f"time (the features: {validation.accuracy:.0%}; chance: {confound.chance:.0%}). Part "
            "of what tells the groups apart may be the scans and not the works."
        )
    return notes


def grouping_notes(assumed: Sequence[str], small: pd.Index) -> list[str]:
    """Say that the order was assumed, and which groups are too small for a place in it."""
    notes = []
    if len(assumed):
        notes.append(f"With no --date or --order, groups go in row order: {listed(assumed, 5)}.")
    if len(small):
        notes.append(
            "Only one or two works, and so placed but left out of the history and the accuracy: "
            f"{listed(small)}."
        )
    return notes


def sample_notes(fitted: int, works: int) -> list[str]:
    """Say so if fits used only some of the works."""
    if fitted == works:
        return []
    return [
        f"The axes and the classifier were fitted and validated on a random {fitted:,} of the "
        f"{works:,} works. Prototypes and attributions use them all."
    ]


def history_notes(moves: pd.DataFrame, sizes: pd.Series, dimensions: int, groups: int) -> list[str]:
    """Say where the indices tell less than they seem to. ``sizes`` are of the groups in time."""
    notes, states = [], len(sizes)
    if len(few := sizes.index[sizes < FEW_WORKS]) and sizes.max() >= FEW_WORKS:
        notes.append(
            f"Under {FEW_WORKS} works, so that noise lengthens their moves: {listed(few)}."
        )
    if states == 2:
        notes.append("Two groups make one move. The three indices need a third group.")
    if states > 2 and dimensions == 1:
        notes.append("On a single axis no move can leave the line, so innovation is 0.")
    if len(weak := moves.loc[moves["note"] == WEAK, "from"]):
        notes.append(
            f"Within noise of the average, so that the opposition and innovation of the next move "
            f"mean little: {listed(weak)}."
        )
    if len(still := moves[moves["length_low"] == 0]):
        steps = listed(still["from"] + " → " + still["to"])
        notes.append(f"Within noise of no move at all, whatever length is shown: {steps}.")
    if groups > ALL_PAIRS_UP_TO:
        notes.append(f"Among so many groups, each is compared with its {NEIGHBOURS} nearest only.")
    return notes
