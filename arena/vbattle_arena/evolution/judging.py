"""Measures a champion beside the mind that it came from, on dice that neither has met."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from vbattle_analysis.intervals import across_series, wilson
from vbattle_arena.evolution.rings import Ring
from vbattle_arena.evolution.trials import Fight, Heat, Individual, Score
from vbattle_world.dice import derive_seed

USUAL_JUDGES = {
    "mind": ("fencer", "veteran", "novice", "random"),
    "commander": ("captain", "random"),
}
"""For each slot, the judges by default: those of these that it was not trained against."""


def judge(
    fight: Fight, index: int, ring: Ring, minds: dict[str, Individual], battles: int, seed: int
) -> dict[str, Any]:
    """In series as long as those of training, since a mind that learns depends on their length."""
    count = max(-(-battles // ring.plan.tournament.battles), 2)
    seeds = [derive_seed("judging", seed, number) for number in range(count)]
    return {
        name: _standing(fight([Heat(index, each, mind) for each in seeds]), ring)
        for name, mind in minds.items()
    }


def _standing(scores: Sequence[Score], ring: Ring) -> dict[str, Any]:
    tournament = ring.plan.tournament
    wins = [score.wins for score in scores]
    sizes = [score.wins + score.losses + score.draws for score in scores]
    rate = sum(wins) / sum(sizes)
    legs = tournament.sides_per_battle if tournament.swap_sides else 1  # They share their dice.
    low, high = wilson(rate, sum(sizes) / legs)
    if scores[0].has_learner:
        ends = across_series(wins, sizes)
        low, high = min(low, ends[0]), max(high, ends[1])
    return {
        "wins": sum(wins),
        "losses": sum(score.losses for score in scores),
        "draws": sum(score.draws for score in scores),
        "win_rate": rate,
        "low": low,
        "high": high,
        "fitness": fmean(score.fitness for score in scores),
    }
