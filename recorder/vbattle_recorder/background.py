"""A sink that stores records on a thread of its own, so that the engine need not wait."""

import queue
import threading
from contextlib import suppress
from functools import partial

from vbattle_recorder.retries import with_retries
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.interfaces import Sink
from vbattle_schemas.records.results import Batch, Run

MOST_WAITING_EVENTS = 400_000


class BackgroundSink:
    """A Sink that hands batches to another Sink, in order, on a thread of its own.

    `write` blocks while `depth` batches are waiting, or until one with long replays is stored. A
    batch must not be changed once written.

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
        """Start the run with no retries, so that a mistyped address is reported at once."""
        self._sink.start(run)

    def write(self, batch: Batch) -> None:
        if self._error:
            raise self._error
        if self._thread is None:
            self._thread = threading.Thread(target=self._drain, name="vbattle-sink", daemon=True)
            self._thread.start()
        self._waiting.put(batch)
        if sum(len(replay.events) for replay in batch.replays) > MOST_WAITING_EVENTS:
            self._waiting.join()

    def finish(self, run: Run) -> None:
        if self._thread:
            self._waiting.put(None)
            self._thread.join()
            self._waiting.task_done()
            self._thread = None
        if self._error:
            # Battles are missing, so the run must not be stored as finished.
            with suppress(VBattleError):
                self._sink.finish(run.model_copy(update={"status": "stopped", "digest": None}))
            raise self._error
        with_retries(partial(self._sink.finish, run), self._patience)

    def _drain(self) -> None:
        # The thread goes on taking batches after an error, so that the engine never waits for ever.
        while batch := self._waiting.get():
            if self._error is None:
                try:
                    with_retries(partial(self._sink.write, batch), self._patience)
                except BaseException as error:
                    self._error = error
            del batch  # Or its replays would stay until the next one comes.
            self._waiting.task_done()
