"""A copy of an environment is a new one with the same options."""

import copy
import pickle
from functools import partial

import pytest
from gymnasium.utils.env_checker import data_equivalence

import vbattle
from tests.support.hash_policy import HashPolicy

MAKERS = {
    "vector_env": partial(vbattle.vector_env, num_envs=2, threads=2, autoreset_mode="SameStep"),
    "decision_env": partial(vbattle.decision_env, num_envs=2),
    "gym_env": vbattle.gym_env,
    "parallel_env": vbattle.parallel_env,
    "env": vbattle.env,
}
OPTIONS = {"flat": True, "layout": {"terrain": 2}, "set": {"stop.ticks": 90}, "maps": ["glade"]}


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
@pytest.mark.parametrize("maker", MAKERS)
def test_a_copy_has_the_same_options_and_battles_of_its_own(maker, clone):
    env = MAKERS[maker]("skirmish-3v3-v1", minds={"blue": HashPolicy()}, **OPTIONS)
    first = env.reset(seed=1) or env.last()
    state, twin = env.state(), clone(env)
    with pytest.raises(vbattle.VBattleError, match="reset"):
        twin.state()
    assert data_equivalence(twin.reset(seed=1) or twin.last(), first, exact=True)
    twin.reset()
    assert (env.state() == state).all()


def test_copies_of_a_seeded_environment_play_different_episodes(tmp_path):
    env = vbattle.gym_env("duel", record=tmp_path)
    env.reset(seed=1)
    for twin in copy.deepcopy(env), copy.deepcopy(env):
        twin.reset()
        while not any(twin.step([0])[2:4]):
            pass
    assert len({path.name.partition("-")[0] for path in tmp_path.iterdir()} - {"1"}) == 2
