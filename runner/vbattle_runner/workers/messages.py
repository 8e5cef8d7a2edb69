"""The main loop of a worker process, and the messages that it exchanges with its pool.

The pool sends the job and then one item at a time, each as bytes. The process answers an item with
any number of messages of the kinds "report" and "warning", and then with "done" or "error".
"""

import logging
import os
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from queue import SimpleQueue
from typing import Any

from vbattle_runner.workers.pool import Job, Worker
from vbattle_schemas.errors import VBattleError

log = logging.getLogger(__name__)

Message = tuple[str, bytes]
"""A kind, and a pickle."""


def message(kind: str, value: Any = None) -> Message:
    return kind, pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def serve(
    receive: Callable[[], bytes], send: Callable[[Message], None], read_job: Callable[[bytes], Job]
) -> None:
    """Perform items until `receive` fails, which ends the process at once, even in mid-task."""
    os.dup2(2, 1)  # What minds print must not spoil the pool's output.
    sys.stdout = sys.stderr
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(receive, inbox), daemon=True).start()

    def send_message(kind: str, value: Any = None) -> None:
        send(message(kind, value))

    for package_log in map(logging.getLogger, ("vbattle_runner", "vbattle_minds")):
        package_log.addHandler(_WarningForwarder(partial(send_message, "warning")))
        package_log.propagate = False
    packed_job = inbox.get()

    @cache
    def worker() -> Worker:
        job = read_job(packed_job)
        return job.make_worker(job)

    while True:
        item = inbox.get()
        try:
            worker().perform(pickle.loads(item), partial(send_message, "report"))
        except VBattleError as error:
            send_message("error", error)
        else:
            send_message("done")


def warn_once(text: str, seen: set[str]) -> None:
    """Log a worker's warning in the pool's process, unless another worker has given it."""
    if text not in seen:
        seen.add(text)
        log.warning("%s", text)


def _listen(receive: Callable[[], bytes], inbox: SimpleQueue[bytes]) -> None:
    with suppress(EOFError, OSError):
        while True:
            inbox.put(receive())
    os._exit(1)  # The pool has closed, or its process has died.


class _WarningForwarder(logging.Handler):
    """A log handler that passes on the text of each warning."""

    def __init__(self, forward: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._forward = forward

    def emit(self, record: logging.LogRecord) -> None:
        self._forward(record.getMessage())
