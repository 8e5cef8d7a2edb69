"""Tactics mining: a genetic algorithm over whole rulebooks, steered by each rule's credit."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from pydantic import JsonValue

from vbattle_minds.rule_based.actions import ACTIONS
from vbattle_minds.rule_based.credit import merge_credit
from vbattle_minds.rule_based.measures import MEASURES
from vbattle_minds.rule_based.rulebook import MAX_CONDITIONS, MAX_RULES, Book, Condition, Rule
from vbattle_schemas.fields import Model
from vbattle_world.breeder import Breeder, FitnessResult, Offspring
from vbattle_world.seeds import derive_seed

_PARENT_SHARE = 0.25  # The share of a generation that lives on and has children.
_CROSSOVER_RATE = 0.4  # The probability of crossover, if the second parent has a rule to give.
_PRUNING_RATE = 0.5  # The probability that a child loses the evolved rules that never fired.
_LONG_RULEBOOK = 12  # A rulebook of this many rules gives one up for each that it gains.

Mutation = Callable[[list[Rule], int, Random], None]


class RuleBreederState(Model):
    """A generation of rulebooks, as a checkpoint holds it."""

    number: int
    books: list[Book]
    parents: list[list[int]]


class RuleBreeder(Breeder):
    """The Breeder of `rules`. The best of a generation live on, and are the parents of the rest."""

    def __init__(self, size: int, seed: int, initial: Book) -> None:
        self._size, self._seed = size, seed
        self._initial_rules = set(map(str, initial.rules))
        rng = Random(derive_seed(seed, "founders"))
        books = [initial, *(mutate(initial.rules, rng) for _ in range(size - 1))]
        self._state = RuleBreederState(number=0, books=books, parents=[[] for _ in books])

    def ask(self) -> list[Offspring]:
        pairs = zip(self._state.books, self._state.parents, strict=True)
        return [Offspring(rulebook.as_json(), parents) for rulebook, parents in pairs]

    def tell(self, results: Sequence[FitnessResult]) -> None:
        rng = Random(derive_seed(self._seed, self._state.number))
        tried = [
            merge_credit(rulebook, [Book.model_validate(saved) for saved in result.saved if saved])
            for rulebook, result in zip(self._state.books, results, strict=True)
        ]
        ranked = sorted(range(len(tried)), key=lambda index: -results[index].fitness)
        best = ranked[: max(round(_PARENT_SHARE * self._size), 1)]
        books, parents = [tried[index] for index in best], [[index] for index in best]
        while len(books) < self._size:
            first, second = rng.choice(best), rng.choice(best)
            rules = self._prune(tried[first].rules, rng)
            candidates = _new_rules(tried[second].rules, rules)
            if candidates and rng.random() < _CROSSOVER_RATE:
                books.append(crossover(rules, tried[second].rules, candidates, rng))
                parents.append([first, second])
            else:
                books.append(mutate(rules, rng))
                parents.append([first])
        self._state = RuleBreederState(number=self._state.number + 1, books=books, parents=parents)

    def save(self) -> JsonValue:
        return self._state.model_dump(mode="json")

    def load(self, state: Any) -> None:
        self._state = RuleBreederState.model_validate(state)

    def describe(self, genome: Any) -> str:
        return Book.model_validate(genome).as_yaml()

    def _prune(self, rules: list[Rule], rng: Random) -> list[Rule]:
        """Perhaps drop the idle rules. The initial ones stay: they may be for another scenario."""
        useful = [rule for rule in rules if rule.fired or str(rule) in self._initial_rules]
        return useful if useful and rng.random() < _PRUNING_RATE else rules


def _new_rules(theirs: list[Rule], ours: list[Rule]) -> list[int]:
    """The indices of their rules that have fired, and that ours lack."""
    known = set(map(str, ours))
    return [index for index, rule in enumerate(theirs) if rule.fired and str(rule) not in known]


def crossover(ours: list[Rule], theirs: list[Rule], candidates: list[int], rng: Random) -> Book:
    """Our rules with one of their `candidates`, put above the rules that it was above in theirs.

    The rule is the better credited of two that are drawn.
    """
    chosen = max(rng.choices(candidates, k=2), key=lambda index: theirs[index].credit)
    outranked = set(map(str, theirs[chosen + 1 :]))
    index = next((at for at, rule in enumerate(ours) if str(rule) in outranked), len(ours) - 1)
    return _tidy([*ours[:index], theirs[chosen], *ours[index:]], len(ours))


def mutate(rules: list[Rule], rng: Random) -> Book:
    """The rules with one change, most likely to a rule that fires often and is poorly credited."""
    weights = [math.sqrt(rule.fired) for rule in rules]
    indices = rng.choices(range(len(rules)), weights if any(weights) else None, k=2)
    index = min(indices, key=lambda index: rules[index].credit)
    while True:
        changed = rules.copy()
        rng.choice(_MUTATIONS)(changed, index, rng)
        rulebook = _tidy(changed, len(rules))
        if rulebook.rules and rulebook.rules != rules:
            return rulebook


def _tidy(rules: list[Rule], before: int) -> Book:
    """A rulebook without hidden rules, and without its least used rule if it has grown too long."""
    rules = [
        rule for at, rule in enumerate(rules) if not any(above.hides(rule) for above in rules[:at])
    ]
    if len(rules) > min(max(before, _LONG_RULEBOOK), MAX_RULES):
        judged = [rule for rule in rules[:-1] if rule.fired] or rules
        rules.remove(min(judged, key=lambda rule: rule.fired))
    return Book.model_construct(rules=rules)


def _rule(when: Sequence[Condition], do: str) -> Rule:
    """A new rule, with no credit. Of two conditions that bound the same side, the last stays."""
    bounds = {(each.measure, each.sign[0]): each for each in when}
    return Rule.model_construct(when=tuple(bounds.values())[-MAX_CONDITIONS:], do=do)


def _random_condition(rng: Random) -> Condition:
    name = rng.choice([name for name, each in MEASURES.items() if each.low < each.high])
    _, low, high, step = MEASURES[name]
    threshold = low + step * rng.randint(0, round((high - low) / step))
    return Condition(name, rng.choice("<>"), round(threshold, 6))


def _random_action(rng: Random) -> str:
    return rng.choice(list(ACTIONS))


def _change_action(rules: list[Rule], index: int, rng: Random) -> None:
    action = _random_action(rng)
    if action != rules[index].do:
        rules[index] = _rule(rules[index].when, action)


def _shift_threshold(rules: list[Rule], index: int, rng: Random) -> None:
    when = list(rules[index].when)
    if when:
        at = rng.randrange(len(when))
        measure = MEASURES[when[at].measure]
        threshold = round(when[at].threshold + measure.step * rng.choice([-2, -1, 1, 2]), 6)
        if measure.low <= threshold <= measure.high:
            when[at] = when[at]._replace(threshold=threshold)
            rules[index] = _rule(when, rules[index].do)


def _narrow(rules: list[Rule], index: int, rng: Random) -> None:
    rules[index] = _rule([*rules[index].when, _random_condition(rng)], rules[index].do)


def _widen(rules: list[Rule], index: int, rng: Random) -> None:
    when = list(rules[index].when)
    if len(when) > 1:
        del when[rng.randrange(len(when))]
        rules[index] = _rule(when, rules[index].do)


def _add_exception(rules: list[Rule], index: int, rng: Random) -> None:
    rules.insert(index, _rule([*rules[index].when, _random_condition(rng)], _random_action(rng)))


def _promote(rules: list[Rule], index: int, rng: Random) -> None:
    if rules[index].when:  # A rule without conditions would hide all below it.
        rules.insert(rng.randint(0, index), rules.pop(index))


def _delete(rules: list[Rule], index: int, rng: Random) -> None:
    del rules[index]


_MUTATIONS: list[Mutation] = [
    *[_add_exception] * 3,
    *[_change_action] * 2,
    *[_shift_threshold] * 2,
    _narrow,
    _widen,
    _promote,
    _delete,
]
