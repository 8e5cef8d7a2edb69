"""What an observation delay does to a mind that only reacts, with blocks: FightingICE's point."""

import argparse
from statistics import mean
from typing import Any

import vbattle
from reporting import Claim, mean_and_reach, print_claims
from vbattle_runner.tournament.loader import load_warrior

DELAYS = (0, 5, 10, 15, 20, 30)
ATTACKERS = ("boxer", "kicker")
TICKS_A_SECOND = 60


class Dummy(vbattle.Mind):
    """Stands still, and counts what that costs it."""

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
    """Looks on every tick, and guards as soon as that would cover a blow that it sees coming."""

    def decide(self, view: vbattle.View) -> Any:
        enemy = view.enemy
        assert enemy is not None
        warning = enemy.due - view.tick
        coming = enemy.target == view.id and 0 < warning <= view.me.warrior.actions["guard"].ap
        return "guard" if coming else "wait"


def spar(mind: Dummy, attacker: str, delay: int, seed: int, rounds: int) -> Dummy:
    """The attacker draws its blows at random, so the delay does not change how it plays."""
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--rounds", type=int, default=100, help="for each seed")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    if len(given.seeds) < 2:
        parser.error("an interval needs at least two seeds")
    rows = {f"{delay} ticks": (Blocker, delay) for delay in DELAYS} | {"Never blocks": (Dummy, 0)}
    table: dict[str, list[str]] = {name: [] for name in rows}
    found = []
    for attacker in ATTACKERS:
        harm, survival = {}, {}
        for name, (kind, delay) in rows.items():
            minds = [spar(kind(), attacker, delay, seed, given.rounds) for seed in given.seeds]
            harm[name] = mean_and_reach(
                [TICKS_A_SECOND * each.damage / each.ticks for each in minds]
            )
            survival[name] = mean(each.survived / each.rounds for each in minds)
            table[name] += ["{:.2f} ± {:.2f}".format(*harm[name]), f"{survival[name]:.0%}"]
        prompt, late = harm["0 ticks"], harm["15 ticks"]
        lives, worse = survival["0 ticks"], late[0] - late[1] > prompt[0] + prompt[1]
        claim = f"with no delay it survives 90% of its rounds with a {attacker}"
        found.append(Claim(claim, lives, lives >= 0.9))
        claim = f"15 ticks' delay multiplies what a {attacker} does to it"
        found.append(Claim(claim, late[0] / prompt[0], worse))
    if not given.json:
        titles = [
            title for name in ATTACKERS for title in (f"HP lost a second to `{name}`", "Survives")
        ]
        lines = [["Delay", *titles], ["---"] * (1 + len(titles))]
        lines += [[name, *cells] for name, cells in table.items()]
        print("\n".join(f"| {' | '.join(line)} |" for line in lines))
    print_claims(found, given.json)


if __name__ == "__main__":
    main()
