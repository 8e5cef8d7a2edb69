"""Storing records on a thread beside the engine."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from vbattle_recorder.errors import TryAgainError
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.interfaces import Sink
from vbattle_schemas.records.results import Batch, Run

_log = logging.getLogger(__name__)

_Record = TypeVar("_Record", Run, Batch)


class BackgroundSink:
    """Hands batches to another Sink, in order, on a thread of its own.

    `write` blocks while `depth` batches are waiting, and a batch must not be changed once written.
    A TryAgainError is retried for `patience` seconds. After any other error nothing more is stored,
    and the next call raises it.
    """

    def __init__(self, sink: Sink, *, depth: int = 4, patience: float = 30) -> None:
        self._sink = sink
        self._patience = patience
        self._waiting: queue.Queue[Batch | None] = queue.Queue(depth)
        self._thread: threading.Thread | None = None
        self._error: BaseException | None = None

    def start(self, run: Run) -> None:
        """Does not retry, so that a mistyped address is reported at once."""
        self._sink.start(run)

    def write(self, batch: Batch) -> None:
        if self._error:
            raise self._error
        if self._thread is None:
            self._thread = threading.Thread(target=self._drain, name="vbattle-sink", daemon=True)
            self._thread.start()
        self._waiting.put(batch)

    def finish(self, run: Run) -> None:
        if self._thread:
            self._waiting.put(None)
            self._thread.join()
            self._thread = None
        if self._error:
            # Battles are missing, so the run must not be stored as finished.
            with suppress(VBattleError):
                self._sink.finish(run.model_copy(update={"status": "stopped", "digest": None}))
            raise self._error
        self._persist(self._sink.finish, run)

    def _drain(self) -> None:
        # It goes on taking batches after an error, so that the engine never waits for ever.
        while batch := self._waiting.get():
            if self._error is None:
                try:
                    self._persist(self._sink.write, batch)
                except BaseException as error:
                    self._error = error

    def _persist(self, store: Callable[[_Record], None], record: _Record) -> None:
        deadline = None
        pause = 0.05
        while True:
            try:
                return store(record)
            except TryAgainError as error:
                if deadline is None:
                    deadline = time.monotonic() + self._patience
                    _log.warning("%s. Trying again for %g seconds", error, self._patience)
                if time.monotonic() >= deadline:
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 2)
