"""Vectorised counts of a batch's outcomes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas.records.results import RESULT_COLUMNS, Batch, side_result

NUMBER, LINEUP, WINNERS, LOSERS = map(
    RESULT_COLUMNS.index, ("number", "lineup", "winners", "losers")
)


def sides_of(batch: Batch, faction: str) -> NDArray[np.int64]:
    """The side that a faction played in each battle. The faction must be in every lineup."""
    by_lineup = np.array([lineup.index(faction) for lineup in batch.lineups], np.int64)
    return by_lineup[batch.results[:, LINEUP]]


def results_on(sides: NDArray[np.int64], batch: Batch) -> NDArray[np.int64]:
    """The `side_result` of one given side in each battle."""
    return side_result(batch.results[:, WINNERS], batch.results[:, LOSERS], sides)


def tally_rows(results: NDArray[np.int64], block: int) -> NDArray[np.int64]:
    """Rows of (first, lineup, winners, losers, battles), split at each multiple of `block`.

    `first` is the lowest battle number that the results have in that block.
    """
    numbers = results[:, NUMBER]
    lowest = numbers.min()
    blocks = numbers // block - lowest // block
    rows = count_rows(blocks, results[:, LINEUP], results[:, WINNERS], results[:, LOSERS])
    rows[:, 0] = np.maximum((rows[:, 0] + lowest // block) * block, lowest)
    return rows


def count_rows(
    *columns: NDArray[np.int64], weights: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """The distinct rows of these columns, in order, each with its count as a last column.

    With `weights`, each row counts that many times.
    """
    order, keys, is_first = _sorted_rows(columns)
    starts = np.flatnonzero(is_first)
    if weights is None:
        counts = np.diff(starts, append=keys.shape[1])
    else:
        counts = np.add.reduceat(weights[order], starts)
    return np.column_stack([keys[:, starts].T, counts])


def merged(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Rows that end with a count, in order, and added up where they differ only in that."""
    return count_rows(*rows.T[:-1], weights=rows[:, -1])


def distinct_rows(*columns: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The index of one of each distinct row of these columns, in order, and each row's rank."""
    order, _, is_first = _sorted_rows(columns)
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.cumsum(is_first) - 1
    return order[is_first], ranks


def _sorted_rows(
    columns: Sequence[NDArray[np.int64]],
) -> tuple[NDArray[np.int64], NDArray[np.signedinteger[Any]], NDArray[np.bool_]]:
    """The rows' order, the columns in that order, and whether each row differs from the last.

    `np.unique` would compare whole rows as bytes, which is several times slower.
    """
    # The narrower its integers, the quicker NumPy sorts an array.
    keys = np.stack(list(map(_narrowed, columns)))
    order = np.lexsort(keys[::-1])
    keys = keys.take(order, axis=1)
    is_first = np.ones(keys.shape[1], bool)
    is_first[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0)
    return order, keys, is_first


def _narrowed(values: NDArray[np.int64]) -> NDArray[np.signedinteger[Any]]:
    return values.astype(np.min_scalar_type(~np.bitwise_or.reduce(np.maximum(values, ~values))))
