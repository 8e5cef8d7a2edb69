"""A genetic algorithm over a mind's parameters."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any

from pydantic import Field, JsonValue

from vbattle_evolution.optimizers.parameters import SearchSpace
from vbattle_schemas.fields import Model, Share
from vbattle_world.breeder import Breeder, FitnessResult, Offspring
from vbattle_world.seeds import derive_seed

_ELITE_FRACTION = 0.1
_TOURNAMENT_SIZE = 3
_MUTATION_SIZE = 0.15
"""The standard deviation of a mutation, as a fraction of a parameter's range."""

_Generation = list[tuple[list[float], Sequence[int]]]
"""The genes of each individual, and the indices of its parents."""


class _GeneticState(Model):
    """The latest generation that has been evaluated, as a checkpoint stores it."""

    generation: Annotated[int, Field(ge=0)] = 0
    genes: list[list[Share]] = []
    fitnesses: list[float] = []


class Genetic(Breeder):
    """A breeder that tunes options by a genetic algorithm.

    It uses tournament selection, uniform crossover and Gaussian mutation, and keeps the best tenth
    of each generation unchanged.
    """

    def __init__(self, space: SearchSpace, population: int, seed: int) -> None:
        self._space, self._population, self._seed = space, population, seed
        self._state = _GeneticState()
        self._asked: list[list[float]] = []

    def ask(self) -> list[Offspring]:
        random = Random(derive_seed("genetic", self._seed, self._state.generation))
        offspring = (
            self._next_generation(random) if self._state.genes else self._first_generation(random)
        )
        self._asked = [genes for genes, _ in offspring]
        return [Offspring(self._space.values(genes), parents) for genes, parents in offspring]

    def tell(self, verdicts: Sequence[FitnessResult]) -> None:
        self._state = _GeneticState(
            generation=self._state.generation + 1,
            genes=self._asked,
            fitnesses=[each.fitness for each in verdicts],
        )

    def save(self) -> JsonValue:
        return self._state.model_dump()

    def load(self, state: Any) -> None:
        self._state = loaded = _GeneticState.model_validate(state)
        is_whole = len(loaded.genes) == len(loaded.fitnesses) == self._population
        if not is_whole or any(len(genes) != len(self._space.start) for genes in loaded.genes):
            raise ValueError("its population is not whole")

    def _first_generation(self, random: Random) -> _Generation:
        """Return the initial mind, its mutants, and as many individuals drawn at random."""
        start = self._space.start
        near = [_mutated(start, random) for _ in range((self._population - 1) // 2)]
        far = [[random.random() for _ in start] for _ in range(self._population // 2)]
        return [(genes, ()) for genes in [start, *near, *far]]

    def _next_generation(self, random: Random) -> _Generation:
        genes, fitness = self._state.genes, self._state.fitnesses.__getitem__
        everyone = range(len(genes))
        elite_size = int(_ELITE_FRACTION * len(genes)) or 1
        elite = sorted(everyone, key=fitness, reverse=True)[:elite_size]
        offspring: _Generation = [(genes[each], [each]) for each in elite]
        while len(offspring) < self._population:
            tournaments = [random.choices(everyone, k=_TOURNAMENT_SIZE) for _ in range(2)]
            parents = [max(each, key=fitness) for each in tournaments]
            pairs = zip(*(genes[parent] for parent in parents), strict=True)
            offspring.append((_mutated([random.choice(pair) for pair in pairs], random), parents))
        return offspring


def _mutated(genes: list[float], random: Random) -> list[float]:
    """Return a copy in which about two genes have moved. One move in five is a uniform draw."""
    mutant = list(genes)
    for index, gene in enumerate(genes):
        if random.random() < min(2 / len(genes), 0.5):
            moved = random.random() if random.random() < 0.2 else random.gauss(gene, _MUTATION_SIZE)
            mutant[index] = min(max(moved, 0.0), 1.0)
    return mutant
