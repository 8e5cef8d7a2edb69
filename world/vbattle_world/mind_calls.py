# build: face
"""The calls that ask a Python mind for orders, in the engine or behind a broker."""

from typing import Any

from vbattle_core.language import internal
from vbattle_schemas.events import REFUSALS
from vbattle_schemas.tracebacks import describe_value
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.view import View


@internal
def call_mind(mind: Any, view: BaseView) -> Any:
    """The mind's answer for a warrior or a unit. Whatever the mind raises passes through."""
    if isinstance(view, View):
        return mind.decide(view)
    return mind.command(view)


def ask(mind: Any, view: BaseView) -> Any:
    """`call_mind`, for modules that are not compiled."""
    return call_mind(mind, view)


def ask_together(mind: Any, views: list[Any]) -> list[Any]:
    """A BatchedMind's answer for each view."""
    for view in views:
        mind.ask(view)
    mind.send()
    return list(mind.collect())


def describe_refusal(view: Any, answer: object, refusal: int) -> str:
    """Why an answer was refused, with the answer and what was legal."""
    who = view.me.name if isinstance(view, View) else "a unit"
    legal = f" (legal: {', '.join(view.verbs)})" if isinstance(view, View) else ""
    return f"{describe_value(answer)} was refused for {who}: {REFUSALS[refusal]}{legal}"
