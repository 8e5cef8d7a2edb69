"""Bradley-Terry ratings on the Elo scale, from counts of outcomes, so order plays no part."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from vbattle_analysis.bradley_terry import Contest, Fit, Floats, Indexes
from vbattle_analysis.intervals import Z, student_t
from vbattle_analysis.scores import SamplingDesign, fates
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import suggest
from vbattle_schemas.reading.messages import shown
from vbattle_schemas.records.results import Outcome

ELO = 400 / math.log(10)
"""Points for each unit of log-odds: 400 points are odds of ten to one."""

Flags = NDArray[np.bool_]
_Way = tuple[tuple[Contest, float], ...]
"""How a battle went: each contest in it, with the first team's point."""


@dataclass(frozen=True)
class Rating:
    elo: float
    low: float | None
    """The ends of a 95% interval. One is None if the entrant never conceded to the rest, or never
    scored against them."""
    high: float | None
    battles: int
    group: int
    """From 0, the largest. No battles link two groups, so their ratings cannot be compared."""
    method: Literal["battles", "series"] | None
    """What counted as an observation. None, and no interval, if a learner left only one."""

    @property
    def interval(self) -> str:
        if self.low is None:
            return "none" if self.high is None else f"at most {self.high:+z.0f}"
        if self.high is None:
            return f"at least {self.low:+z.0f}"
        return f"{self.low:+z.0f} to {self.high:+z.0f}"


def ratings(
    runs: Iterable[tuple[Iterable[Outcome], SamplingDesign]], anchor: str | None = None
) -> dict[str, Rating]:
    """Each faction's rating over the outcomes of one run or many, by group and then best first.

    Each group's mean is 0, or in the anchor's group, the anchor is.
    """
    pool = _Pool([(list(outcomes), design) for outcomes, design in runs])
    names = pool.names
    if not names:
        return {}
    if anchor is not None and anchor not in names:
        raise InputError(
            f"no battle counted has a faction {shown(anchor)}.{suggest(anchor, names)}"
        )
    _, games, points = pool.totals(pool.ways)
    fit, groups = Fit(len(names), list(pool.rows), games, points), pool.groups()
    shift = np.eye(len(names))
    zero = None if anchor is None else names.index(anchor)
    if zero is not None:
        shift[groups == groups[zero], zero] -= 1
    known = np.array([pool.series_of[i] != 1 for i in range(len(names))])
    scored = pool.scored_against()
    has_low, has_high = (_bounded(each, known, groups, zero) for each in (scored, scored.T))
    elos, reaches = ELO * shift @ fit.strengths, ELO * _reaches(pool, fit, shift)
    rated = {
        name: Rating(
            elo=_rounded(elos[i]),
            low=_rounded(elos[i] - reaches[i]) if has_low[i] else None,
            high=_rounded(elos[i] + reaches[i]) if has_high[i] else None,
            battles=pool.battles[name],
            group=int(groups[i]),
            method="series" if pool.series_of[i] > 1 else None if pool.series_of[i] else "battles",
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


class _Pool:
    """The battles of all the runs, as contests between teams of numbered entrants."""

    def __init__(self, runs: list[tuple[list[Outcome], SamplingDesign]]) -> None:
        self.names = sorted({name for outcomes, _ in runs for o in outcomes for name in o.lineup})
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.battles: Counter[str] = Counter()
        self.ways: Counter[_Way] = Counter()
        # Battles on the same dice may all go the same way, so these weigh each by its meeting.
        self.weighted: Counter[_Way] = Counter()
        self.weighted_without_learners: Counter[_Way] = Counter()
        series: defaultdict[tuple[int, int], Counter[_Way]] = defaultdict(Counter)
        for run, (outcomes, design) in enumerate(runs):
            learners = frozenset(design.learners)
            for outcome in outcomes:
                way, battles = self._way(outcome, design), outcome.battles
                weight = battles * (len(outcome.lineup) if design.swapped else 1)
                self.battles.update(dict.fromkeys(outcome.lineup, battles))
                self.ways[way] += battles
                self.weighted[way] += weight
                if learners.isdisjoint(outcome.lineup):
                    self.weighted_without_learners[way] += weight
                else:
                    series[run, outcome.series][way] += battles
        self.series = list(series.values())
        contests = sorted({contest for way in self.ways for contest, _ in way})
        self.rows = {contest: row for row, contest in enumerate(contests)}
        self.series_of = Counter(
            member
            for ways in self.series
            for member in {m for way in ways for (one, other), _ in way for m in one + other}
        )

    def totals(self, ways: Counter[_Way]) -> tuple[Indexes, Floats, Floats]:
        """The rows of the contests in these battles, with the games and points of each."""
        games: Counter[int] = Counter()
        points: defaultdict[int, float] = defaultdict(float)
        for way, battles in ways.items():
            for contest, point in way:
                games[self.rows[contest]] += battles
                points[self.rows[contest]] += battles * point
        rows = sorted(games)
        sums = np.array([(games[row], points[row]) for row in rows], float)
        return np.array(rows), sums[:, 0], sums[:, 1]

    def covariance(self, fit: Fit, ways: Counter[_Way]) -> Floats:
        shape = max(len(ways), 1), max(map(len, ways), default=1)
        rows, points, weights = np.full(shape, -1), np.zeros(shape), np.zeros(shape[0])
        for line, (way, weight) in enumerate(sorted(ways.items())):
            weights[line] = weight
            for column, (contest, point) in enumerate(way):
                rows[line, column], points[line, column] = self.rows[contest], point
        # Each rating that is fitted hides about one battle's worth of error.
        battles = self.ways.total() + len(self.names)
        return fit.covariance(rows, points, weights * battles / (battles - fit.rank))

    def scored_against(self) -> Flags:
        """Whether each entrant has taken points from each, or from one that has, and so on."""
        links = np.eye(len(self.names), dtype=bool)
        for (one, other), point in (each for way in self.ways for each in way):
            for member, opponent in product(one, other):
                links[member, opponent] |= point > 0
                links[opponent, member] |= point < 1
        for middle in range(len(links)):
            links[links[:, middle]] |= links[middle]
        return links

    def groups(self) -> Indexes:
        labels = np.arange(len(self.names))
        for one, other in self.rows:
            for member in one[1:] + other:
                if labels[member] != labels[one[0]]:
                    low, high = sorted((labels[member], labels[one[0]]))
                    labels[labels == high] = low
        largest_first = [label for label, _ in Counter(labels.tolist()).most_common()]
        return np.array([largest_first.index(label) for label in labels.tolist()])

    def _way(self, outcome: Outcome, design: SamplingDesign) -> _Way:
        """The teams that fared best meet every other team. Who lost first is not known."""
        members: defaultdict[str | int, list[tuple[int, int]]] = defaultdict(list)
        for side, (name, fate) in enumerate(fates(outcome)):
            alliance = design.alliances.get(name) or design.alliances.get(side) or side
            members[alliance].append((self._numbers[name], fate))
        teams = sorted(
            (tuple(sorted(number for number, _ in team)), max(fate for _, fate in team))
            for team in members.values()
        )
        best = max(fate for _, fate in teams)
        return tuple(
            ((one, other), 0.5 if fate == other_fate else float(fate > other_fate))
            for (one, fate), (other, other_fate) in combinations(teams, 2)
            if best in (fate, other_fate)
        )


def _bounded(scored: Flags, known: Flags, groups: Indexes, zero: int | None) -> Flags:
    """Whose rating has a lower bound. With `scored` transposed, whose has an upper one."""
    # No battle says how far below the rest are those who score only among themselves.
    is_last = (scored <= scored.T).all(axis=1)
    is_few = 2 * scored.sum(axis=1) <= np.bincount(groups)[groups]
    bounded: Flags = known & ~(is_last & is_few)
    if zero is not None:
        linked = groups == groups[zero]
        bounded[linked] = (known & known[zero] & scored[:, zero])[linked]
        bounded[zero] = True
    return bounded


def _reaches(pool: _Pool, fit: Fit, shift: Floats) -> Floats:
    """Half the width of each interval. Learners can widen one, but never narrow it."""

    def squared(ways: Counter[_Way]) -> Floats:
        variances: Floats = (shift @ pool.covariance(fit, ways) * shift).sum(axis=1)
        return Z**2 * np.maximum(variances, 0)

    squares = squared(pool.weighted)
    if pool.series:
        pulls = np.array([fit.influence(*pool.totals(ways)) for ways in pool.series]) @ shift.T
        counts = (pool.series_of[member] or len(pool.series) for member in range(len(shift)))
        t = np.array([student_t(max(count - 1, 1)) for count in counts])
        across = squared(pool.weighted_without_learners) + t**2 * (pulls**2).sum(axis=0)
        squares = np.maximum(squares, across)
    return np.sqrt(squares)


def _rounded(elo: float) -> float:
    return round(float(elo), 2) + 0.0  # Never -0.0.
