"""The execution matrix: the solver's list of actions, as phases with a task for each platoon."""

from dataclasses import dataclass, field, replace

from vbattle_minds.planner.company import Platoon
from vbattle_minds.planner.problem import names_of
from vbattle_minds.planner.situation import Leg, Site, Situation
from vbattle_minds.planner.solver import NoPlanError, PlanStep

_VERBS = {
    "move": "move",
    "form-up": "move",
    "breach": "breach",
    "open": "breach",
    "smoke": "lay smoke",
    "support": "support by fire",
    "assault": "assault",
    "clear": "clear",
    "secure": "secure",
}
_ON_A_SITE = ("clear", "secure")


@dataclass(eq=False)
class PlatoonTask:
    """One platoon's task in one phase, from the site `start` over a leg to `site`."""

    platoon: Platoon
    verb: str
    start: Site
    site: Site
    leg: Leg
    screened: bool = False  # It crosses under smoke, which is to be kept up meanwhile.


@dataclass
class ExecutionMatrix:
    """A matrix being built, with each task in the first phase after all that it depends on.

    The exception is an attack. The platoons that assault one site, or support that assault, are
    held back until they can all go together, which a list of actions cannot say.
    """

    phases: list[list[PlatoonTask]] = field(default_factory=list)
    _ready: dict[Platoon | Leg | Site, int] = field(default_factory=dict)  # From which phase.
    _attacks: dict[Site, list[PlatoonTask]] = field(default_factory=dict)
    _smoked: list[Leg] = field(default_factory=list)

    def add(self, task: PlatoonTask) -> None:
        if task.verb == "lay smoke":
            self._smoked.append(task.leg)
        task.screened = task.verb == "move" and task.leg in self._smoked
        if task.verb in ("assault", "support by fire"):
            self._attacks.setdefault(task.site, []).append(task)
        elif task.verb != "clear":  # All who assault a site go on to clear it.
            self._place([task])

    def launch(self, site: Site) -> None:
        """Place the attack that has been held back for a site, and then its clearing."""
        attack = self._attacks.pop(site, [])
        clearing = [
            replace(each, verb="clear" if each.verb == "assault" else each.verb) for each in attack
        ]
        if attack:
            self._place(attack)
        if any(each.verb == "clear" for each in clearing):
            self._ready[site] = self._place(clearing)

    def finish(self) -> list[list[PlatoonTask]]:
        """Launch the remaining attacks, and return the phases."""
        for site in list(self._attacks):
            self.launch(site)
        return self.phases

    def _place(self, tasks: list[PlatoonTask]) -> int:
        """Put tasks in one phase. Returns the number of the next."""
        needs = [need for task in tasks for need in (task.platoon, task.leg, task.site)]
        number = max(self._ready.get(need, 0) for need in needs)
        if number == len(self.phases):
            self.phases.append([])
        self.phases[number] += tasks
        for task in tasks:
            self._ready[task.platoon] = number + 1
            if task.verb in ("breach", "lay smoke"):
                self._ready[task.leg] = number + 1
        return number + 1


def build_matrix(steps: tuple[PlanStep, ...], situation: Situation) -> list[list[PlatoonTask]]:
    """The phases of a solver's plan. Raises NoPlanError if it is empty or has an unknown action."""
    platoons = {name: platoon for platoon, name in names_of(situation.places).items()}
    sites = {site.name: site for site in situation.sites}
    matrix = ExecutionMatrix()
    for step in steps:
        if step[:1] == ("lift-fire",):
            continue
        try:
            if step[0] == "reorganise":
                matrix.launch(sites[step[1]])
                continue
            verb, platoon, site = _VERBS[step[0]], platoons[step[1]], sites[step[2]]
            leg, start = Leg((), 0), site
            if verb not in _ON_A_SITE:
                leg, site = situation.legs[site, sites[step[3]]], sites[step[3]]
        except (KeyError, IndexError):
            action = " ".join(step)[:80]
            raise NoPlanError(f"the solver's plan has {action!r}, which is no action") from None
        matrix.add(PlatoonTask(platoon, verb, start, site, leg))
    if not matrix.finish():
        raise NoPlanError("the solver's plan is empty")
    return matrix.phases
