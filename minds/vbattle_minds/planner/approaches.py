"""Finds the legs between places, and the narrow ways into one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from vbattle_minds.planner.company import SquadMember
from vbattle_minds.planner.distances import StepDistances, hideouts
from vbattle_minds.planner.situation import Leg
from vbattle_schemas.fields import Cell
from vbattle_world.survey.results import Route
from vbattle_world.survey.survey import Survey
from vbattle_world.views.unit_view import UnitView

_DETOUR = 12  # A gap is a real chokepoint if going round it takes more steps than this.
_WIDEST = 2  # How far to each side of a route a way through a long wall is taken to reach.
_FARTHEST = 14  # A chokepoint that is more steps than this from a place is no way into it.


@dataclass(frozen=True)
class Way:
    cells: tuple[Cell, ...]
    outside: Cell
    inside: Cell
    ticks: int  # To get there.
    leg: Leg  # From outside, through it, to the place.

    @property
    def kind(self) -> str:
        return self.leg.barrier or "gap"


class Approaches:
    def __init__(self, view: UnitView, ground: StepDistances, members: list[SquadMember]) -> None:
        self._view, self._ground = view, ground
        walker = max(members, key=lambda each: (each.skills.breaches, each.skills.opens))
        self.survey = Survey(view, walker.fighter)
        self.survey.suspect(hideouts(view))
        passages = [each for each in self.survey.passages if each.kind != "open"]
        self._narrow = {cell for passage in passages for cell in passage.cells}
        self._barriers = {cell for cell in ground.map.cells if ground.is_barrier(cell)}

    def leg(self, start: Cell, goal: Cell, caution: float, avoid: Collection[Cell]) -> Leg | None:
        """By open ground if there is any that leads there, and otherwise through a barrier."""
        route = self.open_route(start, goal, caution, avoid)
        route = route or self.survey.route(start, goal, caution, avoid)
        return self._leg(route, ()) if route else None

    def open_route(
        self, start: Cell, goal: Cell, caution: float, avoid: Collection[Cell]
    ) -> Route | None:
        return self.survey.route(start, goal, caution, [*self._barriers, *avoid])

    def ways_in(self, start: Cell, goal: Cell, only_open: bool = False) -> Iterator[Way]:
        """The quickest first. Each is found by shutting those before it."""
        shut = list(self._barriers) if only_open else []
        while route := self.survey.route(start, goal, avoid=shut):
            way = self._last_way((start, *route.cells), shut)
            if way is None:
                return
            yield way
            shut += way.cells

    def _last_way(self, route: tuple[Cell, ...], shut: list[Cell]) -> Way | None:
        for index in range(len(route) - 2, max(len(route) - 2 - _FARTHEST, 0), -1):
            if route[index] not in self._narrow or route[index + 1] in self._narrow:
                continue
            cells = self._stretch(route[index], shut)
            first = min(at for at, cell in enumerate(route) if cell in cells)
            outside, inside = route[max(first - 1, 0)], route[index + 1]
            detour = self.open_route(outside, inside, 0, [*shut, *cells])
            if detour is None or len(detour.cells) > _DETOUR:
                there = self.survey.route(route[0], outside, avoid=shut)
                through = self.survey.route(outside, route[-1], avoid=shut)
                if there and through:
                    return Way(cells, outside, inside, there.ticks, self._leg(through, cells))
        return None

    def _stretch(self, middle: Cell, shut: Collection[Cell]) -> tuple[Cell, ...]:
        """The narrow cells that are joined to one."""
        cells = [middle]
        for cell in cells:
            for beside in self._ground.around(cell):
                fresh = beside in self._narrow and beside not in cells and beside not in shut
                far = beside in self._barriers and self._ground.distance(beside, middle) > _WIDEST
                if fresh and not far:
                    cells.append(beside)
        return tuple(cells)

    def _leg(self, route: Route, way: tuple[Cell, ...]) -> Leg:
        leg = Leg(route.cells, route.ticks, way=way, danger=route.danger)
        barred = [cell for cell in route.cells if cell in self._barriers]
        if barred:
            is_door = all(self._view.terrain(cell).opens_to for cell in barred)
            leg.barrier = "door" if is_door else "wall"
            leg.way = tuple(dict.fromkeys([*barred, *(way or self._stretch(barred[0], ()))]))
        return leg
