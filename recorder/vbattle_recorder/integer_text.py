# build: face
"""The parsing of integers that a database has joined with commas."""

import numpy as np
from numpy.typing import NDArray

from vbattle_core.language import Array, Bits, address_of, empty_array, view_of

_COMMA = 44
_MINUS = 45
_ZERO = 48


def parse_integers(text: bytes, into: NDArray[np.int64]) -> bool:
    """Fill an array from a text. Returns False unless that is exactly so many integers."""
    if into.dtype != np.int64 or not into.flags.carray:
        raise TypeError("integers are parsed into a plain array of int64")
    values: Array[Bits] = empty_array()
    values.share(address_of(into), into.size)
    characters = view_of(text)
    end: int = len(characters)
    at: int = 0
    for index in range(len(values)):
        if index:
            if at == end or characters[at] != _COMMA:
                return False
            at += 1
        is_negative: bool = at < end and characters[at] == _MINUS
        at += is_negative
        first: int = at
        value: Bits = 0
        while at < end and _ZERO <= characters[at] < _ZERO + 10:
            value = 10 * value + (characters[at] - _ZERO)
            at += 1
        if at == first:
            return False
        values[index] = ~value + 1 if is_negative else value
    return at == end
