"""Sends a run's live messages from a thread of its own, so that no broker holds up a battle."""

import contextlib
import queue
import threading
from collections.abc import Callable
from time import monotonic

from vbattle_broker.live import send_report
from vbattle_broker.transport import BrokerError, Transport
from vbattle_schemas.messages import live

_BACKLOG = 256
_GOODBYE_SECONDS = 3

Sendable = live.Status | live.Snapshot | live.Events


class Publisher:
    def __init__(self, transport: Transport, pulse: Callable[[], None]) -> None:
        """`pulse` is called on that thread, once a second."""
        self._transport = transport
        self._pulse = pulse
        self._waiting: queue.SimpleQueue[Sendable | None] = queue.SimpleQueue()
        self._numbered = 0
        self._thread = threading.Thread(target=self._work, name="live", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def post(self, report: Sendable) -> None:
        """Never waits. What is dropped leaves a gap in the numbers, which viewers mend.

        Only one thread may call it at a time.
        """
        if not isinstance(report, live.Status):
            report.seq = self._numbered
            self._numbered += 1
        if self._waiting.qsize() < _BACKLOG:
            self._waiting.put(report)

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(_GOODBYE_SECONDS)

    def _work(self) -> None:
        due = 0.0
        while True:
            if monotonic() >= due:
                due = monotonic() + live.PULSE_SECONDS
                self._pulse()
            with contextlib.suppress(queue.Empty, BrokerError):
                report = self._waiting.get(timeout=max(0, due - monotonic()))
                if report is None:
                    return
                send_report(self._transport, report)
