"""The model of a map, as the engine, minds and viewer receive it, whatever its source."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from vbattle_schemas.fields import Cell, Duration, Factor, Model, Name, Points, Share
from vbattle_schemas.read_only import ReadOnlyDict, ReadOnlyModel

MAX_MAP_SIDE = 1000
MAX_TERRAINS = 250
MAX_PLACES = 250
MAX_COORDINATE = 30_000
NO_TERRAIN = -1

Stagger = Literal["odd-r", "even-r", "odd-q", "even-q"]
"""Which rows (r, pointy tops) or columns (q, flat tops) are pushed on by half a cell."""

AXIAL_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def to_axial(stagger: Stagger, cell: Cell) -> Cell:
    """The axial (q, r) of a cell, in which every cell's neighbours are the same steps away."""
    column, row = cell
    shift = 1 if stagger.startswith("even") else 0
    if stagger.endswith("r"):
        return column - (row + shift) // 2, row
    return column, row - (column + shift) // 2


def from_axial(stagger: Stagger, axial: Cell) -> Cell:
    """The cell at an axial (q, r)."""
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


class Terrain(ReadOnlyModel):
    """A kind of ground, and its effects on movement, sight and combat."""

    mobility: Annotated[float, Field(ge=0.01, le=100)] = 1
    """The factor on the time that a move into the cell takes."""
    penalty: Share = 0
    """The share taken off the hit and block chances of a warrior standing here."""
    cover: Share = 0
    """The share taken off the hit chance of attacks on a warrior standing here."""
    exhaustion: Factor = 1
    """The factor on the EP cost of actions made here, and of moves into the cell."""
    height: Annotated[int, Field(ge=-20, le=20)] = 0
    """The level of the ground. An attack from above is likelier to hit."""
    blocks_movement: bool = False
    blocks_sight: bool = False
    only: list[Name] = []
    """If given, only warriors with one of these names, tags or factions may enter."""
    hazard: Hazard | None = None
    opens_to: Name | None = None
    """The terrain that the cell becomes when opened. This makes it a door."""
    breaches_to: Name | None = None
    """The terrain that the cell becomes when breached."""


class HexMap(ReadOnlyModel):
    """A field of hexagons. A cell is the (column, row) of the file that the map came from."""

    name: str = "map"
    stagger: Stagger = "odd-r"
    """Which rows (r, pointy tops) or columns (q, flat tops) are shifted by half a cell."""
    origin: Cell = (0, 0)
    """The cell of rows[0][0]."""
    terrains: Annotated[dict[Name, Terrain], Field(max_length=MAX_TERRAINS)]
    rows: list[list[int]]
    """Each cell's terrain, as an index into `terrains`; -1 where there is no cell."""
    places: Annotated[dict[Name, list[Cell]], Field(max_length=MAX_PLACES)] = {}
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
        cells = {
            (column, row): names[terrain]
            for row, terrains in enumerate(self.rows, top)
            for column, terrain in enumerate(terrains, left)
            if terrain != NO_TERRAIN
        }
        return ReadOnlyDict(cells)

    def kind_at(self, cell: Cell) -> int:
        """A cell's entry in `rows`, or -1 if it is off the map. It does not build `cells`."""
        column, row = cell[0] - self.origin[0], cell[1] - self.origin[1]
        is_inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return self.rows[row][column] if is_inside else NO_TERRAIN

    def terrain(self, cell: Cell) -> Terrain:
        """The terrain of a cell. Raises KeyError if the cell is off the map."""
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

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        if update and not update.keys() <= {"name", "places", "starts", "notices"}:
            copy.__dict__.pop("cells", None)
        return copy

    @model_validator(mode="after")
    def _rows_are_valid(self) -> Self:
        width, height = max(map(len, self.rows), default=0), len(self.rows)
        if max(width, height) > MAX_MAP_SIDE:
            raise ValueError(
                f"the map is {width}×{height} cells; the limit is {MAX_MAP_SIDE}×{MAX_MAP_SIDE}"
            )
        if max(map(abs, self.origin)) > MAX_COORDINATE:
            raise ValueError(f"the origin is more than {MAX_COORDINATE} cells from (0, 0)")
        for number, row in enumerate(self.rows):
            if len(row) != width:
                raise ValueError(f"rows[{number}] has {len(row)} entries, not {width}")
            if row and not NO_TERRAIN <= min(row) <= max(row) < len(self.terrains):
                raise ValueError(
                    f"rows[{number}] has an index outside -1 to {len(self.terrains) - 1}"
                )
        if all(row.count(NO_TERRAIN) == width for row in self.rows):
            raise ValueError("the map has no cells")
        return self

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for name, terrain in self.terrains.items():
            for verb, result in ("opens", terrain.opens_to), ("breaches", terrain.breaches_to):
                if result is not None and result not in self.terrains:
                    raise ValueError(f"{name!r} {verb} to {result!r}, which is not a terrain")
        for name in self.starts:
            if name not in self.places:
                known = ", ".join(map(repr, self.places)) or "none"
                raise ValueError(f"the start {name!r} is not a place (places: {known})")
        return self

    @model_validator(mode="after")
    def _places_are_on_the_map(self) -> Self:
        left, top = self.origin
        height, width = len(self.rows), len(self.rows[0])
        for name, cells in self.places.items():
            if not cells:
                raise ValueError(f"the place {name!r} has no cells")
            for column, row in cells:
                inside = 0 <= row - top < height and 0 <= column - left < width
                if not inside or self.rows[row - top][column - left] == NO_TERRAIN:
                    raise ValueError(f"the place {name!r} is off the map at ({column}, {row})")
        return self
