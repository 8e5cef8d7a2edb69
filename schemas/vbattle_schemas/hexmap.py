"""A map, as the engine, the minds and the viewer receive it, whatever it was made from."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from vbattle_schemas.fields import Cell, Duration, Factor, Model, Name, Points, Share

MAX_MAP_SIDE = 1000
NO_TERRAIN = -1

Stagger = Literal["odd-r", "even-r", "odd-q", "even-q"]
"""Which rows (r, pointy tops) or columns (q, flat tops) are pushed on by half a cell."""

AXIAL_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def to_axial(stagger: Stagger, cell: Cell) -> Cell:
    column, row = cell
    shift = 1 if stagger.startswith("even") else 0
    if stagger.endswith("r"):
        return column - (row + shift) // 2, row
    return column, row - (column + shift) // 2


def from_axial(stagger: Stagger, axial: Cell) -> Cell:
    q, r = axial
    shift = 1 if stagger.startswith("even") else 0
    if stagger.endswith("r"):
        return q + (r + shift) // 2, r
    return q, r + (q + shift) // 2


class Hazard(Model):
    """Damage to whoever stands in the cell, on each tick that is a multiple of `every`."""

    hp: Points = 0
    ep: Points = 0
    every: Duration = 5


class Terrain(Model):
    mobility: Annotated[float, Field(ge=0.01, le=100)] = 1
    """Multiplies the time that a move into the cell takes."""
    penalty: Share = 0
    """The share taken off the hit and block chances of a warrior standing here."""
    cover: Share = 0
    """The share taken off the hit chance of attacks on a warrior standing here."""
    exhaustion: Factor = 1
    """Multiplies the EP cost of actions made here, and of moves into the cell."""
    height: Annotated[int, Field(ge=-20, le=20)] = 0
    blocks_movement: bool = False
    blocks_sight: bool = False
    only: list[Name] = []
    """If given, only warriors with one of these names, tags or factions may enter."""
    hazard: Hazard | None = None
    opens_to: Name | None = None
    """The terrain that it becomes when opened. This makes it a door."""
    breaches_to: Name | None = None
    """The terrain that it becomes when breached."""


class HexMap(Model):
    """A field of hexagons. A cell is the (column, row) of the file that the map came from."""

    name: str = "map"
    stagger: Stagger = "odd-r"
    origin: Cell = (0, 0)
    """The cell of rows[0][0]."""
    terrains: Annotated[dict[Name, Terrain], Field(max_length=250)]
    rows: list[list[int]]
    """Each cell's terrain, as an index into `terrains`; -1 where there is no cell."""
    places: dict[Name, list[Cell]] = {}
    """Named sets of cells: start zones, flags and other goals."""
    starts: list[Name] = []
    """The places where the first side, the second and so on deploy."""
    notices: list[str] = []
    """What was assumed in reading the map, for `vbattle check` to say."""

    @cached_property
    def cells(self) -> dict[Cell, str]:
        """Every cell, with the name of its terrain."""
        names = list(self.terrains)
        left, top = self.origin
        return {
            (column, row): names[terrain]
            for row, terrains in enumerate(self.rows, top)
            for column, terrain in enumerate(terrains, left)
            if terrain != NO_TERRAIN
        }

    def terrain(self, cell: Cell) -> Terrain:
        return self.terrains[self.cells[cell]]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells of the map that touch this one, passable or not."""
        q, r = to_axial(self.stagger, cell)
        around = (from_axial(self.stagger, (q + dq, r + dr)) for dq, dr in AXIAL_STEPS)
        return [neighbour for neighbour in around if neighbour in self.cells]

    def distance(self, one: Cell, other: Cell) -> int:
        """The number of steps between two cells over open ground."""
        (q, r), (other_q, other_r) = to_axial(self.stagger, one), to_axial(self.stagger, other)
        return max(abs(q - other_q), abs(r - other_r), abs(q + r - other_q - other_r))
