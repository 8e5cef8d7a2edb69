"""Runs a tournament against minds on the in-memory broker, on a simulated clock."""

import heapq
import itertools
from collections import deque
from functools import partial
from queue import Empty
from unittest import mock

from tests.support.memory_broker import MemoryBroker
from vbattle_broker.protocol import codec
from vbattle_broker.protocol.engine_side import channel_loop
from vbattle_runner.minds import remote_minds
from vbattle_runner.minds.serve_mind import MindServer
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner

WITNESSES = "tests.support.protocol_minds"
ALICE = {"remote": "alice"}


class Timeline:
    """The switchboard's queue of chores. Waiting on it moves the clock to the next happening."""

    def __init__(self):
        self.time = 0.0
        self._callbacks = deque()
        self._happenings = []
        self._order = itertools.count()

    def now(self):
        return self.time

    def after(self, seconds, happening):
        heapq.heappush(self._happenings, (self.time + seconds, next(self._order), happening))

    def put(self, callback):
        self._callbacks.append(callback)

    def empty(self):
        return not self._callbacks

    def wait(self, seconds, unless=()):
        """Let things happen for so long, or until there is something in `unless`."""
        until = self.time + seconds
        assert until < 100_000, "the engine is waiting for ever"
        while not unless and self._happenings and self._happenings[0][0] <= until:
            self.time, _, happening = heapq.heappop(self._happenings)
            happening()
        if not unless:
            self.time = until

    def get(self, *, timeout):
        self.wait(timeout, unless=self._callbacks)
        if self._callbacks:
            return self._callbacks.popleft()
        raise Empty


class Batches(list):
    def start(self, run):
        self.run = run

    def write(self, batch):
        self.append(batch)

    def finish(self, run):
        pass

    @property
    def replays(self):
        return [replay for batch in self for replay in batch.replays]


class Table:
    def __init__(self):
        self.timeline = Timeline()
        self.broker = MemoryBroker(self.timeline.now)
        self.broker.carry = self._carry
        self.delay = lambda sent: 0  # Seconds on the way, or None to lose it.
        self.traffic = []
        self.key = "k3x9w2"
        self.batches = Batches()
        self._last_arrival = {}

    def _carry(self, sent):
        self.traffic.append(sent)
        seconds = self.delay(sent)
        if seconds is not None:  # A queue keeps its order.
            at = max(self.timeline.time + seconds, self._last_arrival.get(sent.destination, 0))
            self._last_arrival[sent.destination] = at + 1e-9
            self.timeline.after(at - self.timeline.time, partial(self.broker.route, sent))

    def host(self, name, use, *settings, encoding="json", **hello):
        """Serve a Python mind. Closing the transport that this returns kills it."""
        transport = self.broker.connect()
        requests = transport.destinations.requests(name)
        replies = transport.destinations.replies(name)
        served = MindServer(use, settings)
        served.hello.update(hello, encoding=encoding)
        host = served.host(transport, requests, replies)
        transport.subscribe(requests, host.receive)
        transport.on_reconnect(host.say_hello)
        host.say_hello()
        return transport

    def play(self, tournament, changes=(), *, db=None, strict=False, resume=False):
        simulated = partial(
            channel_loop.ChannelLoop, clock=self.timeline.now, callbacks=self.timeline
        )
        loaded = load_tournament(tournament, changes)
        with (
            mock.patch.object(remote_minds, "ChannelLoop", simulated),
            self.broker.connect() as transport,
            TournamentRunner(loaded, broker=transport, strict=strict) as running,
        ):
            running.record.key = self.key
            running.sinks.append(self.batches)
            if db:
                running.store_in(db)
            if resume:
                running.resume()
            running.play()
        return running.results

    def frames(self, direction, name):
        """What went to a mind ("requests") or came from it ("replies")."""
        return [sent for sent in self.traffic if sent.destination.endswith(f".{direction}.{name}")]

    def messages(self, direction, name, type=None):
        assembler = codec.Assembler()
        taken = [assembler.take(sent.body, sent.headers) for sent in self.frames(direction, name)]
        return [each for each in taken if each and type in (None, each["type"])]

    def errors(self, name):
        return [
            error for each in self.messages("requests", name) for error in each.get("errors", ())
        ]


def first_legal(request):
    """The last legal verb that has a target, or else a wait."""
    aimed = [(verb, targets) for verb, targets in request["legal"].items() if targets]
    return {"verb": aimed[-1][0], "target": aimed[-1][1][0]} if aimed else "wait"


class Stranger:
    """A mind written from docs/reference/protocol.md alone. `mischief` may spoil its replies.

    It takes the turn and the proper reply, and returns the bodies or messages to send instead.
    """

    def __init__(self, table, name, mischief=None, choose=first_legal, **hello):
        self.transport = table.broker.connect()
        self.hello = {"type": "hello", "protocol": 1, "instance": "f3a9c1"} | hello
        self.turns = []
        self._mischief, self._choose = mischief or (lambda turn, reply: [reply]), choose
        self._replies = self.transport.destinations.replies(name)
        self._assembler = codec.Assembler()
        self._sent = []
        self.transport.subscribe(self.transport.destinations.requests(name), self._receive)
        self.transport.on_reconnect(partial(self.send, self.hello))
        self.send(self.hello)

    def send(self, message):
        frames = [(message, {})] if isinstance(message, bytes) else codec.encode(message)
        for body, headers in frames:
            self.transport.send(self._replies, body, headers)

    def _receive(self, frame):
        message = self._assembler.take(frame.body, frame.headers)
        if message and message["type"] == "call":
            self.send(self.hello)
        elif (
            message and message["type"] == "turn" and message["instance"] == self.hello["instance"]
        ):
            if not self.turns or self.turns[-1]["turn"] != message["turn"]:
                self.turns.append(message)
                requests = [request for bout in message["bouts"] for request in bout["requests"]]
                orders = [self._choose(request) for request in requests]
                reply = {"type": "reply", "turn": message["turn"], "orders": orders}
                self._sent = self._mischief(message, reply)
            for each in self._sent:
                self.send(each)


def duel(red=None, **fields):
    knight = {"warriors": ["knight"]}
    factions = {"red": knight | {"mind": red or ALICE}, "blue": knight}
    return {"name": "duel", "seed": 1, "battles": 3, "factions": factions} | fields


FORT = """\
1 1 1 . T # . . . 2 2 2
 1 1 . . . + . T . 2 2
1 1 1 . M M # . . 2 2 2
 1 1 . ! . . . . . 2 2
1 1 1 . T # . n . 2 2 2
"""


def campaign(red, blue, **fields):
    """Fog, doors, smoke, boosts, states, a flag, units within units, and reinforcements."""

    def army(mind):
        van = {"name": "van", "warriors": ["sapper", "crossbowman"]}
        rear = {"name": "rear", "warriors": ["healer"], "units": [van], "commander": mind}
        return {
            "warriors": [{"warrior": "lord", "leader": True}, {"pool": ["archer", "knight"]}],
            "units": [rear],
            "reinforcements": {"warriors": ["spearman"], "points": 5, "income": 3, "limit": 2},
            "reward": {"damage_dealt": 0.1, "alive": 0.001},
            "mind": mind,
            "commander": mind,
        }

    return {
        "seed": 5,
        "battles": 6,
        "stop": {"ticks": 120},
        "map": {"grid": FORT, "legend": {"M": {"terrain": "plain", "place": "middle"}}},
        "fog": True,
        "sight": 3,
        "objective": {"kind": "hold", "place": "middle", "ticks": 100},
        "factions": {"red": army(red), "blue": army(blue)},
    } | fields


def bouts_in(turns):
    return [bout for turn in turns for bout in turn["bouts"]]
