"""Measures a champion beside the mind that it came from, on dice that neither has met."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from vbattle_analysis.intervals import across_series, wilson
from vbattle_evolution.evaluation import Evaluation, EvaluationResult, Fight, Individual
from vbattle_evolution.matchups import Matchup
from vbattle_world.seeds import derive_seed


def judge(
    fight: Fight, index: int, ring: Matchup, minds: dict[str, Individual], battles: int, seed: int
) -> dict[str, Any]:
    """In series as long as those of training, since a mind that learns depends on their length."""
    count = max(-(-battles // ring.plan.tournament.battles), 2)
    seeds = [derive_seed("judging", seed, number) for number in range(count)]
    return {
        name: _standing(fight([Evaluation(index, each, mind) for each in seeds]), ring)
        for name, mind in minds.items()
    }


def _standing(results: Sequence[EvaluationResult], ring: Matchup) -> dict[str, Any]:
    tournament = ring.plan.tournament
    wins = [result.wins for result in results]
    sizes = [result.wins + result.losses + result.draws for result in results]
    rate = sum(wins) / sum(sizes)
    legs = tournament.sides_per_battle if tournament.swap_sides else 1  # They share their dice.
    low, high = wilson(rate, sum(sizes) / legs)
    if results[0].has_learner:
        ends = across_series(wins, sizes)
        low, high = min(low, ends[0]), max(high, ends[1])
    return {
        "wins": sum(wins),
        "losses": sum(result.losses for result in results),
        "draws": sum(result.draws for result in results),
        "win_rate": rate,
        "low": low,
        "high": high,
        "fitness": fmean(result.fitness for result in results),
    }
