"""What the squads of a company work out together, each time that they are given orders."""

from dataclasses import dataclass
from functools import cached_property

from vbattle_minds.planner.company import cell_of
from vbattle_minds.planner.distances import StepDistances
from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_minds.planner.mission_analysis import AROUND
from vbattle_minds.planner.situation import Site
from vbattle_schemas.fields import Cell
from vbattle_world.views.unit_view import UnitView

_NEAR = 9  # Enemies within this many steps of an attack are part of what it is attacking.


@dataclass(frozen=True)
class Front:
    """Where an attack on a site stands."""

    steps: dict[Cell, int]  # To the nearest enemy there, or to the site if none is in sight.
    line: int  # How far off the leading attackers are.
    in_sight: bool


class TickContext:
    """It holds for one tick."""

    def __init__(
        self,
        view: UnitView,
        ground: StepDistances,
        tasks: list[PlatoonTask],
        last: "TickContext | None",
    ) -> None:
        self.view, self.ground, self.tasks = view, ground, tasks
        self.enemies = [cell_of(each) for each in view.enemies]
        self.friends = {cell_of(each) for each in view.allies}
        self.standing = self.friends & last.friends if last else set()
        """The cells of friends who seem to have stopped."""
        self._fronts: dict[Site, Front] = {}

    def with_tasks(self, tasks: list[PlatoonTask]) -> "TickContext":
        picture = TickContext(self.view, self.ground, tasks, None)
        picture.standing = self.standing
        return picture

    @cached_property
    def threats(self) -> dict[Cell, float]:
        return self.ground.survey.threats()

    @cached_property
    def contact(self) -> dict[Cell, int]:
        """The steps to the nearest enemy in sight, from the cells near one."""
        return self.ground.steps(self.enemies, _NEAR)

    @cached_property
    def to_go(self) -> dict[PlatoonTask, int]:
        """About how many steps each platoon that is on the move has left."""
        distance = self.ground.distance
        to_go = {}
        for task in [each for each in self.tasks if each.verb == "move"]:
            middle = self.ground.middle([each.cell for each in task.platoon.members])
            rests = enumerate(reversed(task.leg.route))
            to_go[task] = min([n + 2 * distance(cell, middle) for n, cell in rests], default=0)
        return to_go

    def front(self, site: Site) -> Front:
        if site not in self._fronts:
            attacks = [t for t in self.tasks if t.site is site and t.verb != "support by fire"]
            attackers = [each.cell for task in attacks for each in task.platoon.members]
            near = self.ground.steps(attackers, _NEAR) if self.enemies else {}
            targets = [
                cell
                for cell in self.enemies
                if cell in near or self.ground.distance(cell, site.middle) <= AROUND
            ]
            steps = self.ground.steps(targets or [site.middle], len(self.ground.map.cells))
            ranked = sorted([steps[cell] for cell in attackers if cell in steps]) or [0]
            self._fronts[site] = Front(steps, ranked[len(ranked) // 4], bool(targets))
        return self._fronts[site]
