"""`captain`: a commander that brings its whole force to the enemy at once."""

from dataclasses import dataclass
from typing import Any

from vbattle_minds.tactics.formation import form_up
from vbattle_minds.tactics.options import CaptainOptions
from vbattle_minds.tactics.purchases import purchases
from vbattle_minds.tactics.scouting import gap_to_enemy, nearest_threat, spot_along_route
from vbattle_schemas import codes
from vbattle_world.mind import Mind
from vbattle_world.views.orders import Order, Task
from vbattle_world.views.unit_view import UnitView

_MAX_STALLS = 4  # After this many lines with no progress, a captain releases its warriors.
_REGROUP = 4  # How much farther off than `charge` the enemy must be for a new line to form.


@dataclass
class CaptainState:
    """What a captain remembers in one battle."""

    released: bool = False  # Its warriors are attacking as they see fit.
    released_until: int = 0
    middle: int = codes.NO_CELL  # The unit's, when the last line was drawn.
    stalls: int = 0
    searching: bool = False


class Captain(Mind):
    """The `captain` commander.

    With no task from above, it advances its unit in line. With one, it forms up where it is told to
    hold, and passes any other task down.
    """

    Options = CaptainOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        self._options = CaptainOptions(**options)

    def command(self, view: UnitView) -> Any:
        if view.task is not None:
            return self._relay(view, view.task) if "orders" in view.alerts else None
        state = view.scratch.setdefault(CaptainState, CaptainState())
        orders = self._lead(view, state) if view.unit.members else []
        return [*orders, *purchases(view)]

    def _relay(self, view: UnitView, task: Task) -> list[Order]:
        if task.kind == codes.TASK_HOLD and len(task.spots) == 1:
            view.note("forming up")
            centre = task.spots[0]
            return form_up(view, centre, nearest_threat(view, centre), self._options)
        target = None if task.target is None else view.fighter(task.target)
        if task.target is not None and not (target and target.alive):
            return [Order("attack")]
        view.note("passing its orders down")
        return [Order(task.verb, target, cells=[cell for cell in task.cells if cell])]

    def _lead(self, view: UnitView, state: CaptainState) -> list[Order]:
        knowledge, options = view.knowledge, self._options
        if view.map is None or view.objective.kind != "kill":
            return self._release(view, state, "all to the objective")
        members, gap = view.unit.members, gap_to_enemy(view)
        engaged = gap <= options.charge + (_REGROUP if state.released else 0)
        if engaged or len(members) < 3 or view.tick < state.released_until:
            return self._release(view, state, "all attack together")

        middle = view.unit.middle
        threat = nearest_threat(view, middle)
        centre = spot_along_route(view, middle, threat, options.bound)
        in_sight = knowledge.occupant(threat) is not None
        state.searching = not in_sight and (state.searching or centre == threat)
        if state.searching:
            return self._release(view, state, "spread out and search")
        state.stalls = state.stalls + 1 if middle == state.middle else 0
        state.middle = middle
        if centre in (codes.NO_CELL, threat) or state.stalls >= _MAX_STALLS:
            state.released_until = view.tick + _MAX_STALLS * options.pace
            state.stalls = 0
            return self._release(view, state, "no room to keep a line")

        state.released = False
        view.note("advancing in line")
        pace = max(options.pace // 2, 1) if in_sight else options.pace
        return [*form_up(view, centre, threat, options), Order("wait", ticks=pace)]

    def _release(self, view: UnitView, state: CaptainState, reason: str) -> list[Order]:
        orders = [Order("wait", ticks=2 * self._options.pace)]
        if not state.released:
            state.released = True
            view.note(reason)
            orders.append(Order("attack"))
        return orders
