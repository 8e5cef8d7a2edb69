"""Ratings and comparisons are wrong no more often than they say, on battles whose truth is known.

Each archer kills with one hit and both shoot at once, until one falls. If an archer of strength s
hits with chance s / (1 + s/2), it takes s / (s + t) of the points from one of strength t, with
draws as halves. That is exactly the Bradley-Terry model, so the true ratings are known.
"""

import argparse
import math
from collections import Counter
from statistics import fmean

import vbattle
from reporting import Claim, print_claims

ELOS = {"first": 200, "second": 80, "third": 0, "fourth": -30, "fifth": -250}
ALPHA = BETA = 0.05
MARGIN = 50


def archer(*elos: float) -> dict[str, object]:
    """With one shot for each rating."""
    strengths = [0.3 * 10 ** (elo / 400) for elo in elos]
    shots = {
        f"shot{i}": {"kind": "offensive", "ap": 1, "hit": s / (1 + s / 2), "damage": {"hp": 1}}
        for i, s in enumerate(strengths)
    }
    return {"name": "archer", "hp": 1, "ep": 0, "rest": {"ap": 1, "recover": 1}, "actions": shots}


def shooting(shot: int) -> dict[str, object]:
    return {"use": "script", "actions": [f"shot{shot}"]}


def rating_errors(seeds: range, battles: int = 1000) -> tuple[list[float], float]:
    """How far each rating was from the truth, and the share of intervals that held it."""
    factions = {
        name: {"warriors": [archer(elo)], "mind": shooting(0)} for name, elo in ELOS.items()
    }
    league = {"battles": battles, "pairing": "random", "replays": 0, "factions": factions}
    rated = [rating for seed in seeds for rating in vbattle.run(league, seed=seed).ratings]
    errors = [rating["elo"] - ELOS[rating["faction"]] for rating in rated]
    return errors, fmean(r["low"] <= ELOS[r["faction"]] <= r["high"] for r in rated)


class Forwards(vbattle.Mind):
    """Picks at random. Its twin reads the same die backwards, so that the two are exactly equal,
    yet the battles of a pair do not simply mirror each other."""

    stateless = True
    verbs = ("shot0", "shot1")

    def decide(self, view: vbattle.View) -> str:
        return self.verbs[view.dice.below(2)]


class Backwards(Forwards):
    verbs = ("shot1", "shot0")


def verdicts(a, b, elos: tuple[float, float], seeds: range, **terms) -> Counter[str]:
    army = {"warriors": [archer(*elos)]}
    scenario = {"battles": 200, "factions": {"left": army, "right": army}}
    terms = {"alpha": ALPHA, "beta": BETA} | terms
    return Counter(vbattle.compare(a, b, scenario, seed=seed, **terms).verdict for seed in seeds)


def false_winners(seeds: range, cap: int = 2000, alpha: float = ALPHA) -> float:
    """A tiny margin keeps the test looking after every pair, right up to the cap."""
    found = verdicts(
        Forwards, Backwards, (-300, 300), seeds, margin=1, max_battles=cap, alpha=alpha
    )
    return (found["A"] + found["B"]) / len(seeds)


def false_winners_among_learners(seeds: range, series: int = 50, alpha: float = ALPHA) -> float:
    found = verdicts(
        "wolf", "wolf", (-300, 300), seeds, margin=1, learn=20, max_battles=20 * series, alpha=alpha
    )
    return (found["A"] + found["B"]) / len(seeds)


def at_the_margin(seeds: range) -> Counter[str]:
    """A is stronger by just the margin, which is the hardest gap not to call even."""
    return verdicts(shooting(0), shooting(1), (MARGIN, 0), seeds, margin=MARGIN)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, default=400, help="how many")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.seeds)

    _, covered = rating_errors(seeds)
    slack = 3 * math.sqrt(0.95 * 0.05 / (len(seeds) * (len(ELOS) - 1)))
    worst = max(map(abs, rating_errors(seeds[:1], battles=1_000_000)[0]))
    plain, learning = false_winners(seeds), false_winners_among_learners(seeds)
    missed = at_the_margin(seeds)["even"] / len(seeds)
    is_covered = abs(covered - 0.95) < slack
    found = [
        ("a million battles recover every rating to within 2 Elo", worst, worst < 2),
        ("95% intervals hold the true rating 95% of the time", covered, is_covered),
        ("equal minds get a winner at most 5% of the time", plain, plain <= ALPHA),
        ("equal learners get a winner at most 5% of the time", learning, learning <= ALPHA),
        ("minds a margin apart are called even at most 5% of the time", missed, missed <= BETA),
    ]
    print_claims(map(Claim._make, found), given.json)


if __name__ == "__main__":
    main()
