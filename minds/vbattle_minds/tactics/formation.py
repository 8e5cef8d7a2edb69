# build: face
"""A unit's formation in two ranks: those who fight hand to hand in front, and the rest behind."""

from typing import Any

from vbattle_core.language import Face, rint, square_root
from vbattle_minds.tactics.policy import TablesHolder, tables_of
from vbattle_world.hexgrid.grid import is_cell
from vbattle_world.rng import draw_fraction
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import step_ticks
from vbattle_world.views.orders import Order, simple_order
from vbattle_world.views.unit_view import UnitView

_ROW_HEIGHT = 0.8660254037844386  # Half the square root of 3.
_JITTER = 1e-3  # It keeps a point halfway between cells from always falling the same way.

Subordinate = tuple[int, list[Fighter]]
"""A unit or warrior that answers directly to a commander: its id, and its living warriors."""


def form_up(view: UnitView, centre: int, facing: int, options: Any) -> list[Order]:
    """Orders to hold a line through the spot `centre`, `facing` another, with nobody crossing."""
    if centre == facing:
        return [Order("hold", view.knowledge.cell_at(centre))]
    formation = Formation(view, centre, facing)
    orders: list[Order] = []
    behind: int = 0
    for rank in formation.ranks():
        if rank:
            formation.add_orders(rank, behind * options.depth, options.breadth, orders)
            behind += 1
    return orders


class Formation(Face):
    """The places where a unit is to stand, in a plane where neighbouring cells are 1 apart."""

    _view: UnitView
    _tables: TablesHolder
    _centre: int
    _ahead_x: float
    _ahead_y: float

    def __init__(self, view: UnitView, centre: int, facing: int) -> None:
        self._view, self._tables = view, tables_of(view.knowledge.compiled)
        self._centre, facing = view.knowledge.checked(centre), view.knowledge.checked(facing)
        x, y = self._x(facing) - self._x(centre), self._y(facing) - self._y(centre)
        length = square_root(x * x + y * y)
        self._ahead_x, self._ahead_y = x / length, y / length

    def ranks(self) -> tuple[list[Subordinate], list[Subordinate]]:
        """The commander's living subordinates, divided into the front rank and the rear."""
        front: list[Subordinate] = []
        rear: list[Subordinate] = []
        unit, actors = self._view.unit, self._view.record.knowledge.scenario.actors
        for each in unit.roster:
            if each.record.seen and actors[each.id].unit == unit.id:
                (front if self._is_front_rank(each) else rear).append((each.id, [each]))
        for below in unit.units:
            warriors: list[Fighter] = below.members
            front_count: int = 0
            for each in warriors:
                front_count += self._is_front_rank(each)
            if warriors:
                (rear if 2 * front_count < len(warriors) else front).append((below.id, warriors))
        return front, rear

    def add_orders(
        self, rank: list[Subordinate], depth: float, breadth: float, orders: list[Order]
    ) -> None:
        """Add an order for each subordinate of a rank that is `depth` cells behind the line."""
        strength: int = 0
        ranked: list[Any] = []
        for subordinate in rank:
            strength += len(subordinate[1])
            ranked.append((self._across(subordinate[1]), len(ranked)))
        ranked.sort()
        frontage: float = min(strength, square_root(breadth * strength))
        placed: float = 0
        for _, index in ranked:
            warriors: list[Fighter] = rank[index][1]
            count: float = len(warriors)
            offset = ((placed + count / 2) / strength - 0.5) * frontage
            placed += count
            cell = self._view.knowledge.cell_at(self._spot_at(-depth, offset, warriors[0]))
            order = simple_order("hold", None, cell)
            order.to = rank[index][0]
            orders.append(order)

    def _is_front_rank(self, fighter: Fighter) -> bool:
        capabilities = self._tables.record.capabilities[fighter.record.stats.profile]
        return not (capabilities.heals or capabilities.shoots)

    def _across(self, warriors: list[Fighter]) -> float:
        """How far along the line the middle of these warriors is."""
        x, y = 0.0, 0.0
        for each in warriors:
            x, y = x + self._x(each.record.spot), y + self._y(each.record.spot)
        along = y / len(warriors) * self._ahead_x - x / len(warriors) * self._ahead_y
        return along + draw_fraction(self._view.record.dice) * _JITTER

    def _spot_at(self, ahead: float, across: float, fighter: Fighter) -> int:
        """The spot at an offset from the centre, or the centre if nobody should stand there."""
        knowledge, rng = self._view.record.knowledge, self._view.record.dice
        x = self._ahead_x * ahead - self._ahead_y * across
        y = self._ahead_x * across + self._ahead_y * ahead
        dr = rint(y / _ROW_HEIGHT + (draw_fraction(rng) - 0.5) * _JITTER)
        dq = rint(x - dr / 2 + (draw_fraction(rng) - 0.5) * _JITTER)
        grid, place = knowledge.grid, self._centre + dq + dr * knowledge.grid.stride
        spot: int = int(place) if 0 <= place < grid.size else 0
        if not is_cell(grid, spot) or grid.axial[spot].r != grid.axial[self._centre].r + dr:
            return self._centre
        advantage = self._tables.record.advantages[knowledge.terrain.kinds[spot]]
        can_stand = step_ticks(knowledge, fighter.record.stats, spot) > 0
        return spot if can_stand and advantage > -0.1 else self._centre

    def _x(self, spot: int) -> float:
        grid = self._view.record.knowledge.grid
        return grid.axial[spot].q + grid.least_q + (grid.axial[spot].r + grid.least_r) * 0.5

    def _y(self, spot: int) -> float:
        grid = self._view.record.knowledge.grid
        return (grid.axial[spot].r + grid.least_r) * _ROW_HEIGHT
