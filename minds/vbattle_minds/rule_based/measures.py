"""What a rule can ask about. Each measure is worked out only if some rule does."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import Stagger, to_axial
from vbattle_schemas.files.warrior import Attack
from vbattle_world.survey.survey import Survey
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.side import SideStatus
from vbattle_world.views.unit import UnitStatus
from vbattle_world.views.unit_view import UnitView

FAR = 99
"""The distance to an enemy when none is in sight."""

NEAR = 7
"""Those within this many steps of a squad are its concern."""

_SEARCHED = 3  # A place has been searched once the army's middle is this near to it.


@lru_cache(maxsize=1 << 16)
def _steps(stagger: Stagger, one: Cell | None, other: Cell | None) -> int:
    """A map's `distance`, remembered, since it is slow. Without a map everyone is 1 away."""
    if one is None or other is None:
        return 1
    (q, r), (other_q, other_r) = to_axial(stagger, one), to_axial(stagger, other)
    return max(abs(q - other_q), abs(r - other_r), abs(q + r - other_q - other_r))


def directly_under(unit: UnitStatus, fighters: list[Fighter]) -> list[Fighter]:
    """Those of them who are in none of the units below it."""
    if not unit.units:
        return fighters
    below = {each.id for part in unit.units for each in part.members + part.losses}
    return [each for each in fighters if each.id not in below]


def _hp_lost(fighters: set[Fighter]) -> int:
    return sum([each.max_hp - each.hp if each.alive else each.max_hp for each in fighters])


class SharedMeasures:
    """The battle on one tick, as all the squads of a faction share it."""

    def __init__(self, view: UnitView) -> None:
        self.tick = view.tick
        self.friends, self.enemies = view.allies, view.enemies
        self._view = view
        self.steps = partial(_steps, view.map.stagger if view.map else "odd-r")
        if "sides" not in view.bout.scratch:
            view.bout.scratch["sides"] = view.sides
        self._sides: list[SideStatus] = view.bout.scratch["sides"]
        self.side = next(side for side in self._sides if side.faction == view.faction)
        self.middle = self.side.cell
        self.first_enemy = self.nearest(self.enemies, self.middle)

    @classmethod
    def of(cls, view: UnitView) -> "SharedMeasures":
        field: SharedMeasures | None = view.bout.scratch.get(cls)
        if field is None or field.tick != view.tick:
            field = view.bout.scratch[cls] = cls(view)
        return field

    def nearest(self, fighters: list[Fighter], cell: Cell | None) -> Fighter | None:
        distances = [self.steps(each.cell, cell) for each in fighters]
        return fighters[distances.index(min(distances))] if fighters else None

    @cached_property
    def front(self) -> Cell | None:
        """Where the army should make for: the enemy, or a start zone that it has not searched."""
        if self.first_enemy is not None:
            return self.first_enemy.cell
        scratch = self._view.bout.scratch
        if "unsearched" not in scratch:
            homes = [side.home for side in self._sides if side.hostile]
            scratch["unsearched"] = [home for home in homes if home is not None]
        zones: list[Cell] = scratch["unsearched"]
        zones[:] = [zone for zone in zones if self.steps(zone, self.middle) > _SEARCHED]
        return min(zones, key=lambda zone: self.steps(zone, self.middle), default=None)

    @cached_property
    def targets(self) -> set[int | None]:
        """The ids of those at whom an enemy is aiming."""
        return {enemy.target for enemy in self.enemies}

    @cached_property
    def exchange(self) -> float:
        """The HP that the enemy is known to have lost, less its own side's, as a share of that."""
        ours, theirs = self._view.bout.scratch.setdefault("met", (set(), set()))
        ours.update(self.friends)
        theirs.update(self.enemies)
        lead: int = _hp_lost(theirs) - _hp_lost(ours)
        return lead / max(sum([each.max_hp for each in ours]), 1)


class SquadSituation:
    """One squad at one moment."""

    def __init__(self, view: UnitView, squad: list[Fighter]) -> None:
        self.view, self.squad = view, squad
        self.field = SharedMeasures.of(view)
        self.cell = view.unit.cell
        if view.unit.units:  # Its middle may be among those who are not in the squad.
            self.cell = min((each.cell for each in squad), key=self.steps_to)
        self.measured: dict[str, float] = {}

    def measure(self, name: str) -> float:
        if name not in self.measured:
            self.measured[name] = MEASURES[name].read(self)
        return self.measured[name]

    def steps_to(self, cell: Cell | None) -> int:
        return self.field.steps(self.cell, cell)

    def near(self, fighters: list[Fighter]) -> list[Fighter]:
        return [each for each in fighters if self.steps_to(each.cell) <= NEAR]

    def shoots(self, fighter: Fighter) -> bool:
        known: dict[int, bool] = self.view.bout.scratch.setdefault("shoots", {})
        if fighter.id not in known:
            actions = fighter.warrior.actions.values()
            known[fighter.id] = any(type(each) is Attack and each.range[1] > 2 for each in actions)
        return known[fighter.id]

    @cached_property
    def enemy(self) -> Fighter | None:
        return self.field.nearest(self.field.enemies, self.cell)

    @cached_property
    def enemies_near(self) -> list[Fighter]:
        return self.near(self.field.enemies)

    @property
    def survey(self) -> Survey:
        if Survey not in self.view.scratch:
            self.view.scratch[Survey] = Survey(self.view)
        survey: Survey = self.view.scratch[Survey]
        return survey


def _share(fighters: list[Fighter], test: Callable[[Fighter], bool]) -> float:
    return sum(map(test, fighters)) / max(len(fighters), 1)


def _distance(now: SquadSituation) -> float:
    return FAR if now.enemy is None else now.steps_to(now.enemy.cell)


def _gap(now: SquadSituation) -> float:
    field, enemy = now.field, now.field.first_enemy
    if enemy is None:
        return FAR
    cell = enemy.cell
    return min([field.steps(each.cell, cell) for each in field.friends])


def _lead(now: SquadSituation) -> float:
    field = now.field
    if field.front is None:
        return 0
    return field.steps(field.middle, field.front) - now.steps_to(field.front)


def _odds(now: SquadSituation) -> float:
    theirs = sum(each.hp for each in now.enemies_near)
    ours = sum(each.hp for each in now.near(now.field.friends)) if theirs else 1
    return ours / (ours + theirs)


def _health(now: SquadSituation) -> float:
    everyone = now.squad + directly_under(now.view.unit, now.view.unit.losses)
    return sum(each.hp for each in now.squad) / sum(each.max_hp for each in everyone)


def _energy(now: SquadSituation) -> float:
    return sum(each.ep for each in now.squad) / max(sum(each.max_ep for each in now.squad), 1)


def _under_fire(fighters: list[Fighter], now: SquadSituation) -> float:
    return _share(fighters, lambda each: each.id in now.field.targets)


class Measure(NamedTuple):
    read: Callable[[SquadSituation], float]
    least: float
    most: float
    step: float
    """These three give the thresholds that breeding tries, if there is a choice of them."""


def _a_share(read: Callable[[SquadSituation], float]) -> Measure:
    return Measure(read, 0.1, 0.9, 0.1)


MEASURES = {
    "distance": Measure(_distance, 1, 12, 1),
    "gap": Measure(_gap, 1, 12, 1),
    "lead": Measure(_lead, -4, 5, 1),
    "apart": Measure(lambda now: now.steps_to(now.field.middle), 1, 8, 1),
    "odds": _a_share(_odds),
    "health": _a_share(_health),
    "energy": _a_share(_energy),
    "under_fire": _a_share(lambda now: _under_fire(now.squad, now)),
    "army_under_fire": Measure(lambda now: _under_fire(now.field.friends, now), 0.05, 0.4, 0.05),
    "shooters": _a_share(lambda now: _share(now.squad, now.shoots)),
    "enemy_shooters": _a_share(lambda now: _share(now.enemies_near, now.shoots)),
    "pace": Measure(lambda now: max(each.warrior.move.ap for each in now.squad), 2, 6, 1),
    "objective": Measure(lambda now: float(now.view.objective.kind != "kill"), 0, 0, 1),
    "tick": Measure(lambda now: now.view.tick, 20, 300, 20),
}
