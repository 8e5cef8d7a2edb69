"""The evaluations of an evolution, as the job of a worker pool."""

import logging
from collections.abc import Sequence
from functools import partial

from vbattle_evolution.evaluation import Evaluation, EvaluationResult, Evaluator
from vbattle_evolution.fitness import Fitness
from vbattle_evolution.matchups import Matchup
from vbattle_runner.minds.errors import describe_fault
from vbattle_runner.workers.pool import Job, Task, WorkerPool, in_parts
from vbattle_schemas.records.results import Fault

logger = logging.getLogger(__name__)

_TASKS_PER_WORKER = 3


class EvaluationPool:
    """A worker pool that runs evaluations, and the count of the faults made in them."""

    def __init__(
        self, pool: WorkerPool, rings: Sequence[Matchup], fitness: Fitness, broker: str | None
    ) -> None:
        self.faults: dict[tuple[str, str], Fault] = {}
        """By faction and kind."""
        self._pool, self._rings = pool, rings
        # Only a pool in this process has remote minds, and a URL may hold a password.
        broker = broker if any(ring.plan.roles.remote for ring in rings) else None
        make_worker = partial(Evaluator, rings[0].corner, broker)
        pool.start(Job(make_worker, [ring.plan for ring in rings], fitness))

    def evaluate(self, heats: Sequence[Evaluation]) -> list[EvaluationResult]:
        """The result of each, in order. The first fault of each kind is logged."""
        parts = in_parts([*map(self._portable, heats)], _TASKS_PER_WORKER * self._pool.size)
        by_task: dict[Task, list[EvaluationResult]] = {Task(part): [] for part in parts}
        self._pool.run(list(by_task), by_task.__setitem__)
        results = [result for part in by_task.values() for result in part]
        for fault in (fault for result in results for fault in result.faults):
            if known := self.faults.get((fault.faction, fault.kind)):
                known.count += fault.count
            else:
                self.faults[fault.faction, fault.kind] = fault
                logger.warning("%s", describe_fault(fault))
        return results

    def _portable(self, heat: Evaluation) -> Evaluation:
        """Without the options that its matchup has already, where their paths suit the worker."""
        known = self._rings[heat.ring].role.spec.options.items()
        options = dict(item for item in heat.individual.options.items() if item not in known)
        return heat._replace(individual=heat.individual._replace(options=options))
