"""The legs between places, and the narrow ways into a place."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from vbattle_minds.planner.company import SquadMember
from vbattle_minds.planner.situation import Leg
from vbattle_minds.planner.terrain_queries import TerrainQueries, enemy_zones
from vbattle_schemas.fields import Cell
from vbattle_world.survey.results import Route
from vbattle_world.survey.survey import Survey
from vbattle_world.views.unit_view import UnitView

_DETOUR = 12  # A gap is a real chokepoint if going round it takes more steps than this.
_MAX_HALF_WIDTH = 2  # How far a way through a long wall reaches to each side of its route.
_MAX_STEPS_FROM_GOAL = 14  # A chokepoint that is farther from a place is no way into it.


@dataclass(frozen=True)
class WayIn:
    """A gap, door or breachable wall that a route into a place has to pass."""

    cells: tuple[Cell, ...]
    outside: Cell
    inside: Cell
    ticks: int  # From the start to `outside`.
    leg: Leg  # From `outside`, through the way, to the place.

    @property
    def kind(self) -> str:
        return self.leg.barrier or "gap"


class Approaches:
    """A finder of routes for a company, as its best equipped member would walk them."""

    def __init__(self, view: UnitView, terrain: TerrainQueries, members: list[SquadMember]) -> None:
        self._view, self._terrain = view, terrain
        walker = max(members, key=lambda each: (each.skills.breaches, each.skills.opens))
        self.survey = Survey(view, walker.fighter)
        self.survey.suspect(enemy_zones(view))
        passages = [each for each in self.survey.passages if each.kind != "open"]
        self._narrow = {cell for passage in passages for cell in passage.cells}
        self._barriers = {cell for cell in terrain.map.cells if terrain.is_barrier(cell)}

    def leg(self, start: Cell, goal: Cell, caution: float, avoid: Collection[Cell]) -> Leg | None:
        """A leg over open ground if there is one, or else through a barrier, or else None."""
        route = self.open_route(start, goal, caution, avoid)
        route = route or self.survey.route(start, goal, caution, avoid)
        return self._leg(route, ()) if route else None

    def open_route(
        self, start: Cell, goal: Cell, caution: float, avoid: Collection[Cell]
    ) -> Route | None:
        """A route that passes no door or wall, or None."""
        return self.survey.route(start, goal, caution, [*self._barriers, *avoid])

    def ways_in(self, start: Cell, goal: Cell, only_open: bool = False) -> Iterator[WayIn]:
        """The ways into a goal, the quickest first. Each is found by shutting the earlier ones."""
        shut = list(self._barriers) if only_open else []
        while route := self.survey.route(start, goal, avoid=shut):
            way = self._last_way((start, *route.cells), shut)
            if way is None:
                return
            yield way
            shut += way.cells

    def _last_way(self, route: tuple[Cell, ...], shut: list[Cell]) -> WayIn | None:
        """The last real chokepoint on a route, if there is one near its end."""
        for index in range(len(route) - 2, max(len(route) - 2 - _MAX_STEPS_FROM_GOAL, 0), -1):
            if route[index] not in self._narrow or route[index + 1] in self._narrow:
                continue
            cells = self._joined_cells(route[index], shut)
            first = min(at for at, cell in enumerate(route) if cell in cells)
            outside, inside = route[max(first - 1, 0)], route[index + 1]
            detour = self.open_route(outside, inside, 0, [*shut, *cells])
            if detour is None or len(detour.cells) > _DETOUR:
                approach = self.survey.route(route[0], outside, avoid=shut)
                through = self.survey.route(outside, route[-1], avoid=shut)
                if approach and through:
                    return WayIn(cells, outside, inside, approach.ticks, self._leg(through, cells))
        return None

    def _joined_cells(self, middle: Cell, shut: Collection[Cell]) -> tuple[Cell, ...]:
        """The narrow cells that are joined to this one, itself included."""
        cells = [middle]
        for cell in cells:
            for beside in self._terrain.neighbours(cell):
                if beside in self._narrow and beside not in cells and beside not in shut:
                    is_near = self._terrain.distance(beside, middle) <= _MAX_HALF_WIDTH
                    if is_near or beside not in self._barriers:
                        cells.append(beside)
        return tuple(cells)

    def _leg(self, route: Route, way: tuple[Cell, ...]) -> Leg:
        leg = Leg(route.cells, route.ticks, way=way, danger=route.danger)
        barred = [cell for cell in route.cells if cell in self._barriers]
        if barred:
            is_door = all(self._view.terrain(cell).opens_to for cell in barred)
            leg.barrier = "door" if is_door else "wall"
            leg.way = tuple(dict.fromkeys([*barred, *(way or self._joined_cells(barred[0], ()))]))
        return leg
