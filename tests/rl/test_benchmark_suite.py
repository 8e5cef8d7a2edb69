"""A benchmark's name stands for one task for good."""

import hashlib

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
}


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
