"""Fights trials in other processes, which last for the whole evolution."""

import multiprocessing
import pickle
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from vbattle_evolution.evaluation import Evaluation, EvaluationResult, Evaluator
from vbattle_evolution.fitness import Fitness
from vbattle_evolution.matchups import Matchup
from vbattle_runner.workers import pool as workers
from vbattle_schemas.errors import InputError, VBattleError

_PARTS_PER_JOB = 4


class Jobs(ExitStack):
    def __init__(self, rings: Sequence[Matchup], fitness: Fitness, jobs: int) -> None:
        super().__init__()
        try:
            pickle.dumps(fitness)
        except (pickle.PicklingError, AttributeError, TypeError):
            raise InputError(
                "to use jobs, define the fitness function at the top level of a module"
            ) from None
        context = multiprocessing.get_context("spawn")
        pipes = [context.Pipe() for _ in range(jobs)]
        processes = [context.Process(target=_work, args=(far, rings, fitness)) for _, far in pipes]
        self._pipes: list[Any] = [near for near, _ in pipes]
        self.enter_context(workers.started(processes))
        for near, far in pipes:
            far.close()  # So that a job's death ends its pipe.
            self.callback(near.close)

    def fight(self, heats: Sequence[Evaluation]) -> list[EvaluationResult]:
        parts = in_parts(heats, _PARTS_PER_JOB * len(self._pipes))
        waiting, idle = list(enumerate(parts)), list(self._pipes)
        busy: dict[Any, int] = {}
        results: dict[int, list[EvaluationResult]] = {}
        try:
            while waiting or busy:
                while waiting and idle:
                    pipe = idle.pop()
                    busy[pipe], part = waiting.pop(0)
                    pipe.send(part)
                for pipe in wait(list(busy)):
                    results[busy.pop(pipe)] = _received(pipe)
                    idle.append(pipe)
        except (EOFError, OSError):
            raise VBattleError(
                "a job died. A script that uses jobs must call vbattle.evolve "
                "under `if __name__ == '__main__':`."
            ) from None
        return [result for index in range(len(parts)) for result in results[index]]


def in_parts(heats: Sequence[Evaluation], most: int) -> list[Sequence[Evaluation]]:
    size = -(-len(heats) // most) or 1
    return [heats[first : first + size] for first in range(0, len(heats), size)]


def _received(pipe: Any) -> list[EvaluationResult]:
    report: list[EvaluationResult] | VBattleError = pipe.recv()
    if isinstance(report, VBattleError):
        raise report
    return report


def _work(pipe: Connection, rings: Sequence[Matchup], fitness: Fitness) -> None:
    workers.become_worker()
    runner = None
    with suppress(EOFError, ConnectionError):  # The parent is done with it.
        while True:
            heats = pipe.recv()
            try:
                runner = runner or Evaluator(rings, fitness)
                pipe.send(runner.fight(heats))
            except VBattleError as error:
                pipe.send(error)
