"""Arithmetic for laying out charts and tables."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import TypeVar

T = TypeVar("T")


def round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on that is at least `least`."""
    steps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)


def even_parts(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """The items in as few even parts of at most `most` as will do, and never in none."""
    parts = max(1, -(-len(items) // max(1, most)))
    size = max(1, -(-len(items) // parts))
    return [items[first : first + size] for first in range(0, len(items) or 1, size)]
