"""The client and the service in one thread, on a simulated clock and broker."""

import random

import pytest

from tests.support.broker_helpers import a_batch, a_run
from tests.support.memory_broker import MemoryBroker
from vbattle_broker.recording import envelopes
from vbattle_broker.recording.client import RecorderClient
from vbattle_broker.recording.service import RecorderService
from vbattle_broker.transport import Inbox
from vbattle_recorder import record_codec
from vbattle_schemas.errors import VBattleError

QUEUE = "/queue/vbattle.recorder"


class UnavailableError(Exception):
    """The store's way to say "try again later"."""


class ListStore:
    """A store that lists the records that it is given, and can be down."""

    def __init__(self):
        self.up, self.records, self.memory = True, [], {}

    def _add(self, record):
        if not self.up:
            raise UnavailableError("down")
        is_new = record not in self.records
        self.records += [record] * is_new
        return is_new

    def start(self, run):
        assert "finish" not in self.records
        self._add("start")

    def write(self, batch):
        if batch.run != "run1":
            raise VBattleError(f"there is no run {batch.run}")
        if self._add(batch.first):
            self.memory |= batch.memories["Peña"]

    def finish(self, run):
        self._add("finish")

    def keep_alive(self, run, sitting):
        self._add((run, sitting))

    def recall(self, owner):
        if not self.up:
            raise UnavailableError("down")
        return self.memory if owner == "Peña" else {}


class NonBlockingInbox(Inbox):
    """An inbox that calls `meanwhile` in place of waiting."""

    def __init__(self, meanwhile=lambda: None):
        super().__init__()
        self.meanwhile = meanwhile

    def get(self, timeout=None):
        if timeout:
            self.meanwhile()
        return super().get(0)


class Simulation:
    """A client and a recorder. Each wait of the client's is a tick, and a step of the recorder."""

    def __init__(self, **options):
        self.now, self.inject_fault = 0.0, lambda: None
        self.broker, self.store = MemoryBroker(self.clock), ListStore()
        self.start_recorder()
        self.client = RecorderClient(
            self.broker.connect(),
            record_codec.pack,
            inbox=NonBlockingInbox(self.tick),
            clock=self.clock,
            **{"window": 4, "timeout_seconds": 600, **options},
        )

    def clock(self):
        return self.now

    def start_recorder(self):
        self.transport = self.broker.connect()
        self.service = RecorderService(
            self.transport,
            self.store,
            record_codec.unpack,
            UnavailableError,
            inbox=NonBlockingInbox(),
            clock=self.clock,
            sleep=lambda _: None,
        )

    def stop_recorder(self):
        self.transport.close()
        self.service = None

    def tick(self):
        self.now += 0.05
        self.inject_fault()
        if self.service:
            self.service.step()


@pytest.mark.parametrize("seed", range(30))
def test_every_record_is_stored_in_order_whatever_goes_wrong(seed, monkeypatch):
    monkeypatch.setattr(envelopes, "PART_BYTES", 150)
    simulation, rng, delayed = Simulation(), random.Random(seed), []

    def carry(sent):
        if rng.random() < 0.03:
            delayed.append(sent)
            return
        for _ in range(rng.choices([0, 1, 2], [5, 90, 5])[0]):
            simulation.broker.route(sent)

    def inject_fault():
        if delayed and rng.random() < 0.3:
            simulation.broker.route(delayed.pop())
        match rng.randrange(150):
            case 0:
                simulation.stop_recorder()
                simulation.start_recorder()
            case 1:
                simulation.broker.kill()
            case 2:
                simulation.store.up = False
            case roll if roll < 10:
                simulation.store.up = True
                simulation.broker.start()

    simulation.broker.carry, simulation.inject_fault = carry, inject_fault
    simulation.client.start(a_run())
    for index in range(20):
        simulation.client.write(a_batch(index, text="long " * 100))
    assert simulation.client.recall("Peña") == {"last": 19, "text": "long " * 100}
    simulation.client.finish(a_run(status="finished"))
    assert simulation.store.records == ["start", *range(0, 200, 10), "finish"]


@pytest.mark.parametrize("down", ["recorder", "database"])
def test_the_engine_is_held_and_the_queue_stays_small(down, caplog):
    simulation = Simulation()
    if down == "recorder":
        simulation.stop_recorder()
    simulation.store.up = False
    sent = []
    simulation.broker.carry = lambda message: (
        sent.append(message),
        simulation.broker.route(message),
    )
    for index in range(4):
        simulation.client.write(a_batch(index))
    with pytest.raises(VBattleError, match="gave up after 600 s"):
        simulation.client.write(a_batch(4))
    assert sum(message.destination == QUEUE for message in sent) == 4
    awaited = f"the recorder on {QUEUE}" if down == "recorder" else "the recorder's database"
    assert f"waiting for {awaited}" in caplog.text


def test_the_window_also_counts_bytes():
    simulation = Simulation(window_bytes=1)
    simulation.client.write(a_batch(0))
    assert simulation.store.records == []
    simulation.client.write(a_batch(1))
    assert simulation.store.records == [0]


def test_nothing_is_acknowledged_before_its_commit():
    simulation = Simulation()
    simulation.tick()
    simulation.store.up = False
    simulation.client.write(a_batch(0))
    simulation.tick()
    assert not simulation.service.is_healthy
    simulation.stop_recorder()
    assert len(simulation.broker.queues[QUEUE]) == 1


def test_malformed_messages_are_dropped():
    simulation = Simulation()
    sender = simulation.broker.connect()
    sender.send(QUEUE, b"hello")
    sender.send(QUEUE, b"\xff", {"kind": "batch", "sender": "a,b/c"})
    sender.send(QUEUE, b"\xff", {"kind": "recall", "sender": ""})
    sender.send(QUEUE, b"", {"kind": "batch", "sender": "x", "parts": "9" * 30})
    sender.send(QUEUE, record_codec.pack(a_run()), {"kind": "batch", "sender": "y"})
    simulation.client.write(a_batch(0))
    simulation.client.flush()
    simulation.stop_recorder()
    assert simulation.store.records == [0]
    assert not simulation.broker.queues[QUEUE]


def test_the_engine_hears_why_a_record_was_refused():
    simulation = Simulation()
    simulation.client.write(a_batch(0, key="other"))
    with pytest.raises(VBattleError, match="the recorder refused: there is no run other"):
        simulation.client.flush()


def test_a_heartbeat_is_passed_on_or_else_dropped():
    simulation = Simulation()
    for sitting, is_up in enumerate([True, False, True]):
        simulation.store.up = is_up
        simulation.client.keep_alive("run1", sitting)
        simulation.tick()
    assert simulation.store.records == [("run1", 0), ("run1", 2)]
