"""The real mind client and recorder, as simulated processes that can stall, die and restart."""

import shutil
import sqlite3
from collections import deque
from contextlib import closing

from tests.system.faults.signing_minds import RememberingMind, SigningMind
from vbattle_broker.protocol.mind_side.mind_client import MindClient, hello_for
from vbattle_broker.recording.service import RecorderService
from vbattle_broker.transport import Inbox
from vbattle_recorder import record_codec
from vbattle_recorder.store import Store, TryAgainError

_MAX_THINKING_SECONDS = 0.02
_RECORDER_POLL_SECONDS = 0.5


class Killed(BaseException):
    """The sudden death of a simulated process."""


class MindProcess:
    """A MindClient that takes a random time over each message."""

    def __init__(self, name, remembers, timeline, network, rng):
        self.name = name
        self.minds = []
        """Every mind that it ever made."""
        self.latest = {}
        """The minds that it has now, by faction and path."""
        self.starts = 0
        self._kind = RememberingMind if remembers else SigningMind
        self._timeline, self._network, self._rng = timeline, network, rng
        self._is_stalled = self._is_thinking = False
        self._start()

    def die(self):
        self._network.outage(f"{self.name} dead", self._stop, self._start)

    def disconnect(self):
        self._network.outage(
            f"{self.name} cut off", self._transport.disconnect, self._transport.reconnect
        )

    def stall(self):
        self._network.outage(f"{self.name} stalled", self._pause, self._resume)

    def _start(self):
        self.starts += 1
        self._inbox = deque()
        self._transport = transport = self._network.broker.connect()
        requests = transport.destinations.requests(self.name)
        hello = hello_for(self._kind(), self._rng.choice(["json", "msgpack"]))
        hello["instance"] = f"{self.name} {self.starts}"
        replies = transport.destinations.replies(self.name)
        self.client = MindClient(
            transport, requests, replies, hello, self._make_mind, self._timeline.now
        )
        transport.subscribe(requests, self._deliver)
        transport.on_reconnect(self.client.say_hello)
        self.client.say_hello()

    def _stop(self):
        self._transport.close()
        self._inbox.clear()
        self.latest = {}

    def _pause(self):
        self._is_stalled = True

    def _resume(self):
        self._is_stalled = False
        self._think()

    def _make_mind(self, role, memory):
        mind = self.latest[role.faction, role.path] = self._kind()
        mind.memory = memory
        self.minds.append(mind)
        return mind

    def _deliver(self, message):
        self._inbox.append(message)
        self._think()

    def _think(self):
        if self._inbox and not self._is_thinking:
            self._is_thinking = True
            self._timeline.after(self._rng.random() * _MAX_THINKING_SECONDS, self._answer)

    def _answer(self):
        self._is_thinking = False
        if self._inbox and not self._is_stalled:
            self.client.receive(self._inbox.popleft())
            self._think()


class DatabaseFile:
    """A SQLite file that every seed finds as it was at first.

    Its stores share their connections, since compiling the SQL anew would take most of the time.
    """

    def __init__(self, path):
        self._path, self._original = path, path.with_suffix(".original")
        shutil.copy(path, self._original)
        self._database = Store(path).open()._database

    def reset(self):
        with (
            closing(sqlite3.connect(self._original)) as original,
            closing(sqlite3.connect(self._path)) as file,
        ):
            file.execute("PRAGMA synchronous = OFF")
            original.backup(file)

    def store(self):
        store = Store(self._path)
        store._database = self._database
        return store

    def close(self):
        self._database.close()


class _GuardedStore:
    """A store whose calls go through `guard`."""

    def __init__(self, store, guard):
        self._store, self._guard = store, guard

    def __getattr__(self, name):
        return lambda *arguments: self._guard(getattr(self._store, name), *arguments)


class _CallbackInbox(Inbox):
    """An inbox that calls back for each message, so that nothing waits on it."""

    def __init__(self, on_message):
        self.messages, self._on_message = deque(), on_message

    def __call__(self, message):
        self.messages.append(message)
        self._on_message()

    def get(self, timeout=None):
        return self.messages.popleft() if self.messages else None


class RecorderProcess:
    """A RecorderService, whose database can fail."""

    def __init__(self, database, timeline, network):
        self._file, self._timeline, self._network = database, timeline, network
        self._has_database = True
        self._asleep_until = 0.0
        self._start()
        self._tick()

    def die(self):
        self._network.outage("recorder dead", self._stop, self._start)

    def lose_database(self):
        def switch():
            self._has_database = not self._has_database

        self._network.outage("database", switch, switch)

    def _start(self):
        self._transport = self._network.broker.connect()
        self._inbox = _CallbackInbox(lambda: self._timeline.after(0.001, self._work))
        self._service = RecorderService(
            self._transport,
            _GuardedStore(self._file.store(), self._guard),
            record_codec.unpack,
            TryAgainError,
            inbox=self._inbox,
            clock=self._timeline.now,
            sleep=self._sleep,
        )

    def _stop(self):
        self._transport.close()
        self._service = None

    def _sleep(self, seconds):
        self._asleep_until = self._timeline.time + seconds

    def _guard(self, call, *arguments):
        """The worst moment for either to fail is between a commit and its confirmation."""
        if not self._has_database:
            raise TryAgainError("the database is down")
        answer = call(*arguments)
        if self._network.occurs("database", 4):
            raise TryAgainError("the connection was lost")
        if self._network.occurs("recorder", 4):
            raise Killed
        return answer

    def _tick(self):
        self._work()
        self._timeline.after(_RECORDER_POLL_SECONDS, self._tick)

    def _work(self):
        try:
            while self._service and self._timeline.time >= self._asleep_until:
                self._service.step()
                if not self._inbox.messages:
                    break
        except Killed:
            self.die()
