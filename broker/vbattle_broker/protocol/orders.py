# build: face
"""The conversion between a mind's answers and the `orders` of a reply."""

import reprlib
from typing import Any, cast

from vbattle_core.language import Address, prefetch
from vbattle_schemas import codes
from vbattle_schemas.reading import printable
from vbattle_world.mind import NoAnswer
from vbattle_world.mind_calls import describe_refusal
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.orders import Order, as_order, simple_order
from vbattle_world.views.unit_view import UnitView, as_orders
from vbattle_world.views.view import View

_LONGEST_ERROR = 3000


def write_answer(view: BaseView, answer: object) -> Any:
    """What a Python mind returned, legal or not, as an entry of a reply's `orders`."""
    try:
        if isinstance(view, UnitView):
            return [_write(order) for order in as_orders(answer)]
        return answer if type(answer) is str else _write(as_order(answer))
    except (Exception, SystemExit):  # An answer's own methods may raise anything.
        return {"returned": reprlib.repr(answer)}  # For the engine to refuse, and to quote.


def read_answers(
    asked: list[BaseView], orders: list[Any], judging: bool
) -> tuple[list[Any], list[tuple[BaseView, NoAnswer]]]:
    """Read a reply's orders. Returns the answers, and each NoAnswer among them with its view.

    Without `judging`, an order is only parsed, and the battle says later whether it is legal.
    """
    answers, failures = [], []
    for index in range(len(asked)):
        _prefetch_views(asked, index)
        view: BaseView = asked[index]
        answer = _read_answer(view, orders[index], judging)
        answers.append(answer)
        if type(answer) is NoAnswer:
            failures.append((view, answer))
    return answers, failures


def _prefetch_views(asked: list[Any], index: int) -> None:
    """Prefetch the views of the next few requests: the nearer the request, the deeper."""
    if index + 4 < len(asked):
        later, following = cast(BaseView, asked[index + 4]), cast(BaseView, asked[index + 2])
        prefetch(later.record)
        prefetch(cast(Address, later.knowledge))
        prefetch(following.record.me)
        prefetch(following.record.knowledge)


def _read_answer(view: BaseView, written: Any, judging: bool) -> Any:
    """An entry of a reply's `orders` as a legal answer, or else as a NoAnswer that explains."""
    if isinstance(written, dict) and written.get("error"):
        lines = str(written["error"])[-_LONGEST_ERROR:].splitlines()
        return NoAnswer(codes.MIND_RAISED, "\n".join(map(printable, lines)))
    try:
        if isinstance(written, list):
            answer: Any = [_read(each) for each in written]
        else:
            answer = written if written is None or type(written) is str else _read(written)
        refusal = _refusal(view, answer) if judging else 0
    except (TypeError, ValueError, KeyError, OverflowError):
        refusal = codes.MALFORMED
    return NoAnswer(refusal, describe_refusal(view, written, refusal)) if refusal else answer


def _refusal(view: BaseView, answer: Any) -> int:
    """Why the battle would refuse this answer, or 0."""
    if isinstance(view, View):
        warrior: View = view
        return warrior.refusal(answer)
    commander = cast(UnitView, view)
    return commander.refusal(as_orders(answer))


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


def _bounded(number: Any) -> Any:
    """JSON would carry a huge number as a float. The rules treat all such numbers alike."""
    return max(-codes.NEVER, min(number, codes.NEVER))


def _read(written: Any) -> Order:
    if isinstance(written, str):
        return Order(written)
    verb, target = written["verb"], written.get("target")
    if len(written) == 2 and type(verb) is str and type(target) is int:  # The commonest.
        return simple_order(verb, target, None)
    ticks = written.get("ticks")
    return Order(
        verb,
        target,
        cells=written.get("cells") or (),
        ticks=1 if ticks is None else ticks,
        to=written.get("to"),
    )
