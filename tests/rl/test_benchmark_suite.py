"""A benchmark's name stands for one task for good."""

import hashlib

import numpy as np
import pytest

import vbattle
from tests.support.hash_policy import SCENARIOS, actions_for
from vbattle_rl.benchmarks import BENCHMARKS

# If one of these changes, published results no longer compare: undo it, or add the next version.
DIGESTS = {
    ("duel-v1", None): "5af9feeeef981489",
    ("skirmish-3v3-v1", "training"): "fa8062cf25f39f73",
    ("skirmish-3v3-v1", "held-out"): "5b1c1d285d56d07b",
    ("flag-8v8-v1", "training"): "9d10c7b8e4d4e455",
    ("flag-8v8-v1", "held-out"): "6756f45d1957cbdb",
    ("battle-80v80-v1", "training"): "217185e0d973395b",
    ("battle-80v80-v1", "held-out"): "1f0fc7457181cd50",
    ("duel-v2", "training"): "5d992a4ad3ce71be",
    ("duel-v2", "held-out"): "d566565b79f46dbf",
    ("skirmish-3v3-v2", "training"): "77c263769ad3fd90",
    ("skirmish-3v3-v2", "held-out"): "1bfa70df0236002d",
    ("flag-8v8-v2", "training"): "9708d6dde80628e5",
    ("flag-8v8-v2", "held-out"): "a9a88d6ac90e2cc5",
    ("battle-80v80-v2", "training"): "ab362bed1a17b624",
    ("battle-80v80-v2", "held-out"): "1f7fd9095fa8cad1",
}
VERSION_2 = [name for name in BENCHMARKS if name.endswith("-v2")]


def digest_of(benchmark, maps):
    """Covers all that a learner is given, on every map. Small battles are played to the end."""
    count, steps = (16, 30) if "80v80" in benchmark else (16, 200)
    env = vbattle.vector_env(benchmark, count, maps=maps, observe_busy=False)
    digest = hashlib.sha256(repr((env.layout.features, env.layout.actions)).encode())
    observation, info = env.reset(seed=1)
    for _ in range(steps):
        observation, *ending, info = env.step(actions_for(observation, info))
        shown = observation["observation"][info["active"]]
        for array in (shown, observation["action_mask"], *ending, info["rewards"], info["elapsed"]):
            digest.update(array.tobytes())
        digest.update(env.state()[0].tobytes())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("benchmark", "maps"), DIGESTS)
def test_a_benchmark_never_changes(benchmark, maps):
    assert digest_of(benchmark, maps) == DIGESTS[benchmark, maps]


def test_every_versioned_scenario_is_guarded():
    versioned = {name for name in SCENARIOS if name.rpartition("-v")[2].isdigit()}
    assert versioned == set(BENCHMARKS) == {benchmark for benchmark, _ in DIGESTS}


def test_no_held_out_map_is_met_in_training():
    def maps(**options):
        env = vbattle.vector_env("skirmish-3v3-v1", 32, render_mode="ansi", **options)
        env.reset(seed=1)
        return {
            "".join(text.splitlines()[1:10]).translate({49: ".", 50: "."}) for text in env.render()
        }

    training, held_out = maps(), maps(maps="held-out")
    assert len(training) == len(held_out) == 8
    assert not training & held_out


def test_evaluation_tells_the_grades_apart():
    scores = [
        vbattle.evaluate("skirmish-3v3-v1", mind, battles=90) for mind in ("random", "veteran")
    ]
    assert [score["battles"] for score in scores] == [96, 96]
    assert scores[0]["win_rate"] < 0.1 < 0.6 < scores[1]["win_rate"]


def columns(env, wanted):
    return [index for index, name in enumerate(env.state_features) if wanted(name)]


def first_states(env, resets):
    env.reset(seed=1)
    return np.concatenate([(env.reset(), env.state())[1] for _ in range(resets)])


def distinct(rows):
    return {row.tobytes() for row in rows}


@pytest.mark.parametrize("benchmark", VERSION_2)
def test_each_episode_draws_its_armies_starts_and_map(benchmark):
    env = vbattle.vector_env(benchmark, 10, observe_busy=False)
    states = first_states(env, 100)
    kinds = states[:, columns(env, lambda name: ".is_" in name)]
    ours, theirs = np.hsplit(kinds, 2)
    assert np.array_equal(ours, theirs)
    assert len(distinct(ours)) >= min(5 ** len(env.agents), 1000) * 0.9
    places = states[:, columns(env, lambda name: name.endswith((".x", ".y")))]
    assert len(distinct(np.hstack([kinds, places]))) > 900
    assert len(distinct(states[:, columns(env, lambda name: name.startswith("cell"))])) == 32


def test_the_seed_draws_the_first_map_too():
    env = vbattle.vector_env("duel-v2", 1)
    cells = columns(env, lambda name: name.startswith("cell"))
    assert (
        len(distinct((env.reset(seed=seed), env.state()[0, cells])[1] for seed in range(20))) > 10
    )


@pytest.mark.parametrize("benchmark", ["duel-v2", "skirmish-3v3-v2"])
def test_no_held_out_map_of_version_2_is_met_in_training(benchmark):
    def maps(name):
        env = vbattle.vector_env(benchmark, 10, maps=name)
        states = first_states(env, 30)
        return distinct(states[:, columns(env, lambda name: name.startswith("cell"))])

    assert len(maps("training") | maps("held-out")) == 64


def test_a_policy_has_the_benchmark_s_actions_without_naming_it():
    class Idle(vbattle.PolicyMind):
        def act(self, observations, masks):
            widths.add(masks.shape[1])
            return np.zeros(len(masks), int)

    widths = set()
    vbattle.run("duel-v2", minds={"red": Idle}, battles=1, strict=True)
    actions = vbattle.gym_env("duel-v2").layout.actions
    assert widths == {len(actions)}
    assert not {"approach", "advance"} & set(actions)


def test_neither_side_of_version_2_is_favoured():
    red = vbattle.run(
        "skirmish-3v3-v2", battles=2000, set={"factions.red.mind": "veteran"}
    ).standing("red")
    assert abs(red["wins"] - red["losses"]) < 3 * 2000**0.5
