"""How `mcts` fares against `fencer` in the bundled duel, as its budget grows."""

import argparse

import vbattle
from reporting import Claim, print_claims

BUDGETS = (12, 50, 200)


def win_rate(mind: dict[str, object], battles: int, seed: int) -> float:
    minds = {"factions.red.mind": {"use": "mcts", **mind}, "factions.blue.mind": "fencer"}
    results = vbattle.run("duel", battles=battles, seed=seed, strict=True, set=minds)
    return results.standing("red")["wins"] / battles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=101, help="it was tuned on seed 1")
    parser.add_argument("--battles", type=int, default=1000)
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    rates = [win_rate({"rollouts": budget}, given.battles, given.seed) for budget in BUDGETS]
    found = [
        Claim("mcts beats fencer at least 65%", rates[-1], rates[-1] >= 0.65),
        Claim(
            "it wins more with each larger budget",
            rates[-1] - rates[0],
            rates == sorted(set(rates)),
        ),
    ]
    if not given.json:
        for budget, rate in zip(BUDGETS, rates, strict=True):
            print(f"{budget:>4} rollouts: wins {rate:.1%}")
        blind = win_rate({"model": "random"}, given.battles, given.seed)
        print(f"{BUDGETS[-1]:>4} rollouts, with model: random: wins {blind:.1%}")
    print_claims(found, given.json)


if __name__ == "__main__":
    main()
