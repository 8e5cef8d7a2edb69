"""`vbattle recorder` as a process, between real brokers and PostgreSQL."""

import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.broker_helpers import BATTLES, a_batch, a_run
from tests.support.services import route_url
from tests.support.waiting import eventually
from vbattle_broker.transport import connect
from vbattle_recorder.store import Store
from vbattle_runner.recorder_service import RemoteRecorder


class Recorder:
    """A `vbattle recorder` process, with its health file and its log."""

    def __init__(self, folder):
        self.health, self.log, self.process = folder / "healthy", folder / "log", None

    def start(self, broker_url, db_url):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "vbattle", "recorder", "--health-file", self.health],
                env={**os.environ, "VBATTLE_BROKER": broker_url, "VBATTLE_DB": db_url},
                stderr=log,
            )

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@pytest.fixture
def recorder(tmp_path):
    recorder = Recorder(tmp_path)
    yield recorder
    recorder.kill()


def test_a_record_and_a_memory_may_be_bigger_than_a_frame(any_broker_url, postgres_url, recorder):
    text = random.Random(0).randbytes(5 << 20).hex()
    with connect(any_broker_url) as transport:
        client = RemoteRecorder(transport, timeout_seconds=60)
        transport.send(transport.destinations.recorder, b"\0junk")
        client.start(a_run())
        client.keep_alive(a_run().key, 0)
        client.write(a_batch(0, text=text))
        recorder.start(any_broker_url, postgres_url)
        assert client.recall("Peña") == {"last": 0, "text": text}
        assert client.recall("nobody") == {}
    eventually(recorder.health.exists)
    recorder.process.terminate()
    assert recorder.process.wait(20) == 0
    assert not recorder.health.exists()
    assert "Traceback" not in recorder.log.read_text()


@pytest.mark.parametrize("route", ["rabbitmq-amqp", "activemq"])
def test_each_battle_is_stored_once_though_everything_is_killed_in_turn(
    route, broker, postgres, postgres_url, recorder
):
    server = broker(route)
    engine_url = route_url(server, route)
    recorder_url = f"{server.url}?{engine_url.partition('?')[2]}"
    enough, reconnected = threading.Event(), threading.Event()

    def engine(transport):
        client = RemoteRecorder(transport, timeout_seconds=120)
        client.start(a_run())
        batches = 0
        while not enough.is_set():
            client.write(a_batch(batches))
            batches += 1
        client.finish(a_run(status="finished"))
        return batches

    def await_progress():
        with Store(postgres_url) as store:
            store.open()
            eventually(store.runs)
            goal = store.battles_done("run1") + 40 * BATTLES
            eventually(lambda: store.battles_done("run1") > goal)

    with connect(engine_url) as transport, ThreadPoolExecutor() as pool:
        transport.on_reconnect(reconnected.set)
        recorder.start(recorder_url, postgres_url)
        playing = pool.submit(engine, transport)
        try:
            await_progress()
            recorder.kill()
            recorder.start(recorder_url, postgres_url)
            await_progress()

            eventually(recorder.health.exists)
            postgres.kill()
            eventually(lambda: not recorder.health.exists())
            postgres.start()
            await_progress()

            reconnected.clear()
            before = transport.seconds_down
            server.kill()
            eventually(lambda: not transport.is_up)
            noticed = time.monotonic()
            server.start()
            outage = time.monotonic() - noticed
            await_progress()
            assert reconnected.is_set()
            assert transport.seconds_down == transport.seconds_down > before + outage / 2
        finally:
            enough.set()
        batches = playing.result()

    with Store(postgres_url) as store:
        numbers = [result.number for result in store.battles("run1", limit=10**6)]
        assert numbers == list(range(batches * BATTLES))
        assert store.battles_done("run1") == len(numbers)
        assert store.recall("Peña") == {"last": batches - 1}
        assert store.run().status == "finished"
    log = recorder.log.read_text()
    assert "waiting for the database" in log
    assert "waiting for the broker" in log
    assert server.password not in log
    assert postgres.password not in log
