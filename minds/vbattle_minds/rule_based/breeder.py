"""Tactics mining: a genetic algorithm over whole books of rules, steered by each rule's credit."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from pydantic import JsonValue

from vbattle_minds.rule_based.actions import ACTIONS
from vbattle_minds.rule_based.credit import pooled
from vbattle_minds.rule_based.measures import MEASURES
from vbattle_minds.rule_based.rulebook import MOST_CONDITIONS, MOST_RULES, Book, Condition, Rule
from vbattle_schemas.fields import Model
from vbattle_world.breeder import Breeder, FitnessResult, Offspring
from vbattle_world.seeds import derive_seed

_PARENTS = 0.25  # The share of a generation that lives on and breeds.
_CROSSING = 0.4  # The chance that a child is a crossing, if its father has a rule to give.
_PRUNING = 0.5  # The chance that a child loses the bred rules that were idle in its parent's trial.
_LONG = 12  # A book of this many rules gives one up for each that it gains.

Mutation = Callable[[list[Rule], int, Random], None]


class RuleBreederState(Model):
    number: int
    books: list[Book]
    parents: list[list[int]]


class RuleBreeder(Breeder):
    def __init__(self, size: int, seed: int, first: Book) -> None:
        self._size, self._seed = size, seed
        self._written = set(map(str, first.rules))
        chance = Random(derive_seed(seed, "founders"))
        books = [first, *(mutant(first.rules, chance) for _ in range(size - 1))]
        self._now = RuleBreederState(number=0, books=books, parents=[[] for _ in books])

    def ask(self) -> list[Offspring]:
        pairs = zip(self._now.books, self._now.parents, strict=True)
        return [Offspring(book.as_json(), parents) for book, parents in pairs]

    def tell(self, verdicts: Sequence[FitnessResult]) -> None:
        chance = Random(derive_seed(self._seed, self._now.number))
        tried = [
            pooled(book, [Book.model_validate(saved) for saved in verdict.saved if saved])
            for book, verdict in zip(self._now.books, verdicts, strict=True)
        ]
        ranked = sorted(range(len(tried)), key=lambda place: -verdicts[place].fitness)
        best = ranked[: max(round(_PARENTS * self._size), 1)]
        books, parents = [tried[place] for place in best], [[place] for place in best]
        while len(books) < self._size:
            mother, father = chance.choice(best), chance.choice(best)
            rules = self._pruned(tried[mother].rules, chance)
            gifts = _novelties(tried[father].rules, rules)
            if gifts and chance.random() < _CROSSING:
                books.append(crossed(rules, tried[father].rules, gifts, chance))
                parents.append([mother, father])
            else:
                books.append(mutant(rules, chance))
                parents.append([mother])
        self._now = RuleBreederState(number=self._now.number + 1, books=books, parents=parents)

    def save(self) -> JsonValue:
        return self._now.model_dump(mode="json")

    def load(self, state: Any) -> None:
        self._now = RuleBreederState.model_validate(state)

    def describe(self, genome: Any) -> str:
        return Book.model_validate(genome).as_yaml()

    def _pruned(self, rules: list[Rule], chance: Random) -> list[Rule]:
        """An idle rule that a person wrote stays, since it may be meant for another scenario."""
        useful = [rule for rule in rules if rule.fired or str(rule) in self._written]
        return useful if useful and chance.random() < _PRUNING else rules


def _novelties(theirs: list[Rule], ours: list[Rule]) -> list[int]:
    """The places of their rules that have fired, and that we lack."""
    known = set(map(str, ours))
    return [place for place, rule in enumerate(theirs) if rule.fired and str(rule) not in known]


def crossed(ours: list[Rule], theirs: list[Rule], gifts: list[int], chance: Random) -> Book:
    """Our rules with one of theirs, likely well credited, put above what it was above there."""
    gift = max(chance.choices(gifts, k=2), key=lambda place: theirs[place].credit)
    outranked = set(map(str, theirs[gift + 1 :]))
    place = next((at for at, rule in enumerate(ours) if str(rule) in outranked), len(ours) - 1)
    return _tidied([*ours[:place], theirs[gift], *ours[place:]], len(ours))


def mutant(rules: list[Rule], chance: Random) -> Book:
    """One change, likely to a rule that fires often, and that is poorly credited."""
    weights = [math.sqrt(rule.fired) for rule in rules]
    places = chance.choices(range(len(rules)), weights if any(weights) else None, k=2)
    place = min(places, key=lambda place: rules[place].credit)
    while True:
        changed = rules.copy()
        chance.choice(_MUTATIONS)(changed, place, chance)
        book = _tidied(changed, len(rules))
        if book.rules and book.rules != rules:
            return book


def _tidied(rules: list[Rule], before: int) -> Book:
    rules = [
        rule for at, rule in enumerate(rules) if not any(above.hides(rule) for above in rules[:at])
    ]
    if len(rules) > min(max(before, _LONG), MOST_RULES):
        judged = [rule for rule in rules[:-1] if rule.fired] or rules
        rules.remove(min(judged, key=lambda rule: rule.fired))
    return Book.model_construct(rules=rules)


def _rule(when: Sequence[Condition], do: str) -> Rule:
    """A new rule, with no credit. Of two conditions that bound the same side, the last stays."""
    bounds = {(each.measure, each.sign[0]): each for each in when}
    return Rule.model_construct(when=tuple(bounds.values())[-MOST_CONDITIONS:], do=do)


def _any_condition(chance: Random) -> Condition:
    name = chance.choice([name for name, each in MEASURES.items() if each.least < each.most])
    _, least, most, step = MEASURES[name]
    threshold = least + step * chance.randint(0, round((most - least) / step))
    return Condition(name, chance.choice("<>"), round(threshold, 6))


def _any_action(chance: Random) -> str:
    return chance.choice(list(ACTIONS))


def _change_action(rules: list[Rule], place: int, chance: Random) -> None:
    action = _any_action(chance)
    if action != rules[place].do:
        rules[place] = _rule(rules[place].when, action)


def _shift_threshold(rules: list[Rule], place: int, chance: Random) -> None:
    when = list(rules[place].when)
    if when:
        at = chance.randrange(len(when))
        measure = MEASURES[when[at].measure]
        threshold = round(when[at].threshold + measure.step * chance.choice([-2, -1, 1, 2]), 6)
        if measure.least <= threshold <= measure.most:
            when[at] = when[at]._replace(threshold=threshold)
            rules[place] = _rule(when, rules[place].do)


def _narrow(rules: list[Rule], place: int, chance: Random) -> None:
    rules[place] = _rule([*rules[place].when, _any_condition(chance)], rules[place].do)


def _widen(rules: list[Rule], place: int, chance: Random) -> None:
    when = list(rules[place].when)
    if len(when) > 1:
        del when[chance.randrange(len(when))]
        rules[place] = _rule(when, rules[place].do)


def _add_exception(rules: list[Rule], place: int, chance: Random) -> None:
    rules.insert(place, _rule([*rules[place].when, _any_condition(chance)], _any_action(chance)))


def _promote(rules: list[Rule], place: int, chance: Random) -> None:
    if rules[place].when:  # A rule without conditions would hide all below it.
        rules.insert(chance.randint(0, place), rules.pop(place))


def _delete(rules: list[Rule], place: int, chance: Random) -> None:
    del rules[place]


_MUTATIONS: list[Mutation] = [
    *[_add_exception] * 3,
    *[_change_action] * 2,
    *[_shift_threshold] * 2,
    _narrow,
    _widen,
    _promote,
    _delete,
]
