"""Standings, the pairwise table and learning curves, from counts of outcomes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, Self

import numpy as np

from vbattle_analysis.intervals import across_series, wilson
from vbattle_analysis.outcome_arrays import Integers, OutcomeArrays, distinct_rows
from vbattle_schemas.codes import NOBODY
from vbattle_schemas.records.results import Outcome, Run, side_result


@dataclass(frozen=True)
class SamplingDesign:
    """The dependence between a run's battles, which decides how its intervals are made."""

    learners: Collection[str] = ()
    """The factions whose battles depend on their earlier ones."""
    swapped: bool = False
    """Whether each meeting is fought once from each side, on the same seed."""
    alliances: Mapping[str | int, str] = field(default_factory=dict)
    """The name of each alliance, by a faction's name or else by the number of its side."""

    @classmethod
    def of(cls, run: Run) -> Self:
        tournament: dict[str, Any] = run.tournament
        armies = [*enumerate(tournament.get("sides", [])), *tournament.get("factions", {}).items()]
        alliances = {key: army["alliance"] for key, army in armies if army.get("alliance")}
        return cls(frozenset(run.learners), bool(tournament.get("swap_sides")), alliances)


INDEPENDENT = SamplingDesign()


@dataclass(frozen=True)
class Score:
    """One faction's results in some battles, with a 95% interval for its share of wins."""

    battles: int
    wins: int
    losses: int
    draws: int
    win_rate: float
    low: float | None
    high: float | None
    method: Literal["wilson", "t"] | None
    """None where a learner took part and there is only one series, which gives no interval."""

    @property
    def share_of_points(self) -> float:
        """The share of the points on offer, with a draw as half a win."""
        return (self.wins + self.draws / 2) / self.battles


def standings(
    outcomes: Iterable[Outcome], design: SamplingDesign = INDEPENDENT
) -> dict[str, Score]:
    """Each faction's score, the best first."""
    arrays = OutcomeArrays(outcomes)
    lines, sides = np.nonzero(arrays.factions != NOBODY)
    found = _scores(
        arrays, design, lines, arrays.results[lines, sides], arrays.factions[lines, sides]
    )
    scores = ((arrays.names[faction], score) for (faction,), score in found)
    return dict(sorted(scores, key=lambda item: item[1].share_of_points, reverse=True))


def pairwise(
    outcomes: Iterable[Outcome],
    design: SamplingDesign = INDEPENDENT,
    among: Collection[str] | None = None,
) -> dict[tuple[str, str], Score]:
    """Scores by (faction, opponent), over the battles that both were in: all, or `among` some.

    A faction wins against one with a worse result, and draws with one with the same.
    """
    if among is not None:
        outcomes = _with_any(outcomes, among)
    arrays = OutcomeArrays(outcomes)
    names, factions, results = arrays.names, arrays.factions, arrays.results
    counts = arrays.is_among(names if among is None else among)
    meet = counts[:, :, None] & counts[:, None] & (factions[:, :, None] != factions[:, None])
    lines, sides, others = np.nonzero(meet)
    leads = results[lines, sides] - results[lines, others]
    found = _scores(arrays, design, lines, leads, factions[lines, sides], factions[lines, others])
    return {(names[faction], names[opponent]): score for (faction, opponent), score in found}


def curves(
    outcomes: Iterable[Outcome], design: SamplingDesign = INDEPENDENT
) -> dict[str, dict[int, Score]]:
    """Each faction's score in each bucket of battles, by the bucket's first number."""
    arrays = OutcomeArrays(outcomes)
    lines, sides = np.nonzero(arrays.factions != NOBODY)
    keys = arrays.first[lines], arrays.factions[lines, sides]
    found = _scores(arrays, design, lines, arrays.results[lines, sides], *keys)
    points: defaultdict[str, dict[int, Score]] = defaultdict(dict)
    for (first, faction), score in sorted(
        found, key=lambda each: (each[0][0], -each[1].share_of_points)
    ):
        points[arrays.names[faction]][first] = score
    return dict(points)


def faction_results(outcome: Outcome) -> list[tuple[str, int]]:
    """Each side's faction, with its `side_result`."""
    winners, losers = outcome.winners, outcome.losers
    return [(name, side_result(winners, losers, side)) for side, name in enumerate(outcome.lineup)]


def _with_any(outcomes: Iterable[Outcome], factions: Collection[str]) -> list[Outcome]:
    has_none = frozenset(factions).isdisjoint
    return [outcome for outcome in outcomes if not has_none(outcome.lineup)]


def _scores(
    arrays: OutcomeArrays,
    design: SamplingDesign,
    lines: Integers,
    results: Integers,
    *key: Integers,
) -> Iterator[tuple[tuple[int, ...], Score]]:
    """Each distinct row of the `key` columns, in order, with the score of the items that have it.

    An item is the battles of one of `lines`, which count as won if its result is positive.
    """
    firsts, groups = distinct_rows(*key)
    battles = arrays.battles[lines]
    wins, losses = battles * (results > 0), battles * (results < 0)
    # Battles on the same seed may all go the same way, so a meeting counts as one trial.
    trials = np.bincount(groups, battles / arrays.sides[lines] if design.swapped else battles)
    has_learner = np.bincount(groups, arrays.is_among(design.learners)[lines].any(axis=1)) > 0
    by_series: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    if (chosen := has_learner[groups]).any():
        some, parts = distinct_rows(groups[chosen], arrays.series[lines][chosen])
        sums = _sums(parts, wins[chosen]), _sums(parts, battles[chosen])
        for group, won, fought in zip(groups[chosen][some].tolist(), *sums, strict=True):
            by_series[group].append((won, fought))
    totals = (_sums(groups, each) for each in (battles, wins, losses))
    scores = map(_score, *totals, trials.tolist(), map(by_series.get, count()))
    return zip(zip(*(column[firsts].tolist() for column in key), strict=True), scores, strict=True)


def _sums(groups: Integers, amounts: Integers) -> list[int]:
    sums: list[int] = np.bincount(groups, amounts).astype(np.int64).tolist()
    return sums


def _score(
    battles: int, wins: int, losses: int, trials: float, by_series: list[tuple[int, int]] | None
) -> Score:
    """`by_series` has the wins and the battles of each series, if a learner took part."""
    rate = wins / battles
    counts = battles, wins, losses, battles - wins - losses, rate
    if by_series:
        if len(by_series) == 1:
            return Score(*counts, None, None, None)
        low, high = across_series(*zip(*by_series, strict=True))
        if high - low > 1e-12:  # Series that agree exactly would claim certainty.
            return Score(*counts, low, high, "t")
    return Score(*counts, *wilson(rate, max(trials, 1)), "wilson")
