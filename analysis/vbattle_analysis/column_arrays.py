"""Tables as an array for each column, from which data frames, Parquet and CSV are made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

MISSING = -1
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Coded:
    """A column of few distinct values. Each code is an index into `values`, or MISSING."""

    codes: NDArray[Any]
    values: Sequence[Any]
    holds: Literal["text", "texts", "integers"] = "text"
    """Each value is a string, or a sequence of strings or integers."""

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "Coded":
        return replace(self, codes=self.codes[rows])

    def used(self) -> set[Any]:
        counts = np.bincount(self.codes + 1, minlength=1)[1:]
        return {self.values[code] for code in np.flatnonzero(counts).tolist()}

    def codes_in(self, values: Sequence[Any]) -> NDArray[np.int32]:
        """Each row's index into other values, or MISSING."""
        places = {value: place for place, value in enumerate(values)}
        recoded = [*(places.get(value, MISSING) for value in self.values), MISSING]
        return np.array(recoded, np.int32).take(self.codes)

    def decoded(self) -> NDArray[np.object_]:
        return np.fromiter([*self.values, None], object).take(self.codes)


Column = Coded | NDArray[Any]
"""An array of integers that may be missing is a masked one. An array of objects holds text."""
Columns = dict[str, Column]


def unless(values: NDArray[Any], missing: int) -> NDArray[Any]:
    """A column of integers in which one of them stands for a missing value."""
    return np.ma.masked_array(values.astype(np.int32), values == missing)


def distinct_pairs(
    left: NDArray[Any], right: NDArray[Any]
) -> tuple[NDArray[np.intp], list[tuple[int, int]]]:
    """Each row's index into the distinct pairs of two columns of 32-bit integers, and the pairs."""
    keys = (left.astype(np.int64) << 32) + right
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return places, list(zip(left[firsts].tolist(), right[firsts].tolist(), strict=True))


def from_rows(rows: Iterable[Mapping[str, Any]], names: Iterable[str] = ("faction",)) -> Columns:
    """The columns of a small table. With no rows, it has those in `names`."""
    rows = list(rows)
    found = dict.fromkeys(name for row in rows for name in row) or names
    return {name: from_values([row.get(name) for row in rows]) for name in found}


def from_values(values: Sequence[Any]) -> Column:
    types = set(map(type, values))
    if types <= {str}:
        places = {value: place for place, value in enumerate(dict.fromkeys(values))}
        return Coded(np.array([places[value] for value in values], np.intp), list(places))
    if types == {int, type(None)}:
        return np.ma.masked_array([each or 0 for each in values], [each is None for each in values])
    return np.array(values, float if type(None) in types else None)


def as_rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    """Each row, with None for a missing value."""
    for first in range(0, length(columns), _ROWS_AT_ONCE):
        parts = (column[first : first + _ROWS_AT_ONCE] for column in columns.values())
        arrays = (part.decoded() if isinstance(part, Coded) else part for part in parts)
        yield from zip(*(array.tolist() for array in arrays), strict=True)


def length(columns: Columns) -> int:
    return len(next(iter(columns.values())))
