"""The training of the decision tree and the networks of `partner`, and their held-out accuracy.

Every label comes from a formula in this file. Training needs scikit-learn. Without `--write`, the
shipped files are scored as they are, and `--seed` draws only the held-out data.
"""

import copy
import json
import math
import random
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import numpy as np

from reporting import Claim, Findings, Heading, Parser, plain, report
from vbattle_minds import partner
from vbattle_minds.partner.model import ArmyModel
from vbattle_minds.partner.recruiter import RecruitingAim, inputs, preferences, shortfall
from vbattle_minds.partner.styles import (
    DEFENSIVE,
    NEUTRAL,
    OFFENSIVE,
    STYLES,
    Traits,
    classify,
    load_trained,
    traits_of,
)
from vbattle_schemas.files.warrior import Warrior

WARRIORS = 20_000
TREE_LEAVES = 120
HISTORIES = 600
HIDDEN_UNITS = 12
FORESIGHT = 4  # How many of the ally's coming recruits a label knows of.


def style_by_formula(traits: Traits) -> int:
    """Speed and ferocity carry a fight to the enemy. Reach and a guard pay when it comes to you."""
    if traits.care > 0.5:
        return NEUTRAL
    lean = 0.5 + math.log2(4 / traits.step) + math.log2(traits.ferocity / 2.5) / 2
    lean -= math.log2(traits.reach) / 4 + 0.3 * traits.guard
    return OFFENSIVE if lean > 0.15 else DEFENSIVE if lean < -0.15 else NEUTRAL


def random_warrior(rng: random.Random) -> Warrior:
    hp = round(10 ** rng.uniform(1.3, 3))

    def action(kind: str, **fields: Any) -> dict[str, Any]:
        return {"kind": kind, "ap": rng.randint(3, 10), "ep": rng.randint(0, 8), **fields}

    def amount() -> int:
        return round(hp * 2 ** rng.uniform(-3.5, -1))

    reach = rng.choice([1, 1, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 10])
    actions = {
        f"attack{n}": action(
            "offensive", hit=rng.uniform(0.5, 1), damage={"hp": amount()}, range=[1, reach]
        )
        for n in range(rng.choice([0, *[1, 2] * 10]))
    }
    if rng.random() < 0.5:
        actions["guard"] = action(
            "defensive", block=rng.uniform(0.5, 1), reduce=rng.uniform(0.5, 1)
        )
    if rng.random() < 0.15:
        actions["heal"] = action("misc", target="ally", heal=amount())
    step = rng.choice([1, 2, 3, 3, 4, 4, 4, 4, 5, 5, 5, 6, 7, 8, 12])
    body = {"hp": hp, "ep": 50, "rest": {"ap": 8, "recover": 25}, "move": {"ap": step}}
    return Warrior.model_validate({"name": "random", "actions": actions, **body})


def warriors(rng: random.Random, count: int) -> tuple[list[Traits], list[int]]:
    """The traits of random warriors, and their labels."""
    traits = [traits_of(random_warrior(rng)) for _ in range(count)]
    return traits, [style_by_formula(each) for each in traits]


def train_tree(seed: int) -> Any:
    """The tree as JSON: a style, or a list of a trait, a threshold and two subtrees."""
    from sklearn.tree import DecisionTreeClassifier

    learner = DecisionTreeClassifier(max_leaf_nodes=TREE_LEAVES, random_state=seed)
    nodes = learner.fit(*warriors(random.Random(f"training {seed}"), WARRIORS)).tree_

    def as_json(node: int) -> Any:
        if nodes.children_left[node] < 0:
            return STYLES[nodes.value[node].argmax()]
        low, high = as_json(nodes.children_left[node]), as_json(nodes.children_right[node])
        question = [Traits._fields[nodes.feature[node]], round(nodes.threshold[node], 3)]
        return low if low == high else [*question, low, high]

    return as_json(0)


def history(rng: random.Random, aim: RecruitingAim) -> Iterator[tuple[ArmyModel, ArmyModel, int]]:
    """A simulated ally recruits in spells of one style, and both armies lose warriors.

    At each of the partner's recruits this yields the two models and the label: the style that the
    partner would lack most, if it knew what the ally is going to recruit next.
    """
    purity, loss_rate, pace = rng.uniform(0.5, 1), rng.choice([0, 0.2, 0.6]), rng.uniform(0.3, 1.5)
    plan: list[int] = []
    while len(plan) < 80:
        spell = rng.randrange(3)
        length = rng.randint(5, 40)
        plan += [spell if rng.random() < purity else rng.randrange(3) for _ in range(length)]
    ally, own = (ArmyModel([rng.choice([0, 0, 1, 2, 4, 8, 16]) for _ in STYLES]) for _ in range(2))
    if rng.random() < 0.15:  # An ally with nothing to recruit.
        plan = []
    for turn in range(rng.randint(10, 80 - FORESIGHT)):
        if plan:
            ally.recruit(plan[turn])
        for army in (ally, own):
            if rng.random() < loss_rate and any(army.living):
                army.lost[rng.choices(range(3), army.living)[0]] += 1
        foreseen = copy.deepcopy(ally)
        for style in plan[turn + 1 : turn + 1 + FORESIGHT]:
            foreseen.recruit(style)
        while own.recruits < pace * (turn + 1):
            label = int(shortfall(aim, foreseen, own).argmax())
            yield ally, own, label
            own.recruit(label if rng.random() < 0.8 else rng.randrange(3))  # It must recover too.


def examples_of(
    rng: random.Random, aim: RecruitingAim, count: int
) -> Iterator[tuple[ArmyModel, ArmyModel, int]]:
    for _ in range(count):
        yield from history(rng, aim)


def train_network(seed: int, aim: RecruitingAim) -> list[Any]:
    """The weights and biases of the hidden layer, and then those of the output layer."""
    from sklearn.neural_network import MLPClassifier

    examples = examples_of(random.Random(f"training {seed}"), aim, HISTORIES)
    rows = [(inputs(aim, ally, own), label) for ally, own, label in examples]
    learner = MLPClassifier(HIDDEN_UNITS, learning_rate_init=0.01, max_iter=500, random_state=seed)
    learner.fit(*zip(*rows, strict=True))
    (hidden, output), (hidden_bias, output_bias) = learner.coefs_, learner.intercepts_
    return [layer.round(3).tolist() for layer in (hidden, hidden_bias, output, output_bias)]


def held_out(seed: int, share: float = 0.25) -> dict[str, dict[str, float]]:
    """The accuracy of each shipped model, and `without` it, on `share` of the training's size."""
    rng = random.Random(f"held out {seed}")
    traits, labels = warriors(rng, round(share * WARRIORS))
    found = [classify(load_trained("tree"), each) for each in traits]
    table = {"tree": _scores(labels, found, [max(range(3), key=labels.count)] * len(labels))}
    for aim in get_args(RecruitingAim):
        rows = [
            (label, preferences(aim, ally, own).argmax(), shortfall(aim, ally, own).argmax())
            for ally, own, label in examples_of(rng, aim, round(share * HISTORIES))
        ]
        table[aim] = _scores(*zip(*rows, strict=True))
    return table


def _scores(labels: Any, found: Any, without: Any) -> dict[str, float]:
    accuracy, baseline = (round(np.equal(labels, each).mean(), 4) for each in (found, without))
    return {"examples": len(labels), "accuracy": float(accuracy), "without": float(baseline)}


def accuracy(options: Namespace) -> Findings:
    if options.write:
        networks = {aim: train_network(options.seed, aim) for aim in get_args(RecruitingAim)}
        for name, content in (("tree", train_tree(options.seed)), ("networks", networks)):
            path = Path(partner.__file__).with_name(f"{name}.json")
            path.write_text(json.dumps(content) + "\n", encoding="utf-8")
    yield Heading(["Model", "Held-out examples", "Accuracy", "Baseline"])
    for name, scores in held_out(options.seed, share=0.01 if options.quick else 0.25).items():
        found, baseline = scores["accuracy"], scores["without"]
        yield name, plain(scores["examples"], ","), plain(found), plain(baseline)
        gain = found - baseline
        yield Claim(f"the {name} model is more accurate than its baseline", gain, gain > 0)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, accuracy)
    parser.add_argument("--write", action="store_true", help="train, and replace the shipped files")
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
