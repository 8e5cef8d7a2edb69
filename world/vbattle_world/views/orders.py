# cython: boundscheck=True, nonecheck=True
"""Orders, as minds write them and as the engine holds them."""

import operator
from collections.abc import Iterable
from typing import Any

from vbattle_schemas import codes
from vbattle_schemas.events import TASKS
from vbattle_schemas.fields import Cell
from vbattle_world.hexgrid.grid import Grid
from vbattle_world.hexgrid.ground import Ground
from vbattle_world.views.fighter import Fighter

MAX_WAYPOINTS = 1000


def _as_cell(cell: Any) -> Cell:
    column, row = cell
    return operator.index(column), operator.index(row)


def _as_id(actor: Any) -> int:
    return operator.index(getattr(actor, "id", actor))


class Order:
    """A verb, a target and optional cells, from a warrior or a commander.

    The target is a warrior (or its id), a cell, or the name of a warrior to recruit. `ticks` is
    the length of a wait. `to` is the unit or warrior that a commander's order is for; without it
    the order is for all who answer directly to that commander.
    """

    def __init__(
        self,
        verb: str,
        target: Fighter | int | Cell | str | None = None,
        *,
        cells: Iterable[Cell] | None = None,
        ticks: int = 1,
        to: Any = None,
    ) -> None:
        if not isinstance(verb, str):
            raise TypeError(f"the verb of an order is a string, not {verb!r}")
        self.verb = str.__str__(verb)  # The bare text, even of an enum.
        self.cells = () if cells is None else tuple([_as_cell(cell) for cell in cells])
        self.target: int | str | None = None
        if isinstance(target, (tuple, list)):
            self.cells += (_as_cell(target),)
        elif target is not None:
            self.target = str.__str__(target) if isinstance(target, str) else _as_id(target)
        self.ticks = operator.index(ticks)
        self.to = None if to is None else _as_id(to)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Order) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __copy__(self) -> "Order":
        return self  # It never changes.

    def __deepcopy__(self, memo: object) -> "Order":
        return self

    def __repr__(self) -> str:
        parts = [repr(self.verb)]
        parts += [] if self.target is None else [repr(self.target)]
        parts += [f"cells={list(self.cells)}"] if self.cells else []
        parts += [] if self.ticks == 1 else [f"ticks={self.ticks}"]
        parts += [] if self.to is None else [f"to={self.to}"]
        return f"Order({', '.join(parts)})"


def as_order(answer: object) -> Order:
    """A mind's answer as an Order: it may also be a verb, (verb, target) or ("wait", ticks)."""
    if isinstance(answer, Order):
        return answer
    if isinstance(answer, str):
        return Order(answer)
    if isinstance(answer, (tuple, list)) and len(answer) == 2:
        verb, target = answer
        if isinstance(target, int) and verb == "wait":
            return Order(verb, ticks=target)
        return Order(verb, target)
    raise TypeError("an order is a verb, a (verb, target) pair or an Order")


class Intent:
    """A warrior's order in integers. Each view has one, which compiled minds fill and return."""

    def __init__(self) -> None:
        self.verb = codes.WAIT
        self.seat = self.spot = codes.NOBODY
        self.ticks = 1


class Task:
    """A commander's order, as those who carry it out see it."""

    def __init__(self, grid: Grid, kind: int, seat: int, spots: tuple[int, ...], tick: int) -> None:
        self.grid = grid
        self.kind = kind
        self.seat = seat
        self.spots = spots
        self.tick = tick  # When it was given.
        self.spread = 1  # How near to a waypoint counts as reaching it. A larger unit needs more.

    @property
    def verb(self) -> str:
        return TASKS[self.kind]

    @property
    def target(self) -> int | None:
        return None if self.seat == codes.NOBODY else self.seat

    @property
    def cells(self) -> list[Cell | None]:
        return [self.grid.cell(spot) for spot in self.spots]

    def has_work_at(self, ground: Ground, spot: int) -> bool:
        """Whether one of its spots is yet to be cleared by `breach`, or screened by `smoke`."""
        if self.kind == codes.TASK_BREACH:
            soil = ground.soils[ground.terrain[spot]]
            return max(soil.opens_to, soil.breaches_to) != codes.NOBODY
        if self.kind != codes.TASK_SMOKE or spot != self.spots[len(self.spots) - 1]:
            return False
        # The edge of a cloud can hide its middle.
        around = [spot + step for step in ground.grid.steps]
        return not any([ground.smoky[each] for each in [spot, *around]])

    def __repr__(self) -> str:
        return f"<task {self.verb}: target {self.target}, cells {self.cells}>"
