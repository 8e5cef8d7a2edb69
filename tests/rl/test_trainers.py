"""TorchRL, SuperSuit and Stable-Baselines3 take the environments as they are."""

from itertools import pairwise

import numpy as np
import pytest

import vbattle
import vbattle.envs

pytestmark = [pytest.mark.trainers, pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL")]

SHORT = {"set": {"stop.ticks": 60}}


@pytest.mark.parametrize("flat", [False, True])
def test_torchrl_rolls_out_the_parallel_environment(flat):
    from torchrl.envs import PettingZooWrapper, check_env_specs

    env = vbattle.parallel_env("skirmish-3v3-v1", control="all", flat=flat, **SHORT)
    env = PettingZooWrapper(env, seed=1, return_state=True)
    check_env_specs(env)
    steps = env.rollout(150, break_when_any_done=False)
    assert steps["next", "done"].sum() >= 2
    for faction in "red", "blue":
        masks, active = steps[faction, "action_mask"], steps[faction, "info", "active"].bool()
        assert ((masks.sum(-1) > 1) == active).all() and not active.all()
        assert masks.gather(-1, steps[faction, "action"][..., None]).all()
        assert not steps["next", faction, "info", "refused"].any()


def test_torchrl_rolls_out_the_turn_based_environment():
    from torchrl.envs import PettingZooWrapper, check_env_specs

    env = PettingZooWrapper(vbattle.env("duel", **SHORT), use_mask=True, seed=1)
    check_env_specs(env)
    assert env.rollout(200)["next", "done"][-1]


def test_torchrl_rolls_out_the_vector_environment():
    from torchrl.envs import GymWrapper, check_env_specs

    env = vbattle.vector_env("skirmish-3v3-v1", 4, autoreset_mode="Disabled", **SHORT)
    env = GymWrapper(env, categorical_action_encoding=True)
    check_env_specs(env)
    steps = env.rollout(70, break_when_any_done=False)
    assert steps["next", "done"].any(1).all()
    assert steps["action_mask"][..., 0].all() and not steps["action_mask"].all()


def test_ppo_learns_on_supersuits_copies_and_the_masks_come_through():
    import supersuit
    from stable_baselines3 import PPO

    env = vbattle.parallel_env("skirmish-3v3-v1", flat=True, **SHORT)
    env = supersuit.frame_stack_v1(supersuit.agent_indicator_v0(env), 2)
    env = supersuit.pettingzoo_env_to_vec_env_v1(env)
    env = supersuit.concat_vec_envs_v1(env, 2, base_class="stable_baselines3")
    steps = []

    def note(local, _):
        steps.append((local["actions"], local["infos"], local["dones"]))
        return True

    model = PPO("MlpPolicy", env, n_steps=64, batch_size=64, n_epochs=1)
    before = model.policy.parameters_to_vector()
    model.learn(6 * 128, note)
    assert (model.policy.parameters_to_vector() != before).any()
    checks = [
        (told["active"] and not told["action_mask"][action], info["refused"])
        for (_, earlier, _), (actions, infos, dones) in pairwise(steps)
        for told, action, info, done in zip(earlier, actions, infos, dones, strict=True)
        if not done  # The info is then that of the next battle.
    ]
    assert set(checks) == {(False, False), (True, True)}
    assert any(dones.any() for *_, dones in steps)


def test_an_episode_ends_under_supersuits_black_death():
    import supersuit

    inner = vbattle.parallel_env("skirmish-3v3-v1", flat=True, set={"stop.ticks": 5})
    env, dones = supersuit.black_death_v3(inner), []
    env.reset(seed=1)
    while env.agents:
        dones.append(env.step(dict.fromkeys(env.agents, 0))[2]["red_0"])
    assert dones[-1] and not any(dones[:4])
    with pytest.raises(vbattle.VBattleError, match="reset"):
        inner.step({})


@pytest.mark.parametrize("scenario", ["duel-v1", "skirmish-3v3-v1"])
def test_maskable_ppo_takes_only_legal_actions(scenario):
    from sb3_contrib import MaskablePPO

    refused = []

    def note(local, _):
        refused.append(local["infos"][0]["refused"])
        return True

    env = vbattle.gym_env(scenario, flat=True, **SHORT)
    MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=1).learn(128, note)
    assert len(refused) == 128 and not np.any(refused)


def test_dqn_takes_the_duel_by_its_id():
    from stable_baselines3 import DQN

    model = DQN("MlpPolicy", "vbattle/duel-v2", buffer_size=500, learning_starts=50, seed=1)
    model.learn(300)
    assert model.ep_info_buffer and model.replay_buffer.rewards.any()
