"""The terrain as it stands, or as one faction believes it to stand."""

from array import array

from vbattle_schemas import codes
from vbattle_schemas.files.hexmap import Hazard, HexMap, Terrain
from vbattle_world.exact import billionths
from vbattle_world.hexgrid.grid import Grid
from vbattle_world.hexgrid.routes import Gait, Routes
from vbattle_world.hexgrid.sight import Sight, Strips


class Soil:
    """One terrain, in the integers that the rules use."""

    def __init__(self, name: str, terrain: Terrain, names: list[str]) -> None:
        self.name = name
        self.terrain = terrain
        self.footing = codes.WHOLE - billionths(terrain.penalty)
        self.exposure = codes.WHOLE - billionths(terrain.cover)
        self.exhaustion = billionths(terrain.exhaustion)
        self.height = terrain.height
        self.opaque = terrain.blocks_sight
        hazard = terrain.hazard or Hazard()
        self.hazard_hp = hazard.hp
        self.hazard_ep = hazard.ep
        self.hazard_every = hazard.every if hazard.hp or hazard.ep else 0
        self.opens_to = names.index(terrain.opens_to) if terrain.opens_to else codes.NOBODY
        self.breaches_to = names.index(terrain.breaches_to) if terrain.breaches_to else codes.NOBODY

    def becomes(self, effect: int) -> int:
        """The terrain after it is opened or breached, or NOBODY if it cannot be."""
        return self.opens_to if effect == codes.OPEN else self.breaches_to


class Ground:
    """Battles share the ground that a map starts with, and all that has been worked out on it.

    The first change in a battle makes a private copy.
    """

    def __init__(self, grid: Grid, soils: tuple[Soil, ...], sight: Sight) -> None:
        self.grid = grid
        self.soils = soils
        self.sight = sight
        # The last soil fills the spots that are no cell.
        self.terrain = array("B", [len(soils) - 1]) * grid.size
        self.smoky = array("b", [0]) * grid.size
        self._shared = True
        self._gaits: dict[tuple[int, ...], Gait] = {}
        self._routes: list[Routes | None] = []

    def soil(self, spot: int) -> Soil:
        return self.soils[self.terrain[spot]]

    def gait(self, ticks: list[int], costs: list[int]) -> Gait:
        """Walkers that move alike get the same gait, and so share their routes."""
        return self._gaits.setdefault((*ticks, *costs), Gait(len(self._gaits), ticks, costs))

    def routes(self, gait: Gait) -> Routes:
        while len(self._routes) <= gait.index:
            self._routes.append(None)
        routes = self._routes[gait.index]
        if routes is None:
            costs = [gait.costs[self.terrain[spot]] for spot in range(self.grid.size)]
            routes = Routes(self.grid, array("i", costs))
            self._routes[gait.index] = routes
        return routes

    def changed(self, spot: int, terrain: int, smoky: bool) -> "Ground":
        """This ground, or its private copy, with one cell changed."""
        if not (self.grid.holds(spot) and 0 <= terrain < len(self.soils) - 1):
            raise ValueError("the map has no such cell or terrain")
        ground = self._private_copy() if self._shared else self
        if terrain != ground.terrain[spot]:
            ground._routes = []
        ground.paint(spot, terrain, smoky)
        ground.sight.forget_around(spot)
        return ground

    def snapshot(self) -> "Ground":
        """A ground that later changes to this one leave as it is."""
        return self if self._shared else self._private_copy()

    def paint(self, spot: int, terrain: int, smoky: bool) -> None:
        soil = self.soils[terrain]
        self.terrain[spot] = terrain
        self.smoky[spot] = smoky
        self.sight.shape(spot, soil.height, soil.opaque or smoky)

    def _private_copy(self) -> "Ground":
        copy = Ground(self.grid, self.soils, self.sight.copy())
        copy.terrain[:] = self.terrain
        copy.smoky[:] = self.smoky
        copy._shared = False
        copy._routes = self._routes
        return copy


_recent: dict[tuple[int, int], tuple[HexMap, Ground]] = {}


def ground_of(hexmap: HexMap, radius: int) -> Ground:
    """The ground that a map starts with, for sight and weapons that reach at most `radius`."""
    key = (id(hexmap), radius)
    if key not in _recent:
        if len(_recent) >= 8:
            del _recent[next(iter(_recent))]
        # Keeping the map keeps its id unique.
        _recent[key] = (hexmap, _starting_ground(hexmap, radius))
    return _recent[key][1]


def _starting_ground(hexmap: HexMap, radius: int) -> Ground:
    names = list(hexmap.terrains)
    terrains = [*hexmap.terrains.items(), ("", Terrain(blocks_movement=True))]
    soils = tuple([Soil(name, terrain, names) for name, terrain in terrains])
    grid = Grid(hexmap, radius)
    ground = Ground(grid, soils, Sight(grid, Strips(grid, radius)))
    for cell, name in hexmap.cells.items():
        ground.paint(grid.spot(cell), names.index(name), False)
    return ground
