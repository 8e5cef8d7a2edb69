"""Chooses where an evolution's heats are fought, and counts the faults made in them."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from vbattle_evolution.evaluation import Evaluation, EvaluationResult, Evaluator, Fight
from vbattle_evolution.fitness import Fitness
from vbattle_evolution.jobs import Jobs
from vbattle_evolution.matchups import Matchup
from vbattle_runner.minds.errors import describe_fault
from vbattle_runner.workers.pool import usable_jobs
from vbattle_schemas.errors import require
from vbattle_schemas.records.results import Fault

logger = logging.getLogger(__name__)


@contextmanager
def fighting(
    rings: list[Matchup], fitness: Fitness, broker: str | None, jobs: int, cluster: str | None
) -> Iterator[Fight]:
    jobs = usable_jobs(jobs, cluster, any(ring.plan.roles.remote for ring in rings))
    if cluster:
        require("distributed", "cluster")
        from vbattle_evolution.cluster.heats import HeatCluster

        with HeatCluster(cluster, rings, fitness) as dask:
            yield dask.fight
        return
    with Evaluator(rings, fitness, broker) if jobs == 1 else Jobs(rings, fitness, jobs) as runner:
        yield runner.fight


def noting_faults(
    fight: Fight, faults: dict[tuple[str, str], Fault], heats: Sequence[Evaluation]
) -> list[EvaluationResult]:
    results = fight(heats)
    for fault in (fault for result in results for fault in result.faults):
        if known := faults.get((fault.faction, fault.kind)):
            known.count += fault.count
        else:
            faults[fault.faction, fault.kind] = fault
            logger.warning("%s", describe_fault(fault))
    return results
