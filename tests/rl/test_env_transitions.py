"""By default every step is a true transition, which a trainer may take at face value."""

from itertools import combinations, pairwise

import numpy as np
import pytest

import vbattle
from tests.support.hash_policy import TRIO, actions_for, choose, episode
from tests.support.simulated_run import full_scenario


def test_each_living_agent_is_observed_and_paid_on_every_step():
    steps = episode(vbattle.gym_env(TRIO), seed=1)
    deaths = 0
    for (*_, before), (seen, reward, *ending, info) in pairwise(steps):
        assert (seen["observation"].any(axis=1) == info["alive"]).all()
        assert reward == pytest.approx(info["step_rewards"].mean())
        earned = info["step_rewards"] - any(ending) * info["outcome"]
        died = before["alive"] & ~info["alive"]
        assert (earned[~died] == info["ticks"] * info["alive"][~died]).all()
        assert (earned[died] > -10).all() and (earned[died] <= info["ticks"] - 10).all()
        deaths += died.sum()
    assert deaths == 3


@pytest.mark.parametrize(
    "scenario",
    ["flag-8v8-v1", full_scenario("soldier", "soldier", stop={"ticks": 250})],
    ids=["flag", "reinforcements"],
)
def test_the_steps_between_two_decisions_add_up_to_the_late_reward(scenario):
    terms = {"damage_dealt": 0.5, "alive": 0.25, "ally_death": -2}
    changes = {} if isinstance(scenario, str) else {"factions.red.reward": terms}
    prompt, late = (
        vbattle.vector_env(scenario, 3, set=changes, observe_busy=each) for each in (True, False)
    )
    seen, info = prompt.reset(seed=1)
    late.reset(seed=1)
    owed, endings = np.zeros(info["active"].shape), 0
    for _ in range(500):
        actions = actions_for(seen, info)
        seen, _, terminated, truncated, info = prompt.step(actions)
        assert all(np.array_equal(info[key], each) for key, each in late.step(actions)[4].items())
        owed += info["step_rewards"] - info["rewards"]
        assert abs(owed[info["active"] | (terminated | truncated)[:, None]]).max() < 1e-4
        endings += (terminated | truncated).sum()
    assert endings and owed.any()


def test_a_users_reward_function_sees_what_each_step_earned():
    usual = episode(vbattle.gym_env(TRIO), seed=1)
    doubled = episode(vbattle.gym_env(TRIO, reward=lambda view: 2 * view.reward), seed=1)
    for (_, reward, *_, info), (_, twice, *_, own) in zip(usual, doubled, strict=True):
        assert twice == pytest.approx(2 * reward)
        assert (own["step_rewards"] == 2 * info["step_rewards"]).all()
        assert (own["rewards"] == 2 * info["rewards"]).all()


def test_a_reset_forgets_what_a_users_function_has_yet_to_pay():
    env = vbattle.gym_env(TRIO, reward=lambda view: 1)
    env.reset(seed=1)
    env.step([1, 0, 1])
    assert env.reset()[1]["rewards"].tolist() == [1, 1, 1]


def test_a_side_whose_warriors_are_all_busy_is_shown_that_its_hold_is_broken():
    red = {"warriors": [{"warrior": "swordsman", "at": [1, 0]}]}
    red["objective"] = {"kind": "hold", "place": "flag", "ticks": 50}
    scenario = {
        "map": {"grid": "1 . . 2\n", "places": {"flag": [[1, 0], [2, 0]]}},
        "factions": {"red": red, "blue": {"warriors": ["swordsman"]}},
    }
    env = vbattle.gym_env(scenario, control="all")
    held, act = env.layout.features.index("held"), env.layout.actions.index
    env.reset(seed=1)
    seen, *_ = env.step([act("wait"), act("wait")])
    assert seen["observation"][0, held] > 0
    seen, *_, info = env.step([act("rest"), act("move 0")])
    assert (info["active"].tolist(), seen["observation"][0, held]) == ([False, True], 0)


@pytest.mark.parametrize("options", [{}, {"flat": True}, {"observe_busy": False}])
def test_pettingzoo_agents_have_the_same_keys_always_and_share_nothing(options):
    env = vbattle.parallel_env(TRIO, **options)
    steps = [env.reset(seed=1)]
    while env.agents:
        seen, *_, infos = env.step(env.sample_actions())
        steps.append((seen, infos))
    assert len({tuple(info) for _, infos in steps for info in infos.values()}) == 1
    dicts = [each for step in steps for part in step for each in part.values()]
    assert len(set(map(id, dicts))) == len(dicts)
    parts = [each for step in steps[-2:] for part in step for each in part.values()]
    values = [v for each in parts for v in (each.values() if isinstance(each, dict) else [each])]
    arrays = [each for each in values if isinstance(each, np.ndarray)]
    assert len(arrays) == 2 * 6 * 2 and all(array.flags.writeable for array in arrays)
    assert not any(np.shares_memory(*pair) for pair in combinations(arrays, 2))


def test_pettingzoo_gives_the_transitions_that_gymnasium_does():
    steps = episode(vbattle.gym_env(TRIO, control="all"), seed=3)
    env = vbattle.parallel_env(TRIO)
    seen, _ = env.reset(seed=3)
    for expected, *_, info in steps[1:]:
        actions = {agent: choose(*seen[agent].values()) for agent in env.agents}
        seen, rewards, *_, infos = env.step(actions)
        for key, rows in expected.items():
            assert np.array_equal([each[key] for each in seen.values()], rows)
        assert list(rewards.values()) == info["step_rewards"].tolist()
        for key in "active", "alive", "rewards", "elapsed", "refused":
            assert [each[key] for each in infos.values()] == info[key].tolist()
