"""Plays the shares of a run, here or in other processes."""

import logging
import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing.context import SpawnProcess
from multiprocessing.queues import Queue

from vbattle_runner.play.plan import RunPlan, Shard
from vbattle_runner.play.series import Series
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.records.results import Batch

logger = logging.getLogger(__name__)

_MOST_JOBS = 1024

Report = Batch | VBattleError | None
"""From a worker: results, the error that stopped it, or None when it has finished."""


def usable_jobs(jobs: int, cluster: str | None, has_guests: bool) -> int:
    """Guests are remote minds and people, who can meet only this process."""
    if jobs not in range(1, _MOST_JOBS + 1):
        raise InputError(f"--jobs is a whole number from 1 to {_MOST_JOBS:,}, not {jobs}")
    if cluster and jobs > 1:
        raise InputError("a cluster's workers set the number of jobs: leave out --jobs")
    if cluster and has_guests:
        raise InputError("a remote mind or a person cannot play on a cluster")
    if jobs > 1 and has_guests:
        logger.warning("using one job: a remote mind or a person cannot be shared among jobs")
        return 1
    return jobs


def play(
    plan: RunPlan,
    shares: list[Shard],
    jobs: int,
    emit: Callable[[Batch], None],
    watch: Callable[[Series], None] | None = None,
) -> None:
    """`watch` is shown each series that is played in this process, before it begins."""
    if jobs == 1 or len(shares) <= 1:
        play_here(plan, shares, emit, watch=watch)
        return
    jobs = min(jobs, len(shares))
    context = multiprocessing.get_context("spawn")
    reports: Queue[Report] = context.Queue(2 * jobs)
    workers = [
        context.Process(target=_work, args=(plan, shares[job::jobs], reports), name=f"job {job}")
        for job in range(jobs)
    ]
    with started(workers):
        _gather(workers, reports, emit)


def play_here(
    plan: RunPlan,
    shares: list[Shard],
    emit: Callable[[Batch], None],
    warn: Callable[[str], None] = logger.warning,
    watch: Callable[[Series], None] | None = None,
) -> None:
    for share in shares:
        series = Series(plan, share, emit, warn)
        if watch:
            watch(series)
        series.play()


@contextmanager
def started(workers: list[SpawnProcess]) -> Iterator[None]:
    """Each is to call `become_worker` first. They are stopped at the end."""
    try:
        # Ctrl-C reaches only the main thread, so it cannot leave a worker half started.
        with ThreadPoolExecutor(1) as starter:
            list(starter.map(_start, workers))
        yield
    finally:
        for worker in workers:
            if worker.pid is not None:
                worker.terminate()
                worker.join()


def become_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
    os.dup2(2, 1)  # What minds print must not spoil the parent's output.
    sys.stdout = sys.stderr
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _start(worker: SpawnProcess) -> None:
    if sys.platform != "win32":  # The worker inherits this, and so is deaf from its first moment.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    worker.start()


def _gather(
    workers: list[SpawnProcess], reports: "Queue[Report]", emit: Callable[[Batch], None]
) -> None:
    working = len(workers)
    while working:
        statuses = [worker.exitcode for worker in workers if worker.exitcode is not None]
        try:
            report = reports.get(timeout=0.2)
        except queue.Empty:
            if len(statuses) > len(workers) - working:
                raise VBattleError(
                    f"a job died with status {max(statuses, key=abs)}. A mind may have ended its "
                    "process, or a script that uses jobs has called vbattle.run outside "
                    "`if __name__ == '__main__':`."
                ) from None
            continue
        if isinstance(report, VBattleError):
            raise report
        if report is None:
            working -= 1
        else:
            emit(report)


def _work(plan: RunPlan, shares: list[Shard], reports: "Queue[Report]") -> None:
    become_worker()
    try:
        play_here(plan, shares, reports.put)
    except VBattleError as error:
        reports.put(error)
    else:
        reports.put(None)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)
