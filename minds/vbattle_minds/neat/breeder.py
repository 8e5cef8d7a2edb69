"""NEAT by generations, for `vbattle evolve`: neat-python's speciation and reproduction."""

from collections.abc import Sequence
from itertools import count
from types import SimpleNamespace
from typing import Any

from pydantic import JsonValue

from vbattle_minds.neat.genetics import (
    FIRST_THRESHOLD,
    TARGET_SPECIES,
    Genetics,
    next_threshold,
    private_random,
)
from vbattle_minds.neat.network import Genome
from vbattle_minds.neat.network_file import read_networks, single_network_file
from vbattle_schemas.fields import Model
from vbattle_world.breeder import Breeder, FitnessResult, Offspring
from vbattle_world.seeds import derive_seed

_REPRODUCTION = {"elitism": 1, "survival_threshold": 0.3, "min_species_size": 1}
_STAGNATION = {"species_fitness_func": "mean", "max_stagnation": 15, "species_elitism": 2}


class SavedSpecies(Model):
    """One species of a generation, as a checkpoint holds it."""

    members: list[int]
    """Indices into the generation."""
    representative: int
    last_improved: int
    best: list[float]
    """The highest mean fitness that the species has had, or nothing until it has had one."""


class NeatBreederState(Model):
    """A generation, sorted into species."""

    number: int
    genomes: list[Genome]
    parents: list[list[int]]
    species: list[SavedSpecies]
    threshold: float


class NeatBreeder(Breeder):
    """The Breeder of `neat`.

    Its only state is a NeatBreederState, so an unbroken run takes the same path as a resumed one.
    """

    def __init__(self, size: int, seed: int, ancestors: list[Genome]) -> None:
        self._size, self._seed = size, seed
        self._genetics = genetics = Genetics()
        self._config = SimpleNamespace(
            genome_type=genetics.neat.DefaultGenome, genome_config=genetics.config
        )
        self._reporters = genetics.neat.reporting.ReporterSet()
        with private_random(derive_seed(seed, "founders")) as rng:
            genomes = genetics.fill_population(ancestors[:size], size, rng)
        founders = {key: genetics.to_native(genome, key) for key, genome in enumerate(genomes)}
        self._state = self._speciate(0, founders, {}, self._species_set(FIRST_THRESHOLD))

    def ask(self) -> list[Offspring]:
        pairs = zip(self._state.genomes, self._state.parents, strict=True)
        return [Offspring(single_network_file(genome), parents) for genome, parents in pairs]

    def tell(self, results: Sequence[FitnessResult]) -> None:
        state, neat = self._state, self._genetics.neat
        population = [
            self._genetics.to_native(genome, key, result.fitness)
            for key, (genome, result) in enumerate(zip(state.genomes, results, strict=True))
        ]
        species_set = self._species_set(next_threshold(state.threshold, len(state.species)))
        for saved in state.species:
            species = neat.species.Species(next(species_set.indexer), saved.last_improved)
            members = {index: population[index] for index in saved.members}
            species.update(population[saved.representative], members)
            species.fitness_history = saved.best.copy()
            species_set.species[species.key] = species

        settings = neat.DefaultStagnation.parse_config(_STAGNATION)
        stagnation = neat.DefaultStagnation(settings, self._reporters)
        settings = neat.DefaultReproduction.parse_config(_REPRODUCTION)
        reproduction = neat.DefaultReproduction(settings, self._reporters, stagnation)
        reproduction.innovation_tracker = self._genetics.config.innovation_tracker
        reproduction.genome_indexer = count(len(population))
        self._genetics.number_nodes_after(state.genomes)
        with private_random(derive_seed(self._seed, state.number)):
            children = reproduction.reproduce(self._config, species_set, self._size, state.number)
        # neat-python never merges species, so only the fittest are carried over.
        fittest = sorted(species_set.species.values(), key=lambda species: -species.fitness)
        species_set.species = {species.key: species for species in fittest[:TARGET_SPECIES]}
        parents = {key: reproduction.ancestors.get(key, [key]) for key in children}
        self._state = self._speciate(state.number + 1, children, parents, species_set)

    def save(self) -> JsonValue:
        return self._state.model_dump(mode="json")

    def load(self, state: Any) -> None:
        self._state = NeatBreederState.model_validate(state)

    def describe(self, genome: Any) -> str:
        return read_networks(genome).networks[0].genome.as_sums()

    def _species_set(self, threshold: float) -> Any:
        kind = self._genetics.neat.DefaultSpeciesSet
        return kind(kind.parse_config({"compatibility_threshold": threshold}), self._reporters)

    def _speciate(
        self, number: int, population: dict[int, Any], parents: dict[int, Any], species_set: Any
    ) -> NeatBreederState:
        """The state of a generation, with its population sorted into species."""
        species_set.speciate(self._config, population, number)
        places = {key: place for place, key in enumerate(population)}
        return NeatBreederState(
            number=number,
            genomes=[self._genetics.from_native(native) for native in population.values()],
            parents=[parents.get(key, []) for key in population],
            species=[
                SavedSpecies(
                    members=[places[key] for key in species.members],
                    representative=places[species.representative.key],
                    last_improved=species.last_improved,
                    best=sorted(species.fitness_history)[-1:],
                )
                for species in species_set.species.values()
            ],
            threshold=species_set.species_set_config.compatibility_threshold,
        )
