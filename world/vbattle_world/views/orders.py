# build: face
"""Orders, as minds write them, and tasks, as warriors are shown them."""

import operator
from collections.abc import Iterable
from functools import partial
from typing import Any

from vbattle_core.language import Face, internal
from vbattle_schemas import codes
from vbattle_schemas.events import TASKS
from vbattle_schemas.fields import Cell
from vbattle_world.views.fighter import Fighter

MAX_WAYPOINTS = 1000


def _as_cell(cell: Any) -> Any:
    column, row = cell
    return operator.index(column), operator.index(row)


def _as_id(actor: Any) -> Any:
    return actor if type(actor) is int else operator.index(getattr(actor, "id", actor))


class Order(Face):
    """An order from a warrior or a commander: a verb, a target and optional cells.

    The target is a warrior (or its id), a cell, or the name of a warrior to recruit. `ticks` is
    the length of a wait. `to` is the unit or warrior that a commander's order is for; without it
    the order is for all who answer directly to that commander.
    """

    verb: str
    target: int | str | None
    cells: tuple[Cell, ...]
    ticks: Any
    to: int | None

    def __init__(
        self,
        verb: str,
        target: Fighter | int | Cell | str | None = None,
        *,
        cells: Iterable[Cell] | None = None,
        ticks: Any = 1,
        to: Any = None,
    ) -> None:
        if not isinstance(verb, str):
            raise TypeError(f"the verb of an order is a string, not {verb!r}")
        self.verb = str.__str__(verb)  # The bare text, even of an enum.
        self.cells = () if cells is None else tuple([_as_cell(cell) for cell in cells])
        self.target = None
        if isinstance(target, (tuple, list)):
            self.cells += (_as_cell(target),)
        elif target is not None:
            self.target = str.__str__(target) if isinstance(target, str) else _as_id(target)
        self.ticks = operator.index(ticks)
        self.to = None if to is None else _as_id(to)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Order) and repr(self) == repr(other)

    def __hash__(self) -> Any:
        return hash(repr(self))

    def __reduce__(self) -> Any:
        return partial(Order, cells=self.cells, ticks=self.ticks, to=self.to), (
            self.verb,
            self.target,
        )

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


@internal
def simple_order(verb: str, target: Any, cell: Any) -> Order:
    """An Order from parts that need no checking. The target and the cell may be None."""
    order: Order = Order.__new__(Order)
    order.verb, order.target, order.ticks = verb, target, 1
    order.cells = () if cell is None else (cell,)
    return order


def as_order(answer: object) -> Order:
    """A mind's answer as an Order. It may also be a verb, (verb, target) or ("wait", ticks).

    Raises TypeError or ValueError for anything else.
    """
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


class Task(Face):
    """A commander's order, as those who carry it out see it. One order is one object."""

    kind: int
    target: int | None
    spots: tuple[int, ...]
    tick: int
    """The tick on which the order was given."""
    spread: int
    """How many steps from a waypoint count as reaching it."""
    _cells: tuple[Cell, ...]
    __weakref__: object

    def __init__(self, kind: int, target: int, route: Any, tick: int, spread: int) -> None:
        """`route` has the spot and the cell of each waypoint."""
        self.kind, self.tick, self.spread = kind, tick, spread
        self.target = None if target == codes.NOBODY else target
        self.spots = tuple([spot for spot, _ in route])
        self._cells = tuple([cell for _, cell in route])

    @property
    def verb(self) -> str:
        return TASKS[self.kind]

    @property
    def cells(self) -> list[Cell]:
        return list(self._cells)

    def __repr__(self) -> str:
        return f"<task {self.verb}: target {self.target}, cells {self.cells}>"
