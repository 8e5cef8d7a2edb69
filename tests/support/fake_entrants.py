"""Entrants on a broker in memory, who answer on the engine's own threads."""

import threading
import time
from contextlib import contextmanager

from tests.support.memory_broker import MemoryBroker
from vbattle_broker.protocol import codec
from vbattle_contest.scenario import ContestScenario
from vbattle_runner.minds.serve_mind import MindServer
from vbattle_runner.tournament.loader import load_tournament

BATTLES = 10


def duels(**changes):
    return ContestScenario(load_tournament("duel", {"battles": BATTLES, "lanes": 4} | changes))


class SharedBroker(MemoryBroker):
    """Lets in one thread at a time."""

    def __init__(self):
        super().__init__()
        lock = threading.RLock()

        def locked(method):
            def call(*arguments):
                with lock:
                    return method(*arguments)

            return call

        for name in ("route", "attach", "detach", "dispatch", "kill", "start"):
            setattr(self, name, locked(getattr(self, name)))


class Laptop:
    """`hears` is shown each message, and may return False to ignore it."""

    def __init__(self, broker, name, mind="fencer", folder=None):
        self.transport = broker.connect()
        self.hears = lambda message: True
        self.messages = []
        self.ends = []
        where = self.transport.destinations
        served = MindServer(mind, folder=folder) if folder else MindServer(mind)
        self.host = served.host(self.transport, where.requests(name), where.replies(name))
        self._name = name

    def open(self):
        self.transport.subscribe(self.transport.destinations.requests(self._name), self._receive)
        self.host.say_hello()
        return self

    def _receive(self, frame):
        message = codec.decode(frame.body)
        self.messages.append(message)
        self.ends += [bout["end"] for bout in message.get("bouts", ()) if "end" in bout]
        if self.hears(message):
            self.host.receive(frame)


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


@contextmanager
def playing(ladder):
    stop = threading.Event()
    thread = threading.Thread(target=ladder.play, args=(stop,))
    thread.start()
    try:
        yield ladder
    finally:
        stop.set()
        thread.join()
