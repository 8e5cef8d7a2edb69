"""The `planner` mind: it has a plan made, gives its orders, and replans if the plan breaks."""

import hashlib
import logging
from pathlib import Path
from typing import Any

from vbattle_minds.planner.company import Company, Squad, SquadMember
from vbattle_minds.planner.corridor import MemberOrder, MemberOrders
from vbattle_minds.planner.matrix import build_matrix
from vbattle_minds.planner.mission_analysis import MissionAnalysis, infer_mission
from vbattle_minds.planner.operation import Operation
from vbattle_minds.planner.options import PlannerOptions
from vbattle_minds.planner.plan_report import PlanReport
from vbattle_minds.planner.problem import write_problem
from vbattle_minds.planner.situation import Situation
from vbattle_minds.planner.solver import DOMAIN, NoPlanError, SolverError, solve
from vbattle_minds.planner.terrain_queries import TerrainQueries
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

_ORDER_INTERVAL = 10  # Ticks between one round of orders and the next.
_SETTLING_TICKS = 30  # The ticks for which a new plan is followed before it is checked.
_MAX_PLANS = 10  # In one battle. The last is then kept.


class Planner(Mind):
    """The `planner` commander.

    The top unit gives all the orders. If there is no plan, every unit does as `captain` does.
    """

    Options = PlannerOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        self._options = PlannerOptions(**options)
        self._captain = Captain()
        self._logged: set[str] = set()

    def command(self, view: UnitView) -> Any:
        scratch = view.bout.scratch
        if NoPlanError not in scratch:
            try:
                if PlannerState not in scratch:
                    top = min(view.bout.views, key=lambda each: each.id)
                    scratch[PlannerState] = PlannerState(top, self._options)
                state = scratch[PlannerState]
                return state.orders() if view is state.view else None
            except NoPlanError as error:
                scratch[NoPlanError] = error
                self._report_no_plan(view, f"{error}, so captain takes over")
                if isinstance(error, SolverError):
                    raise  # As a fault, since the result is not what the planner would get.
        return self._captain.command(view)

    def _report_no_plan(self, view: UnitView, cause: str) -> None:
        view.note(cause, plan=Plan(made=view.tick, cause=cause[:500]))
        if cause not in self._logged:
            self._logged.add(cause)
            log.warning("warning: planner has no plan: %s.", cause)


class PlannerState:
    """A planner's company and operation in one battle. Raises NoPlanError if it finds no plan."""

    def __init__(self, view: UnitView, options: PlannerOptions) -> None:
        if view.map is None:
            raise NoPlanError("there is no map to plan on")
        self.view, self._options = view, options
        self._mission = options.mission or infer_mission(view)
        self._company = Company(view.unit)
        self._terrain = TerrainQueries(view, view.map)
        self._own_units = {each.id for each in view.bout.views}
        self._given: dict[SquadMember | Squad, MemberOrder] = {}
        self._ordered: set[SquadMember | Squad] = set()  # All who have ever had an order.
        self._context: TickContext | None = None
        self._plans = self._due = 0
        self.operation = self._plan(f"the mission is to {self._mission}", self._analyse(None))

    def orders(self) -> list[Order]:
        """The top unit's next orders. Raises NoPlanError if it must replan, and cannot."""
        view = self.view
        recruits = [each for each in purchases(view) if each.verb == "recruit"]
        if view.tick < self._due:
            return recruits
        self._due = view.tick + _ORDER_INTERVAL
        self._company.update()
        self._terrain.refresh()
        context = TickContext(view, self._terrain, self.operation.tasks, self._context)
        self._context = context
        made = self.operation.report.plan.made
        if view.tick >= made + (_SETTLING_TICKS if self._plans > 1 else 1):
            cause = self.operation.find_failure(context)
            if cause and self._options.replan and self._plans < _MAX_PLANS:
                self._replan(cause)
        member_orders = self.operation.member_orders(context)
        while self.operation.advance(context):
            context = context.with_tasks(self.operation.tasks)
            member_orders = self.operation.member_orders(context)
        self._note_plan()
        return [*self._dispatch(member_orders), *recruits, Order("wait", ticks=_ORDER_INTERVAL)]

    def _analyse(self, last: Situation | None) -> Situation:
        analysis = MissionAnalysis(self.view, self._company, self._terrain, self._mission, last)
        return analysis.situation

    def _replan(self, cause: str) -> None:
        self._note_plan()
        situation = self._analyse(self.operation.situation)
        if self.operation.is_still_best(situation):
            self.view.note(f"{cause}, and no other way is to be had, so the plan stands")
        else:
            self.operation = self._plan(cause, situation)
            self._given.clear()

    def _plan(self, cause: str, situation: Situation) -> Operation:
        options = self._options
        problem = write_problem(situation)
        if options.pddl is not None:
            _write_pddl(Path(options.pddl), self._mission, problem)
        phases = build_matrix(solve(problem, options.solver, options.seconds), situation)
        self._plans += 1
        return Operation(situation, phases, PlanReport(phases, self.view.tick, cause))

    def _note_plan(self) -> None:
        report = self.operation.report
        if report.has_changed and self.view.noting:
            self.view.note(report.plan.cause, plan=report.plan)
        report.has_changed = False

    def _dispatch(self, member_orders: MemberOrders) -> list[Order]:
        """The orders that have changed. A squad with a commander of its own gets a single one."""
        orders = []
        for squad in [squad for each in self._company.platoons for squad in each.squads]:
            recipients: dict[SquadMember | Squad, tuple[int, SquadMember]] = {
                each: (each.fighter.id, each) for each in squad.members
            }
            if squad.unit is not None and squad.unit not in self._own_units and squad.members:
                recipients = {squad: (squad.unit, squad.members[-1])}
            for recipient, (actor, member) in recipients.items():
                order = member_orders.get(member) or self._given.get(recipient) or ("cover", ())
                # A warrior with no orders already attacks as it sees fit. To tell it so would only
                # restart its wait for the ally in front, and a tick can decide a race.
                is_free = recipient is member and recipient not in self._ordered
                if order != (("attack", ()) if is_free else self._given.get(recipient)):
                    self._ordered.add(recipient)
                    orders.append(Order(order[0], cells=order[1], to=actor))
                self._given[recipient] = order
        return orders


def _write_pddl(folder: Path, mission: str, problem: str) -> None:
    """Write the domain and a problem, which is named by its hash so that processes agree."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise VBattleError(f"planner cannot make the folder {str(folder)!r}: {error}") from error
    digest = hashlib.sha256(problem.encode()).hexdigest()[:8]
    for name, text in {"domain": DOMAIN, f"{mission}-{digest}": problem}.items():
        with replacing(folder / f"{name}.pddl") as draft:
            draft.write_text(text, encoding="utf-8")
