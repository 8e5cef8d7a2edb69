"""Minds as processes, on real brokers."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest

import vbattle
from tests.support.paths import ROOT
from tests.support.services import route_url
from tests.support.simulated_run import ALICE, duel, full_scenario
from tests.support.waiting import eventually
from vbattle_broker.protocol.engine_side import handshake
from vbattle_broker.protocol.engine_side.name_claims import NameClaims
from vbattle_broker.transport import connect
from vbattle_launch.mind_process import MindProcess, settings_for
from vbattle_recorder.store import Store
from vbattle_runner.minds.serve_mind import MindServer
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.errors import InputError, VBattleError

VBATTLE = [sys.executable, "-m", "vbattle"]
STATELESS = f"{ROOT / 'tests/support/protocol_minds.py'}:StatelessMind"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VBATTLE_BROKER", raising=False)


@pytest.fixture
def url(broker, activemq):
    return route_url(broker("activemq"), "activemq")


@contextmanager
def served_as_alice(url, use, encoding="json"):
    """Serve a mind as alice, on a thread."""
    stop = threading.Event()
    with connect(url) as transport, ThreadPoolExecutor() as pool:
        names = transport.destinations
        server = MindServer(use, encoding=encoding)
        client = server.client(transport, names.requests("alice"), names.replies("alice"))
        serving = pool.submit(client.serve, stop)
        try:
            yield
        finally:
            stop.set()
            serving.result()


def answer_one(client, instance, answered, message):
    if not answered.is_set() and instance in message.body:
        client.receive(message)
        answered.set()


def is_alive(pid):
    status = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return status.returncode == 0 and not status.stdout.strip().startswith("Z")


@pytest.mark.parametrize("encoding", ["json", "msgpack"])
@pytest.mark.parametrize("route", ["rabbitmq-stomp", "rabbitmq-amqp", "activemq"])
def test_the_digest_is_the_same_over_each_broker(route, encoding, broker):
    server = broker(route)
    engine_url = route_url(server, route)
    fields = {"battles": 6, "lanes": 3, "stop": {"ticks": 60}}
    with served_as_alice(f"{server.url}?{engine_url.partition('?')[2]}", "wolf", encoding):
        for tournament in (duel, lambda red, **fields: full_scenario(red, "random", **fields)):
            remote = vbattle.run(tournament(ALICE, **fields), broker=engine_url, jobs=2)
            assert remote.digest == vbattle.run(tournament("wolf", **fields)).digest
            assert not remote.faults


def test_a_mind_that_thinks_for_three_heartbeats_stays_connected(url, caplog):
    Path("slow.py").write_text(
        "import time, vbattle\n"
        "class Slow(vbattle.Mind):\n"
        "    def decide(self, view):\n"
        "        time.sleep(3.2 if view.tick == 0 else 0)\n"
        "        return 'rest'\n"
    )
    with served_as_alice(f"{url}&heartbeat=1", "slow.py"):
        assert not vbattle.run(duel(battles=1, stop={"ticks": 30}), broker=url).faults
    assert "waiting for the broker" not in caplog.text


def test_a_command_is_started_logged_and_stopped_with_its_children(rabbitmq):
    rabbitmq.start()
    Path("home").mkdir()
    script = "sleep 600 & echo $! $$ > pids; echo Building; exec vbattle mind fencer"
    command = ["sh", "-c", script, f"stomp://me:{rabbitmq.password}@127.0.0.1:1"]
    Path("home/duel.json").write_text(json.dumps(duel({"command": command})))
    engine_url = f"{route_url(rabbitmq, 'amqp')}&stomp={rabbitmq.port}"
    run = subprocess.run(
        [*VBATTLE, "run", "home/duel.json", "--json"],
        env=os.environ | {"VBATTLE_BROKER": engine_url},
        capture_output=True,
        text=True,
    )
    assert json.loads(run.stdout)["digest"] == vbattle.run(duel("fencer")).digest, run.stderr
    log = Path("vbattle-logs/red.log").read_text()
    assert log.startswith("Building") and "the tournament is over" in log
    eventually(lambda: not any(map(is_alive, Path("home/pids").read_text().split())))
    with Store("vbattle.db").open() as store:
        stored = store.run().model_dump_json() + str(store.replay(store.run().key, 0, 0).minds)
    assert "me:***@" in stored
    assert rabbitmq.password not in stored + log + run.stderr


def test_a_command_that_dies_at_once_is_reported_with_the_end_of_its_log(url):
    command = ["sh", "-c", "echo $VBATTLE_BROKER; printf 'no such module\\033[2J'; exit 3"]
    with pytest.raises(VBattleError, match=r"(?s)status 3.*:\*\*\*@.*no such module") as failure:
        vbattle.run(duel({"command": command}), broker=url)
    assert "\x1b" not in str(failure.value)
    for command, words in (("no-such-program", "not installed"), ("node 'x", "quotation")):
        with pytest.raises(InputError, match=words):
            vbattle.run(duel({"command": command}), broker=url)


def test_a_command_that_keeps_crashing_is_restarted_and_then_is_absent(url, caplog, monkeypatch):
    monkeypatch.setattr("vbattle_runner.minds.remote_minds._RESTARTS", 1)
    Path("frail.py").write_text(
        "import os, vbattle\n"
        "class Frail(vbattle.Mind):\n"
        "    def decide(self, view):\n"
        "        return os._exit(9) if view.bout.number else 'rest'\n"
    )
    tournament = duel({"command": "vbattle mind frail.py"}, battles=5, time="none")
    with pytest.raises(vbattle.VBattleError, match="exited with status 9"):
        vbattle.run(tournament, broker=url)
    results = vbattle.run(tournament | {"time": {"absent": "forfeit"}}, broker=url)
    assert results.standing("blue")["wins"] == 5
    assert (caplog.text.count("started again"), caplog.text.count("forfeits the rest")) == (2, 1)


def test_a_remote_name_serves_one_run_at_a_time(url):
    with connect(url) as transport:
        NameClaims(transport, ["alice"], "first", 0).take(time.sleep)
        with pytest.raises(vbattle.VBattleError, match="'alice' is in use by run first"):
            vbattle.run(duel(), broker=url)


def test_the_engine_says_whom_it_waits_for_and_a_hundred_disconnections_leave_nothing(
    url, caplog, monkeypatch
):
    monkeypatch.setattr(handshake, "CHECK_SECONDS", 0.001)  # Or each restart takes 1 s.
    caplog.set_level("INFO")
    threads, files = threading.active_count(), len(list(Path("/dev/fd").iterdir()))
    tournament = duel(battles=40, time="none")
    server = MindServer(STATELESS)
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(vbattle.run, tournament, broker=url)
        eventually(lambda: "waiting for the mind alice" in caplog.text)
        for _ in range(100):
            answered = threading.Event()
            with connect(url) as transport:
                names = transport.destinations
                client = server.client(transport, names.requests("alice"), names.replies("alice"))

                instance = server.hello["instance"] = os.urandom(8).hex()
                answer = partial(answer_one, client, instance.encode(), answered)
                transport.subscribe(names.requests("alice"), answer)
                client.say_hello()
                assert answered.wait(30)
        with served_as_alice(url, STATELESS):
            assert playing.result().digest == vbattle.run(duel(STATELESS, battles=40)).digest
    eventually(lambda: threading.active_count() <= threads)
    eventually(lambda: len(list(Path("/dev/fd").iterdir())) <= files)


def test_every_battle_is_stored_once_though_all_but_the_engine_is_killed(
    url, activemq, postgres, postgres_url
):
    settings = settings_for(url, "alice") | {"VBATTLE_BROKER": url, "VBATTLE_DB": postgres_url}
    mind = MindProcess([*VBATTLE, "mind", STATELESS], Path(), settings, Path("mind.log"))
    recorder = MindProcess([*VBATTLE, "recorder"], Path(), settings, Path("recorder.log"))
    enough = threading.Event()

    def stop_when_told(batch):
        if enough.is_set():
            running.on_batch = None
            raise VBattleError("enough")

    def await_progress():
        with Store(postgres_url).open() as store:
            eventually(store.runs)
            goal = max(store.battles_done(key), running.totals.battles) + 3
            eventually(lambda: playing.done() or store.battles_done(key) > goal)

    def crash(process):
        process._process.end("SIGKILL")
        process.start()

    loaded = load_tournament(duel(battles=10**6, time="none"))
    with (
        mind,
        recorder,
        TournamentRunner(loaded, broker=url) as running,
        ThreadPoolExecutor() as pool,
    ):
        key, running.on_batch = running.record.key, stop_when_told
        running.store_in("recorder")
        playing = pool.submit(running.play)
        try:
            await_progress()
            for process in (mind, recorder):
                crash(process)
                await_progress()
            for server in (postgres, activemq):
                server.kill()
                time.sleep(0.5)
                server.start()
                await_progress()
        finally:
            enough.set()
        with suppress(VBattleError):
            playing.result()
    results = running.results
    with Store(postgres_url) as store:
        numbers = [result.number for result in store.battles(key, limit=10**6)]
    assert numbers == list(range(results.battles)) and results.battles > 20
    assert results.digest == vbattle.run(duel(STATELESS, battles=results.battles)).digest


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("mind fencer --broker URL", "--as NAME"),
        ("mind wolf --as a --broker URL --set alpah=1", "alpha"),
        ("mind human --as a --broker URL", "cannot be served"),
        ("run duel --db recorder", "give --broker"),
    ],
)
def test_bad_input_is_refused_before_any_connection(arguments, words):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = arguments.replace("URL", f"stomp://127.0.0.1:{listener.getsockname()[1]}")
        command = [*VBATTLE, *arguments.split()]
        run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode == 2 and words in run.stderr
