"""`planner`: has a plan made, gives the orders that it calls for, and replaces it if it breaks."""

import hashlib
import logging
from pathlib import Path
from typing import Any

from vbattle_minds.planner.company import Company, Squad, SquadMember
from vbattle_minds.planner.corridor import Post, Posts
from vbattle_minds.planner.distances import StepDistances
from vbattle_minds.planner.matrix import build_matrix
from vbattle_minds.planner.mission_analysis import estimate, infer_mission
from vbattle_minds.planner.operation import Operation
from vbattle_minds.planner.options import PlannerOptions
from vbattle_minds.planner.plan_report import PlanReport
from vbattle_minds.planner.problem import write_problem
from vbattle_minds.planner.situation import Situation
from vbattle_minds.planner.solver import DOMAIN, NoPlanError, solve
from vbattle_minds.planner.tick_context import TickContext
from vbattle_minds.tactics.captain import Captain
from vbattle_minds.tactics.purchases import purchases
from vbattle_schemas.atomic_write import replacing
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.plans import Plan
from vbattle_world.mind import Mind
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView

log = logging.getLogger(__name__)

_PACE = 10  # Ticks between one round of orders and the next.
_SETTLING = 30  # The ticks for which a new plan is followed before it is doubted.
_MOST_PLANS = 10  # In one battle. It then keeps to the last.


class Planner(Mind):
    """The top unit gives all the orders. If it has no plan, every unit does as `captain` does."""

    Options = PlannerOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        self._options = PlannerOptions(**options)
        self._captain = Captain()
        self._said: set[str] = set()

    def command(self, view: UnitView) -> Any:
        scratch = view.bout.scratch
        if NoPlanError not in scratch:
            try:
                if PlannerState not in scratch:
                    top = min(view.bout.views, key=lambda each: each.id)
                    scratch[PlannerState] = PlannerState(top, self._options)
                return (
                    scratch[PlannerState].orders() if view is scratch[PlannerState].view else None
                )
            except NoPlanError as error:
                scratch[NoPlanError] = error
                self._own_up(view, f"{error}, so captain takes over")
        return self._captain.command(view)

    def _own_up(self, view: UnitView, cause: str) -> None:
        view.note(cause, plan=Plan(made=view.tick, cause=cause[:500]))
        if cause not in self._said:
            self._said.add(cause)
            log.warning("warning: planner has no plan: %s.", cause)


class PlannerState:
    """What a planner keeps in one battle."""

    def __init__(self, view: UnitView, options: PlannerOptions) -> None:
        if view.map is None:
            raise NoPlanError("there is no map to plan on")
        self.view, self._options = view, options
        self._mission = options.mission or infer_mission(view)
        self._company = Company(view.unit)
        self._ground = StepDistances(view, view.map)
        self._own_units = {each.id for each in view.bout.views}
        self._given: dict[SquadMember | Squad, Post] = {}
        self._picture: TickContext | None = None
        self._plans = self._due = 0
        self.operation = self._plan(f"the mission is to {self._mission}", self._estimate(None))

    def orders(self) -> list[Order]:
        view = self.view
        shopping = [each for each in purchases(view) if each.verb == "recruit"]
        if view.tick < self._due:
            return shopping
        self._due = view.tick + _PACE
        self._company.muster()
        self._ground.refresh()
        picture = self._picture = TickContext(
            view, self._ground, self.operation.tasks, self._picture
        )
        made = self.operation.record.plan.made
        if view.tick >= made + (_SETTLING if self._plans > 1 else 1):
            cause = self.operation.trouble(picture)
            if cause and self._options.replan and self._plans < _MOST_PLANS:
                self._plan_again(cause)
        posts = self.operation.posts(picture)
        while self.operation.advance(picture):
            picture = picture.with_tasks(self.operation.tasks)
            posts = self.operation.posts(picture)
        self._report()
        return [*self._dispatch(posts), *shopping, Order("wait", ticks=_PACE)]

    def _estimate(self, last: Situation | None) -> Situation:
        return estimate(self.view, self._company, self._ground, self._mission, last)

    def _plan_again(self, cause: str) -> None:
        self._report()
        situation = self._estimate(self.operation.situation)
        if self.operation.is_still_best(situation):
            self.view.note(f"{cause}, and no other way is to be had, so the plan stands")
        else:
            self.operation = self._plan(cause, situation)
            self._given.clear()

    def _plan(self, cause: str, situation: Situation) -> Operation:
        options = self._options
        problem = write_problem(situation)
        if options.pddl is not None:
            _write_out(Path(options.pddl), self._mission, problem)
        phases = build_matrix(solve(problem, options.solver, options.seconds), situation)
        self._plans += 1
        return Operation(situation, phases, PlanReport(phases, self.view.tick, cause))

    def _report(self) -> None:
        record = self.operation.record
        if record.is_fresh and self.view.noting:
            self.view.note(record.plan.cause, plan=record.plan)
        record.is_fresh = False

    def _dispatch(self, posts: Posts) -> list[Order]:
        """Only what has changed. A squad that has a commander of its own gets a single order."""
        orders = []
        for squad in [squad for each in self._company.platoons for squad in each.squads]:
            hearers: dict[SquadMember | Squad, tuple[int, SquadMember]] = {
                each: (each.fighter.id, each) for each in squad.members
            }
            if squad.unit is not None and squad.unit not in self._own_units and squad.members:
                hearers = {squad: (squad.unit, squad.members[-1])}
            for hearer, (actor, member) in hearers.items():
                post = posts.get(member) or self._given.get(hearer) or ("cover", ())
                if post != self._given.get(hearer):
                    self._given[hearer] = post
                    orders.append(Order(post[0], cells=post[1], to=actor))
        return orders


def _write_out(folder: Path, mission: str, problem: str) -> None:
    """A problem is named for its text, so that processes which meet the same one agree."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise VBattleError(f"planner cannot make the folder {str(folder)!r}: {error}") from error
    digest = hashlib.sha256(problem.encode()).hexdigest()[:8]
    for name, text in {"domain": DOMAIN, f"{mission}-{digest}": problem}.items():
        with replacing(folder / f"{name}.pddl") as draft:
            draft.write_text(text, encoding="utf-8")
