# build: face
"""A commander's view, and the checking of a commander's answer."""

from typing import Any

from vbattle_core.language import internal
from vbattle_schemas import codes
from vbattle_schemas.events import TASKS
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.orders import MAX_WAYPOINTS, Order, as_order
from vbattle_world.views.records import UnitReport
from vbattle_world.views.side import SideStatus, describe_side
from vbattle_world.views.unit import UnitStatus

ALERTS = ("start", "spotted", "under_fire", "done", "losses", "orders", "timer", "funds")
"""The name of each bit of a report's `alerts`."""


def as_orders(answer: object) -> list[Order]:
    """A commander's answer as Orders, legal or not. Raises TypeError or ValueError if malformed."""
    if answer is None:
        return []
    if isinstance(answer, list):
        return [each if isinstance(each, Order) else as_order(each) for each in answer]
    if isinstance(answer, tuple) and all([isinstance(each, Order) for each in answer]):
        return list(answer)
    return [as_order(answer)]


class UnitView(BaseView):
    """The battle as a commander's faction knows it, and what the commander may order."""

    unit: UnitStatus
    report: UnitReport
    _subordinates: set[int]
    _on_offer: list[Warrior]

    def __init__(self, bout: Bout, actor: int) -> None:
        super().__init__(bout, actor)
        self.report = bout.viewpoints.reports[actor - len(bout.knowledge.fighters)]
        self.unit = UnitStatus(bout.knowledge, actor, True)
        self._subordinates = {fighter.id for fighter in self.unit.roster}
        self._subordinates |= {unit.id for unit in self.unit.tree()[1:]}
        setup = bout.knowledge.compiled.setup
        shop = setup.sides[bout.side].shop
        self._on_offer = [setup.profiles[profile] for profile in (shop.profiles if shop else ())]

    @property
    def alerts(self) -> list[str]:
        """Why the commander has been asked."""
        return [ALERTS[bit] for bit in range(len(ALERTS)) if self.report.alerts >> bit & 1]

    @property
    def points(self) -> int:
        """What the commander has to spend on reinforcements."""
        return self.report.points

    @property
    def reserves(self) -> int:
        """How many more reinforcements there is room for."""
        return self.report.reserves

    @property
    def shop(self) -> list[Warrior]:
        """The reinforcements on offer, whether or not the commander can afford them."""
        return list(self._on_offer) if self.report.reserves else []

    @property
    def recruits(self) -> list[Warrior]:
        """The reinforcements that the commander can buy now."""
        return [warrior for warrior in self.shop if warrior.cost <= self.report.points]

    @property
    def sides(self) -> list[SideStatus]:
        """Every side of the battle, its own among them."""
        count = len(self.record.knowledge.scenario.sides)
        return [describe_side(self.knowledge, index, self.bout.team) for index in range(count)]

    @property
    def sight(self) -> int:
        """How many steps a warrior sees."""
        return self.record.knowledge.scenario.sight

    @property
    def last_tick(self) -> int:
        """The tick on which the battle is stopped, if it has not ended."""
        return self.record.knowledge.scenario.last_tick

    @property
    def goal(self) -> Cell | None:
        """The middle of the place of its faction's objective."""
        return self.knowledge.cell_at(self.record.bout.side.goal)

    @property
    def choices(self) -> list[Order]:
        """Legal orders that need no cells. Most verbs also take a route."""
        choices = [Order("wait", ticks=0), Order("attack"), Order("hold"), Order("cover")]
        choices += [Order("withdraw")]
        choices += [Order("attack", enemy) for enemy in self.enemies]
        return choices + [Order("recruit", warrior.name) for warrior in self.recruits]

    def __repr__(self) -> str:
        return f"<view of {self.unit!r} at tick {self.tick}>"

    @internal
    def refusal(self, orders: list[Order]) -> int:
        """The code of why these orders are refused, as a whole, or 0."""
        if len(orders) > 2 * len(self._subordinates) + 8:
            return codes.MALFORMED
        recruits = []
        for order in orders:
            refusal = self._order_refusal(order)
            if refusal:
                return refusal
            if order.verb == "recruit":
                recruits.append(order.target)
        prices: Any = (
            {warrior.name: warrior.cost for warrior in self._on_offer} if recruits else None
        )
        total = sum([prices[name] for name in recruits])
        is_affordable = total <= self.report.points and len(recruits) <= self.report.reserves
        return 0 if is_affordable else codes.TOO_COSTLY

    def _order_refusal(self, order: Order) -> int:
        if order.verb not in TASKS:
            return codes.UNKNOWN_VERB
        if order.ticks < 0 or len(order.cells) > MAX_WAYPOINTS:
            return codes.MALFORMED
        if order.to is not None and order.to not in self._subordinates:
            return codes.BAD_TARGET
        for cell in order.cells:
            if self.knowledge.map is None or self.knowledge.map.spot_at(cell) == codes.NO_CELL:
                return codes.BAD_CELL
        if order.verb in ("move", "breach", "smoke") and not order.cells:
            return codes.BAD_CELL
        return 0 if self._is_legal_target(order) else codes.BAD_TARGET

    def _is_legal_target(self, order: Order) -> bool:
        if order.verb == "recruit":
            return order.target in [warrior.name for warrior in self._on_offer]
        if order.target is None:
            return order.verb != "support"
        if isinstance(order.target, str) or not 0 <= order.target < len(self.knowledge.fighters):
            return False
        other = self.record.knowledge.fighters[order.target]
        return other.hp > 0 and order.verb == (
            "support" if other.team == self.bout.team else "attack"
        )
