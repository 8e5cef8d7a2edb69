# mypy: allow-untyped-calls
"""An evolution's end of a Dask cluster."""

import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from distributed import Variable

from vbattle_evolution.cluster.heat_job import HEATS, RESULTS
from vbattle_evolution.cluster.heat_task import dismiss, fight_task
from vbattle_evolution.evaluation import Evaluation, EvaluationResult
from vbattle_evolution.fitness import Fitness
from vbattle_evolution.jobs import in_parts
from vbattle_evolution.matchups import Matchup
from vbattle_runner.workers.cluster.bundle import pack
from vbattle_runner.workers.cluster.connection import (
    MOST_LOSSES,
    POLL_SECONDS,
    SchedulerConnection,
)
from vbattle_runner.workers.cluster.task import edition
from vbattle_schemas.errors import InputError, VBattleError

_TASKS_PER_JOB = 2


class HeatCluster(SchedulerConnection):
    """A task changes nothing, so Dask may simply run it again when a worker is lost."""

    def __init__(self, address: str, rings: Sequence[Matchup], fitness: Fitness) -> None:
        for role in (role for ring in rings for role in ring.plan.roles.all):
            if (role.spec.use or "").startswith("__main__:"):
                raise InputError("for a cluster, name a script's own mind as file.py:Class")
        parcel = pack(*(ring.plan for ring in rings), cargo=fitness)
        super().__init__(address)
        self._rings, self._tickets = rings, count()
        self._label = f"vbattle-{secrets.token_hex(8)}"
        self._futures: list[Any] = []
        self._shelf = Variable(self._label, self._client)
        self.callback(self._clear_up)
        try:
            with self._talking():
                self._shelf.set(parcel)
        except BaseException:
            self.close()
            raise

    def fight(self, heats: Sequence[Evaluation]) -> list[EvaluationResult]:
        with self._talking():
            tasks = _TASKS_PER_JOB * max(self._count_jobs(), 1)
            self._futures = [self._submit(part) for part in in_parts(heats, tasks)]
            return [result for future in self._futures for result in self._results(future)]

    def _submit(self, heats: Sequence[Evaluation]) -> Any:
        order = HEATS.dump_json((self._rings[0].corner, [self._portable(heat) for heat in heats]))
        key = f"{self._label}-{next(self._tickets)}"
        return self._client.submit(
            fight_task, edition(), self._label, order, key=key, retries=MOST_LOSSES
        )

    def _portable(self, heat: Evaluation) -> Evaluation:
        """Without the options that its ring has already, where their paths suit the worker."""
        known = self._rings[heat.ring].role.spec.options.items()
        options = dict(item for item in heat.individual.options.items() if item not in known)
        return heat._replace(individual=heat.individual._replace(options=options))

    def _results(self, future: Any) -> list[EvaluationResult]:
        while not future.done():
            try:
                future.exception(POLL_SECONDS)
            except TimeoutError:
                self._count_jobs()
        if future.status == "error":
            raise VBattleError(f"a trial keeps failing on the cluster: {future.exception()}")
        kind, body = json.loads(future.result())
        if kind != "results":
            raise (InputError if kind == "bad input" else VBattleError)(f"on the cluster: {body}")
        return RESULTS.validate_python(body)

    def _clear_up(self) -> None:
        with suppress(Exception):  # The scheduler and the workers would do it all in time.
            self._client.cancel(self._futures)
            self._shelf.delete()
            self._client.run(dismiss, self._label, on_error="ignore")
