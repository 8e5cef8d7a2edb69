# mypy: allow-untyped-calls
"""What runs on a Dask worker. Its arguments are plain, so that any version can refuse them."""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from tempfile import TemporaryDirectory

import msgpack
from distributed import Queue, Reschedule, Status, Variable, get_client, get_worker

from vbattle_schemas.events import RULES_VERSION

_MOST_WAITING = 32
_POLL_SECONDS = 0.2
PARCEL_SECONDS = 60


def edition() -> str:
    return f"vBattle {version('vbattle')} (rules {RULES_VERSION})"


def mismatch(worker: str, theirs: str, ours: str) -> str:
    return (
        f"the worker {worker} has {theirs}, and this machine has {ours}. "
        "Install the same vBattle on the scheduler and every worker."
    )


def play_task(wanted: str, shares: bytes, label: str, ticket: int) -> None:
    """Puts [ticket, kind, body] on the queue: "begun", then the job's reports, then "ended".

    `label` names both the queue and the variable that holds the parcel.
    """
    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    reports = Queue(label, get_client())

    def is_closing() -> bool:
        return worker.status in (Status.closing, Status.closed)

    def is_cancelled() -> bool:
        """As it is when the client has gone, however it went."""
        return state.state == "cancelled" or is_closing()

    def report(kind: str, body: bytes = b"") -> None:
        while not is_cancelled():
            if reports.qsize() < _MOST_WAITING:
                reports.put([ticket, kind, body])
                return
            time.sleep(_POLL_SECONDS)

    try:
        if edition() != wanted:  # It joined after the client had asked the others.
            report("failure", mismatch(worker.address, edition(), wanted).encode())
            return
        report("begun")
        parcel = Variable(label, get_client()).get(PARCEL_SECONDS)
        with running_job(f"{__package__}.job", worker.local_directory, is_cancelled) as job:
            assert job.stdin and job.stdout
            with suppress(BrokenPipeError):
                pickle.dump((parcel, shares), job.stdin)
                job.stdin.flush()
            unpacker = msgpack.Unpacker(max_buffer_size=0)
            while chunk := job.stdout.read1(1 << 20):  # type: ignore[attr-defined]
                unpacker.feed(chunk)
                for kind, body in unpacker:
                    report(kind, body)
            status = job.wait()
        report("ended", f"status {status}, on {worker.address}".encode())
        if is_closing():  # The client may have heard nothing, so this must not count as done.
            raise Reschedule
    finally:
        reports.close()


@contextmanager
def running_job(
    module: str, scratch: str, is_cancelled: Callable[[], bool]
) -> Iterator["subprocess.Popen[bytes]"]:
    command = [sys.executable, "-m", module]
    over = threading.Event()

    def guard() -> None:
        while not over.wait(_POLL_SECONDS) and not is_cancelled():
            pass
        job.kill()

    with (
        TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as root,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as job,
    ):
        threading.Thread(target=guard, daemon=True).start()
        try:
            yield job
        finally:
            over.set()
