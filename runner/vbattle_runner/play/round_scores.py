"""The scores of a series' battles, as the rounds of matches."""

import numpy as np
from numpy.typing import NDArray

from vbattle_runner.play.lane import Lane
from vbattle_schemas.records.matches import POINT, MatchScore, round_scores


class RoundScorer:
    """The damage and score of each side in each round, until batches have taken its match."""

    def __init__(self, rounds: int) -> None:
        self._per_match = rounds
        self._rounds: dict[int, list[tuple[int, int]]] = {}

    def score(self, lane: Lane) -> None:
        """Score the battle that has just ended in a lane."""
        sides = range(len(lane.lineup))
        damage = [0] * len(sides)
        for account in lane.battle.warrior_summaries():
            damage[account.side] += account.dealt
        scores = round_scores(damage, [lane.battle.has_forfeited(side) for side in sides])
        self._rounds[lane.number] = list(zip(damage, scores, strict=True))

    def match_of(self, lane: Lane) -> MatchScore:
        """How the match of a lane's battle stands."""
        if lane.battle.over:
            self.score(lane)
        numbers = range(self._first_round(lane.number), lane.number + 1)
        scores = [[score / POINT for _, score in self._rounds.get(each, ())] for each in numbers]
        return MatchScore.of(self._per_match, scores)

    def take(self, first: int, stop: int) -> NDArray[np.int64]:
        """The `scores` of a batch of the battles from `first` up to `stop`."""
        taken = np.array([self._rounds[number] for number in range(first, stop)], np.int64)
        for number in range(self._first_round(first), self._first_round(stop)):
            self._rounds.pop(number, None)
        return taken

    def _first_round(self, number: int) -> int:
        return number - number % self._per_match
