"""A fitted classifier of styles, as plain arrays."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stylescape.core.arrays import Arrays, BoolArray, FloatArray, IntArray
from stylescape.groups.discriminant import Discriminant
from stylescape.groups.ranks import RankScale
from stylescape.groups.strangers import chance_of_none, strangeness


def softmax(logits: FloatArray) -> FloatArray:
    """Turn each row of logits into probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def range_excess(values: FloatArray, known: FloatArray) -> FloatArray:
    """Measure how far each row lies outside the range of known rows, which ranks cannot show."""
    low, high = np.fmin.reduce(known).astype(np.float64), np.fmax.reduce(known).astype(np.float64)
    rows, at = np.divmod(np.flatnonzero((values < low) | (values > high)), max(len(low), 1))
    excess = np.maximum(low[at] - values[rows, at], values[rows, at] - high[at])
    spans = np.where(high > low, high - low, np.inf)
    return np.bincount(rows, np.log1p(excess / spans[at]), len(values)).astype(np.float64)


@dataclass(frozen=True)
class Verdicts:
    """What a model makes of some works."""

    among: FloatArray  # (works, groups): each group's probability, if the work is by one of them
    none: FloatArray  # the chance that it is not; NaN from a model that cannot tell
    unlike: BoolArray  # whether it is a thing of another kind

    @cached_property
    def likeliest(self) -> IntArray:
        """The two likeliest groups, (2, works)."""
        rest = self.among.copy()
        first = rest.argmax(axis=1)
        rest[np.arange(len(rest)), first] = -1
        return np.array([first, rest.argmax(axis=1)])

    def confidence(self, groups: IntArray) -> FloatArray:
        """Give each work's chance of being by the group given for it, allowing for none."""
        return self.among[np.arange(len(self.among)), groups] * (1 - np.nan_to_num(self.none))


@dataclass(frozen=True)
class StyleModel:
    """Rank scaling, a discriminant, and what held-out works showed about its reliability."""

    groups: NDArray[np.str_]
    scale: RankScale
    discriminant: Discriminant
    log_priors: FloatArray  # (groups,)
    inverse_temperature: FloatArray  # the scalar that makes scores into calibrated logits
    limits: FloatArray  # the distance, and the excess over the range, of a thing of another kind
    strangers: FloatArray | None = None  # from `fit_strangers`; a study of format 1 has none

    def probabilities(self, values: FloatArray) -> FloatArray:
        """Give each group's probability, (works, groups), if each work is by one of them."""
        return self.calibrated(self.discriminant.scores(self.scale(values)))

    def calibrated(self, scores: FloatArray) -> FloatArray:
        """Turn a discriminant's scores into probabilities."""
        return softmax(self.inverse_temperature * scores + self.log_priors)

    def judge(
        self,
        values: FloatArray,
        scaled: FloatArray | None = None,
        discriminant: Discriminant | None = None,
    ) -> Verdicts:
        """Judge rows of raw features; they may be scaled already, and judged by another fit."""
        values, discriminant = np.asarray(values), discriminant or self.discriminant
        scaled = self.scale(values) if scaled is None else scaled
        scores, distances = discriminant.scores(scaled), discriminant.distances(scaled)
        best = scores.argmax(axis=1)
        far = distances[np.arange(len(best)), best] > self.limits[0]
        outside = range_excess(values.take(self.scale.columns, 1), self.scale.ends) > self.limits[1]
        unlike, none = far | outside, np.full(len(best), np.nan)
        if self.strangers is not None:
            none = np.where(unlike, 1, chance_of_none(self.strangers, strangeness(distances, best)))
        return Verdicts(self.calibrated(scores), none, unlike)

    def attribute(self, values: FloatArray) -> tuple[list[str], FloatArray, BoolArray]:
        """Name the likeliest group of each row of raw features.

        Returns
        -------
        groups : the likeliest group
        confidence : its probability, allowing that the work may be by none of the groups
        unlike : whether the work is far stranger than held-out members were
        """
        verdicts = self.judge(np.asarray(values))
        first = verdicts.likeliest[0]
        return self.groups[first].tolist(), verdicts.confidence(first), verdicts.unlike

    def to_arrays(self) -> Arrays:
        """Give the model as named arrays, for storing."""
        own = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        own["sharpness"] = own.pop("inverse_temperature")  # its name in the store
        return (
            own
            | {"columns": self.scale.columns, "knots": self.scale.knots}
            | vars(self.discriminant)
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "StyleModel":
        """Rebuild a model from what `to_arrays` gave."""
        scale = RankScale(arrays["columns"], arrays["knots"])
        fitted = Discriminant(**{field.name: arrays[field.name] for field in fields(Discriminant)})
        priors, factor, limits = (arrays[name] for name in ("log_priors", "sharpness", "limits"))
        return cls(arrays["groups"], scale, fitted, priors, factor, limits, arrays.get("strangers"))
