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
from vbattle_runner.minds.factory import make_mind, with_load
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable
from vbattle_world.breeder import Breeder
from vbattle_world.mind import BatchedMind, Mind, overrides

_METHODS = {"ga": Genetic, "cma": CmaEs}


class InitialMind:
    """The mind that an evolution starts from, and the way in which it is varied.

    A mind's own breeder varies its genome. If it has no breeder, or if `tune` names any options,
    the optimiser that `method` names varies its options.
    """

    def __init__(self, matchup: Matchup, tune: Sequence[str], method: str | None) -> None:
        """Raises InputError if the mind cannot be evolved in its slot, or in this way."""
        self._loaded = matchup.plan.loaded
        self.role, genome = with_load(self._loaded, matchup.role)
        self.start = Individual(self.role.spec.options, json.dumps(genome))
        is_local = bool(self.role.spec.use)
        mind = make_mind(self._loaded, self.role, {}, parameters=genome) if is_local else None
        if mind and matchup.evolved.slot == "commander" and not _can_command(mind):
            raise InputError(
                f"{type(mind).__name__} has no command(), so it cannot be evolved as a commander: "
                "leave out the slot"
            )
        self._breedable = mind if mind and overrides(mind, "breeder") and not tune else None
        if method is not None and method not in _METHODS:
            raise InputError(f"the method is {' or '.join(_METHODS)}, not '{printable(method)}'")
        if self._breedable and method:
            raise InputError("this mind has a breeder of its own: leave out the method")
        self.method = "own" if self._breedable else method or "ga"
        mind_class = type(mind) if mind else None
        self._space = None if self._breedable else SearchSpace(mind_class, self.start.options, tune)
        if self._space and is_local:
            self._check_range_ends(self._space)

    @property
    def ranges(self) -> dict[str, str]:
        """The range of each option that is tuned, as text."""
        parameters = self._space.parameters if self._space else {}
        return {name: str(parameter) for name, parameter in parameters.items()}

    def breeder(self, population: int, seed: int) -> Breeder:
        """Return a new breeder: the optimiser, or the mind's own."""
        if self._space:
            return _METHODS[self.method](self._space, population, seed)
        assert self._breedable is not None
        with breeder_errors():
            return self._breedable.breeder(population, seed)

    def individual(self, genome: Any) -> Individual:
        """Return the individual that one of the breeder's genomes stands for."""
        if self._space:
            return self.start._replace(options=self._space.options(genome))
        return self.start._replace(genome=json.dumps(genome))

    def _check_range_ends(self, space: SearchSpace) -> None:
        """Make the mind at both ends of each range, so that a bad range is refused at once."""
        for name, parameter in space.parameters.items():
            for end in (0, 1):
                values: Options = space.values(space.start) | {name: parameter.value(end)}
                spec = self.role.spec.model_copy(update=space.options(values))
                make_mind(self._loaded, replace(self.role, spec=spec), {})


def _can_command(mind: Mind) -> bool:
    return isinstance(mind, BatchedMind) or type(mind).command is not Mind.command


def breeder_errors() -> AbstractContextManager[None]:
    """Return a context that reports any error as a VBattleError. A breeder may be user code."""
    return reported("the breeder failed")
