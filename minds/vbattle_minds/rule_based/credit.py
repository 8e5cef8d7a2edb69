"""Credit assignment: each firing of a rule is credited with what followed it."""

from statistics import fmean
from typing import NamedTuple

from vbattle_minds.rule_based.measures import ArmySituation
from vbattle_minds.rule_based.rulebook import Book
from vbattle_world.views.unit_view import UnitView

_DISCOUNT = 0.99  # For each tick.
_RESULTS = {"win": 0.5, "loss": -0.5}  # Against 1 for taking as much HP as the army has.
_WINDOW = 1000  # Credit is a mean over about this many of the latest firings.


class Firing(NamedTuple):
    """One use of a rule, by its index, with the army's lead in HP at that time."""

    rule: int
    tick: int
    hp_lead: float


def assign_credit(rulebook: Book, firings: list[Firing], view: UnitView) -> Book:
    """The rulebook after a squad's battle. A firing earns the discounted sum of later rewards."""
    credits = [rule.credit for rule in rulebook.rules]
    counts = [rule.fired for rule in rulebook.rules]
    earned = _RESULTS.get(view.bout.result or "", 0.0)
    later = Firing(0, view.tick, ArmySituation.of(view).hp_lead)
    for firing in reversed(firings):
        earned *= _DISCOUNT ** (later.tick - firing.tick)
        earned += later.hp_lead - firing.hp_lead
        counts[firing.rule] += 1
        credits[firing.rule] += (earned - credits[firing.rule]) / min(counts[firing.rule], _WINDOW)
        later = firing
    rules = [
        rule.model_copy(update={"credit": credit, "fired": fired})
        for rule, credit, fired in zip(rulebook.rules, credits, counts, strict=True)
    ]
    return Book.model_construct(rules=rules)


def merge_credit(rulebook: Book, copies: list[Book]) -> Book:
    """One rulebook from copies that were credited apart. A rule idle in all loses its credit."""
    rules = []
    for rule, *versions in zip(rulebook.rules, *(copy.rules for copy in copies), strict=True):
        gains = [version.fired - rule.fired for version in versions]
        credit, fired = 0.0, 0
        if any(gains):
            credit = fmean([version.credit for version in versions], gains)
            fired = rule.fired + sum(gains)
        rules.append(rule.model_copy(update={"credit": credit, "fired": fired}))
    return Book.model_construct(rules=rules)
