"""Standings, the pairwise table and learning curves, from counts of outcomes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, permutations
from typing import Any, Literal, Self

from vbattle_analysis.intervals import across_series, wilson
from vbattle_schemas.records.results import Outcome, Run


@dataclass(frozen=True)
class SamplingDesign:
    """What ties a run's battles to each other, which decides how its intervals are made."""

    learners: Collection[str] = ()
    swapped: bool = False
    """Each meeting is fought once from each side, on the same dice."""
    alliances: Mapping[str | int, str] = field(default_factory=dict)
    """By a faction's name, or else by the number of the side that it plays."""

    @classmethod
    def of(cls, run: Run) -> Self:
        tournament: dict[str, Any] = run.tournament
        armies = [*enumerate(tournament.get("sides", [])), *tournament.get("factions", {}).items()]
        alliances = {key: army["alliance"] for key, army in armies if army.get("alliance")}
        return cls(frozenset(run.learners), bool(tournament.get("swap_sides")), alliances)


INDEPENDENT = SamplingDesign()


@dataclass(frozen=True)
class Score:
    """How some battles went for one faction, with a 95% interval for its share of wins."""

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
        """With a draw as half a win."""
        return (self.wins + self.draws / 2) / self.battles

    @property
    def merit(self) -> float:
        """What ranks it."""
        return self.share_of_points


def standings(
    outcomes: Iterable[Outcome], design: SamplingDesign = INDEPENDENT
) -> dict[str, Score]:
    """Each faction's score, the best first."""
    counts: defaultdict[str, _Count] = defaultdict(_Count)
    for outcome in outcomes:
        for faction, fate in fates(outcome):
            counts[faction].add(outcome, fate)
    scores = {faction: counts[faction].score(design) for faction in sorted(counts)}
    return dict(sorted(scores.items(), key=lambda item: item[1].merit, reverse=True))


def places(merits: Iterable[object]) -> Iterator[int]:
    """The place of each, from 1, given the best first. Equals share one."""
    before = 0
    for _, equals in groupby(merits):
        count = len(list(equals))
        yield from [before + 1] * count
        before += count


def pairwise(
    outcomes: Iterable[Outcome], design: SamplingDesign = INDEPENDENT
) -> dict[tuple[str, str], Score]:
    """Scores by (faction, opponent), over the battles that both were in.

    A faction wins against one that fared worse, and draws with one that fared the same.
    """
    counts: defaultdict[tuple[str, str], _Count] = defaultdict(_Count)
    for outcome in outcomes:
        for (faction, fate), (opponent, other_fate) in permutations(fates(outcome), 2):
            if faction != opponent:
                counts[faction, opponent].add(outcome, fate - other_fate)
    return {pair: counts[pair].score(design) for pair in sorted(counts)}


def curves(
    outcomes: Iterable[Outcome], design: SamplingDesign = INDEPENDENT
) -> dict[str, dict[int, Score]]:
    """Each faction's score in each bucket of battles, by the bucket's first number."""
    buckets: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        buckets[outcome.first].append(outcome)
    points: defaultdict[str, dict[int, Score]] = defaultdict(dict)
    for first in sorted(buckets):
        for faction, score in standings(buckets[first], design).items():
            points[faction][first] = score
    return dict(points)


def fates(outcome: Outcome) -> list[tuple[str, int]]:
    """Each side's faction, with 1 if it won, -1 if it lost and 0 if it drew."""
    return [
        (faction, (outcome.winners >> side & 1) - (outcome.losers >> side & 1))
        for side, faction in enumerate(outcome.lineup)
    ]


class _Count:
    def __init__(self) -> None:
        self._battles: defaultdict[int, int] = defaultdict(int)
        self._wins: defaultdict[int, int] = defaultdict(int)
        self._losses = 0
        self._meetings = 0.0
        self._present: set[str] = set()

    def add(self, outcome: Outcome, fate: int) -> None:
        self._battles[outcome.series] += outcome.battles
        self._wins[outcome.series] += outcome.battles * (fate > 0)
        self._losses += outcome.battles * (fate < 0)
        self._meetings += outcome.battles / len(outcome.lineup)
        self._present.update(outcome.lineup)

    def score(self, design: SamplingDesign) -> Score:
        battles, wins = sum(self._battles.values()), sum(self._wins.values())
        rate = wins / battles
        counts = battles, wins, self._losses, battles - wins - self._losses, rate
        if not self._present.isdisjoint(design.learners):
            if len(self._battles) == 1:
                return Score(*counts, None, None, None)
            low, high = across_series([*self._wins.values()], [*self._battles.values()])
            if high - low > 1e-12:  # Series that agree exactly would claim certainty.
                return Score(*counts, low, high, "t")
        # Battles on the same dice may all go the same way, so a meeting counts as one trial.
        trials = max(self._meetings, 1) if design.swapped else battles
        return Score(*counts, *wilson(rate, trials), "wilson")
