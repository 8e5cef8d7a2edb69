# build: face
"""A unit, as a commander is shown it."""

from vbattle_core.language import Face
from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.known_battle import KnownBattle


class UnitStatus(Face):
    """A unit, as a faction knows it."""

    id: int
    name: str
    roster: tuple[Fighter, ...]
    """Its seats, with those of the units under it."""
    units: tuple["UnitStatus", ...]
    _knowledge: KnownBattle
    _is_own: bool

    def __init__(self, knowledge: KnownBattle, actor: int, is_own: bool) -> None:
        """Show the unit `actor`. A faction learns when a unit is `done` only if it `is_own`."""
        units, first = knowledge.compiled.setup.units, len(knowledge.fighters)
        self._knowledge, self._is_own = knowledge, is_own
        self.id, self.name = actor, units[actor - first].name
        self.roster = tuple(
            [knowledge.fighters[seat] for seat in knowledge.compiled.members(actor)]
        )
        below = [child for child, unit in enumerate(units, first) if unit.parent == actor]
        self.units = tuple([UnitStatus(knowledge, child, is_own) for child in below])

    def tree(self) -> list["UnitStatus"]:
        """The unit itself, and the units under it at any depth."""
        return [self, *[below for unit in self.units for below in unit.tree()]]

    @property
    def members(self) -> list[Fighter]:
        """Its living warriors that are in sight, with those of the units under it."""
        members = []
        for fighter in self.roster:
            if fighter.record.seen:
                members.append(fighter)
        return members

    @property
    def losses(self) -> list[Fighter]:
        """Its warriors that are known to be dead."""
        return [fighter for fighter in self.roster if fighter.known and fighter.hp <= 0]

    @property
    def middle(self) -> int:
        """The spot of the living member that is nearest to the centre of them all, or NO_CELL."""
        if self._knowledge.map is None:
            return codes.NO_CELL
        return self._knowledge.map.middle([each.spot for each in self.members])

    @property
    def cell(self) -> Cell | None:
        """The cell of its `middle`."""
        return self._knowledge.cell_at(self.middle)

    @property
    def done(self) -> bool:
        """Whether most of the unit has carried out its last order."""
        reports = self._knowledge._store.record.reports
        return self._is_own and reports[self.id - len(self._knowledge.fighters)].done

    def __repr__(self) -> str:
        return f"<unit {self.name} #{self.id}: {len(self.members)} warriors>"
