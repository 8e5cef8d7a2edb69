"""The decision environment packs the rows that matter of what the vector environment gives."""

import numpy as np
import pytest

import vbattle
from tests.support.hash_policy import TRIO, HashPolicy, choose
from tests.support.simulated_run import full_scenario

OWN = {"observe": lambda view, usual: [view.me.hp, *usual], "reward": lambda view: view.reward + 1}


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ("duel-v1", {}),
        ("skirmish-3v3-v1", {"control": "all", "threads": 3}),
        ("skirmish-3v3-v1", {"minds": {"blue": HashPolicy}, "set": {"stop.ticks": 60}}),
        ("demo", {"control": ["pupil", "brute"]}),
        (TRIO, OWN | {"threads": 2}),
        (full_scenario("soldier", "soldier", stop={"ticks": 120}), {}),
    ],
    ids=["duel", "threads", "batched opponent", "absent agents", "own functions", "recruits"],
)
def test_its_rows_are_the_decisions_and_endings_of_the_vector_environment(scenario, options):
    env = vbattle.decision_env(scenario, 5, **options)
    full = vbattle.vector_env(scenario, 5, observe_busy=False, **options)
    (seen, info), (_, told) = env.reset(seed=2), full.reset(seed=2)
    assert info["first"].all()
    deciding, endings = told["active"].copy(), 0
    for _ in range(300):
        actions, spread = list(map(choose, *seen.values())), np.zeros(deciding.shape, int)
        spread.flat[info["id"]] = actions
        seen, rewards, terminated, truncated, info = env.step(actions)
        expected, _, *ends, told = full.step(spread)
        over = (ends[0] | ends[1])[:, None]
        rows = np.nonzero(told["active"] | (deciding & over))
        assert np.array_equal(rows, (info["env_id"], info["agent_id"]))
        assert np.array_equal(np.ravel_multi_index(rows, deciding.shape), info["id"])
        assert all(np.array_equal(seen[key], expected[key][rows]) for key in seen)
        assert np.array_equal(rewards, told["rewards"][rows])
        assert np.array_equal(info["elapsed"], told["elapsed"][rows])
        assert np.array_equal(info["first"], ~deciding[rows])
        assert np.array_equal(terminated | truncated, over[rows[0], 0])
        assert np.array_equal(truncated, ends[1][rows[0]] & told["alive"][rows])
        assert not (terminated & truncated).any()
        deciding = (deciding | told["active"]) & ~over
        endings += over.sum()
    assert endings and env.decisions == full.decisions
    assert np.array_equal(env.state(), full.state())


def test_each_agent_is_told_its_own_outcome():
    env = vbattle.decision_env("duel", 1, control="all")
    env.reset(seed=1)
    terminated = np.zeros(1, bool)
    while not terminated.any():
        _, rewards, terminated, _, info = env.step(env.sample_actions())
        assert not info["refused"].any()
    assert sorted(info["outcome"]) == [-1, 1] and (rewards == info["outcome"]).all()
    *_, info = env.step([99, 99])
    assert info["first"].all() and not info["outcome"].any()


def test_what_it_returns_is_the_callers_to_keep_or_change():
    def play(spoil):
        env, kept = vbattle.decision_env("skirmish-3v3-v1", 4, flat=True), []
        env.reset(seed=1)
        for _ in range(20):
            *arrays, info = env.step(env.sample_actions())
            for array in [*arrays, *info.values()]:
                kept.append(array.copy() if spoil else array)
                if spoil:
                    array.fill(0)
        return kept

    assert all(map(np.array_equal, play(False), play(True)))


def test_mistakes_are_named_and_change_nothing():
    env = vbattle.decision_env("duel", 2)
    with pytest.raises(vbattle.VBattleError, match="reset"):
        env.step([0, 0])
    env.reset(seed=1)
    for actions, complaint in ([0], r"shape \(2,\)"), ([0, 7], "no action 7"), ([0.0, 0], "whole"):
        with pytest.raises(vbattle.InputError, match=complaint):
            env.step(actions)
    assert env.decisions == 0
    with pytest.raises(vbattle.InputError, match="vector_env"):
        vbattle.decision_env("duel", 2, observe_busy=True)
