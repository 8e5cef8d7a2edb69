"""A side, as a commander is shown it."""

from dataclasses import dataclass, field

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.army import Objective
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.known_battle import KnownBattle
from vbattle_world.views.unit import UnitStatus


@dataclass(frozen=True)
class SideStatus:
    """One side: what is public from the start, and what a faction knows of it now."""

    faction: str
    hostile: bool
    objective: Objective
    home: Cell | None
    """The middle of its zone."""
    zone: tuple[Cell, ...] = field(repr=False)
    roster: tuple[Warrior, ...] = field(repr=False)
    """The warriors that it starts with. One that is drawn from a pool shows as the pool's first."""
    _army: UnitStatus = field(repr=False, compare=False)

    @property
    def members(self) -> list[Fighter]:
        """Its living warriors that are in sight, which is all of a friendly side's."""
        return self._army.members

    @property
    def losses(self) -> list[Fighter]:
        """Its warriors that are known to be dead."""
        return self._army.losses

    @property
    def cell(self) -> Cell | None:
        """The cell in the middle of its `members`."""
        return self._army.cell


def describe_side(knowledge: KnownBattle, index: int, team: int) -> SideStatus:
    """The status of side `index`, for a commander of this team."""
    setup = knowledge.compiled.setup
    side = setup.sides[index]
    zone = setup.units[side.unit - len(setup.seats)].zone
    seats = [seat for seat in setup.seats if seat.side == index and not seat.reserve]
    return SideStatus(
        side.faction,
        side.team != team,
        side.objective,
        knowledge.map.cell(knowledge.compiled.home(index)) if setup.map else None,
        tuple(setup.map.places[zone]) if setup.map and zone else (),
        tuple([setup.profiles[seat.profiles[0]] for seat in seats]),
        UnitStatus(knowledge, side.unit, False),
    )
