"""The thread that sends a run's live messages, so that no broker holds up a battle."""

import contextlib
import queue
import threading
from collections.abc import Callable
from time import monotonic

from vbattle_broker.live import send_report
from vbattle_broker.transport import BrokerError, Transport
from vbattle_schemas.messages import live

_MOST_QUEUED = 256
_CLOSE_SECONDS = 3

Sendable = live.Status | live.Snapshot | live.Events


class Publisher:
    """A bounded queue of live messages, and the thread that sends them."""

    def __init__(self, transport: Transport, pulse: Callable[[], None]) -> None:
        """`pulse` is called on the sending thread, once a second."""
        self._transport = transport
        self._pulse = pulse
        self._queue: queue.SimpleQueue[Sendable | None] = queue.SimpleQueue()
        self._next_seq = 0
        self._thread = threading.Thread(target=self._work, name="live", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def post(self, report: Sendable) -> None:
        """Queue a message without waiting. Only one thread may call this at a time.

        A full queue drops the message. Viewers see the gap in `seq`, and ask for a snapshot.
        """
        if not isinstance(report, live.Status):
            report.seq = self._next_seq
            self._next_seq += 1
        if self._queue.qsize() < _MOST_QUEUED:
            self._queue.put(report)

    def close(self) -> None:
        """Send what is queued, waiting a few seconds at most."""
        self._queue.put(None)
        self._thread.join(_CLOSE_SECONDS)

    def _work(self) -> None:
        due = 0.0
        while True:
            if monotonic() >= due:
                due = monotonic() + live.PULSE_SECONDS
                self._pulse()
            with contextlib.suppress(queue.Empty, BrokerError):
                report = self._queue.get(timeout=max(0, due - monotonic()))
                if report is None:
                    return
                send_report(self._transport, report)
