"""The commander itself. It uses only what any user's commander can."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from vbattle_minds.rule_based.actions import ACTIONS
from vbattle_minds.rule_based.breeder import RuleBreeder
from vbattle_minds.rule_based.credit import Firing, credited
from vbattle_minds.rule_based.measures import SquadSituation, directly_under
from vbattle_minds.rule_based.rulebook import Book, default_book
from vbattle_schemas.fields import Duration, Model
from vbattle_schemas.files.evolution import CHAMPION_FORMAT
from vbattle_schemas.reading import read_document
from vbattle_world.breeder import Breeder
from vbattle_world.mind import Mind
from vbattle_world.views.bout import Bout
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView


class RulesOptions(Model):
    every: Duration = 5
    """The most ticks between one look at its rules and the next."""
    learn: bool = False
    """Have the credit of its rules saved, as a learner's parameters are. It changes no decision."""


@dataclass
class SquadState:
    """What it remembers of one unit in one battle."""

    tasked: bool = False  # A task from above is being carried out.
    order: Order | None = None
    firings: list[Firing] = field(default_factory=list)


class Rules(Mind):
    Options = RulesOptions

    def __init__(self, **options: Any) -> None:
        given = RulesOptions(**options)
        self.stateless = not given.learn
        self._pause = Order("wait", ticks=given.every)
        self._book = default_book()

    def command(self, view: UnitView) -> Any:
        squad = view.scratch.get(SquadState) or view.scratch.setdefault(SquadState, SquadState())
        purchase = super().command(view)
        orders = [purchase] if purchase else []
        if "orders" in view.alerts:
            squad.tasked, squad.order = _binds(view), None
            if squad.tasked or view.unit.units:
                orders += _relay(view)
        elif squad.tasked and view.unit.done and _ends(view):
            squad.tasked = False
        return orders if squad.tasked else orders + self._follow_rules(view, squad)

    def end(self, bout: Bout) -> None:
        for view in bout.views:
            if SquadState in view.scratch and view.scratch[SquadState].firings:
                self._book = credited(self._book, view.scratch[SquadState].firings, view)

    def save(self) -> JsonValue:
        return self._book.as_json()

    def load(self, parameters: Any) -> None:
        self._book = Book.model_validate(parameters)

    def breeder(self, population: int, seed: int) -> Breeder:
        return RuleBreeder(population, seed, self._book)

    @staticmethod
    def read_file(path: Path) -> JsonValue:
        document = read_document(path)
        is_champion = document.data.get("format") == CHAMPION_FORMAT
        return dict(document.data) if is_champion else document.validate(Book).as_json()

    @staticmethod
    def file_text(parameters: Any) -> str:
        return Book.model_validate(parameters).as_yaml()

    def _follow_rules(self, view: UnitView, squad: SquadState) -> list[Order]:
        """Orders for those who answer to it directly. Units below it are asked for themselves."""
        unit = view.unit
        warriors = directly_under(unit, unit.members)
        if not warriors:
            return []
        now = SquadSituation(view, warriors)
        number, order = self._first_rule(now)
        if number is not None:
            squad.firings.append(Firing(number, view.tick, now.field.exchange))
        if view.noting:
            text = "no rule" if number is None else f"rule {number + 1}: {self._book.rules[number]}"
            marks = [{"shape": "cells", "cells": order.cells}] if order.cells else []
            view.note(text, now.measured, marks)
        orders = [self._pause]
        if unit.units:
            orders += [Order(order.verb, order.target, cells=order.cells, to=w) for w in warriors]
        elif squad.order is None or _terms(order) != _terms(squad.order):
            orders.append(order)
        squad.order = order
        return orders

    def _first_rule(self, now: SquadSituation) -> tuple[int | None, Order]:
        for number, rule in enumerate(self._book.rules):
            if rule.holds(now):
                order = ACTIONS[rule.do](now)
                if order is not None:
                    return number, order
        return None, Order("attack")


def _terms(order: Order) -> tuple[object, ...]:
    return order.verb, order.target, order.cells


def _is_moot(view: UnitView) -> bool:
    """Whether its task is about a warrior who is no more."""
    if view.task is None or view.task.target is None:
        return False
    target = view.fighter(view.task.target)
    return target is None or not target.alive


def _binds(view: UnitView) -> bool:
    """A bare `attack` leaves it to its own judgement."""
    task = view.task
    if task is None or _is_moot(view):
        return False
    return task.verb != "attack" or task.target is not None or bool(task.cells)


def _ends(view: UnitView) -> bool:
    """Whether its task, once done, sets it free. After any other it stays where it was sent."""
    return view.task is None or view.task.verb == "attack" or _is_moot(view)


def _relay(view: UnitView) -> list[Order]:
    task = view.task
    if task is None or _is_moot(view):
        return [Order("attack")]
    view.note(f"{task.verb}, as ordered")
    return [Order(task.verb, task.target, cells=[cell for cell in task.cells if cell])]
