# mypy: allow-untyped-calls
"""The Dask task that runs on a worker, and the processes that it keeps.

Its arguments are of plain types, so that any version of vBattle can read and refuse them.
"""

import pickle
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import version
from tempfile import TemporaryDirectory

from distributed import Queue, Reschedule, Status, Variable, get_client, get_worker

from vbattle_runner.workers.messages import Message, message
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.events import RULES_VERSION

_MOST_QUEUED_MESSAGES = 32
_POLL_SECONDS = 0.2
_BUNDLE_SECONDS = 60
_IDLE_SECONDS = 60  # A process waits this long for another task, in case its pool has vanished.

_idle: dict["_Process", float] = {}  # With the time at which each gives up waiting.
_idle_lock = threading.Lock()


def version_tag() -> str:
    """The versions that must be equal on the client and on every worker."""
    return f"vBattle {version('vbattle')} (rules {RULES_VERSION})"


def version_error(worker: str, theirs: str, ours: str) -> VBattleError:
    return VBattleError(
        f"the worker {worker} has {theirs}, and this machine has {ours}. "
        "Install the same vBattle on the scheduler and every worker."
    )


def perform(wanted_version: str, label: str, number: int, item: bytes) -> None:
    """Perform an item in a process, and put that process's messages on the pool's Dask queue.

    Each message is [number, kind, compressed pickle]. The first kind is "begun", and if the process
    dies the last is "lost". `label` names both the queue and the variable that holds the bundle.
    """
    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    queue = Queue(label, get_client())

    def is_closing() -> bool:
        return worker.status in (Status.closing, Status.closed)

    def is_cancelled() -> bool:
        return state.state == "cancelled" or is_closing()  # As when the pool has gone.

    def put(kind: str, body: bytes) -> None:
        while not is_cancelled():
            if queue.qsize() < _MOST_QUEUED_MESSAGES:
                queue.put([number, kind, zlib.compress(body, 1)])
                return
            time.sleep(_POLL_SECONDS)

    try:
        if version_tag() != wanted_version:  # The worker joined after the pool checked versions.
            put(*message("error", version_error(worker.address, version_tag(), wanted_version)))
            return
        put(*message("begun"))
        process = _take_idle(label) or _Process(label, worker.local_directory)
        try:
            for each in process.perform(item, is_cancelled):
                put(*each)
        except ChildProcessError as error:
            process.close()
            put(*message("lost", f"{error}, on {worker.address}"))
        except BaseException:
            process.close()
            raise
        if is_closing():  # The pool may have heard nothing, so this must not count as done.
            raise Reschedule
    finally:
        queue.close()


def end_idle_processes(label: str) -> None:
    """End the idle processes of a pool."""
    while process := _take_idle(label):
        process.close()


def _take_idle(label: str) -> "_Process | None":
    with _idle_lock:
        process = next((each for each in _idle if each.label == label), None)
        if process:
            del _idle[process]
        return process


class _Process(Closing):
    """A process that has one pool's job. A thread ends it if it is cancelled or long idle."""

    def __init__(self, label: str, scratch: str) -> None:
        super().__init__()
        self.label = label
        self._unsent = [Variable(label, get_client()).get(_BUNDLE_SECONDS)]
        self._is_cancelled: Callable[[], bool] = bool
        folder = TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True)
        root = self.resources.enter_context(folder)
        self.resources.enter_context(suppress(BrokenPipeError))  # From closing a dead one's stdin.
        command = [sys.executable, "-m", f"{__package__}.process"]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root)
        self._child = self.resources.enter_context(child)
        self.resources.callback(child.kill)
        self._closed = threading.Event()
        self.resources.callback(self._closed.set)
        threading.Thread(target=self._watch, daemon=True).start()

    def perform(self, item: bytes, is_cancelled: Callable[[], bool]) -> Iterator[Message]:
        """Yield the messages about an item. The process is idle again before the last.

        Raises ChildProcessError if the process dies.
        """
        assert self._child.stdin and self._child.stdout
        self._is_cancelled = is_cancelled
        try:
            for each in (*self._unsent, item):
                pickle.dump(each, self._child.stdin)
            self._child.stdin.flush()
            self._unsent = []
            while (answer := pickle.load(self._child.stdout))[0] not in ("done", "error"):
                yield answer
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ChildProcessError(f"its process ended with status {self._child.wait()}") from None
        self._is_cancelled = bool
        with _idle_lock:
            _idle[self] = time.monotonic() + _IDLE_SECONDS
        yield answer

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            if self._is_cancelled():
                self._child.kill()
            with _idle_lock:
                if self in _idle and time.monotonic() > _idle[self]:
                    del _idle[self]
                    self.close()
