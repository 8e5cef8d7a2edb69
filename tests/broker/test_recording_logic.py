"""The client and the service in one thread, on a clock and a broker of our own."""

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


class AwayError(Exception):
    pass


class ListStore:
    def __init__(self):
        self.up, self.records, self.memory = True, [], {}

    def _add(self, record):
        if not self.up:
            raise AwayError("away")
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

    def recall(self, owner):
        if not self.up:
            raise AwayError("away")
        return self.memory if owner == "Peña" else {}


class HastyInbox(Inbox):
    """Runs `meanwhile` in place of waiting."""

    def __init__(self, meanwhile=lambda: None):
        super().__init__()
        self.meanwhile = meanwhile

    def get(self, timeout=None):
        if timeout:
            self.meanwhile()
        return super().get(0)


class World:
    def __init__(self, **options):
        self.now, self.mischief = 0.0, lambda: None
        self.broker, self.store = MemoryBroker(self.clock), ListStore()
        self.start_recorder()
        self.client = RecorderClient(
            self.broker.connect(),
            record_codec.pack,
            inbox=HastyInbox(self.tick),
            clock=self.clock,
            **{"window": 4, "patience_seconds": 600, **options},
        )

    def clock(self):
        return self.now

    def start_recorder(self):
        self.link = self.broker.connect()
        self.service = RecorderService(
            self.link,
            self.store,
            record_codec.unpack,
            AwayError,
            inbox=HastyInbox(),
            clock=self.clock,
            sleep=lambda _: None,
        )

    def stop_recorder(self):
        self.link.close()
        self.service = None

    def tick(self):
        self.now += 0.05
        self.mischief()
        if self.service:
            self.service.step()


@pytest.mark.parametrize("seed", range(30))
def test_every_record_is_stored_in_order_whatever_goes_wrong(seed, monkeypatch):
    monkeypatch.setattr(envelopes, "PART_BYTES", 150)
    world, dice, delayed = World(), random.Random(seed), []

    def carry(sent):
        if dice.random() < 0.03:
            delayed.append(sent)
            return
        for _ in range(dice.choices([0, 1, 2], [5, 90, 5])[0]):
            world.broker.route(sent)

    def mischief():
        if delayed and dice.random() < 0.3:
            world.broker.route(delayed.pop())
        match dice.randrange(150):
            case 0:
                world.stop_recorder()
                world.start_recorder()
            case 1:
                world.broker.kill()
            case 2:
                world.store.up = False
            case roll if roll < 10:
                world.store.up = True
                world.broker.start()

    world.broker.carry, world.mischief = carry, mischief
    world.client.start(a_run())
    for index in range(20):
        world.client.write(a_batch(index, text="long " * 100))
    assert world.client.recall("Peña") == {"last": 19, "text": "long " * 100}
    world.client.finish(a_run(status="finished"))
    assert world.store.records == ["start", *range(0, 200, 10), "finish"]


@pytest.mark.parametrize("away", ["recorder", "database"])
def test_the_engine_is_held_and_the_queue_stays_small(away, caplog):
    world = World()
    if away == "recorder":
        world.stop_recorder()
    world.store.up = False
    sent = []
    world.broker.carry = lambda message: (sent.append(message), world.broker.route(message))
    for index in range(4):
        world.client.write(a_batch(index))
    with pytest.raises(VBattleError, match="gave up after 600 s"):
        world.client.write(a_batch(4))
    assert sum(message.destination == QUEUE for message in sent) == 4
    whom = f"the recorder on {QUEUE}" if away == "recorder" else "the recorder's database"
    assert f"waiting for {whom}" in caplog.text


def test_the_window_also_counts_bytes():
    world = World(window_bytes=1)
    world.client.write(a_batch(0))
    assert world.store.records == []
    world.client.write(a_batch(1))
    assert world.store.records == [0]


def test_nothing_is_acknowledged_before_its_commit():
    world = World()
    world.tick()
    world.store.up = False
    world.client.write(a_batch(0))
    world.tick()
    assert not world.service.is_healthy
    world.stop_recorder()
    assert len(world.broker.queues[QUEUE]) == 1


def test_malformed_messages_are_dropped():
    world = World()
    stranger = world.broker.connect()
    stranger.send(QUEUE, b"hello")
    stranger.send(QUEUE, b"\xff", {"kind": "batch", "sender": "a,b/c"})
    stranger.send(QUEUE, b"\xff", {"kind": "recall", "sender": ""})
    stranger.send(QUEUE, b"", {"kind": "batch", "sender": "x", "parts": "9" * 30})
    stranger.send(QUEUE, record_codec.pack(a_run()), {"kind": "batch", "sender": "y"})
    world.client.write(a_batch(0))
    world.client.flush()
    world.stop_recorder()
    assert world.store.records == [0]
    assert not world.broker.queues[QUEUE]


def test_the_engine_hears_why_a_record_was_refused():
    world = World()
    world.client.write(a_batch(0, key="other"))
    with pytest.raises(VBattleError, match="the recorder refused: there is no run other"):
        world.client.flush()
