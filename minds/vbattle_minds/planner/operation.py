"""The execution of one plan: each phase is started on its signal, and monitored."""

from vbattle_minds.planner.company import Platoon
from vbattle_minds.planner.corridor import MemberOrders
from vbattle_minds.planner.drills import DRILLS, Drill
from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_minds.planner.mission_analysis import SITE_RADIUS
from vbattle_minds.planner.plan_report import PlanReport
from vbattle_minds.planner.situation import Situation
from vbattle_minds.planner.tick_context import TickContext

_GRACE_TICKS = 80  # The ticks that a phase may take, besides twice those of its longest march.
_CONTACT = 3  # A warrior fights back if an enemy is this near, whatever its task.
_SURPRISE_SHARE = 0.1  # How many enemies upset a plan, as a share of the company.
_MOUTH = 2  # Enemies this near to a guarded way are its guards' business.
_FIGHTS = ("assault", "clear", "support by fire")


class Operation:
    """A plan in progress, with its current phase and a drill for each platoon."""

    def __init__(
        self, situation: Situation, phases: list[list[PlatoonTask]], report: PlanReport
    ) -> None:
        self.situation, self.report = situation, report
        self._phases = phases
        self._phase = -1
        self._deadline: int | None = None
        self._drills: dict[Platoon, Drill] = {}
        self._given_up: set[PlatoonTask] = set()
        self._lost_only_ways = False  # The latest failure spoiled nothing but ways in.

    @property
    def tasks(self) -> list[PlatoonTask]:
        """What each platoon is doing now."""
        return [drill.task for platoon, drill in self._drills.items() if platoon.members]

    def advance(self, context: TickContext) -> bool:
        """Start the next phase if this one is done, urgent or overdue. Returns whether it did."""
        tick = context.view.tick
        tasks = self._phases[self._phase] if self._phase >= 0 else []
        drills = [self._drills[task.platoon] for task in tasks if task.platoon.members]
        for drill in drills:
            if drill.done and drill.task.verb not in _FIGHTS:
                self.report.end(drill.task, tick, is_done=True)
        is_urgent = any(drill.urgent for drill in drills)
        is_done = all(drill.done or drill.task in self._given_up for drill in drills)
        is_late = self._deadline is not None and tick >= self._deadline
        if not (is_done or is_urgent or is_late):
            return False
        for task in tasks:
            has_ended = is_urgent or self._drills[task.platoon].done
            self.report.end(task, tick, has_ended and bool(task.platoon.members))
        if self._phase + 1 == len(self._phases):
            return False
        self._phase += 1
        tasks = self._phases[self._phase]
        self._drills |= {
            task.platoon: DRILLS[task.verb](task, self.situation, tasks) for task in tasks
        }
        marches = [task.leg.ticks for task in tasks if task.verb != "breach" or not task.start.way]
        is_fight = any(task.verb == "clear" for task in tasks)
        self._deadline = None if is_fight else tick + _GRACE_TICKS + 2 * max(marches, default=0)
        self.report.start(self._phase, tick)
        return True

    def member_orders(self, context: TickContext) -> MemberOrders:
        """What the warriors are to do now: follow their drill, or fight an enemy in contact."""
        orders: MemberOrders = {}
        for platoon in [each for each in self.situation.places if each.members]:
            drill = self._drills.get(platoon)
            orders |= drill.member_orders(context) if drill else {}
            may_fight = self.situation.mission != "reconnoitre"
            if may_fight and (drill is None or drill.task.verb not in (*_FIGHTS, "secure")):
                for member in platoon.members:
                    if context.contact.get(member.cell, _CONTACT + 1) <= _CONTACT:
                        orders[member] = ("attack", ())
        return orders

    def find_failure(self, context: TickContext) -> str | None:
        """Why the plan no longer holds, or None. The spoiled tasks are marked as failed."""
        obstacles = {task: self._obstacle(task, context) for task in self._pending_tasks()}
        causes = {task: cause for task, cause in obstacles.items() if cause}
        for task in causes:
            self._given_up.add(task)
            self.report.end(task, context.view.tick, is_done=False)
        self._lost_only_ways = bool(causes) and all(task.start.way for task in causes)
        return next(iter(causes.values()), None) or self._surprise(context)

    def is_still_best(self, new: Situation) -> bool:
        """Whether a way in was lost and the new situation offers no other.

        A new plan would then only hold up the platoons that still have their ways.
        """
        before, now = (sum(bool(site.way) for site in each.sites) for each in (self.situation, new))
        goes_on = any(task.verb == "assault" for task in self._pending_tasks())
        return self._lost_only_ways and goes_on and now < before

    def _pending_tasks(self) -> list[PlatoonTask]:
        """The tasks that are not yet done, or none once the objective is under attack."""
        now = [drill.task for drill in self._drills.values() if not drill.done]
        if any(t.verb in _FIGHTS and t.site is self.situation.objective for t in self.tasks):
            return []
        later = [task for tasks in self._phases[self._phase + 1 :] for task in tasks]
        return [task for task in now + later if task not in self._given_up]

    def _obstacle(self, task: PlatoonTask, context: TickContext) -> str | None:
        name, terrain = task.platoon.name, context.terrain
        if not task.platoon.members:
            return f"{name} is lost"
        is_shut = [terrain.is_barrier(cell) for cell in task.leg.route if terrain.is_blocked(cell)]
        if not all(is_shut) or (is_shut and task.leg.barrier is None):
            where = task.start.name if task.start.way else f"the way to {task.site.name}"
            return f"{name} found {where} closed"
        if task.verb == "breach" and is_shut and not task.platoon.can_pass(task.leg.barrier):
            return f"{name} has nobody left to breach with"
        return None

    def _surprise(self, context: TickContext) -> str | None:
        situation, terrain, tasks = self.situation, context.terrain, self.tasks
        enough = max(_SURPRISE_SHARE * len(context.allies), 1)
        if len(context.enemies) < enough:
            return None
        if situation.guarded:
            ways = {cell for site in situation.guarded for cell in site.way}
            shut = situation.ways | ways
            inside = terrain.steps([situation.objective.middle], 2 * SITE_RADIUS, shut)
            mouths = terrain.steps(ways, _MOUTH)
            is_in = sum(cell in inside and cell not in mouths for cell in context.enemies) >= enough
            return "the enemy has got past the guards" if is_in else None
        if situation.mission == "destroy" and self._phase + 1 == len(self._phases):
            return "more of the enemy is in sight"
        movers = [each.cell for t in tasks if t.verb == "move" for each in t.platoon.members]
        if not movers or situation.mission in ("defend", "survive"):
            return None
        is_scouting = situation.mission == "reconnoitre"  # Its routes avoid enemies anyway.
        near = terrain.steps(movers, _CONTACT if is_scouting else SITE_RADIUS, situation.ways)
        held = [site for site in situation.sites if site.resistance]
        unexpected = [
            each
            for each in context.view.enemies
            if each.cell in near
            and each.id not in situation.known_enemies
            and all(terrain.distance(each.cell, site.middle) > SITE_RADIUS for site in held)
        ]
        return "the enemy is in the way" if len(unexpected) >= enough else None
