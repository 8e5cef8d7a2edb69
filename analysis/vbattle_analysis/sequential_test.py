"""A sequential test between two minds, which may be consulted after every observation.

An observation is the first mind's score, from 0 to 1. For any supposed mean, a gambler bets that
each score will be above it. If the true mean is no higher the game is at best fair, so by Ville's
inequality the chance of ever multiplying the stake by 1/p is at most p. That holds for any
distribution of scores and any number of looks, with no approximation.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vbattle_analysis.ratings import ELO
from vbattle_schemas.errors import InputError

Verdict = Literal["A", "B", "even", "undecided"]

# The stake is split among gamblers who each risk one of these shares of their wealth every time.
# The boldest is quickest to find a wide gap or a steady one, and the most cautious a narrow one.
_BET_FRACTIONS = np.array([0.98, 0.8, 0.5, 0.25, 0.12, 0.06, 0.03, 0.015])


@dataclass(frozen=True)
class SequentialTestSettings:
    """The error rates and the margin, which are fixed before the first battle."""

    alpha: float = 0.05
    """The greatest chance of naming a winner that is not the stronger."""
    beta: float = 0.05
    """The greatest chance of a verdict of "even" when the gap is `margin` or more."""
    margin: float = 20
    """In Elo points."""

    def __post_init__(self) -> None:
        for name, rate in (("alpha", self.alpha), ("beta", self.beta)):
            if not 0 < rate <= 0.5:
                raise InputError(f"{name} is an error rate above 0 and at most 0.5, not {rate:g}")
        if not 0 < self.margin <= 1000:
            raise InputError(f"margin is in Elo, above 0 and at most 1000, not {self.margin:g}")


class SequentialTest:
    """A test of whether mind A or mind B is the stronger, or the two are even."""

    def __init__(self, settings: SequentialTestSettings) -> None:
        self.settings = settings
        self.scores: Counter[float] = Counter()
        self.verdict: Verdict = "undecided"
        edge = 1 / (1 + math.exp(-settings.margin / ELO))
        # The bets: that A's mean is above a half, that B's is, and that each is above the
        # mean of a mind that is weaker by the margin.
        self._means = np.array([0.5, 0.5, 1 - edge, 1 - edge])[:, None]
        self._thresholds = len(_BET_FRACTIONS) / (np.repeat([settings.alpha, settings.beta], 2) / 2)
        self._log_wealth = np.zeros((4, len(_BET_FRACTIONS)))

    def add(self, score: float) -> None:
        """Observe one score of mind A, from 0 to 1, and update `verdict`."""
        self.scores[score] += 1
        scores = np.array([score, 1 - score, score, 1 - score])[:, None]
        self._log_wealth += np.log1p(_BET_FRACTIONS * (scores / self._means - 1))
        above, below, *within = (
            np.exp(self._log_wealth.clip(max=700)).sum(axis=1) >= self._thresholds
        )
        self.verdict = "A" if above else "B" if below else "even" if all(within) else "undecided"

    @property
    def mean(self) -> float:
        return sum(score * count for score, count in self.scores.items()) / self.scores.total()

    def interval(self) -> tuple[float, float]:
        """The means that no bet has ruled out: a 1 - alpha interval wherever the test stops."""
        mirrored = {1 - score: count for score, count in self.scores.items()}
        return self._lowest(self.scores), 1 - self._lowest(mirrored)

    def _lowest(self, counts: dict[float, int]) -> float:
        """The lowest mean that these scores do not rule out, by bisection."""
        scores, weights = np.array(list(counts.items())).T
        low, high = 0.0, 1.0
        for _ in range(40):
            mean = (low + high) / 2
            log_wealth = weights @ np.log1p(_BET_FRACTIONS * (scores[:, None] / mean - 1))
            ruled_out = np.logaddexp.reduce(log_wealth) >= math.log(self._thresholds[0])
            low, high = (mean, high) if ruled_out else (low, mean)
        return low


def elo_of(score: float) -> float | None:
    """The Elo gap at which `score` is the expected score, or None if the gap is infinite."""
    return round(ELO * math.log(score / (1 - score)), 2) + 0.0 if 1e-9 < score < 1 - 1e-9 else None
