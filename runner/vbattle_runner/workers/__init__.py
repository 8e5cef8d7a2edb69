"""The worker pool behind `--jobs` and `--cluster`, which serves both `run` and `evolve`."""

import logging

from vbattle_runner.workers.pool import InProcessPool, WorkerPool
from vbattle_schemas.errors import InputError, require

log = logging.getLogger(__name__)

_MOST_JOBS = 1024


def open_pool(jobs: int, cluster: str | None, needs_this_process: bool) -> WorkerPool:
    """Open a pool of `jobs` processes, or of the workers of the Dask scheduler at `cluster`.

    `needs_this_process` says that a remote mind or a person plays, and no worker can reach those.
    Raises InputError if the arguments conflict.
    """
    if jobs not in range(1, _MOST_JOBS + 1):
        raise InputError(f"jobs is a whole number from 1 to {_MOST_JOBS:,}, not {jobs}")
    if cluster and jobs > 1:
        raise InputError("a cluster's workers set the number of jobs: leave out --jobs")
    if cluster and needs_this_process:
        raise InputError("a remote mind or a person cannot play on a cluster")
    if cluster:
        require("distributed", "cluster")
        from vbattle_runner.workers.cluster.pool import ClusterPool

        return ClusterPool(cluster)
    if jobs > 1 and needs_this_process:
        log.warning("using one job: a remote mind or a person cannot be shared among jobs")
    if jobs == 1 or needs_this_process:
        return InProcessPool()
    from vbattle_runner.workers.process_pool import ProcessPool

    return ProcessPool(jobs)
