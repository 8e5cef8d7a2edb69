"""95% intervals for a share of battles."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def wilson(rate: float, trials: float) -> tuple[float, float]:
    """Wilson's score interval, for independent trials."""
    shrinkage = Z * Z / trials
    middle = (rate + shrinkage / 2) / (1 + shrinkage)
    half_width = Z * math.sqrt((rate * (1 - rate) + shrinkage / 4) / trials) / (1 + shrinkage)
    return _around(rate, middle - half_width, middle + half_width)


def across_series(wins: Sequence[int], battles: Sequence[int]) -> tuple[float, float]:
    """Student's interval, with each of two or more series as one observation.

    A series weighs as much as it has battles. With equal sizes this is the textbook t-interval.
    """
    count, total = len(wins), sum(battles)
    rate = sum(wins) / total
    squares = sum((won - rate * size) ** 2 for won, size in zip(wins, battles, strict=True))
    half_width = student_t(count - 1) * math.sqrt(squares * count / (count - 1)) / total
    return _around(rate, rate - half_width, rate + half_width)


@cache
def student_t(freedom: int) -> float:
    """The half-width of a 95% interval in standard errors, for these degrees of freedom."""
    if freedom > 1000:
        return Z + (Z**3 + Z) / (4 * freedom)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """The chance that |t| < sqrt(freedom) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    odd = freedom % 2
    term, total = math.cos(angle) ** odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


def _around(rate: float, low: float, high: float) -> tuple[float, float]:
    """The interval clipped to 0 and 1, and holding the rate whatever the rounding."""
    return max(0.0, min(low, rate)), min(1.0, max(high, rate))
