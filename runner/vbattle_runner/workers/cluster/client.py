# mypy: allow-untyped-calls
"""The run's end of a Dask cluster."""

import logging
import pickle
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from distributed import Queue, Variable

from vbattle_recorder import record_codec
from vbattle_runner.play.plan import RunPlan, Shard
from vbattle_runner.workers.cluster.bundle import pack
from vbattle_runner.workers.cluster.connection import (
    MOST_LOSSES,
    POLL_SECONDS,
    SchedulerConnection,
)
from vbattle_runner.workers.cluster.task import edition, play_task
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.records.results import Batch, Checkpoint

logger = logging.getLogger(__name__)

_TASKS_PER_JOB = 4
_POLL_SECONDS = 0.05


@dataclass
class _Task:
    shares: list[Shard]
    """What it has yet to play. The first is cut short at each checkpoint."""
    losses: int = 0
    """Since it last reached a checkpoint."""
    future: Any = None
    has_begun: bool = False
    held: list[Batch] = field(default_factory=list)
    """Since the last checkpoint."""

    def reach(self, checkpoint: Checkpoint) -> None:
        share, self.losses = self.shares[0], 0
        if checkpoint.stop == share.stop:
            del self.shares[0]
            return
        saved = checkpoint.saved or (share.after and share.after.saved)
        after = checkpoint.model_copy(update={"saved": saved})
        self.shares[0] = share._replace(first=checkpoint.stop, after=after)


class Cluster(SchedulerConnection):
    def __init__(self, address: str) -> None:
        super().__init__(address)
        self._tasks: dict[int, _Task] = {}
        self._tickets = count()
        self._warned: set[str] = set()

    def play(self, plan: RunPlan, shares: list[Shard], emit: Callable[[Batch], None]) -> None:
        parcel = pack(plan)
        self._label = f"vbattle-{secrets.token_hex(8)}"
        with self._talking():
            self._reports = Queue(self._label, self._client)
            # Not the tasks' dependency, or Dask would crowd them onto the worker that held it.
            shelf = Variable(self._label, self._client)
            shelf.set(parcel)
            tasks = min(len(shares), _TASKS_PER_JOB * self.jobs)
            for index in range(tasks):
                self._submit(_Task(shares[index::tasks]))
        try:
            for batch in self._batches():
                emit(batch)
        finally:
            with suppress(Exception):  # The scheduler drops them anyway when this client goes.
                self._client.cancel([task.future for task in self._tasks.values()])
                self._reports.close()
                shelf.delete()

    def _batches(self) -> Iterator[Batch]:
        patrolled = time.monotonic()
        while self._tasks:
            with self._talking():
                if time.monotonic() - patrolled >= POLL_SECONDS:
                    self._poll()
                    patrolled = time.monotonic()
                # It does not wait on the queue, since the scheduler logs each timeout as an error.
                reports = self._reports.get(batch=True)
                batches = []
                for ticket, kind, body in reports:
                    batches += self._hear(ticket, kind, body) if ticket in self._tasks else []
            yield from batches
            if not reports:
                time.sleep(_POLL_SECONDS)

    def _hear(self, ticket: int, kind: str, body: bytes) -> list[Batch]:
        """Returns the batches that a checkpoint now covers."""
        task = self._tasks[ticket]
        if kind == "batch":
            batch = record_codec.unpack(body)
            assert isinstance(batch, Batch)
            task.held.append(batch)
            if batch.checkpoint:
                task.reach(batch.checkpoint)
                held, task.held = task.held, []
                if not task.shares:
                    del self._tasks[ticket]
                return held
        elif kind == "begun" and not task.has_begun:
            task.has_begun = True
        elif kind == "begun":  # Dask is running it again, but from its start.
            self._replace(ticket, "its worker was lost")
        elif kind == "ended":  # With shares still to play.
            self._replace(ticket, f"its process ended with {body.decode()}")
        elif kind != "warning":
            error = InputError if kind == "bad input" else VBattleError
            raise error(f"on the cluster: {body.decode()}")
        elif (text := body.decode()) not in self._warned:
            self._warned.add(text)
            logger.warning("%s", text)
        return []

    def _submit(self, task: _Task) -> None:
        ticket = next(self._tickets)
        order = (edition(), pickle.dumps(task.shares), self._label, ticket)
        task.future = self._client.submit(play_task, *order, key=f"{self._label}-{ticket}")
        self._tasks[ticket] = task

    def _replace(self, ticket: int, cause: str) -> None:
        task = self._tasks.pop(ticket)
        task.future.cancel()
        series, first, *_ = task.shares[0]
        if task.losses == MOST_LOSSES:
            raise VBattleError(
                f"series {series} has failed {task.losses + 1} times on the cluster. The last "
                f"time, {cause}. That worker's log may say why."
            )
        logger.warning(f"series {series} goes on from battle {first:,}, as {cause}")
        self._submit(_Task(task.shares, task.losses + 1))

    def _poll(self) -> None:
        self._count_jobs()
        for ticket, task in list(self._tasks.items()):
            if task.future.status == "error":
                self._replace(ticket, f"Dask reported: {task.future.exception()!r}")
            elif task.future.cancelled():
                raise VBattleError(f"the Dask scheduler at {self._name} has dropped the run")
