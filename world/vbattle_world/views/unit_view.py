# cython: boundscheck=True, nonecheck=True
"""What a commander is shown, and the reading of its answer."""

from dataclasses import dataclass, field

from vbattle_schemas import codes
from vbattle_schemas.events import TASKS
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.army import Objective
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.orders import MAX_WAYPOINTS, Order, as_order
from vbattle_world.views.outlook import Bout, Outlook

ALERTS = ("start", "spotted", "under_fire", "done", "losses", "orders", "timer", "funds")
"""The name of each bit of `UnitView.alert_bits`."""


class Unit:
    """A unit, as a faction knows it."""

    def __init__(self, knowledge: Knowledge, actor: int) -> None:
        stage = knowledge.stage
        first = len(knowledge.fighters)
        self.knowledge = knowledge
        self.id = actor
        self.name = stage.setup.units[actor - first].name
        self.roster = tuple([knowledge.fighters[seat] for seat in stage.members[actor - first]])
        self.units = tuple(
            [
                Unit(knowledge, child)
                for child, unit in enumerate(stage.setup.units, first)
                if unit.parent == actor
            ]
        )
        self.done = False  # Most of it has carried out its last order.

    def middle(self) -> int:
        """The spot of the living member that is nearest to the centre of them all, or NOBODY."""
        if not self.knowledge.has_map:
            return codes.NOBODY
        return self.knowledge.stage.middle(tuple([each.spot for each in self.roster if each.seen]))

    def tree(self) -> list["Unit"]:
        """Itself, and the units under it at any depth."""
        return [self, *[below for unit in self.units for below in unit.tree()]]

    @property
    def members(self) -> list[Fighter]:
        """Its living warriors, with those of the units under it."""
        return [fighter for fighter in self.roster if fighter.seen]

    @property
    def losses(self) -> list[Fighter]:
        return [fighter for fighter in self.roster if fighter.known and fighter.hp <= 0]

    @property
    def cell(self) -> Cell | None:
        """Where its middle is."""
        return self.knowledge.grid.cell(self.middle()) if self.knowledge.has_map else None

    def __repr__(self) -> str:
        return f"<unit {self.name} #{self.id}: {len(self.members)} warriors>"


@dataclass(frozen=True)
class Side:
    """One side: what is public from the start, and what the faction knows of it now."""

    faction: str
    hostile: bool
    objective: Objective
    home: Cell | None
    """The middle of its zone."""
    zone: tuple[Cell, ...] = field(repr=False)
    roster: tuple[Warrior, ...] = field(repr=False)
    """The warriors that it starts with. One that is drawn from a pool is given as the first."""
    _army: Unit = field(repr=False, compare=False)

    @property
    def members(self) -> list[Fighter]:
        """Its living warriors that are in sight, which is all of a friendly side's."""
        return self._army.members

    @property
    def losses(self) -> list[Fighter]:
        return self._army.losses

    @property
    def cell(self) -> Cell | None:
        """Where the middle of its `members` is."""
        return self._army.cell


class UnitView(Outlook):
    """The battle as a commander's faction knows it, and what the commander may order."""

    def __init__(self, bout: Bout, actor: int) -> None:
        Outlook.__init__(self, bout, actor)
        self.unit = Unit(bout.knowledge, actor)
        self.alert_bits = 0
        self.points = 0  # These two are 0 for all but the faction's top unit.
        self.reserves = 0
        self.orders: list[Order] = []
        self._subordinates = {fighter.id for fighter in self.unit.roster}
        self._subordinates |= {unit.id for unit in self.unit.tree()[1:]}

    @property
    def alerts(self) -> list[str]:
        """What woke it."""
        return [name for bit, name in enumerate(ALERTS) if self.alert_bits >> bit & 1]

    @property
    def shop(self) -> list[Warrior]:
        """The reinforcements on offer to it, whether or not it can afford them."""
        return [profile.warrior for profile in self.bout.cause.shop] if self.reserves else []

    @property
    def recruits(self) -> list[Warrior]:
        """The reinforcements that it can buy now."""
        return [warrior for warrior in self.shop if warrior.cost <= self.points]

    @property
    def sides(self) -> list[Side]:
        """Every side of the battle, its own among them."""
        return [self._side(index) for index in range(len(self.knowledge.stage.causes))]

    @property
    def sight(self) -> int:
        """How far a warrior sees."""
        return self.knowledge.stage.sight

    @property
    def last_tick(self) -> int:
        """When the battle is stopped, if it has not ended."""
        return self.knowledge.stage.setup.stop.ticks

    @property
    def goal(self) -> Cell | None:
        """The middle of the place of its faction's objective."""
        return self.knowledge.grid.cell(self.bout.cause.goal) if self.knowledge.has_map else None

    @property
    def choices(self) -> list[Order]:
        """Legal orders that need no cells. Most verbs also take a route."""
        choices = [Order("wait", ticks=0), Order("attack"), Order("hold"), Order("cover")]
        choices += [Order("withdraw")]
        choices += [Order("attack", enemy) for enemy in self.enemies]
        return choices + [Order("recruit", warrior.name) for warrior in self.recruits]

    def orders_of(self, answer: object) -> list[Order]:
        """Any answer as Orders, legal or not. Raises TypeError or ValueError if it is none."""
        if answer is None:
            return []
        if isinstance(answer, list):
            return [as_order(each) for each in answer]
        if isinstance(answer, tuple) and all([isinstance(each, Order) for each in answer]):
            return list(answer)
        return [as_order(answer)]

    def read(self, answer: object) -> int:
        """Put an answer into `orders`. Returns why it is refused, as a whole, or 0."""
        self.orders = []
        try:
            orders = self.orders_of(answer)
        except Exception:  # An answer's own methods may raise anything.
            return codes.MALFORMED
        if len(orders) > 2 * len(self._subordinates) + 8:
            return codes.MALFORMED
        for order in orders:
            refusal = self._refusal(order)
            if refusal:
                return refusal
        prices = {profile.name: profile.price for profile in self.bout.cause.shop}
        bill = [prices[str(order.target)] for order in orders if order.verb == "recruit"]
        if sum(bill) > self.points or len(bill) > self.reserves:
            return codes.TOO_COSTLY
        self.orders = orders
        return 0

    def __repr__(self) -> str:
        return f"<view of {self.unit!r} at tick {self.knowledge.tick}>"

    def _side(self, index: int) -> Side:
        stage = self.knowledge.stage
        setup, cause = stage.setup, stage.causes[index]
        side, hostile = setup.sides[index], cause.team != self.bout.cause.team
        zone = setup.units[side.unit - len(setup.seats)].zone
        seats = [seat for seat in setup.seats if seat.side == index and not seat.reserve]
        return Side(
            side.faction,
            hostile,
            side.objective,
            stage.grid.cell(cause.home) if stage.has_map else None,
            tuple(setup.map.places[zone]) if setup.map and zone else (),
            tuple([setup.profiles[seat.profiles[0]] for seat in seats]),
            Unit(self.knowledge, side.unit),
        )

    def _refusal(self, order: Order) -> int:
        if order.verb not in TASKS:
            return codes.UNKNOWN_VERB
        if order.ticks < 0 or len(order.cells) > MAX_WAYPOINTS:
            return codes.MALFORMED
        if order.to is not None and order.to not in self._subordinates:
            return codes.BAD_TARGET
        for cell in order.cells:
            if not self.knowledge.has_map or self.knowledge.grid.spot(cell) == codes.NOBODY:
                return codes.BAD_CELL
        if order.verb in ("move", "breach", "smoke") and not order.cells:
            return codes.BAD_CELL
        return 0 if self._target_suits(order) else codes.BAD_TARGET

    def _target_suits(self, order: Order) -> bool:
        if order.verb == "recruit":
            return order.target in [profile.name for profile in self.bout.cause.shop]
        if order.target is None:
            return order.verb != "support"
        fighters = self.knowledge.fighters
        if isinstance(order.target, str) or not 0 <= order.target < len(fighters):
            return False
        other = fighters[order.target]
        friendly = other.team == self.bout.cause.team
        return other.hp > 0 and order.verb == ("support" if friendly else "attack")
