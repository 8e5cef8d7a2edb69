"""The interface of a worker pool, and the pool that has only this process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from vbattle_runner.play.plan import RunPlan
from vbattle_schemas.closing import Closing

T = TypeVar("T")


class Worker(Closing):
    """What does a job's work in one process. It lasts for all the tasks that come there."""

    def perform(self, item: Any, report: Callable[[Any], None]) -> None:
        """Do one task's item, and pass each result to `report`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Job:
    """What each process is sent once, before its first task."""

    make_worker: Callable[["Job"], Worker]
    plans: Sequence[RunPlan]
    """A cluster is sent the user's files that these need."""
    function: Any = None
    """A function of the user's, or its name. A cluster is sent the file of a `file.py:name`."""


@dataclass(eq=False)
class Task:
    """One piece of work. Should its worker be lost, a cluster gives its `item` to another."""

    item: Any

    def commit(self, report: Any) -> bool:
        """Whether the reports up to this one stand. If so, leave in `item` what is still to do.

        A cluster holds reports back until they stand, so that nothing is reported twice.
        """
        return True

    def describe_retry(self) -> str:
        return "a task starts again"


OnReport = Callable[[Task, Any], None]


class WorkerPool(Closing):
    """Processes that perform the tasks of one job. They are stopped when the pool is closed."""

    size = 1
    """How many tasks it performs at once."""
    retries = False
    """Whether it goes on after the loss of a worker."""

    def start(self, job: Job) -> None:
        """Call this once, before `run`."""
        raise NotImplementedError

    def run(self, tasks: Sequence[Task], on_report: OnReport) -> None:
        """Begin the tasks in order, and return when all are done.

        `on_report` is called on this thread, with each task's reports in order. A worker's
        VBattleError is raised here. After any error the pool can only be closed.
        """
        raise NotImplementedError


class InProcessPool(WorkerPool):
    """The pool of `--jobs 1`. Nothing is pickled."""

    def start(self, job: Job) -> None:
        self._worker = self.resources.enter_context(job.make_worker(job))

    def run(self, tasks: Sequence[Task], on_report: OnReport) -> None:
        for task in tasks:
            self._worker.perform(task.item, partial(on_report, task))


def in_parts(items: list[T], most: int) -> list[list[T]]:
    """The items in order, cut into at most so many lists of about one length."""
    size = -(-len(items) // most) or 1
    return [items[first : first + size] for first in range(0, len(items), size)]
