"""NEAT by generations, for `vbattle evolve`: neat-python's speciation and reproduction."""

from collections.abc import Sequence
from itertools import count
from types import SimpleNamespace
from typing import Any

from pydantic import JsonValue

from vbattle_minds.neat.genetics import (
    FIRST_THRESHOLD,
    SPECIES_WANTED,
    Genetics,
    next_threshold,
    own_chance,
)
from vbattle_minds.neat.network import Genome
from vbattle_minds.neat.network_file import only, read_networks
from vbattle_schemas.fields import Model
from vbattle_world.breeder import Breeder, FitnessResult, Offspring
from vbattle_world.seeds import derive_seed

_REPRODUCTION = {"elitism": 1, "survival_threshold": 0.3, "min_species_size": 1}
_STAGNATION = {"species_fitness_func": "mean", "max_stagnation": 15, "species_elitism": 2}


class Species(Model):
    members: list[int]
    """Places in the generation."""
    representative: int
    last_improved: int
    best: list[float]
    """The highest mean fitness that it has had, once it has had one."""


class NeatBreederState(Model):
    number: int
    genomes: list[Genome]
    parents: list[list[int]]
    species: list[Species]
    threshold: float


class NeatBreeder(Breeder):
    """Holds only a NeatBreederState, so an unbroken run takes the same path as a resumed one."""

    def __init__(self, size: int, seed: int, ancestors: list[Genome]) -> None:
        self._size, self._seed = size, seed
        self._genetics = genetics = Genetics()
        self._config = SimpleNamespace(
            genome_type=genetics.neat.DefaultGenome, genome_config=genetics.config
        )
        self._reporters = genetics.neat.reporting.ReporterSet()
        with own_chance(derive_seed(seed, "founders")) as chance:
            genomes = genetics.filled(ancestors[:size], size, chance)
        founders = {key: genetics.live(genome, key) for key, genome in enumerate(genomes)}
        self._now = self._sorted(0, founders, {}, self._species_set(FIRST_THRESHOLD))

    def ask(self) -> list[Offspring]:
        pairs = zip(self._now.genomes, self._now.parents, strict=True)
        return [Offspring(only(genome), parents) for genome, parents in pairs]

    def tell(self, verdicts: Sequence[FitnessResult]) -> None:
        now, neat = self._now, self._genetics.neat
        population = [
            self._genetics.live(genome, key, verdict.fitness)
            for key, (genome, verdict) in enumerate(zip(now.genomes, verdicts, strict=True))
        ]
        species_set = self._species_set(next_threshold(now.threshold, len(now.species)))
        for kind in now.species:
            species = neat.species.Species(next(species_set.indexer), kind.last_improved)
            species.update(
                population[kind.representative], {k: population[k] for k in kind.members}
            )
            species.fitness_history = kind.best.copy()
            species_set.species[species.key] = species

        stagnation = neat.DefaultStagnation(
            neat.DefaultStagnation.parse_config(_STAGNATION), self._reporters
        )
        reproduction = neat.DefaultReproduction(
            neat.DefaultReproduction.parse_config(_REPRODUCTION), self._reporters, stagnation
        )
        reproduction.innovation_tracker = self._genetics.config.innovation_tracker
        reproduction.genome_indexer = count(len(population))
        self._genetics.number_nodes_after(now.genomes)
        with own_chance(derive_seed(self._seed, now.number)):
            children = reproduction.reproduce(self._config, species_set, self._size, now.number)
        # neat-python never merges species, so only the fittest keep their places by right.
        fittest = sorted(species_set.species.values(), key=lambda species: -species.fitness)
        species_set.species = {species.key: species for species in fittest[:SPECIES_WANTED]}
        parents = {key: reproduction.ancestors.get(key, [key]) for key in children}
        self._now = self._sorted(now.number + 1, children, parents, species_set)

    def save(self) -> JsonValue:
        return self._now.model_dump(mode="json")

    def load(self, state: Any) -> None:
        self._now = NeatBreederState.model_validate(state)

    def describe(self, genome: Any) -> str:
        return read_networks(genome).networks[0].genome.as_sums()

    def _species_set(self, threshold: float) -> Any:
        kind = self._genetics.neat.DefaultSpeciesSet
        return kind(kind.parse_config({"compatibility_threshold": threshold}), self._reporters)

    def _sorted(
        self, number: int, population: dict[int, Any], parents: dict[int, Any], species_set: Any
    ) -> NeatBreederState:
        """That population, sorted into species."""
        species_set.speciate(self._config, population, number)
        places = {key: place for place, key in enumerate(population)}
        return NeatBreederState(
            number=number,
            genomes=[self._genetics.stored(live) for live in population.values()],
            parents=[parents.get(key, []) for key in population],
            species=[
                Species(
                    members=[places[key] for key in species.members],
                    representative=places[species.representative.key],
                    last_improved=species.last_improved,
                    best=sorted(species.fitness_history)[-1:],
                )
                for species in species_set.species.values()
            ],
            threshold=species_set.species_set_config.compatibility_threshold,
        )
