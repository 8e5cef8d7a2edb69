"""`mcts`: its strength, its repeatability and its legality."""

import pytest

import vbattle


def duel(jobs=1, **options):
    minds = {"factions.red.mind": {"use": "mcts", **options}, "factions.blue.mind": "fencer"}
    return vbattle.run("duel", battles=60, jobs=jobs, strict=True, set=minds)


def test_with_one_rollout_mcts_plays_as_its_model():
    fencers = vbattle.run("duel", battles=60, set={"factions.blue.mind": "fencer"})
    assert duel(rollouts=1).digest == fencers.digest


def test_search_improves_on_its_model():
    assert (
        duel(rollouts=100).standing("red")["win_rate"]
        > duel(rollouts=1).standing("red")["win_rate"] + 0.1
    )


def test_battles_do_not_depend_on_the_number_of_workers():
    assert duel(rollouts=20).digest == duel(rollouts=20, jobs=2).digest


@pytest.mark.parametrize("scenario", ["bridge", "skirmish", "flag", "alliances"])
@pytest.mark.parametrize("model", ["fencer", "random"])
def test_mcts_gives_only_legal_orders_on_a_map_under_fog(scenario, model):
    mind = {"use": "mcts", "rollouts": 12, "horizon": 15, "model": model}
    changes = {"factions.red.mind": mind, "fog": True, "stop.ticks": 150}
    results = vbattle.run(scenario, battles=2, series=1, strict=True, set=changes)
    assert results.battles == 2
