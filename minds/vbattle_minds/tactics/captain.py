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

_PATIENCE = 4  # Lines drawn without getting anywhere, after which it lets its warriors loose.
_REGROUP = 4  # How much farther off than `charge` the enemy must be for it to form up again.


@dataclass
class CaptainState:
    """What a captain remembers in one battle."""

    loose: bool = False  # Its warriors are attacking as they see fit.
    loose_until: int = 0
    middle: int = codes.NO_CELL
    stalls: int = 0
    searching: bool = False


class Captain(Mind):
    """With no orders from above it leads. Otherwise it forms up where told, or passes word down."""

    Options = CaptainOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        self._options = CaptainOptions(**options)

    def command(self, view: UnitView) -> Any:
        if view.task is not None:
            return self._relay(view, view.task) if "orders" in view.alerts else None
        campaign = view.scratch.setdefault(CaptainState, CaptainState())
        orders = self._lead(view, campaign) if view.unit.members else []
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

    def _lead(self, view: UnitView, campaign: CaptainState) -> list[Order]:
        knowledge, options = view.knowledge, self._options
        if view.map is None or view.objective.kind != "kill":
            return self._let_loose(view, campaign, "all to the objective")
        members, gap = view.unit.members, gap_to_enemy(view)
        engaged = gap <= options.charge + (_REGROUP if campaign.loose else 0)
        if engaged or len(members) < 3 or view.tick < campaign.loose_until:
            return self._let_loose(view, campaign, "all attack together")

        middle = view.unit.middle
        threat = nearest_threat(view, middle)
        centre = spot_along_route(view, middle, threat, options.bound)
        in_sight = knowledge.occupant(threat) is not None
        campaign.searching = not in_sight and (campaign.searching or centre == threat)
        if campaign.searching:
            return self._let_loose(view, campaign, "spread out and search")
        campaign.stalls = campaign.stalls + 1 if middle == campaign.middle else 0
        campaign.middle = middle
        if centre in (codes.NO_CELL, threat) or campaign.stalls >= _PATIENCE:
            campaign.loose_until = view.tick + _PATIENCE * options.pace
            campaign.stalls = 0
            return self._let_loose(view, campaign, "no room to keep a line")

        campaign.loose = False
        view.note("advancing in line")
        pace = max(options.pace // 2, 1) if in_sight else options.pace
        return [*form_up(view, centre, threat, options), Order("wait", ticks=pace)]

    def _let_loose(self, view: UnitView, campaign: CaptainState, reason: str) -> list[Order]:
        orders = [Order("wait", ticks=2 * self._options.pace)]
        if not campaign.loose:
            campaign.loose = True
            view.note(reason)
            orders.append(Order("attack"))
        return orders
