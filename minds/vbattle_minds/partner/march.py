"""Bringing scattered warriors to one place, together, by the way that costs least."""

from dataclasses import dataclass, field
from itertools import compress

from vbattle_minds.partner.geometry import cells_of, gaps, middle_of, widened
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import HexMap
from vbattle_world.survey.results import Route
from vbattle_world.survey.survey import Survey
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView

_BAND = 8  # Warriors within this many cells of a band's middle march with it.
_BOUND = 7  # How far along the route each is sent at a time. Less would jam them in one file.
_LEAD = 3  # One who is this far ahead of the middle waits for the rest.
_CONTACT = 2  # An enemy this near cannot be walked past.
_GRUDGE = 15  # For how many ticks it answers one who has aimed at it.
_FRAY = 8  # The enemies within this many cells of the goal are those that it has come for.
_ARRIVED = 8  # It attacks from this near to them.
_AROUND = 11  # The enemies within this many cells of a band would join a fight with it.
_ODDS = 0.5  # It breaks off from those who have this share of its HP, unless they are at the goal.
_BERTH = 4  # How much wider than one warrior's way that of a band is, on each side.
_STALE = 15  # The age in ticks at which it reckons the threats again.
_BESIDE = 3  # With nobody to fight, it halts this near to the goal.


@dataclass
class Band:
    middle: Cell
    members: list[Fighter]
    route: list[Cell] = field(default_factory=list)
    """What it has still to walk, if it is marching."""


def bands_of(ground: HexMap, warriors: list[Fighter]) -> list[Band]:
    """The main body first. Recruits and stragglers make bands of their own."""
    bands = []
    while cells := cells_of(warriors):
        middle = middle_of(ground, cells)
        placed = list(zip(warriors, gaps(ground, [middle], cells)[0], strict=True))
        bands.append(Band(middle, [each for each, gap in placed if gap <= _BAND]))
        warriors = [each for each, gap in placed if gap > _BAND]
    return bands


class March:
    def __init__(self, view: UnitView, ground: HexMap, caution: float) -> None:
        self._ground, self._caution = ground, caution
        self._survey = Survey(view)
        self._survey.suspect([side.home for side in view.sides if side.hostile and side.home])
        self.threats: dict[Cell, float] = {}
        self._reckoned = -_STALE
        self._aimed: dict[int, tuple[int, int]] = {}  # Whom each enemy last aimed at, and when.

    def orders(self, view: UnitView, bands: list[Band], goal: Cell) -> list[Order]:
        enemies = view.enemies
        self._aimed |= {
            each.id: (each.target, view.tick) for each in enemies if each.target is not None
        }
        recent = [self._aimed[each.id] for each in enemies if each.id in self._aimed]
        targets = {target for target, tick in recent if view.tick - tick <= _GRUDGE}
        orders = []
        for band in bands:
            if self._should_fight(band, goal, enemies, targets):
                orders += [Order("attack", to=each) for each in band.members]
            else:
                orders += self._advance(view.tick, band, goal)
        return orders

    def _should_fight(
        self, band: Band, goal: Cell, enemies: list[Fighter], targets: set[int]
    ) -> bool:
        """It fights those at the goal, and others only if they start it and it can beat them."""
        steps = gaps(self._ground, [goal, band.middle, *cells_of(band.members)], cells_of(enemies))
        from_goal, from_middle, from_each = steps[0], steps[1], steps[2:]
        if ((from_goal <= _FRAY) & (from_middle <= _ARRIVED)).any():
            return True
        others = compress(enemies, (from_goal > _FRAY) & (from_middle <= _AROUND))
        if sum(each.hp for each in others) > _ODDS * sum(each.hp for each in band.members):
            return False
        is_aimed_at = any(each.id in targets for each in band.members)
        return is_aimed_at or bool((from_each <= _CONTACT).any())

    def _route(self, tick: int, start: Cell, goal: Cell) -> Route | None:
        if self._caution and tick - self._reckoned >= _STALE:
            self._reckoned = tick
            self.threats = widened(self._ground, self._survey.threats(), _BERTH)
        return self._survey.route(start, goal, self._caution, threats=self.threats)

    def _advance(self, tick: int, band: Band, goal: Cell) -> list[Order]:
        is_far = self._ground.distance(band.middle, goal) > _BESIDE
        route = self._route(tick, band.middle, goal) if is_far else None
        if route is None:
            return [Order("hold", goal, to=each) for each in band.members]
        band.route = list(route.cells)
        progress = gaps(self._ground, cells_of(band.members), band.route[:_BAND]).argmin(1)
        return [
            Order("move", band.route[: passed + _BOUND][-1], to=each)
            if passed < _LEAD
            else Order("hold", to=each)
            for each, passed in zip(band.members, progress, strict=True)
        ]
