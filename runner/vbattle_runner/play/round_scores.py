"""Scores the battles of one series as the rounds of matches."""

import numpy as np
from numpy.typing import NDArray

from vbattle_runner.play.lane import Lane
from vbattle_schemas.records.matches import round_scores


class RoundScorer:
    def __init__(self) -> None:
        self._rounds: dict[int, list[tuple[int, int]]] = {}

    def score(self, lane: Lane) -> None:
        """Its battle has just ended."""
        sides = range(len(lane.lineup))
        damage = [0] * len(sides)
        for account in lane.battle.accounts():
            damage[account.side] += account.dealt
        scores = round_scores(damage, [lane.battle.has_forfeited(side) for side in sides])
        self._rounds[lane.number] = list(zip(damage, scores, strict=True))

    def take(self, first: int, stop: int) -> NDArray[np.int64]:
        """The `scores` of a batch of these battles."""
        return np.array([self._rounds.pop(number) for number in range(first, stop)], np.int64)
