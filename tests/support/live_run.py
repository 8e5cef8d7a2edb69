"""A run on a thread of its own, and viewers that speak its live messages."""

import threading
import time
from contextlib import contextmanager, suppress

from tests.support.simulated_run import BatchList
from tests.support.viewer_battles import SWORDSMAN
from vbattle_broker.live import StreamSubscriber
from vbattle_broker.transport import Inbox
from vbattle_runner.live.broadcast import Broadcast
from vbattle_runner.live.human import Human
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas import codes
from vbattle_schemas.messages import live

PATIENCE_SECONDS = 30


def duels(red="wolf", **changes):
    factions = {
        "red": {"warriors": [SWORDSMAN], "mind": red},
        "blue": {"warriors": [SWORDSMAN], "mind": "random"},
    }
    return {"name": "duels", "seed": 8675309123, "battles": 300, "factions": factions} | changes


class Viewer:
    """A viewer's end of the live protocol, which keeps its own lease alive."""

    def __init__(self, transport, run, control=True):
        self.subscriber = StreamSubscriber(transport, run, control=control)
        self.inbox = Inbox()
        self.streamed = []
        self._pulsed = 0
        self.subscriber.attach(self.inbox)
        self._pulse()

    def send(self, kind, **fields):
        self.subscriber.send(kind(viewer=self.subscriber.name, **fields))

    def until(self, kind, test=lambda report: True):
        """Read reports until one of this kind passes the test, and return it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self._pulse()
            message = self.inbox.get(0.1)
            report = message and self.subscriber.read(message)
            if isinstance(report, live.Streamed):
                self.streamed.append(report)
            if isinstance(report, kind) and test(report):
                return report
        raise AssertionError(f"no such {kind.__name__} came")

    def until_the_end(self):
        return self.until(live.Events, lambda update: codes.END in update.events[1::16])

    def _pulse(self):
        if time.monotonic() - self._pulsed > 0.3:
            self._pulsed = time.monotonic()
            self.subscriber.renew()


class LiveRun:
    """A run with a broadcast, which plays on its own thread from `start` to `finish`."""

    def __init__(self, runner, transport):
        self.runner = runner
        self.transport = transport
        self.broadcast = Broadcast(runner, transport)
        self.batches = BatchList()
        self._thread = threading.Thread(target=self._play, daemon=True)
        runner.on_series = self.broadcast.watch
        runner.mind_factories["human"] = lambda *_: Human.asking(self.broadcast.ask)
        runner.sinks.append(self.batches)

    def viewer(self, control=True):
        return Viewer(self.transport, self.runner.record.key, control)

    def start(self):
        self._thread.start()

    def interrupt(self):
        """Stop the run as Ctrl+C would, the next time that it waits or streams."""

        def press_ctrl_c(*_):
            raise KeyboardInterrupt

        self.broadcast._wait = self.broadcast._publish = press_ctrl_c
        self.broadcast.leases.idle_speed = 1
        self._thread.join(PATIENCE_SECONDS)

    def _play(self):
        with suppress(KeyboardInterrupt):
            self.runner.play()

    def finish(self):
        self._thread.join(PATIENCE_SECONDS)
        assert self.runner.record.status == "finished"
        return self.runner.results

    def replay(self, number):
        return next(r for batch in self.batches for r in batch.replays if r.number == number)


@contextmanager
def broadcasting(tournament, transport):
    """A LiveRun of this tournament, with its broadcast open."""
    with TournamentRunner(load_tournament(tournament)) as runner:
        run = LiveRun(runner, transport)
        with run.broadcast:
            yield run
