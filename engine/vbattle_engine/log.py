"""The events of one battle, and its digest."""

from array import array

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas import codes
from vbattle_world.arrays import doubled
from vbattle_world.setup.stage import Stage

_MASK = 2**64 - 1
_SPREAD = 0x9FB21C651E98DF25


class Log:
    """Events are written only while `on`. The digest is kept either way, and is the same."""

    def __init__(self, stage: Stage) -> None:
        self._grid = stage.grid
        self._cells = array("i", [0]) * (64 * codes.EVENT_WIDTH)
        self.open(False)

    def open(self, on: bool) -> None:
        self.on = on
        self.tick = 0
        self.count = 0
        self.digest = _SPREAD

    def fold(self, high: int, low: int) -> None:
        """Take two facts of the battle into the digest."""
        digest = ((self.digest ^ ((high << 32) + low)) * _SPREAD) & _MASK
        self.digest = digest ^ (digest >> 29)

    def fold_cell(self, spot: int) -> None:
        self.fold(self._grid.columns[spot], self._grid.rows[spot])

    def add(self, kind: int, seen_by: int, actor: int, target: int, verb: int, spot: int) -> None:
        """Start an event. `values` and `more_values` fill in the rest."""
        start = self.count * codes.EVENT_WIDTH
        if start == len(self._cells):
            self._grow()
        self.count += 1
        self._cells[start] = self.tick
        self._cells[start + 1] = kind
        self._cells[start + 2] = actor
        self._cells[start + 3] = target
        self._cells[start + 4] = verb
        self._cells[start + 5] = self.column(spot)
        self._cells[start + 6] = self.row(spot)
        self._cells[start + 7] = seen_by
        for index in range(start + 8, start + codes.EVENT_WIDTH):
            self._cells[index] = 0

    def values(self, first: int, second: int, third: int, fourth: int) -> None:
        self._write(8, first, second, third, fourth)

    def more_values(self, fifth: int, sixth: int, seventh: int, eighth: int) -> None:
        self._write(12, fifth, sixth, seventh, eighth)

    def column(self, spot: int) -> int:
        return codes.NOWHERE if spot < 0 else self._grid.columns[spot]

    def row(self, spot: int) -> int:
        return codes.NOWHERE if spot < 0 else self._grid.rows[spot]

    def cell(self, event: int, column: int) -> int:
        return self._cells[event * codes.EVENT_WIDTH + column]

    def events(self, first: int = 0) -> NDArray[np.int32]:
        """A copy of the events from number `first` on."""
        rows = np.frombuffer(self._cells, dtype=np.int32).reshape(-1, codes.EVENT_WIDTH)
        return rows[first : self.count].copy()

    def _write(self, column: int, first: int, second: int, third: int, fourth: int) -> None:
        start = (self.count - 1) * codes.EVENT_WIDTH + column
        self._cells[start] = first
        self._cells[start + 1] = second
        self._cells[start + 2] = third
        self._cells[start + 3] = fourth

    def _grow(self) -> None:
        self._cells = doubled(self._cells)
