"""Punctuated anytime learning, where the fast scenario is wrong on purpose.

The fast duel's warriors have half the HP and never tire, so it says nothing of when to rest.
"""

import argparse
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, print_claims

WRONG = {
    f"factions.{faction}.warriors.0.{key}": value
    for faction in ("red", "blue")
    for key, value in {"hp": 50, "ep": 1000}.items()
}
WAYS: dict[str, dict[str, Any]] = {
    "fast alone": {"set": WRONG},
    "anytime": {"fast_set": WRONG, "true_every": 15},
    "direct": {},
    "direct, cut short": {"generations": 5},
}
SIZES = {"generations": 61, "population": 30, "battles": 40}
JUDGING_SEED = 1000


def learn(way: str, seed: int, quick: bool) -> tuple[float, int]:
    """The champion's share of wins in the true duel, and the true trials that it took."""
    settings: dict[str, Any] = SIZES | WAYS[way] | (dict.fromkeys(SIZES, 4) if quick else {})
    found = vbattle.evolve("fencer", against="fencer", seed=seed, judge_battles=0, **settings)
    judged = vbattle.run(
        "duel",
        battles=10 if quick else 10_000,
        seed=JUDGING_SEED + seed,
        set={"factions.red.mind": found.mind, "factions.blue.mind": "fencer", "replays": 0},
    )
    return judged.standing("red")["win_rate"], 0 if way == "fast alone" else found.trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first; tuning used those over 100")
    parser.add_argument("--seeds", type=int, default=5, help="how many")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.seeds)
    rates, trials = {}, {}
    for way in WAYS:
        rates[way], counts = zip(*(learn(way, seed, given.quick) for seed in seeds), strict=True)
        trials[way] = fmean(counts)
        if not given.json:
            each = " ".join(f"{rate:.1%}" for rate in rates[way])
            print(
                f"{way:<18}{trials[way]:>6,.0f} true trials, wins {fmean(rates[way]):.1%}: {each}"
            )
    lead = min(a - b for a, b in zip(rates["anytime"], rates["fast alone"], strict=True))
    share = trials["anytime"] / trials["direct"]
    found = [
        Claim(
            "on every seed, anytime learning ends ahead of the fast scenario alone", lead, lead > 0
        ),
        Claim("it takes at most a tenth of direct learning's true trials", share, share <= 0.1),
    ]
    print_claims(found, given.json)


if __name__ == "__main__":
    main()
