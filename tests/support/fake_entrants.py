"""Entrants on a broker in memory, who answer on the engine's own threads."""

import threading
from contextlib import contextmanager

from tests.support.memory_broker import MemoryBroker
from vbattle_broker.protocol import codec
from vbattle_contest.scenario import ContestScenario
from vbattle_runner.minds.serve_mind import MindServer
from vbattle_runner.tournament.loader import load_tournament

BATTLES = 10


def duels(**changes):
    """A contest's scenario of a few duels."""
    return ContestScenario(load_tournament("duel", {"battles": BATTLES, "lanes": 4} | changes))


class SharedBroker(MemoryBroker):
    """A broker in memory that several threads may use."""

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


class FakeEntrant:
    """An entrant's mind on the broker. It ignores each message for which `accepts` is false."""

    def __init__(self, broker, name, mind="fencer", folder=None):
        self.transport = broker.connect()
        self.accepts = lambda message: True
        self.messages = []
        self.ends = []
        destinations = self.transport.destinations
        server = MindServer(mind, folder=folder) if folder else MindServer(mind)
        self._client = server.client(
            self.transport, destinations.requests(name), destinations.replies(name)
        )
        self._name = name

    def open(self):
        self.transport.subscribe(self.transport.destinations.requests(self._name), self._receive)
        self._client.say_hello()
        return self

    def _receive(self, frame):
        message = codec.decode(frame.body)
        self.messages.append(message)
        self.ends += [bout["end"] for bout in message.get("bouts", ()) if "end" in bout]
        if self.accepts(message):
            self._client.receive(frame)


@contextmanager
def playing(ladder):
    """Inside, the ladder plays on a thread of its own."""
    stop = threading.Event()
    thread = threading.Thread(target=ladder.play, args=(stop,))
    thread.start()
    try:
        yield ladder
    finally:
        stop.set()
        thread.join()
