"""The win rate of `mcts` against `fencer` in the bundled duel, as its budget grows."""

from argparse import Namespace

import vbattle
from reporting import Claim, Findings, Heading, Parser, plain, report

BUDGETS = (12, 50, 200)


def win_rate(options: Namespace, **mcts: object) -> float:
    minds = {"factions.red.mind": {"use": "mcts", **mcts}, "factions.blue.mind": "fencer"}
    results = vbattle.run(
        "duel", battles=options.battles, seed=options.seed, strict=True, set=minds
    )
    return results.standing("red")["wins"] / options.battles


def budgets(options: Namespace) -> Findings:
    yield Heading(["Rollouts", "Wins"])
    rates = []
    for budget in BUDGETS:
        rates.append(win_rate(options, rollouts=budget))
        yield str(budget), plain(rates[-1])
    yield f"{BUDGETS[-1]}, with `model: random`", plain(win_rate(options, model="random"))
    yield Claim("mcts beats fencer at least 65%", rates[-1], rates[-1] >= 0.65)
    rising = rates == sorted(set(rates))
    yield Claim("mcts wins more with each larger budget", rates[-1] - rates[0], rising)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, budgets, seed=101)  # The mind was tuned on seed 1.
    parser.add_size("battles", 1000, quick=10, help="for each row")
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
