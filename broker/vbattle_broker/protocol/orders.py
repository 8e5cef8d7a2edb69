# cython: boundscheck=True
"""Orders, into replies and out of them."""

import reprlib
from typing import Any

from vbattle_broker.protocol.engine_side.sketch import refusal_of
from vbattle_schemas import codes
from vbattle_schemas.events import REFUSALS
from vbattle_schemas.reading import printable
from vbattle_world.mind import Failure
from vbattle_world.views.orders import Order
from vbattle_world.views.outlook import Outlook
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View

_LONGEST_EXCUSE = 3000


def write_answer(outlook: Outlook, answer: object) -> Any:
    """What a Python mind returned, legal or not, as an entry of a reply's `orders`."""
    try:
        if isinstance(outlook, UnitView):
            return [_write(order) for order in outlook.orders_of(answer)]
        assert isinstance(outlook, View)
        return _write(outlook.order_of(answer))
    except Exception:  # An answer's own methods may raise anything.
        return {"returned": reprlib.repr(answer)}  # For the engine to refuse, and to quote.


def hand_out(
    asked: list[tuple[Outlook, list[Any]]], orders: list[Any], judging: bool
) -> list[tuple[Outlook, Failure]]:
    """Add each order to the answers of the role that was asked. Returns those that failed.

    Without `judging`, an order is only read, and the battle says whether it is legal.
    """
    failed = []
    for index in range(len(asked)):
        outlook, answers = asked[index]
        answer = _read_answer(outlook, orders[index], judging)
        answers.append(answer)
        if type(answer) is Failure:
            failed.append((outlook, answer))
    return failed


def _read_answer(outlook: Outlook, written: Any, judging: bool) -> Any:
    """An entry of a reply's `orders` as a legal answer, or else as a Failure that explains."""
    if isinstance(written, dict) and written.get("error"):
        lines = str(written["error"])[-_LONGEST_EXCUSE:].splitlines()
        return Failure(codes.MIND_RAISED, "\n".join(map(printable, lines)))
    try:
        if isinstance(written, list):
            answer: Any = [_read(each) for each in written]
        else:
            answer = written if written is None or type(written) is str else _read(written)
        refusal = refusal_of(outlook, answer) if judging else 0
    except (TypeError, ValueError, KeyError, OverflowError):
        refusal = codes.MALFORMED
    return Failure(refusal, explain(outlook, written, refusal)) if refusal else answer


def _write(order: Order) -> Any:
    written: dict[str, Any] = {"verb": order.verb}
    if order.target is not None:
        written["target"] = (
            order.target if isinstance(order.target, str) else _bounded(order.target)
        )
    if order.cells:
        written["cells"] = [(_bounded(column), _bounded(row)) for column, row in order.cells]
    if order.ticks != 1:
        written["ticks"] = _bounded(order.ticks)
    if order.to is not None:
        written["to"] = _bounded(order.to)
    return written if len(written) > 1 else order.verb


def _bounded(number: int) -> int:
    """JSON would carry a huge number as a float. The rules treat all such numbers alike."""
    return max(-codes.NEVER, min(number, codes.NEVER))


def _read(written: Any) -> Order:
    if isinstance(written, str):
        return Order(written)
    if len(written) == 2 and "target" in written:  # The commonest, and keywords are slow.
        return Order(written["verb"], written["target"])
    verb, ticks = written["verb"], written.get("ticks")
    return Order(
        verb,
        written.get("target"),
        cells=written.get("cells") or (),
        ticks=1 if ticks is None else ticks,
        to=written.get("to"),
    )


def explain(outlook: Outlook, written: Any, refusal: int) -> str:
    printer = reprlib.Repr()
    printer.maxstring, printer.maxdict, printer.maxlevel = 60, 5, 3
    who, legal = "a unit", ""
    if isinstance(outlook, View):
        who, legal = outlook.me.name, f" (legal: {', '.join(outlook.verbs)})"
    return f"{printer.repr(written)} was refused for {who}: {REFUSALS[refusal]}{legal}"
