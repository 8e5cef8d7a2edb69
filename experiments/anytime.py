"""An experiment on punctuated anytime learning, with a fast scenario that is wrong on purpose.

The fast duel's warriors have half the HP and never tire, so it says nothing of when to rest.
"""

from argparse import Namespace
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, Findings, Heading, Parser, differences, plain, report, seeds_of

FAST_DUEL = {
    f"factions.{faction}.warriors.0.{key}": value
    for faction in ("red", "blue")
    for key, value in {"hp": 50, "ep": 1000}.items()
}
METHODS: dict[str, dict[str, Any]] = {
    "fast alone": {"set": FAST_DUEL},
    "anytime": {"fast_set": FAST_DUEL, "true_every": 15},
    "direct": {},
    "direct, cut short": {"generations": 5},
}
SIZES = {"generations": 61, "population": 30, "battles": 40}
TEST_SEED_OFFSET = 1000


def learn(method: str, seed: int, quick: bool) -> tuple[float, int]:
    """The champion's win rate in the true duel, and the number of true trials that it took."""
    settings: dict[str, Any] = SIZES | METHODS[method] | (dict.fromkeys(SIZES, 4) if quick else {})
    evolution = vbattle.evolve("fencer", against="fencer", seed=seed, judge_battles=0, **settings)
    test = vbattle.run(
        "duel",
        battles=10 if quick else 10_000,
        seed=TEST_SEED_OFFSET + seed,
        set={"factions.red.mind": evolution.mind, "factions.blue.mind": "fencer", "replays": 0},
    )
    return test.standing("red")["win_rate"], 0 if method == "fast alone" else evolution.trials


def methods(options: Namespace) -> Findings:
    seeds = seeds_of(options)
    yield Heading(["Learning", "True trials", *(f"Seed {seed}" for seed in seeds), "Mean"])
    rates, trials = {}, {}
    for name in METHODS:
        rates[name], counts = zip(*(learn(name, s, options.quick) for s in seeds), strict=True)
        trials[name] = fmean(counts)
        yield name, plain(trials[name], ",.0f"), *map(plain, rates[name]), plain(fmean(rates[name]))
    lead = min(differences(rates["anytime"], rates["fast alone"]))
    yield Claim("on every seed, anytime learning ends ahead of the fast duel alone", lead, lead > 0)
    cost = trials["anytime"] / trials["direct"]
    yield Claim("it takes at most a tenth of direct learning's true trials", cost, cost <= 0.1)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, methods)  # Tuning used the seeds above 100.
    parser.add_seeds(5)
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
