"""Growing the flat arrays that compiled modules keep their numbers in."""

from array import array
from typing import Any


def doubled(values: "array[Any]") -> "array[Any]":
    """A copy that is twice as long. Only its first half means anything."""
    contents = memoryview(values)  # A compiled module holds a view of its array, not the array.
    return array(contents.format, contents.tobytes()) * 2
