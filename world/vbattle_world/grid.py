"""Hex geometry on a flat array.

Inside the core a cell is a *spot*: an index into a padded rectangle of axial coordinates. Each
neighbour is then a constant offset away, and no search near the edge needs a bounds check.
"""

from array import array

from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_schemas.hexmap import AXIAL_STEPS, HexMap, to_axial


class Grid:
    def __init__(self, hexmap: HexMap, margin: int) -> None:
        axial = {cell: to_axial(hexmap.stagger, cell) for cell in hexmap.cells}
        qs, rs = [q for q, _ in axial.values()], [r for _, r in axial.values()]
        left, top = min(qs), min(rs)
        self._centre_q, self._centre_r = sum(qs) / len(qs), sum(rs) / len(rs)
        self.stride = max(qs) - left + 1 + margin
        # Searches read up to 64 spots beyond the rows that they cover.
        first = (margin + 1) * self.stride + 64
        self.size = 2 * first + (max(rs) - top + 1) * self.stride
        self.steps = array("i", [dq + dr * self.stride for dq, dr in AXIAL_STEPS])
        self.q = array("i", [0]) * self.size
        self.r = array("i", [0]) * self.size
        self.columns = array("i", [codes.NOWHERE]) * self.size
        self.rows = array("i", [codes.NOWHERE]) * self.size
        self._spots: dict[Cell, int] = {}
        for cell, (q, r) in axial.items():
            spot = first + (r - top) * self.stride + q - left
            self._spots[cell] = spot
            self.q[spot], self.r[spot] = q, r
            self.columns[spot], self.rows[spot] = cell

    def spot(self, cell: Cell) -> int:
        """The spot of a cell, or NOBODY if the map has no such cell."""
        return self._spots.get(cell, codes.NOBODY)

    def cell(self, spot: int) -> Cell | None:
        return (self.columns[spot], self.rows[spot]) if self.holds(spot) else None

    def holds(self, spot: int) -> bool:
        return 0 <= spot < self.size and self.columns[spot] != codes.NOWHERE

    def distance(self, one: int, other: int) -> int:
        dq = self.q[one] - self.q[other]
        dr = self.r[one] - self.r[other]
        return (abs(dq) + abs(dr) + abs(dq + dr)) >> 1

    def crow_flight(self, one: int, other: int) -> int:
        """The square of the straight distance between two centres."""
        dq = self.q[one] - self.q[other]
        dr = self.r[one] - self.r[other]
        return dq * dq + dq * dr + dr * dr

    def off_centre(self, spot: int) -> float:
        """The square of the straight distance from the middle of the map."""
        dq, dr = self.q[spot] - self._centre_q, self.r[spot] - self._centre_r
        return round(dq * dq + dq * dr + dr * dr, 6)
