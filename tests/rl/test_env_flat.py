"""With `flat=True` an observation is one array, and the mask is in the info."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import NormalizeObservation
from pettingzoo.test import api_test, parallel_api_test

import vbattle
from vbattle_rl.benchmarks import BENCHMARKS


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize(("scenario", "shape"), [("duel-v1", ()), ("skirmish-3v3-v1", (3,))])
def test_it_holds_what_the_dict_does(scenario, shape, mode):
    options = {"autoreset_mode": mode, "set": {"stop.ticks": 40}}
    flat, usual = (vbattle.vector_env(scenario, 4, flat=each, **options) for each in (True, False))
    assert flat.single_observation_space.shape == (*shape, len(flat.layout.features))
    assert flat.single_action_space.shape == shape
    flat.reset(seed=1), usual.reset(seed=1)
    for _ in range(60):
        actions = flat.sample_actions()
        (values, *_, info), (seen, *_) = flat.step(actions), usual.step(actions)
        assert actions in flat.action_space and values in flat.observation_space
        assert info["action_mask"].shape[:-1] == info["active"].shape == (4, *shape)
        assert np.array_equal(values.ravel(), seen["observation"].ravel())
        assert np.array_equal(info["action_mask"].ravel(), seen["action_mask"].ravel())


def test_a_single_warrior_has_a_discrete_space():
    env = vbattle.gym_env("bridge", flat=True)
    assert env.action_space == spaces.Discrete(len(env.layout.actions))
    check_env(env, skip_render_check=True)
    _, info = env.reset(seed=1)
    for _ in range(5):
        *_, info = env.step(env.action_space.sample(info["action_mask"]))
        assert not info["refused"]


def test_gymnasium_can_normalise_it():
    env = NormalizeObservation(vbattle.vector_env("skirmish-3v3-v1", 8, flat=True))
    env.reset(seed=1)
    assert abs(env.step(env.unwrapped.sample_actions())[0]).max() > 1


def test_pettingzoo_accepts_it():
    options = {"flat": True, "set": {"stop.ticks": 30}}
    api_test(vbattle.env("skirmish-3v3-v1", **options), num_cycles=15)
    parallel_api_test(vbattle.parallel_env("skirmish-3v3-v1", **options), num_cycles=15)


def test_each_benchmark_has_a_gymnasium_id():
    env = gymnasium.make("vbattle.envs:vbattle/duel-v2", render_mode="ansi")
    check_env(env.unwrapped)
    assert env.reset(seed=1)[0].shape == (len(env.unwrapped.layout.features),)
    assert {f"vbattle/{name}" for name in BENCHMARKS} <= set(gymnasium.registry)
    envs = gymnasium.make_vec("vbattle/skirmish-3v3-v2", 2, maps=["glade"], flat=False)
    assert envs.reset(seed=1)[0]["action_mask"].shape == (2, 3, len(envs.layout.actions))
