# build: face
"""A map compiled into the core's arrays."""

from decimal import Decimal
from typing import Any

from vbattle_core.language import Array, Face, Long, empty_array, internal, new
from vbattle_core.memory import Memory
from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import Hazard, HexMap, Terrain, to_axial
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
    _spots: dict[Cell, int]
    _cost_numbers: dict[tuple[int, ...], int]

    def __init__(self, hexmap: HexMap, radius: int) -> None:
        self.hexmap = hexmap
        self.terrains = (*hexmap.terrains.values(), Terrain(blocks_movement=True))
        self.memory = Memory()
        self.attachments, self._spots, self._cost_numbers = {}, {}, {}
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
        return list(self._spots.values())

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
        return self._spots.get(cell, codes.NO_CELL)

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
        grid, pool, stagger = self.grid, self.memory.pool, self.hexmap.stagger
        axial = [to_axial(stagger, cell) for cell in self.hexmap.cells]
        qs, rs = [q for q, _ in axial], [r for _, r in axial]
        grid.least_q, grid.least_r = min(qs), min(rs)
        grid.centre_q = sum(qs) / len(qs) - grid.least_q
        grid.centre_r = sum(rs) / len(rs) - grid.least_r
        grid.margin, grid.width = margin, max(qs) - grid.least_q + 1 + margin
        grid.stride = _stride(axial, grid.width, margin)
        offsets = [q + r * grid.stride for q, r in axial]
        # Searches read up to 64 spots beyond the rows that they cover.
        padding = (margin + 1) * grid.stride + 64
        origin = padding - min(offsets)
        grid.size = origin + max(offsets) + 1 + padding
        grid.steps = int_array(self.memory, [step_in(each, grid.stride) for each in range(6)])
        grid.axial.allocate(pool, grid.size)
        grid.names.allocate(pool, grid.size)
        for name in grid.names:
            name.column = name.row = codes.NOWHERE
        for index, cell in enumerate(self.hexmap.cells):
            spot: int = origin + offsets[index]
            self._spots[cell] = spot
            grid.axial[spot].q = qs[index] - grid.least_q
            grid.axial[spot].r = rs[index] - grid.least_r
            grid.names[spot].column, grid.names[spot].row = cell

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
        for cell, name in self.hexmap.cells.items():
            set_cell(start, self._spots[cell], kinds[name], False)


def _stride(cells: list[Cell], leaning: int, margin: int) -> int:
    """How far apart rows must be, for no offset of up to `margin` to run into the wrong one.

    An upright map leans in axial coordinates. Where that makes it wider, its rows are packed as
    they look, or the array would grow as the square of the map's height.
    """
    twice_xs = [2 * q + r for q, r in cells]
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
