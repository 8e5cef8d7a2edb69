"""The scores of a series' battles, as the rounds of matches."""

import numpy as np
from numpy.typing import NDArray

from vbattle_runner.play.lane import Lane
from vbattle_schemas.records.matches import round_scores


class RoundScorer:
    """The damage and score of each side in each round, until a batch takes them."""

    def __init__(self) -> None:
        self._rounds: dict[int, list[tuple[int, int]]] = {}

    def score(self, lane: Lane) -> None:
        """Score the battle that has just ended in a lane."""
        sides = range(len(lane.lineup))
        damage = [0] * len(sides)
        for account in lane.battle.warrior_summaries():
            damage[account.side] += account.dealt
        scores = round_scores(damage, [lane.battle.has_forfeited(side) for side in sides])
        self._rounds[lane.number] = list(zip(damage, scores, strict=True))

    def take(self, first: int, stop: int) -> NDArray[np.int64]:
        """Remove and return the `scores` of a batch of the battles from `first` up to `stop`."""
        return np.array([self._rounds.pop(number) for number in range(first, stop)], np.int64)
