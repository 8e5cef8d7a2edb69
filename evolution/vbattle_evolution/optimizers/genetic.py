"""A genetic algorithm over a mind's parameters."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any

from pydantic import Field, JsonValue

from vbattle_evolution.optimizers.parameters import SearchSpace
from vbattle_schemas.fields import Model, Share
from vbattle_world.breeder import Breeder, FitnessResult, Offspring
from vbattle_world.seeds import derive_seed

_ELITE_SHARE = 0.1
_CONTESTANTS = 3
_MUTATION = 0.15
"""Its standard deviation, as a share of a parameter's range."""


class _GeneticState(Model):
    generation: Annotated[int, Field(ge=0)] = 0
    genes: list[list[Share]] = []
    fitnesses: list[float] = []


class Genetic(Breeder):
    """Tournament selection, uniform crossover and Gaussian mutation. The best tenth live on."""

    def __init__(self, space: SearchSpace, population: int, seed: int) -> None:
        self._space, self._population, self._seed = space, population, seed
        self._state = _GeneticState()
        self._asked: list[list[float]] = []

    def ask(self) -> list[Offspring]:
        dice = Random(derive_seed("genetic", self._seed, self._state.generation))
        brood = self._breed(dice) if self._state.genes else self._found(dice)
        self._asked = [genes for genes, _ in brood]
        return [Offspring(self._space.values(genes), parents) for genes, parents in brood]

    def tell(self, verdicts: Sequence[FitnessResult]) -> None:
        self._state = _GeneticState(
            generation=self._state.generation + 1,
            genes=self._asked,
            fitnesses=[verdict.fitness for verdict in verdicts],
        )

    def save(self) -> JsonValue:
        return self._state.model_dump()

    def load(self, state: Any) -> None:
        self._state = found = _GeneticState.model_validate(state)
        is_whole = len(found.genes) == len(found.fitnesses) == self._population
        if not is_whole or any(len(genes) != len(self._space.start) for genes in found.genes):
            raise ValueError("its population is not whole")

    def _found(self, dice: Random) -> list[tuple[list[float], Sequence[int]]]:
        """The mind as it is, its mutants, and as many again drawn from the whole ranges."""
        start = self._space.start
        near = [_mutated(start, dice) for _ in range((self._population - 1) // 2)]
        far = [[dice.random() for _ in start] for _ in range(self._population // 2)]
        return [(genes, ()) for genes in [start, *near, *far]]

    def _breed(self, dice: Random) -> list[tuple[list[float], Sequence[int]]]:
        genes, fitness = self._state.genes, self._state.fitnesses.__getitem__
        everyone = range(len(genes))
        elite = sorted(everyone, key=fitness, reverse=True)[: int(_ELITE_SHARE * len(genes)) or 1]
        brood: list[tuple[list[float], Sequence[int]]] = [(genes[each], [each]) for each in elite]
        while len(brood) < self._population:
            parents = [max(dice.choices(everyone, k=_CONTESTANTS), key=fitness) for _ in range(2)]
            pairs = zip(*(genes[parent] for parent in parents), strict=True)
            brood.append((_mutated([dice.choice(pair) for pair in pairs], dice), parents))
        return brood


def _mutated(genes: list[float], dice: Random) -> list[float]:
    """About two of the genes move, and one time in five such a move is to anywhere."""
    mutant = list(genes)
    for place, gene in enumerate(genes):
        if dice.random() < min(2 / len(genes), 0.5):
            moved = dice.random() if dice.random() < 0.2 else dice.gauss(gene, _MUTATION)
            mutant[place] = min(max(moved, 0.0), 1.0)
    return mutant
