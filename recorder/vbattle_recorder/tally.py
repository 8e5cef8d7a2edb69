"""Counting a batch's outcomes, without a Python step for each battle."""

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas.records import RESULT_COLUMNS

NUMBER, LINEUP, WINNERS, LOSERS = map(
    RESULT_COLUMNS.index, ("number", "lineup", "winners", "losers")
)


def tally(results: NDArray[np.int64], block: int) -> NDArray[np.int64]:
    """Rows of (first, lineup, winners, losers, battles), split at each multiple of `block`.

    `first` is the lowest battle number that the results have in that block.
    """
    numbers = results[:, NUMBER]
    firsts = np.maximum(numbers - numbers % block, numbers.min())
    keys = np.stack([firsts, results[:, LINEUP], results[:, WINNERS], results[:, LOSERS]])
    keys = keys[:, np.lexsort(keys[::-1])]
    starts = np.flatnonzero(np.r_[True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)])
    return np.column_stack([keys[:, starts].T, np.diff(starts, append=len(results))])
