"""A planner's queries of the map as it is now known: distances, neighbours and walking costs."""

from collections.abc import Collection, Iterable, Mapping
from heapq import heappop, heappush

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import HexMap, to_axial
from vbattle_world.survey.survey import Survey
from vbattle_world.views.unit_view import UnitView


def enemy_zones(view: UnitView) -> list[Cell]:
    """The cells of the enemy's start zones, where enemies never seen are supposed to be."""
    return [cell for side in view.sides if side.hostile for cell in side.zone]


class TerrainQueries:
    """One commander's map, with caches, since placing a squad takes many queries."""

    def __init__(self, view: UnitView, hexmap: HexMap) -> None:
        self.map = hexmap
        self.survey = Survey(view)
        self.survey.suspect(enemy_zones(view))
        self._view = view
        self._axial = {cell: to_axial(hexmap.stagger, cell) for cell in hexmap.cells}
        self._neighbours: dict[Cell, list[Cell]] = {}
        self._walkable: dict[Cell, bool] = {}

    def refresh(self) -> None:
        """Forget which cells are walkable, since the terrain may have changed."""
        self._walkable = {}

    def is_blocked(self, cell: Cell) -> bool:
        return self._view.terrain(cell).blocks_movement

    def is_walkable(self, cell: Cell) -> bool:
        """Whether anyone can stand in a cell unharmed."""
        if cell not in self._walkable:
            terrain = self._view.terrain(cell)
            self._walkable[cell] = not (terrain.blocks_movement or terrain.hazard)
        return self._walkable[cell]

    def distance(self, one: Cell, other: Cell) -> int:
        """The steps between two cells over open ground: `HexMap.distance`, but faster."""
        (q, r), (other_q, other_r) = self._axial[one], self._axial[other]
        dq, dr = q - other_q, r - other_r
        return (abs(dq) + abs(dr) + abs(dq + dr)) // 2

    def middle(self, cells: Collection[Cell]) -> Cell:
        """The one of these cells that is nearest to their centre."""
        q = sum([self._axial[cell][0] for cell in cells]) / len(cells)
        r = sum([self._axial[cell][1] for cell in cells]) / len(cells)

        def squared_distance(cell: Cell) -> tuple[float, Cell]:
            dq, dr = self._axial[cell][0] - q, self._axial[cell][1] - r
            return dq * dq + dq * dr + dr * dr, cell

        return min(cells, key=squared_distance)

    def steps(
        self, sources: Iterable[Cell], max_steps: int, avoid: Collection[Cell] = ()
    ) -> dict[Cell, int]:
        """The steps from the nearest source to each walkable cell in range, the nearest first."""
        steps = dict.fromkeys(sources, 0)
        frontier = list(steps)
        for count in range(1, max_steps + 1):
            next_frontier = []
            for cell in frontier:
                for beside in self.neighbours(cell):
                    if beside not in steps and self.is_walkable(beside) and beside not in avoid:
                        steps[beside] = count
                        next_frontier.append(beside)
            if not next_frontier:
                break
            frontier = next_frontier
        return steps

    def neighbours(self, cell: Cell) -> list[Cell]:
        if cell not in self._neighbours:
            self._neighbours[cell] = self.map.neighbours(cell)
        return self._neighbours[cell]

    def is_barrier(self, cell: Cell) -> bool:
        """Whether a cell is shut, but can be opened or breached."""
        terrain = self._view.terrain(cell)
        return terrain.blocks_movement and bool(terrain.opens_to or terrain.breaches_to)

    def costs_to(
        self, goals: dict[Cell, float], step_costs: Mapping[Cell, float], needed: set[Cell]
    ) -> dict[Cell, float]:
        """The least cost from each cell to a goal, with that goal's own cost added.

        Only cells that have step costs are crossed. The search stops once it has all those
        `needed`.
        """
        costs: dict[Cell, float] = {}
        queue = sorted([(cost, cell) for cell, cost in goals.items() if cell in step_costs])
        left = len(needed)
        while queue and left:
            cost, cell = heappop(queue)
            if cell not in costs:
                costs[cell] = cost
                left -= cell in needed
                cost += step_costs[cell]
                for beside in self.neighbours(cell):
                    if beside in step_costs and beside not in costs:
                        heappush(queue, (cost, beside))
        return costs
