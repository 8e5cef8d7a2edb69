"""Hex geometry on a flat array.

Inside the core a cell is a *spot*: an index into padded rows of axial coordinates. Each neighbour
is then a constant offset away, and no search near the edge needs a bounds check.
"""

from array import array

from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import AXIAL_STEPS, HexMap, to_axial


def _stride(cells: list[Cell], margin: int) -> int:
    """How far apart rows must be, for no offset of up to `margin` to run into the wrong one.

    An upright map leans in axial coordinates. Where that makes it wider, its rows are packed as
    they look, or the array would grow as the square of the map's height.
    """
    qs, twice_xs = [q for q, _ in cells], [2 * q + r for q, r in cells]
    leaning = max(qs) - min(qs) + margin + 1
    upright = (max(twice_xs) - min(twice_xs) + 3 * margin + 3) // 2
    return (min(leaning, upright) + 31) // 32 * 32  # So that rows of bits line up in their words.


class Grid:
    def __init__(self, hexmap: HexMap, margin: int) -> None:
        axial = {cell: to_axial(hexmap.stagger, cell) for cell in hexmap.cells}
        qs, rs = [q for q, _ in axial.values()], [r for _, r in axial.values()]
        self._centre_q, self._centre_r = sum(qs) / len(qs), sum(rs) / len(rs)
        self.margin = margin
        self.stride = _stride(list(axial.values()), margin)
        places = [q + r * self.stride for q, r in axial.values()]
        # Searches read up to 64 spots beyond the rows that they cover.
        padding = (margin + 1) * self.stride + 64
        origin = padding - min(places)
        self.size = origin + max(places) + 1 + padding
        self.steps = array("i", [dq + dr * self.stride for dq, dr in AXIAL_STEPS])
        self.q = array("i", [0]) * self.size
        self.r = array("i", [0]) * self.size
        self.columns = array("i", [codes.NOWHERE]) * self.size
        self.rows = array("i", [codes.NOWHERE]) * self.size
        self._spots: dict[Cell, int] = {}
        # What a cell draws lots by: its place in a parallelogram, however the rows are packed.
        self.tickets = array("i", [0]) * self.size
        left, top, width = min(qs), min(rs) - margin - 1, max(qs) - min(qs) + 1 + margin
        for cell, (q, r) in axial.items():
            spot = origin + q + r * self.stride
            self.tickets[spot] = (r - top) * width + q - left + 64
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
