"""Classing any warrior as defensive, neutral or offensive, by a decision tree on its file."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from vbattle_schemas.files.warrior import Attack, Defence, Misc, Warrior

STYLES = ("defensive", "neutral", "offensive")
DEFENSIVE, NEUTRAL, OFFENSIVE = range(3)


class Traits(NamedTuple):
    """What the tree asks about. HP appear only in ratios, so a roster's scale does not matter."""

    step: float
    """The ticks of a step."""
    reach: float
    """The range of its best attack."""
    ferocity: float
    """The HP that this attack deals in 100 ticks, over its own HP."""
    guard: float
    """The share of the damage that its best defence stops."""
    care: float
    """Its healing, as a share of its healing and its damage together."""


def traits_of(warrior: Warrior) -> Traits:
    harm, reach = _best_attack(warrior)
    healing = _healing(warrior)
    defences = [each for each in warrior.actions.values() if isinstance(each, Defence)]
    return Traits(
        step=warrior.move.ap,
        reach=reach,
        ferocity=100 * harm / warrior.hp,
        guard=max([each.block * each.reduce for each in defences], default=0.0),
        care=healing / (healing + harm) if harm else 1.0,
    )


def might(warrior: Warrior) -> float:
    """The HP that it deals or heals in a tick, times the HP that it has."""
    return max(_best_attack(warrior)[0], _healing(warrior)) * warrior.hp


def style_of(warrior: Warrior) -> int:
    return classify(trained("tree"), traits_of(warrior))


def classify(tree: Any, traits: Traits) -> int:
    """A tree is the name of a style, or [trait, threshold, tree if at most that, tree if more]."""
    while not isinstance(tree, str):
        trait, threshold, low, high = tree
        tree = low if getattr(traits, trait) <= threshold else high
    return STYLES.index(tree)


@cache
def trained(name: str) -> Any:
    """What experiments/train_partner.py wrote."""
    return json.loads(files(__package__).joinpath(f"{name}.json").read_text(encoding="utf-8"))


def _best_attack(warrior: Warrior) -> tuple[float, int]:
    """Its HP for each tick, and its range."""
    rates = [
        (each.hit * each.damage.hp / _cycle(warrior, each), max(each.range[1], 1))
        for each in warrior.actions.values()
        if isinstance(each, Attack)
    ]
    return max(rates, default=(0.0, 1))


def _healing(warrior: Warrior) -> float:
    aids = [each for each in warrior.actions.values() if isinstance(each, Misc)]
    rates = [each.heal / _cycle(warrior, each) for each in aids if each.target == "ally"]
    return max(rates, default=0.0)


def _cycle(warrior: Warrior, action: Attack | Misc) -> float:
    """The ticks of an action, with those of getting ready for it again and of the rest it costs."""
    spent = {*action.requires} & {*action.consumes}
    reloads = [each for each in warrior.actions.values() if spent & {*each.grants}]
    breath = warrior.rest.ap / warrior.rest.recover
    return sum([each.ap + each.recovery + each.ep * breath for each in [action, *reloads[:1]]])
