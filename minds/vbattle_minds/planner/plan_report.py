"""The matrix in words, as the after-action review and the viewer show it."""

from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_schemas.records.plans import Assignment, Phase, Plan

_MOST = 50  # Of phases, and of tasks in one.
_SIGNALS = {
    "move": "in position",
    "breach": "the way is open",
    "lay smoke": "the smoke is up",
    "assault": "the assault is in",
    "clear": "the site is clear",
    "secure": "the site is secure",
}


class PlanReport:
    def __init__(self, phases: list[list[PlatoonTask]], tick: int, cause: str) -> None:
        self._entries = {task: _entry(task) for tasks in phases for task in tasks}
        self.plan = Plan(made=tick, cause=cause[:500])
        signal = "the order is given"
        for tasks in phases[:_MOST]:
            name = ", ".join(dict.fromkeys(t.verb for t in tasks if t.verb in _SIGNALS))
            phase = Phase(name=name or "support by fire", signal=signal)
            phase.tasks = [self._entries[task] for task in tasks[:_MOST]]
            self.plan.phases.append(phase)
            signal = ", ".join(dict.fromkeys(_SIGNALS[t.verb] for t in tasks if t.verb in _SIGNALS))
        platoons = [task.platoon for task in self._entries if task.platoon.unit is None]
        self.plan.groups = {platoon.name: platoon.roll for platoon in platoons}
        self.is_fresh = True  # It has changed since it was last noted.

    def start(self, number: int, tick: int) -> None:
        if number < _MOST:
            self.plan.phases[number].started = tick
            self.is_fresh = True

    def end(self, task: PlatoonTask, tick: int, is_done: bool) -> None:
        """Only a task's first outcome counts."""
        entry = self._entries[task]
        if entry.outcome is None:
            entry.outcome, entry.ended = "done" if is_done else "failed", tick
            self.is_fresh = True


def _entry(task: PlatoonTask) -> Assignment:
    platoon, leg = task.platoon, task.leg
    on_the_way = task.verb in ("breach", "lay smoke")
    site = task.start if on_the_way and task.start.way else task.site
    travels = task.verb in ("move", "assault", "support by fire")
    return Assignment(
        unit=platoon.name if platoon.unit is None else platoon.unit,
        verb=task.verb,
        place=site.name,
        cells=list(leg.way if on_the_way and leg.way else site.cells)[:50],
        route=list(leg.route[:: -1 - len(leg.route) // 40][::-1]) if travels else [],
    )
