"""The champion is the same in other processes, on a cluster, over a broker, and after a kill."""

import json
import shutil
import sys
import threading
from pathlib import Path

import pytest

import vbattle
from tests.evolution import known_optima
from tests.evolution.known_optima import SMALL, duel
from tests.support.runs import vbattle_command, write
from tests.support.services import route_url
from vbattle_broker.transport import connect
from vbattle_runner.minds.serve_mind import MindServer

SETTINGS = SMALL | {"fitness": "known_optima.py:margin", "against": ["blue", "random"]}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    shutil.copy(known_optima.__file__, tmp_path)
    monkeypatch.chdir(tmp_path)


def outcome(found):
    return found.options, found.genome, found.history, found.judged


def test_jobs_change_nothing():
    settings = SETTINGS | {"judge_battles": 8, "fast": duel(1, 4), "true_every": 2}
    here = vbattle.evolve("known_optima.py:WithBreeder", duel(), **settings)
    assert vbattle.evolve("known_optima.py:WithBreeder", duel(), **settings, jobs=2) == here


@pytest.mark.xdist_group("cluster")
def test_a_cluster_changes_nothing(cluster):
    here = vbattle.evolve("known_optima.py:WithBreeder", duel(), **SETTINGS)
    assert (
        vbattle.evolve("known_optima.py:WithBreeder", duel(), **SETTINGS, cluster=cluster) == here
    )


def test_a_command_is_tuned_as_its_class_is(broker):
    url = route_url(broker("rabbitmq-stomp"), "stomp")
    settings = SETTINGS | {"tune": "lean=0..1", "generations": 2, "population": 4, "battles": 2}
    settings |= {"against": "blue"}
    command = [sys.executable, "-m", "vbattle", "mind", "known_optima.py:MixedStrategy"]
    remote = vbattle.evolve({"command": command, "lean": 0.1}, duel(), **settings, broker=url)
    assert outcome(remote) == outcome(
        vbattle.evolve("known_optima.py:MixedStrategy", duel(), **settings)
    )


def test_a_mind_on_a_queue_is_tuned_and_then_given_its_champion(broker, monkeypatch):
    monkeypatch.setattr("vbattle_evolution.output_folder.OutputFolder.plot", lambda *_: None)
    url, stop = route_url(broker("rabbitmq-stomp"), "stomp"), threading.Event()
    settings = SETTINGS | {"tune": "lean=0..1", "generations": 2, "population": 4, "battles": 2}
    local = vbattle.evolve("known_optima.py:MixedStrategy", duel(), **settings)
    with connect(url) as transport:
        queues = (
            transport.destinations.requests("evolved"),
            transport.destinations.replies("evolved"),
        )
        client = MindServer("known_optima.py:MixedStrategy").client(transport, *queues)
        serving = threading.Thread(target=client.serve, args=[stop])
        serving.start()
        try:
            mind = {"remote": "evolved", "lean": 0.1}
            remote = vbattle.evolve(mind, duel(), **settings, broker=url, output="a")
            played = vbattle.run(
                duel(battles=4), set={"factions.red.mind": remote.mind}, broker=url
            )
        finally:
            stop.set()
            serving.join()
    assert outcome(remote) == outcome(local)
    assert (
        played.digest == vbattle.run(duel(battles=4), set={"factions.red.mind": local.mind}).digest
    )


def test_a_remote_mind_that_is_gone_stops_it(broker, monkeypatch):
    monkeypatch.setattr("vbattle_runner.minds.remote_minds._RESTARTS", 0)
    monkeypatch.setenv("SELF_SIGNAL", "SIGKILL")
    url = route_url(broker("rabbitmq-stomp"), "stomp")
    mind = {"command": [sys.executable, "-m", "vbattle", "mind", "known_optima.py:SelfSignalling"]}
    with pytest.raises(vbattle.VBattleError, match="the command of"):
        vbattle.evolve(mind, duel(lanes=4), **SMALL, tune="lean=0..1", broker=url, output="a")
    assert len(json.loads(Path("a/checkpoint.json").read_text())["history"]) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(("signal", "status"), [("SIGKILL", -9), ("SIGINT", 1)])
def test_the_command_resumes_to_the_same_champion(tmp_path, monkeypatch, signal, status):
    monkeypatch.setattr("vbattle_evolution.output_folder.OutputFolder.plot", lambda *_: None)
    scenario = write(tmp_path, duel())
    sizes = [f"--{key.replace('_', '-')}={value}" for key, value in SMALL.items()]
    words = ["evolve", "known_optima.py:SelfSignalling", "--on", scenario, *sizes]
    done = vbattle_command(*words, cwd=tmp_path, status=status, SELF_SIGNAL=signal)
    assert ("--resume" in done.stderr) == (signal == "SIGINT")
    assert len(json.loads(Path("evolved/checkpoint.json").read_text())["history"]) == 1
    resumed = vbattle.evolve(
        "known_optima.py:SelfSignalling", scenario, **SMALL, output="evolved", resume=True
    )
    assert outcome(resumed) == outcome(
        vbattle.evolve("known_optima.py:SelfSignalling", scenario, **SMALL)
    )
