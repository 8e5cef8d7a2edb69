"""Bradley-Terry ratings on the Elo scale, from counts of outcomes, so order plays no part."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vbattle_analysis.bradley_terry import BradleyTerryFit, Floats, Indexes
from vbattle_analysis.game_table import GameTable
from vbattle_analysis.intervals import Z, student_t
from vbattle_analysis.outcome_arrays import Flags
from vbattle_analysis.scores import SamplingDesign
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.messages import shown, suggest
from vbattle_schemas.records.results import Outcome

ELO = 400 / math.log(10)
"""Points for each unit of log-odds: 400 points are odds of ten to one."""


@dataclass(frozen=True)
class Rating:
    """One faction's Elo rating, with a 95% interval."""

    elo: float
    low: float | None
    """An end is None if the faction never lost a point to the rest, or never took one."""
    high: float | None
    battles: int
    group: int
    """The faction's group, from 0, the largest. Groups never met, so cannot be compared."""
    method: Literal["battles", "series"] | None
    """What counted as an observation. None, and no interval, if a learner left only one."""

    @property
    def interval(self) -> str:
        """The interval in words, such as "+10 to +85" or "at least +200"."""
        if self.low is None:
            return "none" if self.high is None else f"at most {self.high:+z.0f}"
        if self.high is None:
            return f"at least {self.low:+z.0f}"
        return f"{self.low:+z.0f} to {self.high:+z.0f}"


def ratings(
    runs: Iterable[tuple[Iterable[Outcome], SamplingDesign]], anchor: str | None = None
) -> dict[str, Rating]:
    """Each faction's rating over the outcomes of one run or many, by group and then best first.

    Each group's mean is 0, except that the anchor is 0 in its own group. Raises InputError if the
    anchor is in no battle.
    """
    table = GameTable([(list(outcomes), design) for outcomes, design in runs])
    names = table.names
    if not names:
        return {}
    if anchor is not None and anchor not in names:
        raise InputError(
            f"no battle counted has a faction {shown(anchor)}.{suggest(anchor, names)}"
        )
    _, games, points = table.totals(slice(None))
    fit, groups = BradleyTerryFit(len(names), table.pairs, games, points), table.groups()
    origins = np.full(len(names), -1)  # The faction from which each is measured, if any.
    anchor_index = None if anchor is None else names.index(anchor)
    if anchor_index is not None:
        origins[groups == groups[anchor_index]] = anchor_index
    known = table.series_of != 1
    scored = table.scored_against()
    has_low, has_high = (_bounded(each, known, groups, anchor_index) for each in (scored, scored.T))
    elos = ELO * _shifted(fit.strengths, origins)
    half_widths = ELO * _half_widths(table, fit, origins)
    rated = {
        name: Rating(
            elo=_rounded(elos[i]),
            low=_rounded(elos[i] - half_widths[i]) if has_low[i] else None,
            high=_rounded(elos[i] + half_widths[i]) if has_high[i] else None,
            battles=table.battles[i],
            group=int(groups[i]),
            method=_method(table.series_of[i]),
        )
        for i, name in enumerate(names)
    }
    return dict(sorted(rated.items(), key=lambda item: (item[1].group, -item[1].elo)))


def explain(rated: Mapping[str, Rating], anchor: str | None = None) -> list[str]:
    """Sentences to go under a table of these ratings."""
    methods = {rating.method for rating in rated.values()}
    zero = "The average" if anchor is None else f"The rating of {anchor}"
    notes = [f"{zero} is 0, and a gap of 400 is odds of ten to one."]
    if "series" in methods:
        notes.append("Where a learner takes part, each series is one observation.")
    if None in methods:
        notes.append("One series with a learner in it gives no interval.")
    if any((rating.low is None) != (rating.high is None) for rating in rated.values()):
        notes.append("Always beating the rest, or always losing to them, gives only one bound.")
    if any(rating.group for rating in rated.values()):
        notes.append("No battles link the groups, so compare ratings only within one.")
    return notes


def _method(learner_series: int) -> Literal["battles", "series"] | None:
    if learner_series == 0:
        return "battles"
    return "series" if learner_series > 1 else None


def _bounded(scored: Flags, known: Flags, groups: Indexes, anchor_index: int | None) -> Flags:
    """Which ratings have a lower bound, or with `scored` transposed, an upper one."""
    # No battle says how far below the rest are those who score only among themselves.
    is_last = (scored <= scored.T).all(axis=1)
    is_few = 2 * scored.sum(axis=1) <= np.bincount(groups)[groups]
    bounded: Flags = known & ~(is_last & is_few)
    if anchor_index is not None:
        linked = groups == groups[anchor_index]
        bounded[linked] = (known & known[anchor_index] & scored[:, anchor_index])[linked]
        bounded[anchor_index] = True
    return bounded


def _half_widths(table: GameTable, fit: BradleyTerryFit, origins: Indexes) -> Floats:
    """Half the width of each interval. Learners can widen one, but never narrow it."""
    # Each rating that is fitted hides about one battle's worth of error.
    battles = table.counts.sum() + len(table.names)
    weights = table.weights * battles / (battles - fit.rank)
    sensitivity = _shifted(fit.inverse, origins)

    def squared(weights: Floats) -> Floats:
        spread = fit.gradient_covariance(table.rows, table.points, weights)
        variances: Floats = (sensitivity @ spread * sensitivity).sum(axis=1)
        return Z**2 * np.maximum(variances, 0)

    squares = squared(weights)
    if table.series:
        influences = [fit.influence(*table.totals(lines)) for lines in table.series]
        moved = _shifted(np.array(influences).T, origins)
        counts = np.where(table.series_of, table.series_of, len(table.series)).tolist()
        t = np.array([student_t(max(count - 1, 1)) for count in counts])
        weights[np.concatenate(table.series)] = 0
        squares = np.maximum(squares, squared(weights) + t**2 * (moved**2).sum(axis=1))
    return np.sqrt(squares)


def _shifted(values: Floats, origins: Indexes) -> Floats:
    """Each faction's item less that of its origin, if it has one."""
    shifted = values.copy()
    shifted[origins >= 0] -= values[origins[origins >= 0]]
    return shifted


def _rounded(elo: float) -> float:
    return round(float(elo), 2) + 0.0  # Never -0.0.
