"""Counting steps over the ground as it is now known, which placing a squad takes a lot of."""

from collections.abc import Collection, Iterable, Mapping
from heapq import heappop, heappush

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import HexMap, to_axial
from vbattle_world.survey.survey import Survey
from vbattle_world.views.unit_view import UnitView


def hideouts(view: UnitView) -> list[Cell]:
    """Where enemies who have never been seen are supposed to be."""
    return [cell for side in view.sides if side.hostile for cell in side.zone]


class StepDistances:
    def __init__(self, view: UnitView, hexmap: HexMap) -> None:
        self.map = hexmap
        self.survey = Survey(view)
        self.survey.suspect(hideouts(view))
        self._view = view
        self._axial = {cell: to_axial(hexmap.stagger, cell) for cell in hexmap.cells}
        self._around: dict[Cell, list[Cell]] = {}
        self._firm: dict[Cell, bool] = {}

    def refresh(self) -> None:
        self._firm = {}

    def is_blocked(self, cell: Cell) -> bool:
        return self._view.terrain(cell).blocks_movement

    def is_firm(self, cell: Cell) -> bool:
        """Whether anyone can stand in a cell unharmed."""
        if cell not in self._firm:
            terrain = self._view.terrain(cell)
            self._firm[cell] = not (terrain.blocks_movement or terrain.hazard)
        return self._firm[cell]

    def distance(self, one: Cell, other: Cell) -> int:
        (q, r), (other_q, other_r) = self._axial[one], self._axial[other]
        dq, dr = q - other_q, r - other_r
        return (abs(dq) + abs(dr) + abs(dq + dr)) // 2

    def middle(self, cells: Collection[Cell]) -> Cell:
        """The one of these cells that is nearest to their centre."""
        q = sum([self._axial[cell][0] for cell in cells]) / len(cells)
        r = sum([self._axial[cell][1] for cell in cells]) / len(cells)

        def flight(cell: Cell) -> tuple[float, Cell]:
            dq, dr = self._axial[cell][0] - q, self._axial[cell][1] - r
            return dq * dq + dq * dr + dr * dr, cell

        return min(cells, key=flight)

    def steps(
        self, sources: Iterable[Cell], most: int, avoid: Collection[Cell] = ()
    ) -> dict[Cell, int]:
        """The steps from the nearest source to each cell within `most`, the nearest first."""
        steps = dict.fromkeys(sources, 0)
        ring = list(steps)
        for count in range(1, most + 1):
            beyond = []
            for cell in ring:
                for beside in self.around(cell):
                    if beside not in steps and self.is_firm(beside) and beside not in avoid:
                        steps[beside] = count
                        beyond.append(beside)
            if not beyond:
                break
            ring = beyond
        return steps

    def around(self, cell: Cell) -> list[Cell]:
        if cell not in self._around:
            self._around[cell] = self.map.neighbours(cell)
        return self._around[cell]

    def is_barrier(self, cell: Cell) -> bool:
        """Whether a cell is shut, but can be opened or breached."""
        terrain = self._view.terrain(cell)
        return terrain.blocks_movement and bool(terrain.opens_to or terrain.breaches_to)

    def slope(
        self, goals: dict[Cell, float], tolls: Mapping[Cell, float], needed: set[Cell]
    ) -> dict[Cell, float]:
        """The cost of getting to a goal over the cells that have tolls, as far out as is needed."""
        costs: dict[Cell, float] = {}
        queue = sorted([(cost, cell) for cell, cost in goals.items() if cell in tolls])
        left = len(needed)
        while queue and left:
            cost, cell = heappop(queue)
            if cell not in costs:
                costs[cell] = cost
                left -= cell in needed
                cost += tolls[cell]
                for beside in self.around(cell):
                    if beside in tolls and beside not in costs:
                        heappush(queue, (cost, beside))
        return costs
