"""The judging of a champion and of the initial mind, on seeds that training never used."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from vbattle_analysis.intervals import across_series, wilson
from vbattle_evolution.evaluation import Evaluate, Evaluation, EvaluationResult, Individual
from vbattle_evolution.matchups import Matchup
from vbattle_world.seeds import derive_seed


def judge(
    evaluate: Evaluate,
    index: int,
    matchup: Matchup,
    minds: dict[str, Individual],
    battles: int,
    seed: int,
) -> dict[str, Any]:
    """Play each of `minds` in the matchup at `index`, and return a summary under the mind's name.

    Each mind plays at least `battles` battles, in at least two series. A series is as long as in
    training, since the strength of a mind that learns depends on that length.
    """
    count = max(-(-battles // matchup.plan.tournament.battles), 2)
    seeds = [derive_seed("judging", seed, number) for number in range(count)]
    return {
        name: _summary(evaluate([Evaluation(index, each, mind) for each in seeds]), matchup)
        for name, mind in minds.items()
    }


def _summary(results: Sequence[EvaluationResult], matchup: Matchup) -> dict[str, Any]:
    tournament = matchup.plan.tournament
    wins = [result.wins for result in results]
    sizes = [result.wins + result.losses + result.draws for result in results]
    rate = sum(wins) / sum(sizes)
    # The battles of a side-swapped meeting share a seed, so they count as one observation.
    per_meeting = tournament.sides_per_battle if tournament.swap_sides else 1
    low, high = wilson(rate, sum(sizes) / per_meeting)
    if results[0].has_learner:
        interval = across_series(wins, sizes)
        low, high = min(low, interval[0]), max(high, interval[1])
    return {
        "wins": sum(wins),
        "losses": sum(result.losses for result in results),
        "draws": sum(result.draws for result in results),
        "win_rate": rate,
        "low": low,
        "high": high,
        "fitness": fmean(result.fitness for result in results),
    }
