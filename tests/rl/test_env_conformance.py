"""PettingZoo's and Gymnasium's own checks, on every bundled scenario."""

import warnings
from functools import partial

import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import vbattle
from tests.support.hash_policy import SCENARIOS
from vbattle_rl.benchmarks import BENCHMARKS
from vbattle_runner.tournament.loader import load_tournament


@pytest.fixture(params=SCENARIOS)
def scenario(request):
    """Cut short, so that the checks reach the end of a battle, and on one map."""
    ticks = {"melee": 2, "league": 100}.get(request.param, 12)
    hexmap = load_tournament(request.param).document.data.get("map")
    maps = [hexmap] if request.param in BENCHMARKS and hexmap else None
    return {"scenario": request.param, "set": {"stop.ticks": ticks}, "maps": maps}


@pytest.fixture(autouse=True)
def only_expected_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for expected in (
            "Observation space for each agent probably should be",  # It is a Dict, for the mask.
            "Observation is not a NumPy array",  # The same, to older versions of PettingZoo.
            "Observation numpy array is all zeros",  # That of a dead or busy warrior.
            "No agents present but not all possible_agents",  # Not all are in every battle.
            "We recommend agents to be named",  # A faction's name may have capitals.
            ".*Not able to test alternative render modes",  # It is not made by gymnasium.make.
        ):
            warnings.filterwarnings("ignore", expected)
        yield


def test_pettingzoo_accepts_the_turn_based_environment(scenario):
    pair = [vbattle.env(**scenario) for _ in range(2)]
    api_test(pair[0], num_cycles=15)
    seed_test(pair.pop, num_cycles=15)


def test_pettingzoo_accepts_the_parallel_environment(scenario):
    pair = [vbattle.parallel_env(**scenario) for _ in range(2)]
    parallel_api_test(pair[0], num_cycles=15)
    parallel_seed_test(pair.pop, num_cycles=15)


def test_gymnasium_accepts_the_single_environment(scenario):
    check_env(vbattle.gym_env(**scenario, render_mode="ansi"))


@pytest.mark.parametrize("name", ["duel", "bridge"])
def test_pettingzoo_accepts_battles_that_are_fought_out(name):
    api_test(vbattle.env(name, render_mode="rgb_array"))
    parallel_api_test(vbattle.parallel_env(name, observe_busy=False))
    seed_test(partial(vbattle.env, name))
