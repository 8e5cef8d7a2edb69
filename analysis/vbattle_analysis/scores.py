"""Standings, the pairwise table and learning curves, from counts of outcomes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, Self

import numpy as np

from vbattle_analysis.intervals import across_series, wilson
from vbattle_analysis.outcome_arrays import Integers, OutcomeArrays
from vbattle_recorder.outcome_counts import distinct_rows, merged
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

_COUNT_COLUMNS = 5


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
    counts = _counts(arrays, design, lines, arrays.results[lines, sides])
    found = _scores(np.column_stack([arrays.factions[lines, sides], *counts]), design)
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
    is_wanted = arrays.is_among(names if among is None else among)
    rows = np.empty((0, 2 + _COUNT_COLUMNS), np.int64)
    for side in range(factions.shape[1]):  # All at once would need memory for sides times sides.
        meets = is_wanted[:, [side]] & is_wanted & (factions[:, [side]] != factions)
        lines, others = np.nonzero(meets)
        counts = _counts(arrays, design, lines, results[lines, side] - results[lines, others])
        more = np.column_stack([factions[lines, side], factions[lines, others], *counts])
        rows = merged(np.concatenate([rows, more]))
    found = _scores(rows, design)
    return {(names[faction], names[opponent]): score for (faction, opponent), score in found}


def curves(
    outcomes: Iterable[Outcome], design: SamplingDesign = INDEPENDENT
) -> dict[str, dict[int, Score]]:
    """Each faction's score in each bucket of battles, by the bucket's first number."""
    arrays = OutcomeArrays(outcomes)
    lines, sides = np.nonzero(arrays.factions != NOBODY)
    counts = _counts(arrays, design, lines, arrays.results[lines, sides])
    rows = np.column_stack([arrays.first[lines], arrays.factions[lines, sides], *counts])
    found = sorted(_scores(rows, design), key=lambda each: (each[0][0], -each[1].share_of_points))
    points: defaultdict[str, dict[int, Score]] = defaultdict(dict)
    for (first, faction), score in found:
        points[arrays.names[faction]][first] = score
    return dict(points)


def faction_results(outcome: Outcome) -> list[tuple[str, int]]:
    """Each side's faction, with its `side_result`."""
    winners, losers = outcome.winners, outcome.losers
    return [(name, side_result(winners, losers, side)) for side, name in enumerate(outcome.lineup)]


def _with_any(outcomes: Iterable[Outcome], factions: Collection[str]) -> list[Outcome]:
    has_none = frozenset(factions).isdisjoint
    return [outcome for outcome in outcomes if not has_none(outcome.lineup)]


def _counts(
    arrays: OutcomeArrays, design: SamplingDesign, lines: Integers, results: Integers
) -> list[Integers]:
    """The columns: series, sides, whether a learner took part, result and battles."""
    has_learner = np.count_nonzero(arrays.is_among(design.learners), axis=1) > 0
    columns = arrays.series, arrays.sides, has_learner.astype(np.int64)
    return [*(each[lines] for each in columns), np.sign(results), arrays.battles[lines]]


def _scores(rows: Integers, design: SamplingDesign) -> Iterator[tuple[tuple[int, ...], Score]]:
    """Each distinct key, in order, with its score. A row is a key's columns, and then `_counts`."""
    *key, series, sides, with_learner, results, battles = rows.T
    firsts, groups = distinct_rows(*key)
    wins, losses = battles * (results > 0), battles * (results < 0)
    # Battles on the same seed may all go the same way, so a meeting counts as one trial.
    trials = np.bincount(groups, battles / sides if design.swapped else battles)
    by_series: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    if (chosen := np.bincount(groups, with_learner)[groups] > 0).any():
        some, parts = distinct_rows(groups[chosen], series[chosen])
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
