"""The worker pool behind `--jobs` and `--cluster`, which serves both `run` and `evolve`."""

import logging
from collections.abc import Sequence

from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_runner.workers.pool import InProcessPool, WorkerPool
from vbattle_schemas.errors import InputError, require

log = logging.getLogger(__name__)

_MOST_JOBS = 1024


def open_pool(
    jobs: int, cluster: str | None, remote: Sequence[MindRole] = (), has_person: bool = False
) -> WorkerPool:
    """Open a pool of `jobs` processes, or of the workers of the Dask scheduler at `cluster`.

    Of the `remote` roles, only commands can be started again in each process. Raises InputError if
    the arguments conflict.
    """
    needs_this_process = has_person or not all(role.spec.command for role in remote)
    if jobs not in range(1, _MOST_JOBS + 1):
        raise InputError(f"jobs is a whole number from 1 to {_MOST_JOBS:,}, not {jobs}")
    if cluster and jobs > 1:
        raise InputError("a cluster's workers set the number of jobs: leave out --jobs")
    if cluster and (remote or has_person):
        raise InputError("a remote mind or a person cannot play on a cluster")
    if cluster:
        require("distributed", "cluster")
        from vbattle_runner.workers.cluster.pool import ClusterPool

        return ClusterPool(cluster)
    if jobs > 1 and needs_this_process:
        log.warning("using one job: a `remote`, an `image` or a person cannot be shared among jobs")
    if jobs == 1 or needs_this_process:
        return InProcessPool()
    from vbattle_runner.workers.process_pool import ProcessPool

    return ProcessPool(jobs)
