"""Elo ratings, and the coverage of their intervals in simulations with known strengths."""

import math
import random
import statistics
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from tests.support.sample_records import make_run
from vbattle_analysis.ratings import ELO, ratings
from vbattle_analysis.scores import SamplingDesign
from vbattle_schemas.errors import InputError
from vbattle_schemas.records.results import Outcome

TRUTH = {"a": 250, "b": 60, "c": 0, "d": -90, "e": -220}


def meetings(one, other, wins, losses, draws=0, series=0):
    results = (1, 2, wins), (2, 1, losses), (0, 0, draws)
    return [Outcome(series, (one, other), *result) for result in results if result[2]]


def rate(outcomes, anchor=None, **design):
    return ratings([(outcomes, SamplingDesign(**design))], anchor)


def win_probability(gap):
    return 1 / (1 + 10 ** (-gap / 400))


def league(rng, battles, strengths=TRUTH, draws=0.0, series=0):
    outcomes = []
    for one, other in combinations(strengths, 2):
        score = win_probability(strengths[one] - strengths[other])
        drawn = draws * 2 * min(score, 1 - score)
        counts = rng.multinomial(battles, [score - drawn / 2, 1 - score - drawn / 2, drawn])
        outcomes += meetings(one, other, *counts.tolist(), series)
    return outcomes


def duels(rng):
    return [(league(rng, 40), SamplingDesign())]


def few_duels(rng):
    return [(league(rng, 3), SamplingDesign())]


def mostly_draws(rng):
    return [(league(rng, 40, draws=0.7), SamplingDesign())]


def pairs_that_the_seed_decides(rng):
    doubled = [o._replace(battles=2 * o.battles) for o in league(rng, 20)]
    return [(doubled, SamplingDesign(swapped=True))]


def free_for_all(rng):
    weights = np.array([10 ** (elo / 400) for elo in TRUTH.values()])
    wins = rng.multinomial(400, weights / weights.sum()).tolist()
    outcomes = [Outcome(0, tuple(TRUTH), 1 << i, 31 - (1 << i), n) for i, n in enumerate(wins) if n]
    return [(outcomes, SamplingDesign())]


def changing_alliances(rng):
    outcomes = []
    for one, other in combinations(combinations(TRUTH, 2), 2):
        if set(one).isdisjoint(other):
            gap = statistics.mean(map(TRUTH.get, one)) - statistics.mean(map(TRUTH.get, other))
            wins = int(rng.binomial(40, win_probability(gap)))
            outcomes += [
                Outcome(0, one + other, 3, 12, wins),
                Outcome(0, one + other, 12, 3, 40 - wins),
            ]
    sides = [{"alliance": name} for name in ("north", "north", "south", "south")]
    return [(outcomes, SamplingDesign.of(make_run(tournament={"sides": sides})))]


def learners(rng, design=SamplingDesign(learners=["a", "d"])):  # noqa: B008
    """Each series, in a run of its own, leaves the learners at another strength."""
    offsets = ({name: rng.normal(0, 50) for name in "ad"} for _ in range(6))
    strengths = ({name: elo + each.get(name, 0) for name, elo in TRUTH.items()} for each in offsets)
    return [(league(rng, 300, each), design) for each in strengths]


def coverage(simulate, trials=200):
    rng = np.random.default_rng(1)
    covered = []
    for _ in range(trials):
        for name, rating in ratings(simulate(rng)).items():
            low = -math.inf if rating.low is None else rating.low
            covered.append(low <= TRUTH[name] <= (math.inf if rating.high is None else rating.high))
    return statistics.mean(covered)


SIMULATIONS = [
    duels,
    few_duels,
    mostly_draws,
    pairs_that_the_seed_decides,
    free_for_all,
    changing_alliances,
    learners,
]


@pytest.mark.parametrize("simulate", SIMULATIONS)
def test_intervals_cover_known_strengths_as_often_as_they_claim(simulate):
    assert 0.93 <= coverage(simulate) <= 0.975


def test_learners_taken_for_independent_would_not_be_covered():
    assert coverage(lambda rng: learners(rng, SamplingDesign()), 40) < 0.7


def test_many_battles_recover_the_strengths():
    rated = rate(league(np.random.default_rng(1), 1_000_000, draws=0.3))
    assert {name: rating.elo for name, rating in rated.items()} == pytest.approx(TRUTH, abs=1)
    assert list(rated) == list(TRUTH)


def test_two_factions_get_the_textbook_log_odds_interval():
    rating = rate(meetings("a", "b", 750, 250), anchor="b")["a"]
    half_width = 1.96 * ELO * math.sqrt(1 / 750.5 + 1 / 250.5)
    assert rating.elo == pytest.approx(ELO * math.log(750.5 / 250.5), abs=0.01)
    assert rating.high - rating.elo == pytest.approx(half_width, abs=0.05)


def test_neither_order_nor_sides_nor_the_split_into_runs_matters():
    outcomes = league(np.random.default_rng(2), 30, draws=0.3)
    swapped = [Outcome(0, o.lineup[::-1], o.losers, o.winners, o.battles) for o in outcomes]
    random.Random(1).shuffle(swapped)
    assert ratings([(swapped[:7], SamplingDesign()), (swapped[7:], SamplingDesign())]) == rate(
        outcomes
    )


@pytest.mark.parametrize("battles", [1, 100, 2_000_000_000])
def test_the_unbeaten_and_the_winless_are_finite_and_bounded_on_one_side(battles):
    chain = [o for one, other in ("ab", "bc", "cd") for o in meetings(one, other, battles, 0)]
    rated = rate(chain)
    assert list(rated) == ["a", "b", "c", "d"]
    assert (rated["a"].high, rated["d"].low) == (None, None)
    assert rated["a"].low < rated["a"].elo == pytest.approx(-rated["d"].elo, abs=0.1)
    assert rated["a"].interval.startswith("at least")


def test_factions_that_no_battles_link_are_rated_apart():
    rated = rate(
        meetings("a", "b", 9, 1) + meetings("x", "y", 6, 4) + meetings("y", "z", 5, 5), anchor="z"
    )
    assert Counter(rating.group for rating in rated.values()) == {0: 3, 1: 2}
    assert (rated["z"].elo, rated["z"].group, rated["a"].elo) == (0, 0, -rated["b"].elo)


def test_allies_that_never_part_share_their_alliance_s_rating():
    lineup = ("a", "x", "b", "y")
    outcomes = [Outcome(0, lineup, 0b0101, 0b1010, 30), Outcome(0, lineup, 0b1010, 0b0101, 10)]
    rated = rate(outcomes, alliances={"a": "north", "b": "north", 1: "south", 3: "south"})
    assert rated["a"] == rated["b"]
    assert rated["a"].elo == pytest.approx(rate(meetings("a", "x", 30, 10))["a"].elo, abs=3)


def test_one_series_of_a_learner_gives_a_rating_but_no_interval():
    rating = rate(meetings("a", "b", 900, 100), learners=["a"])["b"]
    assert (rating.low, rating.high, rating.method) == (None, None, None)
    assert rating.elo < -150


def test_series_that_agree_exactly_do_not_claim_certainty():
    outcomes = meetings("a", "b", 6, 4) + meetings("a", "b", 6, 4, series=1)
    assert rate(outcomes, learners=["a"])["a"].low <= rate(outcomes)["a"].low < 0


def test_nothing_to_rate_and_an_unknown_anchor():
    assert rate([]) == {}
    with pytest.raises(InputError, match="Did you mean 'fencer'"):
        rate(meetings("fencer", "b", 1, 1), anchor="fence")


def test_nobody_has_an_upper_bound_above_an_anchor_that_never_scored():
    rated = rate(meetings("a", "b", 6, 4) + meetings("b", "c", 30, 0), anchor="c")
    assert [rating.high for rating in rated.values()] == [None, None, 0]
    assert rated["b"].low > 0


def test_two_that_only_draw_with_each_other_have_no_lower_bound():
    outcomes = (
        meetings("a", "b", 6, 4) + meetings("b", "c", 5, 5) + meetings("x", "y", 0, 0, draws=9)
    )
    rated = rate(outcomes + meetings("c", "x", 9, 0))
    assert [name for name, rating in rated.items() if rating.low is None] == ["x", "y"]
    assert all(rating.high is not None for rating in rated.values())
