"""Rewards, endings, resets, the user's own functions, recording, and mistakes."""

import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import vbattle
from tests.support.hash_policy import TRIO, actions_for, choose, episode, fingerprint, fingerprints
from vbattle_recorder.replay_files import read_replay
from vbattle_runner.verify_replay import first_difference


def test_death_terminates_and_the_last_tick_truncates():
    *_, (_, reward, terminated, truncated, info) = episode(vbattle.gym_env("duel"), seed=1)
    assert (reward, terminated, truncated, info["outcome"]) == (-1, True, False, -1)
    steps = episode(vbattle.gym_env("duel", set={"stop.ticks": 20}), seed=1)
    observation, reward, terminated, truncated, info = steps[-1]
    assert (reward, terminated, truncated, info["outcome"]) == (0, False, True, 0)
    assert observation["observation"].any()  # To bootstrap from.
    assert sum(step[4]["ticks"] for step in steps) == 20


def test_each_warrior_is_paid_for_the_ticks_since_it_last_decided_and_the_dead_at_the_end():
    steps = episode(vbattle.gym_env(TRIO, observe_busy=False), seed=1)
    infos = [step[4] for step in steps]
    for _, reward, *_, info in steps[1:-1]:
        assert (info["rewards"] == info["elapsed"]).all()
        assert ((info["elapsed"] > 0) == info["active"]).all()
        assert reward == pytest.approx(info["rewards"].mean())
    assert (sum(info["elapsed"] for info in infos) == sum(info["ticks"] for info in infos)).all()
    assert not infos[-1]["alive"].any()
    assert not infos[-2]["alive"].all()
    assert (infos[-1]["rewards"] <= infos[-1]["elapsed"] - 10 - 1).all()


def test_every_kind_of_environment_gives_the_same_battle():
    steps = episode(vbattle.gym_env(TRIO, control="all"), seed=3)
    totals = sum(step[4]["rewards"] for step in steps).tolist()

    env = vbattle.parallel_env(TRIO)
    observations, infos = env.reset(seed=3)
    seen, earned = [], dict.fromkeys(env.agents, 0)
    while env.agents:
        assert env.active_agents == [agent for agent in env.agents if infos[agent]["active"]]
        rows = {agent: observations[agent].values() for agent in env.active_agents}
        seen += [fingerprint(*row) for row in rows.values()]
        observations, rewards, _, _, infos = env.step({a: choose(*row) for a, row in rows.items()})
        earned = {agent: earned[agent] + rewards[agent] for agent in earned}
    assert (seen, list(earned.values())) == (fingerprints(steps), totals)
    assert infos["red_0"]["outcome"] == -infos["blue_0"]["outcome"] == steps[-1][4]["outcome"]
    assert [info["alive"] for info in infos.values()] == steps[-1][4]["alive"].tolist()

    env = vbattle.env(TRIO)
    env.reset(seed=3)
    seen, earned = [], dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        earned[agent] += reward
        if not (terminated or truncated):
            seen.append(fingerprint(*observation.values()))
        env.step(None if terminated or truncated else choose(*observation.values()))
    assert (seen, list(earned.values())) == (fingerprints(steps), totals)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_each_way_of_resetting_gives_the_same_episodes(mode):
    single = vbattle.gym_env("duel-v1")
    expected = [episode(single, seed) for seed in (1, None, None)]
    env = vbattle.vector_env("duel-v1", 1, autoreset_mode=mode)
    observation, info = env.reset(seed=1)
    for steps in expected:
        assert (observation["observation"][0] == steps[0][0]["observation"]).all()
        for step in steps[1:]:
            observation, reward, terminated, _, info = env.step(actions_for(observation, info))
            assert (reward[0], terminated[0], info["ticks"][0]) == (*step[1:3], step[4]["ticks"])
        if mode == "SameStep":
            assert (info["final_obs"][0]["observation"] == steps[-1][0]["observation"]).all()
            assert info["final_info"]["outcome"][0] == steps[-1][4]["outcome"]
        elif mode == "NextStep":
            observation, reward, terminated, _, info = env.step(env.sample_actions())
            assert not reward[0] and not terminated[0]
        else:
            with pytest.raises(vbattle.VBattleError, match="reset it"):
                env.step(env.sample_actions())
            observation, info = env.reset(options={"reset_mask": terminated})


def test_gymnasiums_wrappers_work_on_the_vector_environment():
    env = DictInfoToList(RecordEpisodeStatistics(vbattle.vector_env("duel", 4)))
    env.reset(seed=1)
    infos = [info for _ in range(100) for info in env.step(env.unwrapped.sample_actions())[4]]
    ended = [info for info in infos if "episode" in info]
    assert ended
    assert all(info["episode"]["r"] == info["outcome"] for info in ended)


def test_observations_are_written_over_only_on_request():
    for copy in True, False:
        env = vbattle.vector_env("duel", 2, copy=copy)
        first, _ = env.reset(seed=1)
        second, *_ = env.step(env.sample_actions())
        assert np.array_equal(first["observation"], second["observation"]) != copy


def test_a_faction_that_sits_a_battle_out_has_no_agents_in_it():
    env = vbattle.parallel_env("demo", control=["pupil", "brute"])
    met = []
    for seed in (1, *[None] * 6):
        env.reset(seed=seed)
        met.append(env.agents)
    assert met.count(["pupil_0"]) == met.count(["brute_0"]) == 3
    assert ["pupil_0", "brute_0"] in met


def test_users_functions_replace_observations_and_rewards():
    env = vbattle.gym_env(
        TRIO,
        observe=lambda view, usual: [view.me.hp, usual[0]],
        reward=lambda view: 2 * view.reward,
        observe_busy=False,
    )
    assert env.observation_space["observation"].shape == (3, 2)
    observation, _ = env.reset(seed=1)
    assert observation["observation"].tolist() == [[68, 0], [60, 0], [40, 0]]
    observation, reward, _, _, info = env.step([1, 0, 1])
    assert observation["observation"] == pytest.approx(np.array([[0, 0], [60, 1 / 400], [0, 0]]))
    assert (info["rewards"].tolist(), reward) == ([0, 2, 0], pytest.approx(2 / 3))


def test_recorded_episodes_are_replays_that_verify(tmp_path):
    env = vbattle.gym_env(TRIO, record=tmp_path / "episodes", record_every=2)
    for seed in 7, None, None:
        episode(env, seed)
    paths = sorted((tmp_path / "episodes").iterdir())
    assert [path.name for path in paths] == ["7-0.vbr", "7-2.vbr"]
    replay = read_replay(paths[1])
    assert replay.minds == ["agent", "novice"]
    assert first_difference(replay) is None


@pytest.mark.parametrize("scenario", ["duel", "bridge"])
def test_renderings_follow_the_battle(scenario):
    text, picture = (vbattle.gym_env(scenario, render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=1)
    assert text.render().startswith("tick 0\n") and "\n2 blue " in text.render()
    picture.reset(seed=1)
    before = picture.render()
    episode(picture, seed=1)
    assert before.dtype == np.uint8 and before.shape == picture.render().shape
    assert (before != picture.render()).any()


def test_an_action_that_the_mask_rules_out_is_a_short_wait():
    env = vbattle.gym_env("bridge")
    env.reset(seed=1)
    *_, info = env.step([env.layout.actions.index("action0 0")])
    assert (info["refused"].tolist(), info["ticks"]) == ([True], 1)


@pytest.mark.parametrize("actions", [[[7], [0]], [[0], [-1]], [[0.5], [0]], [0], "jab"])
def test_what_is_no_action_changes_nothing(actions):
    env = vbattle.vector_env("duel", 2)
    env.reset(seed=1)
    with pytest.raises(vbattle.InputError, match="action"):
        env.step(actions)
    assert env.decisions == 0
    assert env.step([[0], [0]])[4]["ticks"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("scenario", "options", "complaint"),
    [
        ("duel", {"control": "rde"}, "no faction 'rde'.*red"),
        ("duel", {"control": []}, "at least one faction"),
        ("duel", {"layout": {"enemy": 2}}, "no 'enemy'.*enemies"),
        ("duel", {"layout": {"enemies": 0}}, "layout: enemies"),
        ("duel", {"layout": {"has_map": True}}, "with a map"),
        ("duel", {"maps": "held-out"}, "generated map"),
        ("duel", {"render_mode": "human"}, "ansi or rgb_array"),
        ("duel", {"set": {"stop.ticks": 0}}, "ended before"),
        ("stack", {"control": "soldier"}, "give it as a `command`"),
    ],
)
def test_mistakes_are_named(scenario, options, complaint):
    with pytest.raises(vbattle.InputError, match=complaint):
        vbattle.vector_env(scenario, 2, **options).reset()


@pytest.mark.parametrize("action", [{}, {"blue_0": 0.5}, {"blue_0": 7}, {"blue_0": 10**30}])
def test_a_parallel_step_needs_an_action_from_each_active_agent(action):
    env = vbattle.parallel_env("duel")
    env.reset(seed=1)
    with pytest.raises(vbattle.InputError, match="no action"):
        env.step({"red_0": 0} | action)
    assert list(env.sample_actions()) == env.active_agents == ["red_0", "blue_0"]


def test_an_opponents_error_stops_the_training():
    class Broken(vbattle.Mind):
        def decide(self, view):
            return 1 / 0

    with pytest.raises(vbattle.VBattleError, match=r"(?s)mind of blue.*ZeroDivisionError"):
        vbattle.gym_env("duel", minds={"blue": Broken}).reset()
