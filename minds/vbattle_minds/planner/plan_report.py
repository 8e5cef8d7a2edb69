"""The execution matrix in words, as the after-action review and the viewer show it."""

from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_schemas.records.plans import Assignment, Phase, Plan

_MAX_ENTRIES = 50  # Of phases, and of tasks in one.
_SIGNALS = {
    "move": "in position",
    "breach": "the way is open",
    "lay smoke": "the smoke is up",
    "assault": "the assault is in",
    "clear": "the site is clear",
    "secure": "the site is secure",
}


class PlanReport:
    """The Plan record of one operation, which is kept up to date as the operation goes on."""

    def __init__(self, phases: list[list[PlatoonTask]], tick: int, cause: str) -> None:
        self._entries = {task: _entry(task) for tasks in phases for task in tasks}
        self.plan = Plan(made=tick, cause=cause[:500])
        signal = "the order is given"
        for tasks in phases[:_MAX_ENTRIES]:
            name = ", ".join(dict.fromkeys(t.verb for t in tasks if t.verb in _SIGNALS))
            phase = Phase(name=name or "support by fire", signal=signal)
            phase.tasks = [self._entries[task] for task in tasks[:_MAX_ENTRIES]]
            self.plan.phases.append(phase)
            signal = ", ".join(dict.fromkeys(_SIGNALS[t.verb] for t in tasks if t.verb in _SIGNALS))
        platoons = [task.platoon for task in self._entries if task.platoon.unit is None]
        self.plan.groups = {platoon.name: platoon.served for platoon in platoons}
        self.has_changed = True  # Since the plan was last noted.

    def start(self, number: int, tick: int) -> None:
        """Record that a phase has started."""
        if number < _MAX_ENTRIES:
            self.plan.phases[number].started = tick
            self.has_changed = True

    def end(self, task: PlatoonTask, tick: int, is_done: bool) -> None:
        """Record a task's outcome. Only its first counts."""
        entry = self._entries[task]
        if entry.outcome is None:
            entry.outcome, entry.ended = "done" if is_done else "failed", tick
            self.has_changed = True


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
