"""A sum of floats that is the same on every version of Python."""

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import Any


def plain_sum(numbers: Iterable[Any]) -> Any:
    """The sum from left to right. The built-in `sum` rounds differently from Python 3.12 on."""
    return reduce(add, numbers, 0.0)
