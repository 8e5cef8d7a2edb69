"""Outcomes as games between pairs of teams, in the arrays from which ratings are fitted."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, combinations, count

import numpy as np

from vbattle_analysis.bradley_terry import Floats, Indexes
from vbattle_analysis.outcome_arrays import Flags, Integers, OutcomeArrays
from vbattle_analysis.scores import SamplingDesign
from vbattle_recorder.outcome_counts import distinct_rows
from vbattle_schemas.codes import NOBODY
from vbattle_schemas.records.results import Outcome, side_result

_Team = tuple[int, ...]
_Ending = tuple[int, int, Sequence[str | int]]
"""A battle's winners and losers, and each side's alliance, or else its own number."""


class GameTable:
    """The outcomes of some runs, a *line* for each, between teams of numbered factions."""

    def __init__(self, runs: list[tuple[list[Outcome], SamplingDesign]]) -> None:
        arrays = OutcomeArrays(chain.from_iterable(outcomes for outcomes, _ in runs))
        self.names = arrays.names
        self.battles = _battles_of_each(arrays)
        """How many each faction fought."""
        self.counts = arrays.battles.astype(float)
        """Each line's battles."""
        self.weights = self.counts.copy()
        """Battles on the same seed may all go the same way, so these weigh each by its meeting."""
        self.series: list[Indexes] = []
        """The lines with a learner, by series."""
        endings: list[_Ending] = []
        for outcomes, design in runs:
            lines = np.arange(len(endings), len(endings) + len(outcomes))
            endings += _endings(outcomes, design)
            if design.swapped:
                self.weights[lines] *= arrays.sides[lines]
            lines = lines[arrays.is_among(design.learners)[lines].any(axis=1)]
            lines = lines[np.argsort(arrays.series[lines], kind="stable")]
            if len(lines):
                self.series += np.split(lines, np.flatnonzero(np.diff(arrays.series[lines])) + 1)

        widths, teams, points = _games_of_lines(arrays, endings)
        firsts, rows = distinct_rows(*teams.reshape(len(teams), 2 * teams.shape[2]).T)
        self.pairs = teams[firsts]
        """By pair and team, the members in order, padded with NOBODY."""
        is_game = np.arange(widths.max(initial=0)) < widths[:, None]
        self.rows = np.full(is_game.shape, -1)
        """Each line's games, as indexes into `pairs`, padded with -1."""
        self.points = np.zeros(is_game.shape)
        """The first team's point in each of those games."""
        self.rows[is_game], self.points[is_game] = rows, points

        self.series_of = np.zeros(len(self.names), np.intp)
        """How many of those series each faction has played in."""
        for lines in self.series:
            members = self.pairs[self.totals(lines)[0]]
            self.series_of[members[members != NOBODY]] += 1  # Once, however often it is listed.

    def totals(self, lines: Indexes | slice) -> tuple[Indexes, Floats, Floats]:
        """The rows of the pairs that met in these lines, with the games and points of each."""
        is_game = self.rows[lines] >= 0
        rows, places = np.unique(self.rows[lines][is_game], return_inverse=True)
        games = self.counts[lines].repeat(is_game.sum(axis=1))
        points = games * self.points[lines][is_game]
        sums = np.array([np.bincount(places, games), np.bincount(places, points)], float)
        return rows, sums[0], sums[1]

    def scored_against(self) -> Flags:
        """Whether each faction has taken points from each, or from one that has, and so on."""
        links = np.eye(len(self.names), dtype=bool)
        _, games, points = self.totals(slice(None))
        rows, members, opponents = self._opponents()
        scored, conceded = (points > 0)[rows], (points < games)[rows]
        links[members[scored], opponents[scored]] = True
        links[opponents[conceded], members[conceded]] = True
        packed = np.packbits(links, axis=1)
        for middle in range(len(links)):
            packed[(packed[:, middle // 8] & (128 >> middle % 8)) > 0] |= packed[middle]
        return np.unpackbits(packed, axis=1, count=len(links)).astype(bool)

    def groups(self) -> Indexes:
        """Each faction's connected component, numbered from the largest."""
        _, members, opponents = self._opponents()
        labels = np.arange(len(self.names))
        while (labels[members] != labels[opponents]).any():
            lowest = np.minimum(labels[members], labels[opponents])
            np.minimum.at(labels, np.r_[labels[members], labels[opponents]], np.r_[lowest, lowest])
            while (labels[labels] != labels).any():
                labels = labels[labels]
        sizes = Counter(labels.tolist()).most_common()
        ranks = {label: rank for rank, (label, _) in enumerate(sizes)}
        return np.array([ranks[label] for label in labels.tolist()])

    def _opponents(self) -> tuple[Indexes, Integers, Integers]:
        """Each member of a pair's first team with each of its second, and the pair's row."""
        first, second = self.pairs[:, 0], self.pairs[:, 1]
        rows, one, other = np.nonzero((first != NOBODY)[:, :, None] & (second != NOBODY)[:, None])
        return rows, first[rows, one], second[rows, other]


def _battles_of_each(arrays: OutcomeArrays) -> list[int]:
    """A faction that was on several sides of a battle fought it once."""
    factions = np.sort(arrays.factions)
    lines, sides = np.nonzero(np.diff(factions, prepend=NOBODY))
    sums = np.bincount(factions[lines, sides], arrays.battles[lines])
    return list(map(int, sums))


def _endings(outcomes: list[Outcome], design: SamplingDesign) -> list[_Ending]:
    if not (named := design.alliances):
        return [(each.winners, each.losers, range(len(each.lineup))) for each in outcomes]

    def alliances(lineup: tuple[str, ...]) -> tuple[str | int, ...]:
        return tuple(named.get(name) or named.get(side) or side for side, name in enumerate(lineup))

    return [(each.winners, each.losers, alliances(each.lineup)) for each in outcomes]


def _games_of_lines(
    arrays: OutcomeArrays, endings: list[_Ending]
) -> tuple[Integers, Integers, Floats]:
    """How many games each line is, and then each game's pair of teams and first team's point.

    The first team is the one whose members come first in order.
    """
    numbers: defaultdict[_Ending, int] = defaultdict(count().__next__)
    ending_of = np.fromiter(map(numbers.__getitem__, endings), np.int64)
    games = list(chain.from_iterable(by_ending := [_games(*ending) for ending in numbers]))
    size = max((len(team) for *teams, _ in games for team in teams), default=1)
    sides = np.full((len(games), 2, size), NOBODY)
    for index, (one, other, _) in enumerate(games):
        sides[index, 0, : len(one)], sides[index, 1, : len(other)] = one, other

    counts = np.fromiter(map(len, by_ending), np.int64)
    widths = counts[ending_of]
    lines = np.arange(len(widths)).repeat(widths)
    chosen = np.arange(len(lines)) + (counts.cumsum()[ending_of] - widths.cumsum())[lines]
    sides, points = sides[chosen], np.array([point for *_, point in games])[chosen]
    last = len(arrays.names)  # It keeps the padding at the end of a sorted team.
    teams = np.sort(np.where(sides == NOBODY, last, arrays.factions[lines[:, None, None], sides]))
    teams[teams == last] = NOBODY
    gaps = teams[:, 0] - teams[:, 1]
    is_turned = gaps[np.arange(len(gaps)), (gaps != 0).argmax(axis=1)] > 0
    teams[is_turned], points[is_turned] = teams[is_turned, ::-1], 1 - points[is_turned]
    return widths, teams, points


def _games(
    winners: int, losers: int, alliances: Sequence[str | int]
) -> list[tuple[_Team, _Team, float]]:
    """A battle as games between teams of sides, with the first team's point in each.

    The best teams meet every other, as who lost first is not known.
    """
    sides: defaultdict[str | int, list[int]] = defaultdict(list)
    for side, alliance in enumerate(alliances):
        sides[alliance].append(side)
    results = {
        tuple(team): max(side_result(winners, losers, side) for side in team)
        for team in sides.values()
    }
    best = max(results.values())
    return [
        (one, other, 0.5 if result == other_result else float(result > other_result))
        for (one, result), (other, other_result) in combinations(results.items(), 2)
        if best in (result, other_result)
    ]
