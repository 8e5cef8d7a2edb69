"""The scoring of matches that have several rounds."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from vbattle_schemas.fields import LazyModel

POINT = 1_000_000
"""Scores are kept as whole numbers, so that their sums do not depend on the order of adding."""
ROUND_SCORE = 100 * POINT
"""The score that the sides of one round share."""


def round_scores(damage: Sequence[int], forfeited: Sequence[bool]) -> list[int]:
    """Each side's part of ROUND_SCORE: by the damage that it dealt, or equal if none was.

    A side that forfeits scores nothing, or it could land one blow and leave with every point.
    """
    weights = [0 if forfeit else dealt for dealt, forfeit in zip(damage, forfeited, strict=True)]
    if not any(weights):
        weights = [int(not forfeit) for forfeit in forfeited]
    whole = sum(weights) or 1
    return [(2 * ROUND_SCORE * weight + whole) // (2 * whole) for weight in weights]


def match_results(totals: Sequence[int], rounds: int) -> list[int]:
    """For each side: 1 if its total is the highest, 0 if it shares the highest, and else -1."""
    # Each round's score was rounded, so equal shares may add up to totals a little apart.
    leads = [total >= max(totals) - rounds for total in totals]
    return [int(sum(leads) == 1) if lead else -1 for lead in leads]


class MatchScore(LazyModel):
    """How a match stands during or after one of its rounds."""

    rounds: int
    """The rounds in the whole match."""
    scores: list[list[float]]
    """For each round up to this one, each side's score. Empty if that round has no result yet."""
    results: list[int] = []
    """Once every round has a result: for each side 1 if it won, 0 if it drew and -1 if it lost."""

    @classmethod
    def of(cls, rounds: int, scores: Sequence[Sequence[float]]) -> Self:
        is_over = len(scores) == rounds and all(scores)
        totals = [round(sum(side) * POINT) for side in zip(*scores, strict=False)]
        results = match_results(totals, rounds) if is_over else []
        return cls(rounds=rounds, scores=[list(each) for each in scores], results=results)


class MatchTotals(NamedTuple):
    """One faction's totals. An unfinished match counts only in `score` and `damage`."""

    score: float = 0
    """The sum of its rounds' scores, each from 0 to 100."""
    damage: int = 0
    matches_won: int = 0
    matches_lost: int = 0
    matches_drawn: int = 0

    @property
    def merit(self) -> tuple[float, float]:
        """The key to rank by: the share of matches won, a draw being half, then the score."""
        matches = self.matches_won + self.matches_lost + self.matches_drawn
        return (self.matches_won + self.matches_drawn / 2) / max(matches, 1), self.score


class _Total(LazyModel):
    """One faction's running totals."""

    score: int = 0
    damage: int = 0
    fates: list[int] = [0, 0, 0]
    """How many matches the faction has lost, drawn and won."""


class _Match(LazyModel):
    """A match in progress: the rounds played, and each side's score so far."""

    rounds: int = 0
    totals: list[int]


class Scoreboard(LazyModel):
    """The running totals of a run's matches, whose rounds may come in any order."""

    rounds: int = 1
    """The rounds in each match."""
    totals: dict[str, _Total] = {}
    unfinished: dict[str, _Match] = {}
    """The matches in progress, by "series:match"."""

    def add(
        self,
        series: int,
        number: int,
        lineup: Sequence[str],
        damage: Sequence[int],
        scores: Sequence[int],
    ) -> None:
        """Count battle `number` as a round, given each side's damage and score."""
        key = f"{series}:{number // self.rounds}"
        match = self.unfinished.pop(key, None) or _Match(totals=[0] * len(lineup))
        match.rounds += 1
        for side, faction in enumerate(lineup):
            total = self.totals.get(faction) or self.totals.setdefault(faction, _Total())
            total.damage += damage[side]
            total.score += scores[side]
            match.totals[side] += scores[side]
        if match.rounds < self.rounds:
            self.unfinished[key] = match
            return
        for faction, result in zip(lineup, match_results(match.totals, self.rounds), strict=True):
            self.totals[faction].fates[result + 1] += 1

    def records(self) -> dict[str, MatchTotals]:
        """Each faction's totals, the best first."""
        records = {}
        for faction, total in sorted(self.totals.items()):
            lost, drawn, won = total.fates
            records[faction] = MatchTotals(total.score / POINT, total.damage, won, lost, drawn)
        return dict(sorted(records.items(), key=lambda item: item[1].merit, reverse=True))
