"""One plan being carried out: each phase is started on its signal, and watched."""

from vbattle_minds.planner.company import Platoon
from vbattle_minds.planner.corridor import Posts
from vbattle_minds.planner.drills import DRILLS, Drill
from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_minds.planner.mission_analysis import AROUND
from vbattle_minds.planner.plan_report import PlanReport
from vbattle_minds.planner.situation import Situation
from vbattle_minds.planner.tick_context import TickContext

_GRACE = 80  # The ticks that a phase may take, besides twice those of its longest march.
_CAUGHT = 3  # A warrior fights back if an enemy is this near, whatever its task.
_SURPRISE = 0.1  # How many enemies upset a plan, as a share of the company.
_MOUTH = 2  # Enemies this near to a guarded way are its guards' business.
_FIGHTS = ("assault", "clear", "support by fire")


class Operation:
    def __init__(
        self, situation: Situation, phases: list[list[PlatoonTask]], record: PlanReport
    ) -> None:
        self.situation, self.record = situation, record
        self._phases = phases
        self._number = -1
        self._deadline: int | None = None
        self._drills: dict[Platoon, Drill] = {}
        self._given_up: set[PlatoonTask] = set()
        self._lost_only_ways = False  # All that its latest trouble spoiled were ways in.

    @property
    def tasks(self) -> list[PlatoonTask]:
        """What each platoon is doing now."""
        return [drill.task for platoon, drill in self._drills.items() if platoon.members]

    def advance(self, picture: TickContext) -> bool:
        """Start the next phase if its signal has come."""
        tick = picture.view.tick
        tasks = self._phases[self._number] if self._number >= 0 else []
        drills = [self._drills[task.platoon] for task in tasks if task.platoon.members]
        for drill in drills:
            if drill.done and drill.task.verb not in _FIGHTS:
                self.record.end(drill.task, tick, is_done=True)
        is_urgent = any(drill.urgent for drill in drills)
        is_done = all(drill.done or drill.task in self._given_up for drill in drills)
        is_late = self._deadline is not None and tick >= self._deadline
        if not (is_done or is_urgent or is_late):
            return False
        for task in tasks:
            succeeded = bool(task.platoon.members) and (
                is_urgent or self._drills[task.platoon].done
            )
            self.record.end(task, tick, succeeded)
        if self._number + 1 == len(self._phases):
            return False
        self._number += 1
        tasks = self._phases[self._number]
        self._drills |= {
            task.platoon: DRILLS[task.verb](task, self.situation, tasks) for task in tasks
        }
        marches = [task.leg.ticks for task in tasks if task.verb != "breach" or not task.start.way]
        is_fight = any(task.verb == "clear" for task in tasks)
        self._deadline = None if is_fight else tick + _GRACE + 2 * max(marches, default=0)
        self.record.start(self._number, tick)
        return True

    def posts(self, picture: TickContext) -> Posts:
        posts: Posts = {}
        for platoon in [each for each in self.situation.places if each.members]:
            drill = self._drills.get(platoon)
            posts |= drill.posts(picture) if drill else {}
            may_fight = self.situation.mission != "reconnoitre"
            if may_fight and (drill is None or drill.task.verb not in (*_FIGHTS, "secure")):
                for member in platoon.members:
                    if picture.contact.get(member.cell, _CAUGHT + 1) <= _CAUGHT:
                        posts[member] = ("attack", ())
        return posts

    def trouble(self, picture: TickContext) -> str | None:
        """Why the plan no longer holds, if it does not. The tasks that it spoils are failed."""
        causes = {task: cause for task in self._to_do() if (cause := self._obstacle(task, picture))}
        for task in causes:
            self._given_up.add(task)
            self.record.end(task, picture.view.tick, is_done=False)
        self._lost_only_ways = bool(causes) and all(task.start.way for task in causes)
        return next(iter(causes.values()), None) or self._surprise(picture)

    def is_still_best(self, fresh: Situation) -> bool:
        """With no other way to be had, a new plan would only hold up those who have theirs."""
        before, now = (
            [site for site in each.sites if site.way] for each in (self.situation, fresh)
        )
        goes_on = any(task.verb == "assault" for task in self._to_do())
        return self._lost_only_ways and goes_on and len(now) < len(before)

    def _to_do(self) -> list[PlatoonTask]:
        """The tasks that are not yet done. There is no going back on an attack on the objective."""
        now = [drill.task for drill in self._drills.values() if not drill.done]
        if any(t.verb in _FIGHTS and t.site is self.situation.objective for t in self.tasks):
            return []
        later = [task for tasks in self._phases[self._number + 1 :] for task in tasks]
        return [task for task in now + later if task not in self._given_up]

    def _obstacle(self, task: PlatoonTask, picture: TickContext) -> str | None:
        name, ground = task.platoon.name, picture.ground
        if not task.platoon.members:
            return f"{name} is lost"
        is_shut = [ground.is_barrier(cell) for cell in task.leg.route if ground.is_blocked(cell)]
        if not all(is_shut) or (is_shut and task.leg.barrier is None):
            where = task.start.name if task.start.way else f"the way to {task.site.name}"
            return f"{name} found {where} closed"
        if task.verb == "breach" and is_shut and not task.platoon.can_pass(task.leg.barrier):
            return f"{name} has nobody left to breach with"
        return None

    def _surprise(self, picture: TickContext) -> str | None:
        situation, ground, tasks = self.situation, picture.ground, self.tasks
        enough = max(_SURPRISE * len(picture.friends), 1)
        if len(picture.enemies) < enough:
            return None
        if situation.guarded:
            ways = {cell for site in situation.guarded for cell in site.way}
            inside = ground.steps([situation.objective.middle], 2 * AROUND, situation.ways | ways)
            mouths = ground.steps(ways, _MOUTH)
            is_in = sum(cell in inside and cell not in mouths for cell in picture.enemies) >= enough
            return "the enemy has got past the guards" if is_in else None
        if situation.mission == "destroy" and self._number + 1 == len(self._phases):
            return "more of the enemy is in sight"
        movers = [each.cell for t in tasks if t.verb == "move" for each in t.platoon.members]
        if not movers or situation.mission in ("defend", "survive"):
            return None
        is_scouting = situation.mission == "reconnoitre"  # Its march shies away by itself.
        near = ground.steps(movers, _CAUGHT if is_scouting else AROUND, situation.ways)
        held = [site for site in situation.sites if site.resists]
        strangers = [
            each
            for each in picture.view.enemies
            if each.cell in near
            and each.id not in situation.reckoned
            and all(ground.distance(each.cell, site.middle) > AROUND for site in held)
        ]
        return "the enemy is in the way" if len(strangers) >= enough else None
