# build: core
"""Hex geometry on a flat array.

Inside the core a cell is a *spot*: an index into padded rows of axial coordinates. Each neighbour
is then a constant offset away, and no search near the edge needs a bounds check.
"""

from math import floor

from vbattle_core.language import Array, Long, Record, Short, inline
from vbattle_schemas import codes


class Axial(Record):
    """A cell's axial coordinates, counted from the least that the map has."""

    q: Short
    r: Short


class CellName(Record):
    """A cell as the map's file numbers it. Both fields are NOWHERE for a spot that is no cell."""

    column: int
    row: int


class Grid(Record):
    """The layout of one map's cells among the spots."""

    size: int
    stride: int  # From a spot to the one in the next row.
    margin: int  # No offset of up to this many steps runs into another row, or off the array.
    width: int  # Of the parallelogram that holds the map, with the margin.
    steps: Array[int]  # The offset of each of the six neighbours.
    axial: Array[Axial]
    names: Array[CellName]
    least_q: int  # What the `axial` coordinates are counted from.
    least_r: int
    centre_q: float
    centre_r: float


@inline
def hex_distance(dq: int, dr: int) -> int:
    """The steps that an axial offset takes over open ground. Python may call this as it stands."""
    return (abs(dq) + abs(dr) + abs(dq + dr)) >> 1


@inline
def step_in(direction: int, stride: int) -> int:
    """The offset of a neighbour. Unlike a grid's `steps`, it folds away in an unrolled loop."""
    axis = direction % 3
    offset = 1 if axis == 0 else stride if axis == 1 else stride - 1
    return offset if direction < 3 else -offset


@inline
def distance(grid: Grid, one: int, other: int) -> int:
    """The steps between two spots over open ground."""
    start, end = grid.axial[one], grid.axial[other]
    return hex_distance(start.q - end.q, start.r - end.r)


@inline
def distance_squared(grid: Grid, one: int, other: int) -> int:
    """The square of the straight distance between two centres."""
    start, end = grid.axial[one], grid.axial[other]
    dq, dr = start.q - end.q, start.r - end.r
    return dq * dq + dq * dr + dr * dr


@inline
def is_cell(grid: Grid, spot: int) -> bool:
    return 0 <= spot < grid.size and grid.names[spot].column != codes.NOWHERE


def tie_break_number(grid: Grid, spot: int) -> int:
    """A cell's number for tie-breaks: its index in a parallelogram, however rows are packed.

    Digests and the versioned benchmarks depend on these numbers.
    """
    cell = grid.axial[spot]
    return (cell.r + grid.margin + 1) * grid.width + cell.q + 64


def middle(grid: Grid, spots: Array[int]) -> int:
    """The spot nearest to the centre of these spots, or NO_CELL if there are none."""
    count: Long = len(spots)
    sum_q: Long = 0
    sum_r: Long = 0
    for spot in spots:
        sum_q += grid.axial[spot].q
        sum_r += grid.axial[spot].r
    best = codes.NO_CELL
    least: Long = 0
    for spot in spots:
        dq, dr = grid.axial[spot].q * count - sum_q, grid.axial[spot].r * count - sum_r
        squared = dq * dq + dq * dr + dr * dr
        if best == codes.NO_CELL or squared < least:
            best, least = spot, squared
        # Ties go to the spot nearest the middle of the map, which a mirror leaves in place.
        elif squared == least and _off_centre(grid, spot) < _off_centre(grid, best):
            best = spot
    return best


def _off_centre(grid: Grid, spot: int) -> float:
    """The square of the straight distance from the middle of the map, in whole millionths."""
    dq, dr = grid.axial[spot].q - grid.centre_q, grid.axial[spot].r - grid.centre_r
    return floor((dq * dq + dq * dr + dr * dr) * 1e6 + 0.5)
