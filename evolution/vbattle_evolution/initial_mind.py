"""The mind that an evolution starts from, and the breeder that varies it."""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from vbattle_evolution.evaluation import Individual
from vbattle_evolution.matchups import Matchup
from vbattle_evolution.optimizers.cma_es import CmaEs
from vbattle_evolution.optimizers.genetic import Genetic
from vbattle_evolution.optimizers.parameters import Options, SearchSpace
from vbattle_runner.minds.errors import reported
from vbattle_runner.minds.factory import make_mind_from, with_load
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable
from vbattle_world.breeder import Breeder
from vbattle_world.mind import BatchedMind, Mind, overrides

_METHODS = {"ga": Genetic, "cma": CmaEs}


class InitialMind:
    """A mind with a breeder of its own is bred by that, unless it is told what to tune."""

    def __init__(self, ring: Matchup, tune: Sequence[str], method: str | None) -> None:
        self._loaded = ring.plan.loaded
        self.role, genome = with_load(self._loaded, ring.role)
        self.start = Individual(self.role.spec.options, json.dumps(genome))
        is_local = bool(self.role.spec.use)
        mind = make_mind_from(self._loaded, self.role, {}, genome) if is_local else None
        if mind and ring.corner.slot == "commander" and not _commands(mind):
            raise InputError(
                f"{type(mind).__name__} has no command(), so as a commander it has nothing to "
                "breed: leave out --slot"
            )
        self._breedable = mind if mind and overrides(mind, "breeder") and not tune else None
        if method is not None and method not in _METHODS:
            raise InputError(f"--method is {' or '.join(_METHODS)}, not '{printable(method)}'")
        if self._breedable and method:
            raise InputError("this mind has a breeder of its own: leave out --method")
        self.method = "own" if self._breedable else method or "ga"
        kind = type(mind) if mind else None
        self._space = None if self._breedable else SearchSpace(kind, self.start.options, tune)
        if self._space and is_local:
            self._try_the_ends(self._space)

    @property
    def ranges(self) -> dict[str, str]:
        parameters = self._space.parameters if self._space else {}
        return {name: str(parameter) for name, parameter in parameters.items()}

    def breeder(self, population: int, seed: int) -> Breeder:
        if self._space:
            return _METHODS[self.method](self._space, population, seed)
        assert self._breedable is not None
        with breeding():
            return self._breedable.breeder(population, seed)

    def individual(self, genome: Any) -> Individual:
        if self._space:
            return self.start._replace(options=self._space.options(genome))
        return self.start._replace(genome=json.dumps(genome))

    def _try_the_ends(self, space: SearchSpace) -> None:
        """So that a range which the mind refuses is found now, not after an hour."""
        for name, parameter in space.parameters.items():
            for end in (0, 1):
                values: Options = space.values(space.start) | {name: parameter.value(end)}
                spec = self.role.spec.model_copy(update=space.options(values))
                make_mind_from(self._loaded, replace(self.role, spec=spec), {}, None)


def _commands(mind: Mind) -> bool:
    return isinstance(mind, BatchedMind) or type(mind).command is not Mind.command


def breeding() -> AbstractContextManager[None]:
    """A breeder may be a user's code."""
    return reported("the breeder failed")
