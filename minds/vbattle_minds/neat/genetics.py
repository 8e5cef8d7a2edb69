"""neat-python's genetic operators, on genomes that are stored as JSON, and with their own seed."""

import random
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from vbattle_minds.neat.inputs import INPUTS
from vbattle_minds.neat.network import MAX_WEIGHT, ConnectionGene, Genome
from vbattle_minds.neat.outputs import OUTPUTS
from vbattle_schemas.errors import require

TARGET_SPECIES = 4
FIRST_THRESHOLD = 1.5  # The usual distance between two random genomes.

_THRESHOLD_STEP = 0.1
_MIN_THRESHOLD = 0.3
_DIGITS = 4
_DRAWING_MODULES = ("neat.attributes", "neat.genes", "neat.genome", "neat.reproduction")
_KEYS = {name: -1 - index for index, name in enumerate(INPUTS)}
_KEYS |= {name: index for index, name in enumerate(OUTPUTS)}
_NAMES = {key: name for name, key in _KEYS.items()}
_lock = threading.RLock()


def _float_settings(name: str, mean: float, spread: float, rate: float) -> dict[str, float]:
    return {
        f"{name}_init_mean": mean,
        f"{name}_init_stdev": spread,
        f"{name}_mutate_rate": rate,
        f"{name}_mutate_power": spread / 2,
        f"{name}_replace_rate": rate / 20,
        f"{name}_min_value": -MAX_WEIGHT,
        f"{name}_max_value": MAX_WEIGHT,
    }


_SETTINGS = {
    "num_inputs": len(INPUTS),
    "num_outputs": len(OUTPUTS),
    "num_hidden": 0,
    "feed_forward": True,
    "initial_connection": "partial_direct 0.5",
    "compatibility_disjoint_coefficient": 1,
    "compatibility_weight_coefficient": 0.5,
    "conn_add_prob": 0.5,
    "conn_delete_prob": 0.2,
    "node_add_prob": 0.05,
    "node_delete_prob": 0.02,
    "single_structural_mutation": False,
    "enabled_default": True,
    "enabled_mutate_rate": 0.01,
    **_float_settings("weight", mean=0, spread=1, rate=0.4),
    # Biases that were as wide as weights would leave most outputs with no chance of being tried.
    **_float_settings("bias", mean=0, spread=0.3, rate=0.4),
    # Network does what these say, and they never change.
    **_float_settings("response", mean=1, spread=0, rate=0),
    "activation_options": "clamped",
    "activation_default": "clamped",
    "activation_mutate_rate": 0,
    "aggregation_options": "sum",
    "aggregation_default": "sum",
    "aggregation_mutate_rate": 0,
}


def next_threshold(threshold: float, species: int) -> float:
    """The compatibility threshold, a step nearer to one that would give TARGET_SPECIES species."""
    step = _THRESHOLD_STEP * ((species > TARGET_SPECIES) - (species < TARGET_SPECIES))
    return round(max(threshold + step, _MIN_THRESHOLD), _DIGITS)


@contextmanager
def private_random(seed: int) -> Iterator[random.Random]:
    """Make neat-python draw from a generator with this seed, and yield that generator.

    neat-python has no option for this. Seeding the global generator and putting its state back
    would not do, since another thread could draw from it meanwhile.
    """
    require("neat", "evolve")
    rng, shared = random.Random(seed), random.random.__self__  # type: ignore[attr-defined]
    with _lock:
        bindings = [
            (names, name, value)
            for names in (vars(sys.modules[module]) for module in _DRAWING_MODULES)
            for name, value in names.items()
            if value is random or getattr(value, "__self__", None) is shared
        ]
        for names, name, value in bindings:
            names[name] = rng if value is random else getattr(rng, value.__name__)
        try:
            yield rng
        finally:
            for names, name, value in bindings:
                names[name] = value


class Innovations:
    """An innovation tracker that numbers a link by its two ends, so it has no history to save."""

    def get_innovation_number(self, source: int, target: int, cause: str = "") -> int:
        return (target << 32) + source

    def reset_generation(self) -> None:
        pass


class Genetics:
    """Crossover and mutation of Genomes. Use them only within `private_random`."""

    def __init__(self, **changes: float | str) -> None:
        """`changes` override neat-python's settings for genomes."""
        self.neat = require("neat", "evolve")
        settings = {name: str(value) for name, value in (_SETTINGS | changes).items()}
        self.config = self.neat.DefaultGenome.parse_config(settings)
        self.config.innovation_tracker = Innovations()

    def fill_population(self, genomes: list[Genome], size: int, rng: random.Random) -> list[Genome]:
        """These genomes and mutants of them, or else random genomes, to make up a size."""
        population = genomes.copy()
        while len(population) < size:
            if genomes:
                parent = rng.choice(genomes)
                population.append(self.child(parent, parent, population))
            else:
                founder = self.neat.DefaultGenome(0)
                founder.configure_new(self.config)
                population.append(self.from_native(founder))
        return population

    def child(self, fitter: Genome, other: Genome, population: Iterable[Genome]) -> Genome:
        """A mutated cross of two parents. Its new nodes get numbers that the population lacks."""
        self.number_nodes_after(population)
        child = self.neat.DefaultGenome(0)
        parents = self.to_native(fitter, fitness=1), self.to_native(other)
        child.configure_crossover(*parents, self.config)
        child.mutate(self.config)
        return self.from_native(child)

    def number_nodes_after(self, population: Iterable[Genome]) -> None:
        """Have new hidden nodes numbered above all of a population's."""
        keys = [_key(node) for genome in population for node in genome.biases]
        self.config.node_indexer = count(max([len(OUTPUTS) - 1, *keys]) + 1)

    def to_native(self, genome: Genome, key: int = 0, fitness: float = 0) -> Any:
        """A genome as neat-python holds it."""
        native = self.neat.DefaultGenome(key)
        native.fitness = fitness
        for name, bias in (dict.fromkeys(OUTPUTS, 0.0) | genome.biases).items():
            node = native.nodes[_key(name)] = self.neat.DefaultNodeGene(_key(name))
            node.bias, node.response, node.time_constant = bias, 1.0, 1.0
            node.activation, node.aggregation = "clamped", "sum"
        for source, target, weight, enabled in genome.links:
            ends = _key(source), _key(target)
            number = self.config.innovation_tracker.get_innovation_number(*ends)
            link = native.connections[ends] = self.neat.DefaultConnectionGene(ends, number)
            link.weight, link.enabled = weight, enabled
        return native

    def from_native(self, native: Any) -> Genome:
        """One of neat-python's genomes as a Genome, with its numbers rounded."""
        nodes, links = sorted(native.nodes.items()), sorted(native.connections.items())
        genes = [
            ConnectionGene(_name(source), _name(target), round(link.weight, _DIGITS), link.enabled)
            for (source, target), link in links
        ]
        biases = {_name(key): round(node.bias, _DIGITS) for key, node in nodes}
        return Genome.model_construct(biases=biases, links=genes)


def _key(name: str) -> int:
    return _KEYS[name] if name in _KEYS else len(OUTPUTS) + int(name.removeprefix("h"))


def _name(key: int) -> str:
    return _NAMES.get(key) or f"h{key - len(OUTPUTS)}"
