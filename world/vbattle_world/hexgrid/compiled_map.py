# build: face
"""A map compiled into the core's arrays."""

from array import array
from decimal import Decimal
from itertools import chain, repeat
from operator import add, mul
from typing import Any

from vbattle_core.language import Array, Face, Long, empty_array, internal, new
from vbattle_core.memory import Memory
from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import NO_TERRAIN, Hazard, HexMap, Terrain, to_axial
from vbattle_world.hexgrid.grid import Grid, is_cell, middle, step_in
from vbattle_world.hexgrid.line_of_sight import build_sight_shape
from vbattle_world.hexgrid.pathfinding import MoveCosts
from vbattle_world.hexgrid.terrain import (
    OPAQUE,
    SightShape,
    TerrainGrid,
    TerrainStats,
    allocate_terrain,
    set_cell,
)


def billionths(fraction: Any) -> Long:
    """A decimal fraction from a file, exactly, as the rules count it."""
    return round(Decimal(str(fraction)) * codes.WHOLE)


@internal
def int_array(memory: Memory, numbers: Any) -> Array[int]:
    """A copy of a sequence of integers, for a record to hold."""
    items: Array[int] = empty_array()
    items.allocate(memory.pool, len(numbers))
    for index in range(len(items)):
        items[index] = numbers[index]
    return items


class CompiledMap(Face):
    """The grid and starting terrain of a map, for sight and weapons up to some radius.

    Sight and routes are cached on it as they are needed, so it serves one thread at a time.
    """

    hexmap: Any
    terrains: tuple[Terrain, ...]
    """A terrain's *kind* is its index here. The last fills the spots that are no cell."""
    memory: Memory
    grid: Grid
    start: TerrainGrid
    attachments: dict[Any, Any]
    """A cache for what other modules derive from the map, each under a key of its own."""
    _spots: Array[int]  # By the sum of the entries in these two, for a cell's column and row.
    _columns: dict[int, int]
    _rows: dict[int, int]
    _cost_numbers: dict[tuple[int, ...], int]

    def __init__(self, hexmap: HexMap, radius: int) -> None:
        self.hexmap = hexmap
        self.terrains = (*hexmap.terrains.values(), Terrain(blocks_movement=True))
        self.memory = Memory()
        self.attachments, self._cost_numbers = {}, {}
        (left, top), width = hexmap.origin, len(hexmap.rows[0])
        self._columns = {left + column: column for column in range(width)}
        self._rows = {top + row: row * width for row in range(len(hexmap.rows))}
        self.grid = new(self.memory.pool, Grid)
        self.start = new(self.memory.pool, TerrainGrid)
        self._lay_out_grid(radius)
        self._compile_start()

    def spot(self, cell: Any) -> int:
        """The spot of a cell, or NO_CELL if the map has no such cell."""
        return self.spot_at(cell)

    def cell(self, spot: int) -> Cell | None:
        """The cell at a spot, or None if the spot is no cell."""
        return self.cell_at(spot)

    def axial(self, spot: int) -> Cell:
        """The axial coordinates (q, r) of a spot that is a cell."""
        position = self.grid.axial[spot]
        return position.q + self.grid.least_q, position.r + self.grid.least_r

    def place(self, name: str | None) -> tuple[int, ...]:
        """The spots of a named place, or none for the name None."""
        cells = () if name is None else dict.fromkeys(self.hexmap.places[name])
        return tuple([self.spot_at(cell) for cell in cells])

    def middle(self, spots: Any) -> int:
        """The spot nearest to the centre of these, NO_CELL for none, or KeyError for a bad one."""
        memory = Memory()
        listed = int_array(memory, spots)
        for spot in listed:
            if not is_cell(self.grid, spot):
                raise KeyError(f"spot {spot} is no cell")
        return middle(self.grid, listed)

    @property
    def spots(self) -> list[int]:
        """The spots of all the cells, in the order of the map's file."""
        return [spot for spot in self._spots if spot != codes.NO_CELL]

    @property
    def size(self) -> int:
        """How many spots there are, padding included."""
        return self.grid.size

    @property
    def stride(self) -> int:
        return self.grid.stride

    @property
    def steps(self) -> list[int]:
        """The offset from a spot to each of its six neighbours."""
        return [step for step in self.grid.steps]

    @internal
    def spot_at(self, cell: Any) -> int:
        """`spot`, for other faces to call directly."""
        if not isinstance(cell, tuple) or len(cell) != 2:
            return codes.NO_CELL
        across, down = self._columns.get(cell[0]), self._rows.get(cell[1])
        if across is None or down is None:
            return codes.NO_CELL
        index: int = across + down
        return self._spots[index]

    @internal
    def cell_at(self, spot: int) -> Cell | None:
        """`cell`, for other faces to call directly."""
        if not is_cell(self.grid, spot):
            return None
        name = self.grid.names[spot]
        return name.column, name.row

    def move_costs(self, memory: Memory, ticks: list[int], costs: list[int]) -> MoveCosts:
        """A walker's costs, by terrain kind. Walkers with equal `costs` share their routes."""
        walker = new(memory.pool, MoveCosts)
        walker.number = self._cost_numbers.setdefault(tuple(costs), len(self._cost_numbers))
        walker.ticks = int_array(memory, ticks)
        walker.costs = int_array(memory, costs)
        return walker

    def _lay_out_grid(self, margin: int) -> None:
        grid, pool = self.grid, self.memory.pool
        qs, rs = self._axial_coordinates()
        grid.least_q, grid.least_r = min(qs), min(rs)
        grid.centre_q = sum(qs) / len(qs) - grid.least_q
        grid.centre_r = sum(rs) / len(rs) - grid.least_r
        grid.margin, grid.width = margin, max(qs) - grid.least_q + 1 + margin
        grid.stride = _stride(qs, rs, grid.width, margin)
        offsets = array("i", map(add, qs, map(mul, rs, repeat(grid.stride))))
        # Searches read up to 64 spots beyond the rows that they cover.
        padding = (margin + 1) * grid.stride + 64
        origin: int = padding - min(offsets)
        grid.size = origin + max(offsets) + 1 + padding
        grid.steps = int_array(self.memory, [step_in(each, grid.stride) for each in range(6)])
        grid.axial.allocate(pool, grid.size)
        grid.names.allocate(pool, grid.size)
        for name in grid.names:
            name.column = name.row = codes.NOWHERE
        self._spots.allocate(pool, len(self._rows) * len(self._columns))
        self._spots.fill(codes.NO_CELL)
        index: int = 0
        for row, kinds in zip(self._rows, self.hexmap.rows, strict=True):
            for column, kind in zip(self._columns, kinds, strict=True):
                if kind != NO_TERRAIN:
                    spot: int = origin + offsets[index]
                    self._spots[self._rows[row] + self._columns[column]] = spot
                    grid.axial[spot].q = qs[index] - grid.least_q
                    grid.axial[spot].r = rs[index] - grid.least_r
                    grid.names[spot].column, grid.names[spot].row = column, row
                    index += 1

    def _axial_coordinates(self) -> Any:
        """An array of each cell's q, and one of its r, in the order of the map's file."""
        qs, rs, stagger = array("i"), array("i"), self.hexmap.stagger
        # A column and a row each add a part of their own.
        across = [to_axial(stagger, (column, 0)) for column in self._columns]
        for row, kinds in zip(self._rows, self.hexmap.rows, strict=True):
            down_q, down_r = to_axial(stagger, (0, row))
            present = [each for each, kind in zip(across, kinds, strict=True) if kind != NO_TERRAIN]
            qs.extend([q + down_q for q, _ in present])
            rs.extend([r + down_r for _, r in present])
        return qs, rs

    def _compile_start(self) -> None:
        start, pool = self.start, self.memory.pool
        start.grid, start.start, start.pool = self.grid, start, pool
        start.shape = new(pool, SightShape)
        build_sight_shape(start.shape, self.grid, pool)
        kinds = {name: kind for kind, name in enumerate(self.hexmap.terrains)}
        start.stats.allocate(pool, len(self.terrains))
        for kind in range(len(self.terrains)):
            _compile_terrain(start.stats[kind], self.terrains[kind], kinds)
        if not allocate_terrain(start):
            raise MemoryError("there is no memory for this map")
        start.kinds.fill(len(start.stats) - 1)
        start.counts[len(start.stats) - 1] = self.grid.size
        start.obstacles.fill(-OPAQUE)
        for index, kind in enumerate(chain.from_iterable(self.hexmap.rows)):
            if kind != NO_TERRAIN:
                set_cell(start, self._spots[index], kind, False)


def _stride(qs: Any, rs: Any, leaning: int, margin: int) -> int:
    """How far apart rows must be, for no offset of up to `margin` to run into the wrong one.

    An upright map leans in axial coordinates. Where that makes it wider, its rows are packed as
    they look, or the array would grow as the square of the map's height.
    """
    twice_xs = array("i", map(add, map(add, qs, qs), rs))
    upright = (max(twice_xs) - min(twice_xs) + 3 * margin + 3) // 2
    return (min(leaning, upright) + 31) // 32 * 32  # So that rows of bits line up in their words.


def _compile_terrain(stats: TerrainStats, terrain: Terrain, kinds: dict[Any, int]) -> None:
    stats.footing = codes.WHOLE - billionths(terrain.penalty)
    stats.exposure = codes.WHOLE - billionths(terrain.cover)
    stats.exhaustion = billionths(terrain.exhaustion)
    stats.height, stats.opaque = terrain.height, terrain.blocks_sight
    hazard = terrain.hazard or Hazard()
    stats.hazard_hp, stats.hazard_ep = hazard.hp, hazard.ep
    stats.hazard_every = hazard.every if hazard.hp or hazard.ep else 0
    stats.opens_to = kinds.get(terrain.opens_to, codes.NO_TERRAIN)
    stats.breaches_to = kinds.get(terrain.breaches_to, codes.NO_TERRAIN)
