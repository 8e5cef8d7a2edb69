"""The real host and the real recorder, each as a process that can stall, die and start again."""

import shutil
import sqlite3
from collections import deque
from contextlib import closing

from tests.system.faults.signing_minds import Chronicler, Signer
from vbattle_broker.protocol.mind_side.mind_client import MindClient, hello_for
from vbattle_broker.recording.service import RecorderService
from vbattle_broker.transport import Inbox
from vbattle_recorder import record_codec
from vbattle_recorder.store import Store, TryAgainError

_LONGEST_THOUGHT_SECONDS = 0.02
_RECORDER_NAP_SECONDS = 0.5


class Killed(BaseException):
    """Ends a process where it stands."""


class MindProcess:
    def __init__(self, name, remembers, timeline, weather, dice):
        self.name = name
        self.minds = []
        """All that it ever made."""
        self.latest = {}
        """Those that it has now, by faction and path."""
        self.starts = 0
        self._kind = Chronicler if remembers else Signer
        self._timeline, self._weather, self._dice = timeline, weather, dice
        self._is_stalled = self._is_thinking = False
        self._start()

    def die(self):
        self._weather.outage(f"{self.name} dead", self._stop, self._start)

    def cut(self):
        self._weather.outage(f"{self.name} cut off", self._link.cut, self._link.mend)

    def stall(self):
        self._weather.outage(f"{self.name} stalled", self._freeze, self._thaw)

    def _start(self):
        self.starts += 1
        self._inbox = deque()
        self._link = link = self._weather.broker.connect()
        requests = link.destinations.requests(self.name)
        hello = hello_for(self._kind(), self._dice.choice(["json", "msgpack"]))
        hello["instance"] = f"{self.name} {self.starts}"
        replies = link.destinations.replies(self.name)
        self.host = MindClient(link, requests, replies, hello, self._make_mind, self._timeline.now)
        link.subscribe(requests, self._deliver)
        link.on_reconnect(self.host.say_hello)
        self.host.say_hello()

    def _stop(self):
        self._link.close()
        self._inbox.clear()
        self.latest = {}

    def _freeze(self):
        self._is_stalled = True

    def _thaw(self):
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
            self._timeline.after(self._dice.random() * _LONGEST_THOUGHT_SECONDS, self._answer)

    def _answer(self):
        self._is_thinking = False
        if self._inbox and not self._is_stalled:
            self.host.receive(self._inbox.popleft())
            self._think()


class Disk:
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


class _Flaky:
    """A store whose calls go through `guard`."""

    def __init__(self, store, guard):
        self._store, self._guard = store, guard

    def __getattr__(self, name):
        return lambda *arguments: self._guard(getattr(self._store, name), *arguments)


class _Mailbox(Inbox):
    """Calls `wake` for each message, in place of anyone waiting for one."""

    def __init__(self, wake):
        self.messages, self._wake = deque(), wake

    def __call__(self, message):
        self.messages.append(message)
        self._wake()

    def get(self, timeout=None):
        return self.messages.popleft() if self.messages else None


class RecorderProcess:
    def __init__(self, disk, timeline, weather):
        self._disk, self._timeline, self._weather = disk, timeline, weather
        self._has_database = True
        self._asleep_until = 0.0
        self._start()
        self._tick()

    def die(self):
        self._weather.outage("recorder dead", self._stop, self._start)

    def lose_database(self):
        def switch():
            self._has_database = not self._has_database

        self._weather.outage("database", switch, switch)

    def _start(self):
        self._link = self._weather.broker.connect()
        self._inbox = _Mailbox(lambda: self._timeline.after(0.001, self._work))
        self._service = RecorderService(
            self._link,
            _Flaky(self._disk.store(), self._guard),
            record_codec.unpack,
            TryAgainError,
            inbox=self._inbox,
            clock=self._timeline.now,
            sleep=self._sleep,
        )

    def _stop(self):
        self._link.close()
        self._service = None

    def _sleep(self, seconds):
        self._asleep_until = self._timeline.time + seconds

    def _guard(self, call, *arguments):
        """The worst moment for either to fail is between a commit and the news of it."""
        if not self._has_database:
            raise TryAgainError("the database is away")
        answer = call(*arguments)
        if self._weather.strikes("database", 4):
            raise TryAgainError("the connection was lost")
        if self._weather.strikes("recorder", 4):
            raise Killed
        return answer

    def _tick(self):
        self._work()
        self._timeline.after(_RECORDER_NAP_SECONDS, self._tick)

    def _work(self):
        try:
            while self._service and self._timeline.time >= self._asleep_until:
                self._service.step()
                if not self._inbox.messages:
                    break
        except Killed:
            self.die()
