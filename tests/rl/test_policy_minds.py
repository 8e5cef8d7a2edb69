"""A policy meets the same arrays as a mind, here or over a broker, as it did in training."""

import subprocess
import sys

import numpy as np
import pytest

import vbattle
from tests.support.hash_policy import HashPolicy, episode, fingerprints
from tests.support.paths import ROOT
from tests.support.services import route_url
from tests.support.simulated_run import ALICE, SimulatedBroker, full_scenario

HASH_POLICY = "tests.support.hash_policy:HashPolicy"


@pytest.fixture
def waves():
    HashPolicy.waves.clear()
    return HashPolicy.waves


def drain(waves):
    """Within a wave the order is the engine's, and in an environment that of the agents."""
    rows = sorted(row for wave in waves for row in wave)
    waves.clear()
    return rows


def fort(mind, **fields):
    scenario = full_scenario(mind, "soldier", battles=4, swap_sides=True, **fields)
    red = scenario["factions"]["red"]
    red["commander"] = red["units"][0]["commander"] = "captain"
    return scenario


def test_a_mind_is_handed_the_rows_that_the_environment_gives(waves):
    env = vbattle.gym_env(fort("random"))
    trained_on = [row for seed in (5, None, None, None) for row in fingerprints(episode(env, seed))]
    assert not vbattle.run(fort(HASH_POLICY), strict=True).faults
    assert drain(waves) == sorted(trained_on)
    assert len(set(trained_on)) > 200


def test_it_buys_the_same_reinforcements_as_the_environment_does(waves):
    env = vbattle.gym_env("flag", set={"stop.ticks": 40})
    steps = episode(env, seed=1)
    vbattle.run("flag", battles=1, set={"stop.ticks": 40}, minds={"red": HashPolicy}, strict=True)
    assert drain(waves) == sorted(fingerprints(steps))
    assert steps[-1][4]["alive"].sum() > 10


@pytest.mark.parametrize("encoding", ["json", "msgpack"])
def test_over_a_broker_it_is_handed_the_same_waves(waves, encoding):
    here = vbattle.run(fort(HASH_POLICY, lanes=4), strict=True)
    expected = list(waves)
    waves.clear()
    table = SimulatedBroker()
    table.serve("alice", HASH_POLICY, encoding=encoding)
    assert table.play(fort(ALICE, lanes=4), strict=True).digest == here.digest
    assert waves == expected
    assert len(waves[0]) == 4 * 5


def test_vbattle_mind_serves_it_on_a_real_broker(broker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    url = route_url(broker("activemq"), "activemq")
    mind = f"{ROOT / 'tests/support/hash_policy.py'}:HashPolicy"
    command = [sys.executable, "-m", "vbattle", "mind", mind, "--as", "alice", "--broker", url]
    with subprocess.Popen(command) as served:
        try:
            remote = vbattle.run(fort(ALICE, lanes=4, time="none"), broker=url, strict=True)
        finally:
            served.kill()
    assert remote.digest == vbattle.run(fort(HASH_POLICY, lanes=4)).digest


def test_as_an_opponent_it_sees_what_it_would_if_controlled(waves):
    changes = {"stop.ticks": 60}
    both = fingerprints(episode(vbattle.gym_env("skirmish", set=changes, control="all"), seed=2))
    env = vbattle.gym_env("skirmish", set=changes, minds={"blue": HashPolicy})
    red = fingerprints(episode(env, seed=2))
    assert sorted(red + drain(waves)) == sorted(both)

    vbattle.vector_env("skirmish", 5, minds={"blue": HashPolicy()}).reset(seed=1)
    assert [len(wave) for wave in waves] == [5 * 8]


def test_it_keeps_the_layout_and_observations_that_it_was_trained_with():
    shapes = set()

    def observe(view, usual):
        return np.append(usual, view.me.hp)

    class TrainedElsewhere(vbattle.PolicyMind):
        scenario = "skirmish-3v3-v1"
        layout = {"terrain": 2}

        def observe(self, view, observation):
            return observe(view, observation)

        def act(self, observations, masks):
            assert observations[:, -1].tolist() == [view.me.hp for view in self.views]
            shapes.add((observations.shape[1], masks.shape[1]))
            return (masks * np.arange(masks.shape[1])).argmax(axis=1)

    vbattle.run("siege", battles=2, minds={"red": TrainedElsewhere}, strict=True)
    env = vbattle.gym_env("skirmish-3v3-v1", layout={"terrain": 2}, observe=observe)
    assert shapes == {
        tuple(env.observation_space[key].shape[1] for key in ("observation", "action_mask"))
    }


@pytest.mark.parametrize(
    ("act", "complaint"),
    [
        (lambda self, observations, masks: 1 / 0, "ZeroDivisionError"),
        (lambda self, observations, masks: observations[:, 0], "1 whole numbers, not float32"),
        (lambda self, observations, masks: [0, 0], "1 whole numbers"),
        (lambda self, observations, masks: masks.argmin(axis=1), "rules out action"),
        (lambda self, observations, masks: [10**12], "rules out action"),
    ],
)
def test_its_mistakes_are_explained(act, complaint):
    mind = type("Clumsy", (vbattle.PolicyMind,), {"act": act})
    with pytest.raises(vbattle.VBattleError, match="fails at every decision") as failure:
        vbattle.run("bridge", battles=1, minds={"red": mind}, set={"stop.ticks": 5})
    assert complaint in str(failure.value)


@pytest.mark.parametrize(
    ("attributes", "complaint"),
    [({"scenario": "skirmish-3v3-v0"}, "skirmish-3v3-v0"), ({"layout": {"enemys": 2}}, "enemys")],
)
def test_a_wrong_scenario_or_layout_stops_the_run(attributes, complaint):
    mind = type("Lost", (HashPolicy,), attributes)
    with pytest.raises(vbattle.InputError, match=complaint):
        vbattle.run("bridge", battles=1, minds={"red": mind}, set={"stop.ticks": 5})
