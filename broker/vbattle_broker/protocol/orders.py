# build: face
"""The conversion between a mind's answers and the `orders` of a reply."""

import reprlib
from typing import Any, cast

from vbattle_core.language import Address, prefetch
from vbattle_schemas import codes
from vbattle_schemas.reading import printable
from vbattle_schemas.tracebacks import describe_value
from vbattle_world.mind import NoAnswer
from vbattle_world.mind_calls import describe_refusal
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.orders import Order, as_order, simple_order
from vbattle_world.views.unit_view import UnitView, as_orders
from vbattle_world.views.view import View

_LONGEST_ERROR = 3000
_FIELD_TYPES = {
    "verb": "a string",
    "target": "a warrior's id (a whole number) or a cell (a list of two whole numbers)",
    "cells": "a list of cells, each a list of two whole numbers",
    "ticks": "a whole number",
    "to": "an id, which is a whole number",
}


def whole_number(value: Any) -> Any:
    """A number such as 1 or 1.0 as an int, or else None. JSON does not tell the two apart."""
    if type(value) is int:
        return value
    return int(value) if type(value) is float and value.is_integer() else None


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
        if judging:
            refusal = _refusal(view, answer)
        else:
            refusal = codes.BAD_TARGET if _type_problem(written) else 0
    except (TypeError, ValueError, KeyError, OverflowError):
        refusal = codes.MALFORMED
    return NoAnswer(refusal, _explain(view, written, refusal)) if refusal else answer


def _explain(view: BaseView, written: Any, refusal: int) -> str:
    if refusal in (codes.MALFORMED, codes.BAD_TARGET) and (problem := _type_problem(written)):
        return f"{describe_value(written)} was refused: it is not an order, because {problem}"
    return describe_refusal(view, written, refusal)


def _type_problem(written: Any) -> Any:
    """What to say of the first field that has the wrong type, in an order or a list, or None."""
    for order in written if isinstance(written, list) else [written]:
        if isinstance(order, dict):
            for field, expected in _FIELD_TYPES.items():
                if order.get(field) is not None and not _has_right_type(order, field):
                    is_name = field == "target" and order.get("verb") == "recruit"
                    expected = "a warrior's name" if is_name else expected
                    return f'"{field}" has the wrong type: it should be {expected}'
    return None


def _has_right_type(order: Any, field: Any) -> bool:
    value = order[field]
    if field == "verb":
        return isinstance(value, str)
    if field == "target" and (isinstance(value, str) or order.get("verb") == "recruit"):
        return isinstance(value, str) and bool(order.get("verb") == "recruit")
    try:
        if field == "target":
            _target(value)
        elif field == "cells":
            _cells(value)
        else:
            _whole(value)
    except (TypeError, ValueError):
        return False
    return True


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
    if len(written) == 2 and type(verb) is str and type(target) is list:
        return simple_order(verb, None, _cell(target))
    ticks, to = written.get("ticks"), written.get("to")
    return Order(
        verb,
        _target(target),
        cells=_cells(written.get("cells")),
        ticks=1 if ticks is None else _whole(ticks),
        to=None if to is None else _whole(to),
    )


def _target(written: Any) -> Any:
    if written is None or type(written) is str:
        return written
    return _cell(written) if isinstance(written, (list, tuple)) else _whole(written)


def _cells(written: Any) -> Any:
    return [_cell(cell) for cell in written] if written else None


def _cell(written: Any) -> Any:
    column, row = written
    return _whole(column), _whole(row)


def _whole(written: Any) -> Any:
    number = written if type(written) is int else whole_number(written)
    if number is None:
        raise TypeError("not a whole number")
    return number
