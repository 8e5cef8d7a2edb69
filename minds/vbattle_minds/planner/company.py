"""The company as the plan sees it: platoons of squads, and what each is fit for."""

from dataclasses import dataclass, field, replace

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.warrior import Attack, Misc, Warrior
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.unit import UnitStatus

_SQUAD = 10  # The most in a squad that the commander makes up.
_PLATOON = 12  # The fewest that are worth a platoon of their own, when there is one already.
_MOST_PLATOONS = 4  # Of foot, that it makes up.


@dataclass(frozen=True)
class Skills:
    reach: int  # That of its best attack.
    fights: bool  # Its place is in the front rank.
    shoots: bool
    smokes: bool
    breaches: bool
    opens: bool

    @classmethod
    def of(cls, warrior: Warrior) -> "Skills":
        attacks = [each for each in warrior.actions.values() if isinstance(each, Attack)]
        others = [each for each in warrior.actions.values() if isinstance(each, Misc)]
        best = max(attacks, key=lambda each: each.hit * each.damage.hp / each.ap, default=None)
        reach = best.range[1] if best else 0
        heals = any(each.heal and each.target == "ally" for each in others)
        return cls(
            reach=reach,
            fights=0 < reach <= 2 and not heals,
            shoots=reach > 2,
            smokes=any(each.smoke for each in others),
            breaches=any(each.breaches for each in others),
            opens=any(each.opens for each in others),
        )


@dataclass(eq=False)
class SquadMember:
    fighter: Fighter
    skills: Skills
    cell: Cell


@dataclass(eq=False)
class Squad:
    unit: int | None  # None if the commander made it up.
    members: list[SquadMember] = field(default_factory=list)


@dataclass(eq=False)
class Platoon:
    name: str
    unit: int | None
    squads: list[Squad] = field(default_factory=list)
    roll: list[int] = field(default_factory=list)  # The ids of all who have served in it.

    @property
    def members(self) -> list[SquadMember]:
        return [member for squad in self.squads for member in squad.members]

    @property
    def shoots(self) -> bool:
        """It supports by fire if most of it can, and otherwise it assaults."""
        members = self.members
        return 2 * sum(each.skills.shoots for each in members) > len(members)

    def can_pass(self, barrier: str | None) -> bool:
        return barrier is None or any(
            each.skills.breaches or (barrier == "door" and each.skills.opens)
            for each in self.members
        )


class Company:
    """The units under a commander are its platoons, and their smallest units are its squads.

    Warriors who are in no such unit, reinforcements among them, are told off by their skills.
    """

    def __init__(self, unit: UnitStatus) -> None:
        self._unit = unit
        self._skills: dict[str, Skills] = {}
        self._enrolled: set[int] = set()
        self._platoons = [Platoon(each.name, each.id) for each in unit.units]
        for platoon, each in zip(self._platoons, unit.units, strict=True):
            self._enrol_unit(platoon, each)
        self._tell_off([each for each in unit.members if each.id not in self._enrolled])

    @property
    def platoons(self) -> list[Platoon]:
        return [each for each in self._platoons if any(squad.members for squad in each.squads)]

    @property
    def members(self) -> list[SquadMember]:
        return [member for platoon in self._platoons for member in platoon.members]

    def muster(self) -> None:
        """Strike off the dead, find the living, and take in newcomers."""
        for platoon in self._platoons:
            for squad in platoon.squads:
                squad.members = [each for each in squad.members if each.fighter.alive]
                for member in squad.members:
                    member.cell = cell_of(member.fighter)
        for fighter in self._unit.members:
            if fighter.id not in self._enrolled:
                shoots = self._skills_of(fighter).shoots
                platoon = min(
                    self.platoons or self._platoons,
                    key=lambda each: (each.shoots != shoots, len(each.members)),
                )
                self._enrol(platoon, fighter)

    def _enrol_unit(self, platoon: Platoon, unit: UnitStatus) -> None:
        for below in unit.units:
            self._enrol_unit(platoon, below)
        for fighter in unit.members:
            if fighter.id not in self._enrolled:
                self._enrol(platoon, fighter, None if unit.units else unit.id)

    def _tell_off(self, fighters: list[Fighter]) -> None:
        bows = [each for each in fighters if self._skills_of(each).shoots]
        foot = [each for each in fighters if not self._skills_of(each).shoots]
        count = min(max(len(foot) // _PLATOON, 1), _MOST_PLATOONS)
        names = ["foot"] if count == 1 else [f"foot {number + 1}" for number in range(count)]
        parts = {name: foot[index::count] for index, name in enumerate(names)} | {"bows": bows}
        for name, part in parts.items():
            self._platoons.append(Platoon(name, None))
            for fighter in part:
                self._enrol(self._platoons[-1], fighter)

    def _enrol(self, platoon: Platoon, fighter: Fighter, unit: int | None = None) -> None:
        last = platoon.squads[-1] if platoon.squads else None
        if last is None or last.unit != unit or (unit is None and len(last.members) >= _SQUAD):
            last = Squad(unit)
            platoon.squads.append(last)
        skills = self._skills_of(fighter)
        skills = replace(skills, fights=False) if fighter.leader else skills  # It is kept back.
        last.members.append(SquadMember(fighter, skills, cell_of(fighter)))
        platoon.roll.append(fighter.id)
        self._enrolled.add(fighter.id)

    def _skills_of(self, fighter: Fighter) -> Skills:
        warrior = fighter.warrior
        if warrior.name not in self._skills:
            self._skills[warrior.name] = Skills.of(warrior)
        return self._skills[warrior.name]


def cell_of(fighter: Fighter) -> Cell:
    cell = fighter.cell
    assert cell is not None, "there is no planning without a map"
    return cell
