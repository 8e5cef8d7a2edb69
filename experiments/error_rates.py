"""The error rates of ratings and comparisons, on battles whose true ratings are known.

Each archer kills with one hit and both shoot at once, until one falls. If an archer of strength s
hits with probability s / (1 + s/2), it takes s / (s + t) of the points from one of strength t, with
draws as halves. That is exactly the Bradley-Terry model.
"""

import math
from argparse import Namespace
from collections import Counter
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, Findings, Parser, report, seeds_of

ELOS = {"first": 200, "second": 80, "third": 0, "fourth": -30, "fifth": -250}
ALPHA = BETA = 0.05
MARGIN = 50


def archer(*elos: float) -> dict[str, object]:
    """A warrior with an action for each rating: `shot0`, `shot1` and so on."""
    strengths = [0.3 * 10 ** (elo / 400) for elo in elos]
    shots = {
        f"shot{i}": {"kind": "offensive", "ap": 1, "hit": s / (1 + s / 2), "damage": {"hp": 1}}
        for i, s in enumerate(strengths)
    }
    return {"name": "archer", "hp": 1, "ep": 0, "rest": {"ap": 1, "recover": 1}, "actions": shots}


def shooting(shot: int) -> dict[str, object]:
    """A mind that always takes that shot."""
    return {"use": "script", "actions": [f"shot{shot}"]}


def rating_errors(seeds: range, battles: int = 1000) -> tuple[list[float], float]:
    """Each rating's error in Elo, and the share of intervals that held the true rating."""
    factions = {
        name: {"warriors": [archer(elo)], "mind": shooting(0)} for name, elo in ELOS.items()
    }
    league = {"battles": battles, "pairing": "random", "replays": 0, "factions": factions}
    rated = [rating for seed in seeds for rating in vbattle.run(league, seed=seed).ratings]
    errors = [rating["elo"] - ELOS[rating["faction"]] for rating in rated]
    return errors, fmean(r["low"] <= ELOS[r["faction"]] <= r["high"] for r in rated)


class Forwards(vbattle.Mind):
    """A mind that picks one of two shots at random."""

    stateless = True
    verbs = ("shot0", "shot1")

    def decide(self, view: vbattle.View) -> str:
        return self.verbs[view.dice.below(2)]


class Backwards(Forwards):
    """An exact equal of `Forwards`, which takes the other shot on the same random number.

    The two battles of a pair therefore do not simply mirror each other.
    """

    verbs = ("shot1", "shot0")


def verdicts(a: Any, b: Any, elos: tuple[int, int], seeds: range, **settings: Any) -> Counter[str]:
    """How often `vbattle.compare` gives each verdict, over the seeds."""
    army = {"warriors": [archer(*elos)]}
    scenario = {"battles": 200, "factions": {"left": army, "right": army}}
    settings = {"alpha": ALPHA, "beta": BETA} | settings
    return Counter(vbattle.compare(a, b, scenario, seed=seed, **settings).verdict for seed in seeds)


def false_winners(seeds: range, cap: int = 2000, alpha: float = ALPHA) -> float:
    """The share of comparisons of equal minds that name a winner.

    A tiny margin keeps the test looking after every pair, right up to `cap` battles.
    """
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
    """The verdicts when A is stronger by exactly the margin, the hardest gap not to call even."""
    return verdicts(shooting(0), shooting(1), (MARGIN, 0), seeds, margin=MARGIN)


def ratings(options: Namespace) -> Findings:
    seeds = seeds_of(options)
    errors, _ = rating_errors(seeds[:1], options.battles)
    worst = max(map(abs, errors))
    yield Claim(f"{options.battles:,} battles give every rating to within 2 Elo", worst, worst < 2)
    _, coverage = rating_errors(seeds)
    standard_error = math.sqrt(0.95 * 0.05 / (len(seeds) * (len(ELOS) - 1)))
    claim = "95% intervals hold the true rating 95% of the time"
    yield Claim(claim, coverage, abs(coverage - 0.95) < 3 * standard_error)


def comparisons(options: Namespace) -> Findings:
    seeds = seeds_of(options)
    rate = false_winners(seeds)
    yield Claim("equal minds get a winner at most 5% of the time", rate, rate <= ALPHA)
    rate = false_winners_among_learners(seeds)
    yield Claim("equal learners get a winner at most 5% of the time", rate, rate <= ALPHA)
    rate = at_the_margin(seeds)["even"] / len(seeds)
    yield Claim("minds a margin apart are called even at most 5% of the time", rate, rate <= BETA)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, {"ratings": ratings, "comparisons": comparisons})
    parser.add_seeds(400)
    parser.add_size("battles", 1_000_000, quick=2000, help="in the one long run")
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
