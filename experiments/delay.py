"""The cost of an observation delay, as in FightingICE, to a mind that only blocks."""

from argparse import Namespace
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, Findings, Heading, Parser, mean_of, plain, report, seeds_of
from vbattle_runner.tournament.loader import load_warrior

DELAYS = (0, 5, 10, 15, 20, 30)
ATTACKERS = ("boxer", "kicker")
TICKS_A_SECOND = 60


class Dummy(vbattle.Mind):
    """A mind that stands still, and totals its rounds, its ticks and the damage that it takes."""

    def __init__(self) -> None:
        self.rounds = self.survived = self.ticks = self.damage = 0

    def decide(self, view: vbattle.View) -> Any:
        return "wait", 1000

    def end(self, bout: vbattle.Bout) -> None:
        (view,) = bout.views
        self.rounds += 1
        self.survived += view.me.alive
        self.ticks += view.tick
        self.damage += view.me.max_hp - view.me.hp


class Blocker(Dummy):
    """A mind that looks on every tick, and guards as soon as that covers a blow that it sees."""

    def decide(self, view: vbattle.View) -> Any:
        enemy = view.enemy
        assert enemy is not None
        warning = enemy.due - view.tick
        coming = enemy.target == view.id and 0 < warning <= view.me.warrior.actions["guard"].ap
        return "guard" if coming else "wait"


def spar(mind: Dummy, attacker: str, delay: int, seed: int, rounds: int) -> Dummy:
    """Play `mind` against an attacker, and return it with its totals.

    The attacker draws its blows at random, so the delay does not change how the attacker plays.
    """
    actions = load_warrior(attacker).actions
    blows = {name: 1 for name, action in actions.items() if action.kind == "offensive"}
    factions = {
        "red": {"warriors": ["boxer"]},
        "blue": {"warriors": [attacker], "mind": {"use": "random", "weights": blows}},
    }
    rules = {"delay": delay, "stop": {"ticks": 60 * TICKS_A_SECOND}}
    scenario = rules | {"replays": 0, "factions": factions}
    vbattle.run(scenario, battles=rounds, seed=seed, strict=True, minds={"red": mind})
    return mind


def delays(options: Namespace) -> Findings:
    seeds = seeds_of(options)
    rows = {f"{delay} ticks": (Blocker, delay) for delay in DELAYS} | {"Never blocks": (Dummy, 0)}
    for attacker in ATTACKERS:
        yield Heading([f"Delay, against {attacker}", "HP lost a second", "Survives"])
        damage, survival = {}, {}
        for name, (kind, delay) in rows.items():
            minds = [spar(kind(), attacker, delay, seed, options.rounds) for seed in seeds]
            rates = [TICKS_A_SECOND * mind.damage / mind.ticks for mind in minds]
            damage[name] = mean_of(rates, ".2f")
            survival[name] = fmean(mind.survived / mind.rounds for mind in minds)
            yield name, damage[name], plain(survival[name], ".0%")
        claim = f"with no delay the blocker survives 90% of its rounds with a {attacker}"
        yield Claim(claim, survival["0 ticks"], survival["0 ticks"] >= 0.9)
        prompt, late = damage["0 ticks"], damage["15 ticks"]
        claim = f"a delay of 15 ticks raises the damage that a {attacker} does (ratio)"
        yield Claim(claim, late.value / prompt.value, late.low > prompt.high)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, delays)
    parser.add_size("rounds", 100, quick=1, help="for each seed")
    parser.add_seeds(5)
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
