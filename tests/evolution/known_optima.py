"""Minds and scenarios in which the best genome is known."""

import os
import signal
from random import Random
from typing import Literal

from pydantic import BaseModel, Field

import vbattle

SMALL = {"generations": 3, "population": 6, "battles": 4, "judge_battles": 0}


def attack(damage, hit=0.8):
    return {"kind": "offensive", "ap": 2, "ep": 0, "hit": hit, "damage": {"hp": damage}}


def duel(left=4, right=1, **fields):
    """The evolved mind chooses between two blows, of which one is stronger."""
    warrior = {"name": "w", "hp": 20, "ep": 9, "rest": {"ap": 2, "recover": 9}}
    own = warrior | {"actions": {"left": attack(left), "right": attack(right)}}
    other = warrior | {"actions": {"poke": attack(3)}}
    factions = {
        "red": {"warriors": [own]},
        "blue": {"warriors": [other], "mind": {"use": "script", "actions": "poke"}},
    }
    return {"name": "test", "seed": 1, "factions": factions} | fields


class MixedStrategy(vbattle.Mind):
    """Plays "left" with the probability `lean`, and otherwise "right"."""

    stateless = True

    class Options(BaseModel):
        lean: float = Field(0.1, ge=0, le=1)

    def __init__(self, lean):
        self.lean = lean

    def decide(self, view):
        return "left" if view.dice.random() < self.lean else "right"


class WithoutOptions(MixedStrategy):
    Options = None

    def __init__(self, lean=0.1, password=""):
        self.lean = lean


class EveryKindOfOption(vbattle.Mind):
    class Options(BaseModel):
        real: float = Field(0.5, gt=0, le=2)
        whole: int = Field(2, ge=1, lt=4)
        flag: bool = False
        word: Literal["a", "b"] = "b"
        wide: int = Field(5, ge=0, le=10**9)
        unbounded: float = 1

    def __init__(self, **options):
        pass


class HillClimber(vbattle.Breeder):
    """Each generation is mutants of the best of the last."""

    def __init__(self, population, seed):
        self.population, self.state = population, {"best": 0.1, "seed": seed, "blows": 0}

    def ask(self):
        random = Random(self.state["seed"])
        self.asked = [
            self.state["best"] + random.uniform(-0.3, 0.3) for _ in range(self.population)
        ]
        return [vbattle.Offspring({"lean": lean}) for lean in self.asked]

    def tell(self, verdicts):
        _, best = max(zip([each.fitness for each in verdicts], self.asked, strict=True))
        blows = sum(sum(each.saved) for each in verdicts)
        self.state = {"best": best, "seed": self.state["seed"] + 1, "blows": blows}

    def save(self):
        return self.state

    def load(self, state):
        self.state = state

    def describe(self, genome):
        return f"leans {genome['lean']:.2f}"


class WithBreeder(MixedStrategy):
    Options = None

    def __init__(self):
        self.lean, self.blows = 0.1, 0

    def decide(self, view):
        self.blows += 1
        return super().decide(view)

    def load(self, genome):
        self.lean = genome["lean"]

    def save(self):
        return self.blows

    def breeder(self, population, seed):
        return HillClimber(population, seed)


class SelfSignalling(MixedStrategy):
    """Sends its process the signal named by SELF_SIGNAL, in the middle of the second generation."""

    def begin(self, bout):
        if "SELF_SIGNAL" not in os.environ:
            return
        # Its own code is loaded afresh for each trial, so it counts where that does not reach.
        os.environ["BATTLES"] = str(int(os.environ.get("BATTLES", 0)) + 1)
        if os.environ["BATTLES"] == "30":
            os.kill(os.getpid(), signal.Signals[os.environ["SELF_SIGNAL"]])


def margin(tally):
    return tally.damage_dealt - tally.damage_taken
