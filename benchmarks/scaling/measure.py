"""The measuring of one job at one size, in a process of its own and with start-up left out."""

import ctypes
import gc
import importlib
import multiprocessing
import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple, TypeVar

import psutil

import vbattle
from benchmarks.scaling.jobs import Action, Job

T = TypeVar("T")

_LIBRARIES = ("gymnasium", "matplotlib.figure", "pandas", "pettingzoo", "pyarrow.parquet")
_OUR_MODULES = ("vbattle_analysis.terminal", "vbattle_gui.server", "vbattle_recorder.store")
_SAMPLE_SECONDS = 0.1


class JobError(Exception):
    """A job failed. The message is the end of what it printed."""


class Cost(NamedTuple):
    seconds: float
    """Of CPU time, in this process and in all that it has started."""
    megabytes: float
    """The peak of resident memory, beyond what there was before."""


def import_everything() -> None:
    """Do once what each job's warm-up would otherwise repeat."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for name in vbattle.__all__:
        getattr(vbattle, name)
    for name in _LIBRARIES + _OUR_MODULES:
        importlib.import_module(name)
    vbattle.run("skirmish", battles=2)
    gc.freeze()


def in_a_fork(call: Callable[[], T]) -> T:
    """Call a function in a copy of this process. Its output is shown only if it fails."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    with TemporaryFile("w+") as output:
        sys.stdout.flush()
        if not (child := os.fork()):
            try:
                os.dup2(output.fileno(), 1)
                os.dup2(output.fileno(), 2)
                sender.send(call())
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
        if os.waitpid(child, 0)[1]:
            output.seek(0)
            raise JobError(output.read()[-3000:] or "its process was killed")
    result: T = receiver.recv()
    return result


def cost_of(job: Job, size: int | None) -> Cost:
    """Warm a job up on a tiny input, and then measure it at a size, if one is given."""

    def at(size: int) -> Cost:
        with TemporaryDirectory(dir=".") as folder, chdir(folder), job.prepare(size) as action:
            return _cost_of_action(action)

    def warmed_up() -> Cost:
        if size is not None and not job.needs_servers:
            at(job.tiny)
        return at(job.tiny if size is None else size)

    return in_a_fork(warmed_up)


def seconds_of_children() -> float:
    """The CPU time of all the processes that this one has started, living or not."""
    total = sum(os.times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:4])
    return total


def _cost_of_action(action: Action) -> Cost:
    gc.collect()
    # Freed memory that is still resident would hide as much of the peak, at either size.
    ctypes.CDLL(None).malloc_trim(0)
    children = _ChildMemory()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    megabytes, seconds = _own_megabytes("VmRSS"), seconds_of_children() + time.process_time()
    children.start()
    try:
        action()
    finally:
        children.stop()
    seconds = time.process_time() + seconds_of_children() - seconds - children.own_seconds
    return Cost(seconds, _own_megabytes("VmHWM") - megabytes + children.growth)


def _own_megabytes(field: str) -> float:
    (kilobytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024


class _ChildMemory(threading.Thread):
    """A thread that samples the memory of the processes that this one has started."""

    def __init__(self) -> None:
        super().__init__()
        self.growth = self.own_seconds = 0.0
        self._before, self._is_over = self._megabytes(), threading.Event()

    def run(self) -> None:
        while not self._is_over.wait(_SAMPLE_SECONDS):
            self.growth = max(self.growth, self._megabytes() - self._before)
        self.own_seconds = time.thread_time()

    def stop(self) -> None:
        self._is_over.set()
        self.join()

    def _megabytes(self) -> float:
        total = 0
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                total += child.memory_info().rss
        return total / 2**20
