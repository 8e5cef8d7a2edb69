# mypy: allow-untyped-calls
"""A connection to a Dask scheduler."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from distributed import Client

from vbattle_runner.workers.cluster.task import edition, mismatch
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import without_passwords

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 10
POLL_SECONDS = 1
MOST_LOSSES = 3


def _has_no_traceback(record: logging.LogRecord) -> bool:
    return record.exc_info is None


class SchedulerConnection(ExitStack):
    """Connects, waits for a worker, and checks the workers' vBattle."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self._name = without_passwords(address)
        self._has_workers = True
        if "@" in address:
            raise InputError("a Dask scheduler's address has no user or password: give HOST:PORT")
        try:
            with self._talking("cannot be reached"):
                client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise InputError(
                f"{self._name} is not a Dask scheduler's address, such as tcp://HOST:8786: {error}"
            ) from error
        # When the scheduler is lost, Dask logs a traceback that adds nothing to our error.
        dask_log = logging.getLogger("distributed.client")
        dask_log.addFilter(_has_no_traceback)
        self.callback(dask_log.removeFilter, _has_no_traceback)
        self._client = self.enter_context(client)
        try:
            with self._talking():
                while not (jobs := self._count_jobs()):
                    time.sleep(POLL_SECONDS / 4)
                self._check_workers()
        except BaseException:
            self.close()
            raise
        self.jobs = jobs
        """How many battles it can play side by side: one for each thread of each worker."""

    def _count_jobs(self) -> int:
        jobs = int(sum(self._client.nthreads().values()))
        if self._has_workers and not jobs:
            logger.warning("waiting for a worker to join the Dask scheduler at %s", self._name)
        self._has_workers = bool(jobs)
        return jobs

    def _check_workers(self) -> None:
        def their_edition() -> str:
            """Nested, so that Dask sends its code to a worker that may have no vBattle."""
            try:
                from vbattle_runner.workers.cluster.task import edition
            except ImportError as error:
                return f"no vBattle that it can use ({error})"
            return edition()

        for worker, theirs in self._client.run(their_edition, on_error="ignore").items():
            if theirs != edition():
                raise VBattleError(mismatch(worker, theirs, edition()))

    @contextmanager
    def _talking(self, trouble: str = "was lost") -> Iterator[None]:
        try:
            yield
        except (VBattleError, ValueError):
            raise
        except Exception as error:  # Dask has no one class for a connection that is gone.
            detail = without_passwords(str(error))
            raise VBattleError(f"the Dask scheduler at {self._name} {trouble}: {detail}") from error
