# build: face
"""The parsing of integers that a database has joined with commas."""

import numpy as np
from numpy.typing import NDArray

from vbattle_core.language import Array, Bits, Byte, address_of, empty_array, view_of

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
    if not len(values):
        return not len(characters)
    return _parse(characters, values)


def _parse(characters: Array[Byte], values: Array[Bits]) -> bool:
    count: int = 0
    digits: int = 0
    is_negative: bool = False
    value: Bits = 0
    for at in range(len(characters) + 1):
        character: int = characters[at] if at < len(characters) else _COMMA
        if _ZERO <= character < _ZERO + 10:
            value = 10 * value + (character - _ZERO)
            digits += 1
        elif character == _COMMA and digits and count < len(values):
            values[count] = ~value + 1 if is_negative else value
            count += 1
            value, digits, is_negative = 0, 0, False
        elif character == _MINUS and not (digits or is_negative):
            is_negative = True
        else:
            return False
    return count == len(values)
