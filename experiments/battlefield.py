"""Five checks of the battlefield: grades, command, balance, rewards and learning."""

import tempfile
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

import vbattle
from reporting import Claim, Findings, Parser, report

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
TRAINEES = 4
SEED_OFFSET = 2**32  # Keeps training battles apart from test battles.


@dataclass
class Study:
    """The seed and sizes of one run of the script, and a folder for what its learners save."""

    seed: int
    battles: int
    training: int
    """The battles of one duellist's training, or of all the guards of one kind."""
    jobs: int
    folder: Path

    def run(self, source: Any, changes: dict[str, Any], **more: Any) -> vbattle.Results:
        settings: dict[str, Any] = {"battles": self.battles, "seed": self.seed, "jobs": self.jobs}
        return vbattle.run(source, set=changes | {"replays": 0}, strict=True, **settings | more)

    def red_wins(self, source: Any, changes: dict[str, Any]) -> float:
        """The share of battles that red wins, with sides swapped. A draw is not a win."""
        results = self.run(source, changes | {"swap_sides": True})
        return float(results.standing("red")["wins"] / results.battles)


def grades(study: Study) -> Findings:
    for scenario in ("skirmish", "flag"):
        for better, worse in (("soldier", "novice"), ("veteran", "soldier")):
            minds = {"factions.red.mind": better, "factions.blue.mind": worse}
            rate = study.red_wins(scenario, minds)
            yield Claim(f"{better} beats {worse} at least 75% in {scenario}", rate, rate >= 0.75)


def command(study: Study) -> Findings:
    for grade in ("soldier", "veteran"):
        factions = {"red": {"mind": grade, "commander": "captain"}, "blue": {"mind": grade}}
        rate = study.red_wins("company", {"factions": factions})
        claim = f"{grade}s under a captain beat {grade}s without at least 65% in company"
        yield Claim(claim, rate, rate >= 0.65)


def balance(study: Study) -> Findings:
    """The claim's value is the best win rate that any army has against its worst opponent."""
    armies = {
        name: {"mind": "veteran", "warriors": [{"warrior": name, "count": BUDGET // price}]}
        for name, price in PRICES.items()
    }
    league = {"map": "glade", "pairing": "round_robin", "swap_sides": True, "factions": armies}
    results = study.run(league, {}, battles=study.battles * len(list(combinations(armies, 2))))
    best = max(
        min(pair["wins"] / study.battles for pair in results.pairwise if pair["faction"] == name)
        for name in armies
    )
    yield Claim("no army of one type beats every other of equal cost", best, best < 0.5)


class IdleLeader(vbattle.Mind):
    """A leader that stands still, and records how many ticks it lives in each battle."""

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
    """A tournament in which two swordsmen attack a lord, who has two swordsmen as guards."""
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


def rewards(study: Study) -> Findings:
    lives = {}
    for name, reward in REWARDS.items():
        leader = IdleLeader()
        for trainee in range(TRAINEES):
            table, seed = str(study.folder / f"{name}.json"), study.seed * TRAINEES + trainee
            training = ambush({"use": "q", "save": table}, reward)
            study.run(training, {}, battles=max(study.training // TRAINEES, 1), seed=seed, jobs=1)
            test = ambush({"use": "q", "load": table, "frozen": True}, reward)
            sizes = {"battles": max(study.battles // TRAINEES, 1), "jobs": 1}
            study.run(test, {}, seed=seed + SEED_OFFSET, minds={"red": leader}, **sizes)
        lives[name] = mean(leader.lives)
    ratio = lives["bodyguard"] / lives["coward"]
    yield Claim("a leader lives longer with bodyguards than with cowards (ratio)", ratio, ratio > 1)


def against_novice(**mind: Any) -> dict[str, Any]:
    return {"factions.red.mind": mind, "factions.blue.mind": "novice"}


def learning(study: Study) -> Findings:
    for learner in ("q", "phc", "wolf", "tersq"):
        table = str(study.folder / f"{learner}.json")
        before = study.red_wins("bridge", against_novice(use=learner, frozen=True))
        training = against_novice(use=learner, save=table)
        study.run("bridge", training, battles=study.training, seed=study.seed + SEED_OFFSET, jobs=1)
        after = study.red_wins("bridge", against_novice(use=learner, frozen=True, load=table))
        claim = f"training raises {learner}'s win rate on the bridge by at least 0.25"
        yield Claim(claim, after - before, after - before >= 0.25)


def main(argv: list[str] | None = None) -> None:
    parts = (grades, command, balance, rewards, learning)
    parser = Parser(__doc__, {part.__name__: part for part in parts})
    parser.add_size("battles", 1000, quick=2, help="for each figure")
    parser.add_size("training", 20_000, quick=8, help="battles that a duellist trains for")
    parser.add_argument("--jobs", type=int, default=1, help="processes to play in")
    options = parser.parse(argv)
    with tempfile.TemporaryDirectory() as folder:
        sizes = options.battles, options.training
        report(options, Study(options.seed, *sizes, options.jobs, Path(folder)))


if __name__ == "__main__":
    main()
