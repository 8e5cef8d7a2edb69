"""Bradley-Terry ratings on the Elo scale, from counts of outcomes, so order plays no part."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from vbattle_analysis.bradley_terry import BradleyTerryFit, Floats, Indexes, TeamPair
from vbattle_analysis.intervals import Z, student_t
from vbattle_analysis.scores import SamplingDesign, faction_results
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.messages import shown, suggest
from vbattle_schemas.records.results import Outcome

ELO = 400 / math.log(10)
"""Points for each unit of log-odds: 400 points are odds of ten to one."""

Flags = NDArray[np.bool_]
_Pattern = tuple[tuple[TeamPair, float], ...]
"""How a battle went: each pair of teams that met in it, with the first team's point."""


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
    table = _GameTable([(list(outcomes), design) for outcomes, design in runs])
    names = table.names
    if not names:
        return {}
    if anchor is not None and anchor not in names:
        raise InputError(
            f"no battle counted has a faction {shown(anchor)}.{suggest(anchor, names)}"
        )
    _, games, points = table.totals(table.patterns)
    fit, groups = BradleyTerryFit(len(names), list(table.rows), games, points), table.groups()
    shift = np.eye(len(names))
    anchor_index = None if anchor is None else names.index(anchor)
    if anchor_index is not None:
        shift[groups == groups[anchor_index], anchor_index] -= 1
    known = np.array([table.series_of[i] != 1 for i in range(len(names))])
    scored = table.scored_against()
    has_low, has_high = (_bounded(each, known, groups, anchor_index) for each in (scored, scored.T))
    elos, half_widths = ELO * shift @ fit.strengths, ELO * _half_widths(table, fit, shift)
    rated = {
        name: Rating(
            elo=_rounded(elos[i]),
            low=_rounded(elos[i] - half_widths[i]) if has_low[i] else None,
            high=_rounded(elos[i] + half_widths[i]) if has_high[i] else None,
            battles=table.battles[name],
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


class _GameTable:
    """The battles of all the runs, as games between teams of numbered factions."""

    def __init__(self, runs: list[tuple[list[Outcome], SamplingDesign]]) -> None:
        self.names = sorted({name for outcomes, _ in runs for o in outcomes for name in o.lineup})
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.battles: Counter[str] = Counter()
        self.patterns: Counter[_Pattern] = Counter()
        # Battles on the same seed may all go the same way, so these weigh each by its meeting.
        self.weighted: Counter[_Pattern] = Counter()
        self.weighted_without_learners: Counter[_Pattern] = Counter()
        series: defaultdict[tuple[int, int], Counter[_Pattern]] = defaultdict(Counter)
        for run, (outcomes, design) in enumerate(runs):
            learners = frozenset(design.learners)
            for outcome in outcomes:
                pattern, battles = self._pattern(outcome, design), outcome.battles
                weight = battles * (len(outcome.lineup) if design.swapped else 1)
                self.battles.update(dict.fromkeys(outcome.lineup, battles))
                self.patterns[pattern] += battles
                self.weighted[pattern] += weight
                if learners.isdisjoint(outcome.lineup):
                    self.weighted_without_learners[pattern] += weight
                else:
                    series[run, outcome.series][pattern] += battles
        self.series = list(series.values())
        pairs = sorted({pair for pattern in self.patterns for pair, _ in pattern})
        self.rows = {pair: row for row, pair in enumerate(pairs)}
        self.series_of = Counter(member for each in self.series for member in _members(each))
        """How many series with a learner each faction has played in."""

    def totals(self, patterns: Counter[_Pattern]) -> tuple[Indexes, Floats, Floats]:
        """The rows of the pairs that met in these battles, with the games and points of each."""
        games: Counter[int] = Counter()
        points: defaultdict[int, float] = defaultdict(float)
        for pattern, battles in patterns.items():
            for pair, point in pattern:
                games[self.rows[pair]] += battles
                points[self.rows[pair]] += battles * point
        rows = sorted(games)
        sums = np.array([(games[row], points[row]) for row in rows], float)
        return np.array(rows), sums[:, 0], sums[:, 1]

    def covariance(self, fit: BradleyTerryFit, patterns: Counter[_Pattern]) -> Floats:
        shape = max(len(patterns), 1), max(map(len, patterns), default=1)
        rows, points, weights = np.full(shape, -1), np.zeros(shape), np.zeros(shape[0])
        for line, (pattern, weight) in enumerate(sorted(patterns.items())):
            weights[line] = weight
            for column, (pair, point) in enumerate(pattern):
                rows[line, column], points[line, column] = self.rows[pair], point
        # Each rating that is fitted hides about one battle's worth of error.
        battles = self.patterns.total() + len(self.names)
        return fit.covariance(rows, points, weights * battles / (battles - fit.rank))

    def scored_against(self) -> Flags:
        """Whether each faction has taken points from each, or from one that has, and so on."""
        links = np.eye(len(self.names), dtype=bool)
        for (one, other), point in (each for pattern in self.patterns for each in pattern):
            for member, opponent in product(one, other):
                links[member, opponent] |= point > 0
                links[opponent, member] |= point < 1
        for middle in range(len(links)):
            links[links[:, middle]] |= links[middle]
        return links

    def groups(self) -> Indexes:
        """Each faction's connected component, numbered from the largest."""
        labels = np.arange(len(self.names))
        for one, other in self.rows:
            for member in one[1:] + other:
                if labels[member] != labels[one[0]]:
                    low, high = sorted((labels[member], labels[one[0]]))
                    labels[labels == high] = low
        largest_first = [label for label, _ in Counter(labels.tolist()).most_common()]
        return np.array([largest_first.index(label) for label in labels.tolist()])

    def _pattern(self, outcome: Outcome, design: SamplingDesign) -> _Pattern:
        """A battle as games: the best teams meet every other, as who lost first is not known."""
        members: defaultdict[str | int, list[tuple[int, int]]] = defaultdict(list)
        for side, (name, result) in enumerate(faction_results(outcome)):
            alliance = design.alliances.get(name) or design.alliances.get(side) or side
            members[alliance].append((self._numbers[name], result))
        teams = sorted(
            (tuple(sorted(number for number, _ in team)), max(result for _, result in team))
            for team in members.values()
        )
        best = max(result for _, result in teams)
        return tuple(
            ((one, other), 0.5 if result == other_result else float(result > other_result))
            for (one, result), (other, other_result) in combinations(teams, 2)
            if best in (result, other_result)
        )


def _members(patterns: Iterable[_Pattern]) -> set[int]:
    return {member for each in patterns for (one, other), _ in each for member in one + other}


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


def _half_widths(table: _GameTable, fit: BradleyTerryFit, shift: Floats) -> Floats:
    """Half the width of each interval. Learners can widen one, but never narrow it."""

    def squared(patterns: Counter[_Pattern]) -> Floats:
        variances: Floats = (shift @ table.covariance(fit, patterns) * shift).sum(axis=1)
        return Z**2 * np.maximum(variances, 0)

    squares = squared(table.weighted)
    if table.series:
        moved = np.array([fit.influence(*table.totals(each)) for each in table.series]) @ shift.T
        counts = (table.series_of[member] or len(table.series) for member in range(len(shift)))
        t = np.array([student_t(max(count - 1, 1)) for count in counts])
        across = squared(table.weighted_without_learners) + t**2 * (moved**2).sum(axis=0)
        squares = np.maximum(squares, across)
    return np.sqrt(squares)


def _rounded(elo: float) -> float:
    return round(float(elo), 2) + 0.0  # Never -0.0.
