"""The updates of PHC and WoLF, on tables with a single state."""

import pytest

from experiments.matrix_games import GAMES, make_learner, mean_error, starting_at
from vbattle_minds.tabular.learner_file import SavedRow
from vbattle_minds.tabular.learners import Phc, Wolf


@pytest.mark.parametrize("game", GAMES)
def test_wolf_converges_where_phc_circles(game):
    assert mean_error(game, "WoLF", seed=1) < 0.05
    assert mean_error(game, "PHC", seed=1) > 0.10


def test_the_policy_climbs_by_delta_but_never_below_zero():
    table = starting_at([0.02, 0.48, 0.5])
    Phc(alpha=0.5, delta=0.1).learning.learn(table, 0, 0b111, 2, 1)
    assert table.values(0) == [0, 0, 0.5]
    assert table.values(0, 1) == pytest.approx([0, 0.43, 0.57])


def test_an_illegal_choice_neither_gains_nor_loses():
    table = starting_at([0.4, 0.3, 0.3])
    table.load([SavedRow(state="the only state", values=[9, 0, 0])])
    Phc(delta=0.1).learning.learn(table, 0, 0b110, 2, 1)
    assert table.values(0, 1) == pytest.approx([0.4, 0.2, 0.4])


def test_wolf_climbs_fast_until_it_is_ahead_of_its_average():
    table, wolf = starting_at([0.5, 0.5]), Wolf(delta=0.01, losing=4)
    wolf.learning.learn(table, 0, 0b11, 0, 1)  # Level with its average, which counts as losing.
    assert table.values(0, 1) == pytest.approx([0.54, 0.46])
    wolf.learning.learn(table, 0, 0b11, 0, 1)
    assert table.values(0, 2) == pytest.approx([0.52, 0.48])
    assert table.values(0, 1) == pytest.approx([0.55, 0.45])


def test_rates_fall_with_the_number_of_updates():
    table, learner = starting_at([0.5, 0.5]), make_learner("PHC")
    learner.load({"version": 1, "updates": 1_000_000, "tables": {}})
    learner.learning.learn(table, 0, 0b11, 0, 1)
    assert table.values(0)[0] == pytest.approx(1 / 200)
    assert table.values(0, 1)[0] - 0.5 == pytest.approx(1 / 1_020_000)
