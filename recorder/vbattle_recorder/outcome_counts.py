"""Vectorised counts of a batch's outcomes."""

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
    firsts = np.maximum(numbers - numbers % block, numbers.min())
    keys = np.stack([firsts, results[:, LINEUP], results[:, WINNERS], results[:, LOSERS]])
    keys = keys[:, np.lexsort(keys[::-1])]
    starts = np.flatnonzero(np.r_[True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)])
    return np.column_stack([keys[:, starts].T, np.diff(starts, append=len(results))])
