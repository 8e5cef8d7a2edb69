"""The SMAC environments, called as SMAC's users, EPyMARL and MAPPO call them."""

import pickle

import numpy as np
import pytest

import vbattle
from tests.support.hash_policy import TRIO, choose, episode


def actions_in(env):
    masks = np.array(env.get_avail_actions(), np.int8)
    return np.array(list(map(choose, env.get_obs(), masks)))


def test_it_plays_the_episodes_of_the_gymnasium_environment():
    single, env = vbattle.gym_env(TRIO), vbattle.smac_env(TRIO, seed=1)
    sizes = env.get_env_info()
    for seed in 1, None:
        steps = episode(single, seed)
        observations, state = env.reset()
        assert np.shape(observations) == (sizes["n_agents"], sizes["obs_shape"])
        assert state.shape == (sizes["state_shape"],)
        for seen, reward, terminated, truncated, told in steps[1:]:
            *ending, info = env.step(actions_in(env))
            assert ending == [reward, terminated or truncated]
            assert np.array_equal(env.get_obs(), seen["observation"])
            assert np.array_equal(env.get_obs_agent(1), seen["observation"][1])
            assert env.get_avail_agent_actions(2) == seen["action_mask"][2].tolist()
            assert info["dead_allies"] == (~told["alive"]).sum()
            assert info["battle_won"] == (told["outcome"] == 1)
        assert np.array_equal(env.get_state(), single.state())
        with pytest.raises(vbattle.VBattleError, match="reset"):
            env.step([0, 0, 0])
    assert env.get_stats()["battles_game"] == 2


def test_a_win_is_counted():
    env = vbattle.smac_env(
        "duel", 1, set={"factions.blue.mind": {"use": "script", "actions": ["rest"]}}
    )
    env.reset()
    while not (step := env.step([env.layout.actions.index("action0 0")]))[1]:
        pass
    assert step[2] == {
        "battle_won": True,
        "episode_limit": False,
        "dead_allies": 0,
        "dead_enemies": 1,
    }
    assert env.get_stats()["win_rate"] == 1


@pytest.mark.parametrize(
    ("common", "scalarisation", "expected"),
    [(True, "sum", 3), (True, "mean", 1), (False, "sum", [1] * 3)],
)
def test_epymarl_gets_five_values_and_no_more_steps_than_the_limit(common, scalarisation, expected):
    options = {"common_reward": common, "reward_scalarisation": scalarisation}
    env = vbattle.smac_env(map_name=TRIO, seed=1, api="epymarl", set={"stop.ticks": 5}, **options)
    env = pickle.loads(pickle.dumps(env))
    assert env.reset()[1] == {}
    steps = [env.step([0, 0, 0]) for _ in range(env.episode_limit)]
    assert [step[1:4] for step in steps] == [
        (expected, False, late) for late in [False] * 4 + [True]
    ]
    assert [step[4]["episode_limit"] for step in steps] == [False] * 4 + [True]


def test_mappo_gets_everything_by_agent():
    env = vbattle.smac_env(TRIO, api="mappo")
    env.seed(1)
    sizes = env.observation_space[0][0], env.share_observation_space[0][0], env.action_space[0].n
    assert [np.shape(each) for each in env.reset()] == [(3, size) for size in sizes]
    dones, partly = np.zeros(3, bool), False
    while not dones.all():
        partly |= dones.any()
        *arrays, dones, infos, masks = env.step(actions_in(env)[:, None])
        assert [np.shape(each) for each in arrays] == [(3, sizes[0]), (3, sizes[1]), (3, 1)]
        assert (np.sum(masks, axis=1)[dones] == 1).all()
    assert partly
    assert [(each["bad_transition"], each["won"], each["battles_game"]) for each in infos] == [
        (False, False, 1)
    ] * 3


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"control": "all"}, "one faction"),
        ({"api": "pymarl"}, "smac, epymarl, mappo"),
        ({"api": "epymarl", "reward_scalarisation": "max"}, "sum or mean"),
        ({}, "record=FOLDER"),
    ],
)
def test_mistakes_are_named(options, complaint):
    with pytest.raises(vbattle.InputError, match=complaint):
        vbattle.smac_env("duel", **options).save_replay()
