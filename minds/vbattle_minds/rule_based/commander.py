"""The `rules` mind. It uses only what any user's commander can."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from vbattle_minds.rule_based.actions import ACTIONS
from vbattle_minds.rule_based.breeder import RuleBreeder
from vbattle_minds.rule_based.credit import Firing, assign_credit
from vbattle_minds.rule_based.measures import SquadSituation, directly_under
from vbattle_minds.rule_based.rulebook import Book, default_rulebook
from vbattle_schemas.fields import Duration, Model
from vbattle_schemas.files.evolution import CHAMPION_FORMAT
from vbattle_schemas.reading import read_document
from vbattle_world.breeder import Breeder
from vbattle_world.mind import Mind
from vbattle_world.views.bout import Bout
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView


class RulesOptions(Model):
    """The options of `rules`."""

    every: Duration = 5
    """The most ticks between one evaluation of the rules and the next."""
    learn: bool = False
    """Save the credit of the rules, as a learner's parameters are. It changes no decision."""


@dataclass
class SquadState:
    """What the commander remembers of one unit in one battle."""

    tasked: bool = False  # A task from above is being carried out.
    order: Order | None = None
    firings: list[Firing] = field(default_factory=list)


class Rules(Mind):
    """A commander that gives each squad the action of the first rule that holds and can be done.

    A task from above comes before any rule.
    """

    Options = RulesOptions

    def __init__(self, **options: Any) -> None:
        given = RulesOptions(**options)
        self.stateless = not given.learn
        self._pause = Order("wait", ticks=given.every)
        self._rulebook = default_rulebook()

    def command(self, view: UnitView) -> Any:
        state = view.scratch.get(SquadState) or view.scratch.setdefault(SquadState, SquadState())
        purchase = super().command(view)
        orders = [purchase] if purchase else []
        if "orders" in view.alerts:
            state.tasked, state.order = _task_binds(view), None
            if state.tasked or view.unit.units:
                orders += _relay(view)
        elif state.tasked and view.unit.done and _task_releases(view):
            state.tasked = False
        return orders if state.tasked else orders + self._follow_rules(view, state)

    def end(self, bout: Bout) -> None:
        for view in bout.views:
            state = view.scratch.get(SquadState)
            if state and state.firings:
                self._rulebook = assign_credit(self._rulebook, state.firings, view)

    def save(self) -> JsonValue:
        return self._rulebook.as_json()

    def load(self, parameters: Any) -> None:
        self._rulebook = Book.model_validate(parameters)

    def breeder(self, population: int, seed: int) -> Breeder:
        return RuleBreeder(population, seed, self._rulebook)

    @staticmethod
    def read_file(path: Path) -> JsonValue:
        document = read_document(path)
        is_champion = document.data.get("format") == CHAMPION_FORMAT
        return dict(document.data) if is_champion else document.validate(Book).as_json()

    @staticmethod
    def file_text(parameters: Any) -> str:
        return Book.model_validate(parameters).as_yaml()

    def _follow_rules(self, view: UnitView, state: SquadState) -> list[Order]:
        """Orders for the warriors directly under the unit. Its sub-units decide for themselves."""
        unit = view.unit
        warriors = directly_under(unit, unit.members)
        if not warriors:
            return []
        squad = SquadSituation(view, warriors)
        number, order = self._first_rule(squad)
        if number is not None:
            state.firings.append(Firing(number, view.tick, squad.army.hp_lead))
        if view.noting:
            rules = self._rulebook.rules
            text = "no rule" if number is None else f"rule {number + 1}: {rules[number]}"
            marks = [{"shape": "cells", "cells": order.cells}] if order.cells else []
            view.note(text, squad.measured, marks)
        orders = [self._pause]
        if unit.units:
            orders += [Order(order.verb, order.target, cells=order.cells, to=w) for w in warriors]
        elif state.order is None or _order_key(order) != _order_key(state.order):
            orders.append(order)
        state.order = order
        return orders

    def _first_rule(self, squad: SquadSituation) -> tuple[int | None, Order]:
        for number, rule in enumerate(self._rulebook.rules):
            if rule.holds(squad):
                order = ACTIONS[rule.do](squad)
                if order is not None:
                    return number, order
        return None, Order("attack")


def _order_key(order: Order) -> tuple[object, ...]:
    return order.verb, order.target, order.cells


def _target_is_gone(view: UnitView) -> bool:
    """Whether the unit's task is about a warrior who is dead or unknown."""
    if view.task is None or view.task.target is None:
        return False
    target = view.fighter(view.task.target)
    return target is None or not target.alive


def _task_binds(view: UnitView) -> bool:
    """Whether the unit's task overrides its rules. A bare `attack` does not."""
    task = view.task
    if task is None or _target_is_gone(view):
        return False
    return task.verb != "attack" or task.target is not None or bool(task.cells)


def _task_releases(view: UnitView) -> bool:
    """Whether the rules take over once the task is done. Otherwise the unit stays where it is."""
    return view.task is None or view.task.verb == "attack" or _target_is_gone(view)


def _relay(view: UnitView) -> list[Order]:
    task = view.task
    if task is None or _target_is_gone(view):
        return [Order("attack")]
    view.note(f"{task.verb}, as ordered")
    return [Order(task.verb, task.target, cells=[cell for cell in task.cells if cell])]
