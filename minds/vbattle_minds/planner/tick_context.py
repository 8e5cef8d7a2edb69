"""What the squads of a company work out together, each time that they are given orders."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from vbattle_minds.planner.company import cell_of
from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_minds.planner.mission_analysis import SITE_RADIUS
from vbattle_minds.planner.situation import Site
from vbattle_minds.planner.terrain_queries import TerrainQueries
from vbattle_schemas.fields import Cell
from vbattle_world.views.unit_view import UnitView

_NEAR = 9  # Enemies within this many steps of an attack are part of what it is attacking.


@dataclass(frozen=True)
class Front:
    """The state of an attack on a site."""

    steps: dict[Cell, int]  # To the nearest enemy there, or to the site if none is in sight.
    line: int  # How far off the leading attackers are.
    in_sight: bool


class TickContext:
    """The positions, threats and fronts that all drills share on one tick."""

    def __init__(
        self, view: UnitView, terrain: TerrainQueries, tasks: list[PlatoonTask], last: Self | None
    ) -> None:
        self.view, self.terrain, self.tasks = view, terrain, tasks
        self.enemies = [cell_of(each) for each in view.enemies]
        self.allies = {cell_of(each) for each in view.allies}
        self.standing = self.allies & last.allies if last else set()
        """The cells of allies who seem to have stopped."""
        self._fronts: dict[Site, Front] = {}

    def with_tasks(self, tasks: list[PlatoonTask]) -> "TickContext":
        """The same tick's context, for the tasks of a new phase."""
        context = TickContext(self.view, self.terrain, tasks, None)
        context.standing = self.standing
        return context

    @cached_property
    def threats(self) -> dict[Cell, float]:
        """The HP per tick that a warrior would expect to lose in each threatened cell."""
        return self.terrain.survey.threats()

    @cached_property
    def contact(self) -> dict[Cell, int]:
        """The steps to the nearest enemy in sight, from the cells near one."""
        return self.terrain.steps(self.enemies, _NEAR)

    @cached_property
    def steps_left(self) -> dict[PlatoonTask, int]:
        """About how many steps each platoon that is on the move has left."""
        distance = self.terrain.distance
        steps_left = {}
        for task in [each for each in self.tasks if each.verb == "move"]:
            middle = self.terrain.middle([each.cell for each in task.platoon.members])
            from_end = enumerate(reversed(task.leg.route))
            estimates = [steps + 2 * distance(cell, middle) for steps, cell in from_end]
            steps_left[task] = min(estimates, default=0)
        return steps_left

    def front(self, site: Site) -> Front:
        """How far the attack on a site has come."""
        if site not in self._fronts:
            attacks = [t for t in self.tasks if t.site is site and t.verb != "support by fire"]
            attackers = [each.cell for task in attacks for each in task.platoon.members]
            near = self.terrain.steps(attackers, _NEAR) if self.enemies else {}
            targets = [
                cell
                for cell in self.enemies
                if cell in near or self.terrain.distance(cell, site.middle) <= SITE_RADIUS
            ]
            steps = self.terrain.steps(targets or [site.middle], len(self.terrain.map.cells))
            ranked = sorted([steps[cell] for cell in attackers if cell in steps]) or [0]
            self._fronts[site] = Front(steps, ranked[len(ranked) // 4], bool(targets))
        return self._fronts[site]
