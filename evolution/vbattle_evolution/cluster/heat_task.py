# mypy: allow-untyped-calls
"""What runs on a Dask worker for an evolution. Its arguments are plain, as a `task`'s are."""

import json
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress

from distributed import Status, Variable, get_client, get_worker

from vbattle_runner.workers.cluster.task import PARCEL_SECONDS, edition, mismatch, running_job

_IDLE_SECONDS = 60
"""A job is kept this long for the next task, in case its client has gone without a word."""

_idle: dict["_Job", threading.Timer] = {}
_lock = threading.Lock()


class _Job(ExitStack):
    def __init__(self, label: str, scratch: str) -> None:
        super().__init__()
        self.label = label
        self.is_cancelled: Callable[[], bool] = lambda: False
        parcel = Variable(label, get_client()).get(PARCEL_SECONDS)
        self._unsent = b"%d\n%b" % (len(parcel), parcel)
        self.enter_context(suppress(BrokenPipeError))  # From closing the stdin of a dead job.
        job = running_job(f"{__package__}.heat_job", scratch, lambda: self.is_cancelled())
        self._process = self.enter_context(job)

    def ask(self, order: bytes) -> bytes:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(self._unsent + order + b"\n")
            self._process.stdin.flush()
        self._unsent = b""
        answer = self._process.stdout.readline()
        if not answer.endswith(b"\n"):
            raise ChildProcessError(f"its process ended with status {self._process.wait()}")
        return answer


def fight_task(wanted: str, label: str, order: bytes) -> bytes:
    """The job's answer. `label` names the variable that holds the parcel."""
    worker = get_worker()
    if edition() != wanted:  # It joined after the client had asked the others.
        return json.dumps(["failure", mismatch(worker.address, edition(), wanted)]).encode()
    state = worker.state.tasks[worker.get_current_task()]
    job = _take(lambda job: job.label == label) or _Job(label, worker.local_directory)
    closing = (Status.closing, Status.closed)
    job.is_cancelled = lambda: state.state == "cancelled" or worker.status in closing
    try:
        answer = job.ask(order)
    except BaseException:
        job.close()
        raise
    job.is_cancelled = lambda: False
    timer = threading.Timer(_IDLE_SECONDS, _close, [lambda other: other is job])
    timer.daemon = True
    with _lock:
        _idle[job] = timer
        timer.start()
    return answer


def dismiss(label: str) -> None:
    _close(lambda job: job.label == label)


def _take(suits: Callable[[_Job], bool]) -> _Job | None:
    with _lock:
        job = next(filter(suits, _idle), None)
        if job:
            _idle.pop(job).cancel()
        return job


def _close(suits: Callable[[_Job], bool]) -> None:
    while job := _take(suits):
        job.close()
