"""The observation of an army in a battle: its recruits, its losses and where it is attacked."""

from collections.abc import Sequence

from vbattle_minds.partner.geometry import cells_of, distances
from vbattle_minds.partner.model import ArmyModel
from vbattle_minds.partner.styles import style_of
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import HexMap
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.side import SideStatus
from vbattle_world.views.unit import UnitStatus
from vbattle_world.views.unit_view import UnitView

_HALF_LIFE = 10  # The ticks in which a sign of attack loses half of its weight.
_MIN_WEIGHT = 0.01  # A sign that weighs less is forgotten.
_NEAR = 4  # Signs within this many cells are of one attack.
_WARNING_RANGE = 8  # An enemy who comes closer, within this many cells, is a sign.
_APPROACH_WEIGHT = 0.05  # The weight of such a sign. A whole warrior's HP weigh 1.


class ArmyObserver:
    """A model of one army, and the signs of attacks on it.

    It needs no sight of the attacker: allies always know each other's wounds, even in fog.
    """

    def __init__(self) -> None:
        self.model = ArmyModel()
        self.members: list[Fighter] = []
        self._styles: dict[int, int] = {}
        self._hp: dict[int, int] = {}
        self._enemies: dict[int, Cell] = {}  # Where each was when last observed.
        self.signs: dict[Cell, float] = {}  # Where the army was lately hurt or approached.
        self._tick = 0

    def observe(self, view: UnitView, units: Sequence[UnitStatus | SideStatus]) -> None:
        """Update the model and the signs from the army's units as they are now."""
        self.members = [each for unit in units for each in unit.members]
        everyone = self.members + [each for unit in units for each in unit.losses]
        decay = 0.5 ** ((view.tick - self._tick) / _HALF_LIFE)
        kept = [cell for cell, weight in self.signs.items() if weight > _MIN_WEIGHT]
        self.signs = {cell: self.signs[cell] * decay for cell in kept}
        self._tick = view.tick
        for fighter in sorted(everyone, key=lambda each: each.id):  # Recruits are seated in turn.
            if fighter.id not in self._styles:
                self._enrol(fighter, is_recruit=view.tick > 0)
            self._record_wounds(view, fighter)
        if view.map is not None and self.members:
            self._record_approaches(view, view.map)

    def point_of_attack(self, hexmap: HexMap) -> Cell | None:
        """The centre of the heaviest fighting, or None if all is quiet."""
        if not (cells := list(self.signs)):
            return None
        nearness = (_NEAR + 1 - distances(hexmap, cells, cells)).clip(0)
        return cells[int((nearness * list(self.signs.values())).sum(1).argmax())]

    def _enrol(self, fighter: Fighter, is_recruit: bool) -> None:
        style = self._styles[fighter.id] = style_of(fighter.warrior)
        self._hp[fighter.id] = fighter.max_hp
        if is_recruit:
            self.model.recruit(style)
        else:
            self.model.fielded[style] += 1

    def _record_wounds(self, view: UnitView, fighter: Fighter) -> None:
        hp = max(fighter.hp, 0)
        wound, self._hp[fighter.id] = self._hp[fighter.id] - hp, hp
        if wound <= 0:
            return
        if not fighter.alive:
            self.model.lost[self._styles[fighter.id]] += 1
        if fighter.cell is not None and view.terrain(fighter.cell).hazard is None:
            self._mark(fighter.cell, wound / fighter.max_hp)

    def _record_approaches(self, view: UnitView, hexmap: HexMap) -> None:
        before = self._enemies
        self._enemies = {each.id: each.cell for each in view.enemies if each.cell}
        moved = [each for each, cell in self._enemies.items() if before.get(each, cell) != cell]
        cells = cells_of(self.members)
        steps = distances(hexmap, [self._enemies[each] for each in moved], cells)
        for enemy, gap, nearest in zip(moved, steps.min(1), steps.argmin(1), strict=True):
            if gap <= _WARNING_RANGE and gap < hexmap.distance(before[enemy], cells[nearest]):
                self._mark(cells[nearest], _APPROACH_WEIGHT)

    def _mark(self, cell: Cell, weight: float) -> None:
        self.signs[cell] = self.signs.get(cell, 0) + weight
