"""A vector environment gives the same results on any number of threads."""

import numpy as np
import pytest

import vbattle
from tests.support.generated_tournaments import tournament


class CallCounter(vbattle.Mind):
    """A mind whose orders depend on the order of all its calls."""

    calls = 0

    def decide(self, view):
        self.calls += 1
        return view.choices[self.calls % len(view.choices)]


def history(scenario, threads, steps=150, **options):
    env = vbattle.vector_env(scenario, 7, threads=threads, **options)
    seen, info = env.reset(seed=3)
    told = []
    for _ in range(steps):
        actions = env.sample_actions()
        seen, *ends, info = env.step(actions)
        arrays = [actions, *seen.values(), *ends, *info.values(), env.state()]
        told.append(b"".join(array.tobytes() for array in arrays))
    return told, env.decisions


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ("skirmish-3v3-v1", {"control": "all"}),
        ("flag-8v8-v1", {"observe_busy": False}),
        ("duel-v1", {"set": {"factions.blue.mind": "wolf"}}),
        ("skirmish-3v3-v1", {"minds": {"blue": CallCounter}}),
        ("company", {}),
        *((tournament(seed), {}) for seed in range(6)),
    ],
)
def test_the_number_of_threads_changes_nothing(scenario, options):
    alone = history(scenario, 1, **options)
    assert len(set(alone[0])) > 100
    assert history(scenario, 2, **options) == alone
    assert history(scenario, 16, **options) == alone


def test_an_error_on_a_worker_thread_is_raised_and_the_environment_can_be_reset(tmp_path):
    env = vbattle.vector_env("duel-v1", 8, threads=4, record=tmp_path / "replays")
    env.reset(seed=1)
    (tmp_path / "replays").rmdir()
    with pytest.raises(vbattle.VBattleError):
        for _ in range(2000):
            env.step(env.sample_actions())
    assert np.any(env.reset(seed=1)[1]["active"])


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", 10**6])
def test_a_bad_number_of_threads_is_refused(threads):
    with pytest.raises(vbattle.InputError, match="threads is a whole number"):
        vbattle.vector_env("duel-v1", 2, threads=threads)
