"""Measures the claims: grades, command, balance, rewards and learning."""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

import vbattle
from reporting import Claim, print_claims

BATTLES = 1000
BUDGET = 120
PRICES = {
    "swordsman": 10,
    "spearman": 10,
    "archer": 10,
    "sapper": 10,
    "crossbowman": 12,
    "healer": 12,
    "knight": 20,
    "lord": 30,
}
UNSHAPED = {"win": 0, "loss": 0}
REWARDS = {
    "bodyguard": UNSHAPED | {"leader_damage": -0.01, "leader_death": -1},
    "coward": UNSHAPED | {"damage_taken": -0.01, "death": -1},
}
AMBUSH_TICKS = 200
TRAINING_DUELS = 20_000
TRAINING_AMBUSHES = 5000
TRAINEES = 4


@dataclass
class Trials:
    seed: int
    jobs: int
    folder: Path

    def run(self, source: Any, changes: dict[str, Any], **more: Any) -> vbattle.Results:
        settings: dict[str, Any] = {"battles": BATTLES, "seed": self.seed, "jobs": self.jobs} | more
        return vbattle.run(source, set=changes | {"replays": 0}, strict=True, **settings)

    def red_wins(self, source: Any, changes: dict[str, Any]) -> float:
        """The share of battles that red wins, with sides swapped. A draw is no win."""
        results = self.run(source, changes | {"swap_sides": True})
        return float(results.standing("red")["wins"] / results.battles)


def grades(trials: Trials) -> Iterator[Claim]:
    for scenario in ("skirmish", "flag"):
        for better, worse in (("soldier", "novice"), ("veteran", "soldier")):
            minds = {"factions.red.mind": better, "factions.blue.mind": worse}
            rate = trials.red_wins(scenario, minds)
            yield Claim(f"{better} beats {worse} at least 75% in {scenario}", rate, rate >= 0.75)


def command(trials: Trials) -> Iterator[Claim]:
    for grade in ("soldier", "veteran"):
        factions = {"red": {"mind": grade, "commander": "captain"}, "blue": {"mind": grade}}
        rate = trials.red_wins("company", {"factions": factions})
        claim = f"{grade}s under a captain beat {grade}s without at least 65% in company"
        yield Claim(claim, rate, rate >= 0.65)


def balance(trials: Trials) -> Iterator[Claim]:
    """The value is the best that any army does against its own worst opponent."""
    armies = {
        name: {"mind": "veteran", "warriors": [{"warrior": name, "count": BUDGET // price}]}
        for name, price in PRICES.items()
    }
    league = {"map": "glade", "pairing": "round_robin", "swap_sides": True, "factions": armies}
    results = trials.run(league, {}, battles=BATTLES * len(list(combinations(armies, 2))))
    best = max(
        min(pair["wins"] / BATTLES for pair in results.pairwise if pair["faction"] == name)
        for name in armies
    )
    yield Claim("no army of one type beats every other of equal cost", best, best < 0.5)


class Ward(vbattle.Mind):
    """A leader that stands still, and keeps count of how long it lives."""

    def __init__(self) -> None:
        self.lives: list[int] = []

    def begin(self, bout: vbattle.Bout) -> None:
        self.lives.append(0)

    def decide(self, view: vbattle.View) -> str:
        self.lives[-1] = view.tick + 1
        return "wait"

    def end(self, bout: vbattle.Bout) -> None:
        if bout.views[0].me.alive:  # Even if its side has won early.
            self.lives[-1] = AMBUSH_TICKS


def ambush(guards: dict[str, Any], reward: dict[str, Any]) -> dict[str, Any]:
    """Two swordsmen come for a lord, who has two of his own."""
    escort = {"warrior": "swordsman", "count": 2, "mind": guards, "reward": reward}
    return {
        "map": "glade",
        "swap_sides": True,
        "stop": {"ticks": AMBUSH_TICKS},
        "factions": {
            "red": {
                "mind": {"use": "script", "actions": [["wait", AMBUSH_TICKS]]},
                "warriors": [escort, {"warrior": "lord", "leader": True}],
            },
            "blue": {"mind": "novice", "warriors": [{"warrior": "swordsman", "count": 2}]},
        },
    }


def rewards(trials: Trials) -> Iterator[Claim]:
    lives = {}
    for name, reward in REWARDS.items():
        ward = Ward()
        for trainee in range(TRAINEES):
            table, seed = str(trials.folder / f"{name}.json"), trials.seed * TRAINEES + trainee
            training = ambush({"use": "q", "save": table}, reward)
            trials.run(training, {}, battles=TRAINING_AMBUSHES, seed=seed, jobs=1)
            test = ambush({"use": "q", "load": table, "frozen": True}, reward)
            count = BATTLES // TRAINEES
            trials.run(test, {}, battles=count, seed=seed + 2**32, jobs=1, minds={"red": ward})
        lives[name] = mean(ward.lives)
    ratio = lives["bodyguard"] / lives["coward"]
    yield Claim("a leader lives longer with bodyguards than with cowards (ratio)", ratio, ratio > 1)


def against_novice(**mind: Any) -> dict[str, Any]:
    return {"factions.red.mind": mind, "factions.blue.mind": "novice"}


def learning(trials: Trials) -> Iterator[Claim]:
    for learner in ("q", "phc", "wolf", "tersq"):
        table = str(trials.folder / f"{learner}.json")
        before = trials.red_wins("bridge", against_novice(use=learner, frozen=True))
        training = against_novice(use=learner, save=table)
        trials.run("bridge", training, battles=TRAINING_DUELS, seed=trials.seed + 2**32, jobs=1)
        after = trials.red_wins("bridge", against_novice(use=learner, frozen=True, load=table))
        claim = f"training raises {learner}'s share of wins on the bridge by at least 0.25"
        yield Claim(claim, after - before, after - before >= 0.25)


def main() -> None:
    parts = {part.__name__: part for part in (grades, command, balance, rewards, learning)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    names = [arguments.only] if arguments.only else parts
    with tempfile.TemporaryDirectory() as folder:
        trials = Trials(arguments.seed, arguments.jobs, Path(folder))
        print_claims((claim for name in names for claim in parts[name](trials)), arguments.json)


if __name__ == "__main__":
    main()
