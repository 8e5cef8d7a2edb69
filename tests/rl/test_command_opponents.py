"""A stateless program as an environment's opponent."""

import gc
import os
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import vbattle
from vbattle_broker.protocol.engine_side.channel import Channel

REPORTING = """
import os, pathlib, vbattle

pathlib.Path("pid").write_text(str(os.getpid()))

class Reporting(vbattle.Mind):
    stateless = True
    open = 0

    def begin(self, bout):
        self.open += 1
        assert self.open <= 4, "a bout was never ended"

    def decide(self, view):
        return "dance" if os.path.exists("misbehave") else "rest"

    def end(self, bout):
        self.open -= 1
        assert not os.path.exists("fail"), "tripped"
"""


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reporting.py").write_text(REPORTING)


def command(mind):
    return {"command": [sys.executable, "-m", "vbattle", "mind", mind, "--once"]}


def against(mind):
    return {"factions.blue.mind": mind}


def is_running():
    try:
        os.kill(int(Path("pid").read_text()), 0)
    except ProcessLookupError:
        return False
    return True


def history(env):
    """All that an environment returns, through every kind of reset in mid-battle."""
    told = []
    with closing(env):
        some = {"reset_mask": np.arange(env.num_envs) % 2 == 0}
        for how in ({"seed": 3}, {}, {"options": some}, {"seed": 4}, {}):
            told.append(env.reset(**how)[0]["observation"].tobytes())
            for _ in range(60):
                seen, *ends, info = env.step(env.sample_actions())
                arrays = [*seen.values(), *ends, info["rewards"], info["ticks"], env.state()]
                told.append(b"".join(array.tobytes() for array in arrays))
    return told


@pytest.mark.parametrize(
    ("scenario", "mind", "threads", "options"),
    [
        ("duel-v1", "fencer", 1, {}),
        ("duel-v1", "random", 3, {"autoreset_mode": "SameStep"}),
        ("skirmish-3v3-v1", "soldier", 2, {"maps": ["glade", {"generate": "field", "seed": 1}]}),
    ],
)
def test_a_program_plays_as_it_would_in_process(scenario, mind, threads, options):
    local = history(vbattle.vector_env(scenario, 5, set=against(mind), **options))
    env = vbattle.vector_env(scenario, 5, threads=threads, set=against(command(mind)), **options)
    assert len(set(local)) > 250
    assert history(env) == local


def test_one_turn_has_the_requests_of_every_battle(monkeypatch):
    sizes, send = [], Channel.send
    monkeypatch.setattr(Channel, "send", lambda it: (sizes.append(len(it.builder)), send(it)))
    with closing(vbattle.vector_env("duel", 50, set=against(command("fencer")))) as env:
        env.reset(seed=1)
    assert (env.agents, sizes) == (["red_0"], [50])


@pytest.mark.parametrize("make", [vbattle.gym_env, vbattle.parallel_env, vbattle.env])
def test_closing_stops_the_program(make):
    env = make("duel-v1", set=against(command("reporting.py")))
    env.reset(seed=1)
    assert is_running()
    env.close()
    env.close()
    assert not is_running()
    with pytest.raises(vbattle.VBattleError, match="closed"):
        env.reset()


def test_dropping_the_environment_stops_the_program_and_the_collector_is_left_alone():
    thresholds = gc.get_threshold()
    env = vbattle.vector_env("duel-v1", 4, threads=2, set=against(command("reporting.py")))
    env.reset(seed=1)
    assert is_running() and gc.get_threshold() == thresholds
    del env
    assert not is_running()


def test_abandoned_bouts_are_ended_and_faults_are_raised():
    with closing(vbattle.vector_env("duel", 4, set=against(command("reporting.py")))) as env:
        for _ in range(5):
            env.reset()
        for file, words in ("misbehave", "'dance' was refused"), ("fail", "tripped"):
            Path(file).touch()
            with pytest.raises(vbattle.VBattleError, match=words):
                env.reset()
            Path(file).unlink()
            assert env.reset()[1]["active"].all()


def test_a_program_that_is_not_stateless_is_refused_and_stopped():
    Path("reporting.py").write_text(REPORTING.replace("stateless = True", "stateless = False"))
    with pytest.raises(vbattle.InputError, match=r"blue\.mind.*only if it is stateless"):
        vbattle.gym_env("duel", set=against(command("reporting.py")))
    assert not is_running()


def test_a_remote_name_is_refused():
    with pytest.raises(vbattle.InputError, match="give it as a `command`"):
        vbattle.gym_env("duel", control="red", set=against({"remote": "alice"}))
