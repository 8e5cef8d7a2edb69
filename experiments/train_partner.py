"""Trains the decision tree and the networks of `partner`, and scores them on held-out data.

Every label comes from a formula in this file. Training needs scikit-learn.
"""

import argparse
import copy
import json
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import numpy as np

from vbattle_minds import partner
from vbattle_minds.partner.model import ArmyModel
from vbattle_minds.partner.recruiter import Aim, inputs, preferences, shortfall
from vbattle_minds.partner.styles import (
    DEFENSIVE,
    NEUTRAL,
    OFFENSIVE,
    STYLES,
    Traits,
    classify,
    trained,
    traits_of,
)
from vbattle_schemas.files.warrior import Warrior

WARRIORS = 20_000
LEAVES = 120
HISTORIES = 600
HIDDEN = 12
FORESIGHT = 4  # How many of the ally's coming recruits a label knows of.


def style_by_formula(traits: Traits) -> int:
    """Speed and ferocity carry a fight to the enemy. Reach and a guard pay when it comes to you."""
    if traits.care > 0.5:
        return NEUTRAL
    lean = 0.5 + math.log2(4 / traits.step) + math.log2(traits.ferocity / 2.5) / 2
    lean -= math.log2(traits.reach) / 4 + 0.3 * traits.guard
    return OFFENSIVE if lean > 0.15 else DEFENSIVE if lean < -0.15 else NEUTRAL


def random_warrior(dice: random.Random) -> Warrior:
    hp = round(10 ** dice.uniform(1.3, 3))

    def action(kind: str, **fields: Any) -> dict[str, Any]:
        return {"kind": kind, "ap": dice.randint(3, 10), "ep": dice.randint(0, 8), **fields}

    def amount() -> int:
        return round(hp * 2 ** dice.uniform(-3.5, -1))

    reach = dice.choice([1, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 10])
    actions = {
        f"attack{n}": action(
            "offensive", hit=dice.uniform(0.5, 1), damage={"hp": amount()}, range=[1, reach]
        )
        for n in range(dice.choice([0, *[1, 2] * 10]))
    }
    if dice.random() < 0.5:
        actions["guard"] = action(
            "defensive", block=dice.uniform(0.5, 1), reduce=dice.uniform(0.5, 1)
        )
    if dice.random() < 0.15:
        actions["heal"] = action("misc", target="ally", heal=amount())
    step = dice.choice([1, 2, 3, 3, 4, 4, 4, 4, 5, 5, 5, 6, 7, 8, 12])
    body = {"hp": hp, "ep": 50, "rest": {"ap": 8, "recover": 25}, "move": {"ap": step}}
    return Warrior.model_validate({"name": "random", "actions": actions, **body})


def warriors(dice: random.Random, count: int) -> tuple[list[Traits], list[int]]:
    traits = [traits_of(random_warrior(dice)) for _ in range(count)]
    return traits, [style_by_formula(each) for each in traits]


def train_tree(seed: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    learner = DecisionTreeClassifier(max_leaf_nodes=LEAVES, random_state=seed)
    nodes = learner.fit(*warriors(random.Random(f"training {seed}"), WARRIORS)).tree_

    def written(node: int) -> Any:
        if nodes.children_left[node] < 0:
            return STYLES[nodes.value[node].argmax()]
        low, high = written(nodes.children_left[node]), written(nodes.children_right[node])
        question = [Traits._fields[nodes.feature[node]], round(nodes.threshold[node], 3)]
        return low if low == high else [*question, low, high]

    return written(0)


def history(dice: random.Random, aim: Aim) -> Iterator[tuple[ArmyModel, ArmyModel, int]]:
    """A made-up ally recruits in spells of one style, and both armies lose warriors.

    At each of the partner's recruits this gives the two models and the label: the style that it
    would be shortest of, if it knew what the ally is going to recruit next.
    """
    purity, peril, pace = dice.uniform(0.5, 1), dice.choice([0, 0.2, 0.6]), dice.uniform(0.3, 1.5)
    plan: list[int] = []
    while len(plan) < 80:
        spell = dice.randrange(3)
        length = dice.randint(5, 40)
        plan += [spell if dice.random() < purity else dice.randrange(3) for _ in range(length)]
    ally, own = (ArmyModel([dice.choice([0, 0, 1, 2, 4, 8, 16]) for _ in STYLES]) for _ in range(2))
    if dice.random() < 0.15:  # An ally with nothing to recruit.
        plan = []
    for turn in range(dice.randint(10, 80 - FORESIGHT)):
        if plan:
            ally.recruit(plan[turn])
        for army in (ally, own):
            if dice.random() < peril and any(army.living):
                army.lost[dice.choices(range(3), army.living)[0]] += 1
        foreseen = copy.deepcopy(ally)
        for style in plan[turn + 1 : turn + 1 + FORESIGHT]:
            foreseen.recruit(style)
        while own.recruits < pace * (turn + 1):
            label = int(shortfall(aim, foreseen, own).argmax())
            yield ally, own, label
            own.recruit(label if dice.random() < 0.8 else dice.randrange(3))  # It must recover too.


def choices(
    dice: random.Random, aim: Aim, count: int
) -> Iterator[tuple[ArmyModel, ArmyModel, int]]:
    for _ in range(count):
        yield from history(dice, aim)


def train_network(seed: int, aim: Aim) -> list[Any]:
    from sklearn.neural_network import MLPClassifier

    examples = choices(random.Random(f"training {seed}"), aim, HISTORIES)
    rows = [(inputs(aim, ally, own), label) for ally, own, label in examples]
    learner = MLPClassifier(HIDDEN, learning_rate_init=0.01, max_iter=500, random_state=seed)
    learner.fit(*zip(*rows, strict=True))
    (hidden, output), (hidden_bias, output_bias) = learner.coefs_, learner.intercepts_
    return [layer.round(3).tolist() for layer in (hidden, hidden_bias, output, output_bias)]


def held_out(seed: int, share: float = 0.25) -> dict[str, dict[str, float]]:
    """The accuracy of the files that are shipped, beside that of a choice made without them."""
    dice = random.Random(f"held out {seed}")
    traits, labels = warriors(dice, round(share * WARRIORS))
    found = [classify(trained("tree"), each) for each in traits]
    table = {"tree": _scores(labels, found, [max(range(3), key=labels.count)] * len(labels))}
    for aim in get_args(Aim):
        rows = [
            (label, preferences(aim, ally, own).argmax(), shortfall(aim, ally, own).argmax())
            for ally, own, label in choices(dice, aim, round(share * HISTORIES))
        ]
        table[aim] = _scores(*zip(*rows, strict=True))
    return table


def _scores(labels: Any, found: Any, without: Any) -> dict[str, float]:
    accuracy, baseline = (round(np.equal(labels, each).mean(), 4) for each in (found, without))
    return {"examples": len(labels), "accuracy": float(accuracy), "without": float(baseline)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--write", action="store_true", help="train, and replace the shipped files")
    arguments = parser.parse_args()
    if arguments.write:
        networks = {aim: train_network(arguments.seed, aim) for aim in get_args(Aim)}
        for name, content in (("tree", train_tree(arguments.seed)), ("networks", networks)):
            path = Path(partner.__file__).with_name(f"{name}.json")
            path.write_text(json.dumps(content) + "\n", encoding="utf-8")
    for name, scores in held_out(arguments.seed).items():
        print(name, json.dumps(scores))


if __name__ == "__main__":
    main()
