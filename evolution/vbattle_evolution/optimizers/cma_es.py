"""CMA-ES over a mind's parameters, by the `cma` library."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import JsonValue, TypeAdapter

from vbattle_evolution.optimizers.parameters import SearchSpace
from vbattle_schemas.errors import require
from vbattle_world.breeder import Breeder, FitnessResult, Offspring

_FIRST_STEP = 0.25
"""The initial step size, as a fraction of each parameter's range."""
_LEAST_STEP = 0.01
"""Fitness is noisy, so a search that has narrowed further has only stalled."""


class CmaEs(Breeder):
    """A breeder that tunes options by CMA-ES.

    The library can only pickle its state. The saved state is therefore every fitness so far, which
    `load` replays.
    """

    def __init__(self, space: SearchSpace, population: int, seed: int) -> None:
        with warnings.catch_warnings(action="ignore"):  # Without matplotlib, it warns.
            cma = require("cma", "evolve")
        random = np.random.default_rng(seed)
        settings = {
            "bounds": [0, 1],
            "popsize": population,
            "minstd": _LEAST_STEP,
            "verbose": -9,
            # These three keep it from NumPy's global generator.
            "randn": lambda *shape: random.standard_normal(shape),
            "seed": math.nan,
            "CMA_mirrors": 0,
        }
        start = space.start + [0.5] * (len(space.start) == 1)  # It needs two dimensions.
        with warnings.catch_warnings(action="ignore"):
            self._strategy = cma.CMAEvolutionStrategy(start, _FIRST_STEP, settings)
        self._space = space
        self._asked: list[Any] = []
        self._told: list[list[float]] = []

    def ask(self) -> list[Offspring]:
        """CMA-ES has no parents, so the nearest point of the previous generation counts as one."""
        previous, self._asked = np.array(self._asked), self._strategy.ask()
        return [
            Offspring(
                self._space.values(point[: len(self._space.start)].tolist()),
                [int(np.linalg.norm(previous - point, axis=1).argmin())] if len(previous) else (),
            )
            for point in self._asked
        ]

    def tell(self, verdicts: Sequence[FitnessResult]) -> None:
        self._told.append([each.fitness for each in verdicts])
        with warnings.catch_warnings(action="ignore"):  # Such as that all fitnesses are equal.
            self._strategy.tell(self._asked, [-fitness for fitness in self._told[-1]])

    def save(self) -> JsonValue:
        return [list(fitnesses) for fitnesses in self._told]

    def load(self, state: Any) -> None:
        for fitnesses in TypeAdapter(list[list[float]]).validate_python(state):
            self._asked = self._strategy.ask()
            self.tell([FitnessResult(fitness) for fitness in fitnesses])
