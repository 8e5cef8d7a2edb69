"""neat-python's operators, on genomes that are stored as JSON, and with chance of their own."""

import random
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from vbattle_minds.neat.inputs import SENSES
from vbattle_minds.neat.network import MOST_WEIGHT, ConnectionGene, Genome
from vbattle_minds.neat.outputs import MOVES
from vbattle_schemas.errors import require

SPECIES_WANTED = 4
FIRST_THRESHOLD = 1.5  # The usual distance between two random genomes.

_THRESHOLD_STEP = 0.1
_LEAST_THRESHOLD = 0.3
_DIGITS = 4
_DRAWING_MODULES = ("neat.attributes", "neat.genes", "neat.genome", "neat.reproduction")
_KEYS = {sense: -1 - at for at, sense in enumerate(SENSES)} | {m: at for at, m in enumerate(MOVES)}
_NAMES = {key: name for name, key in _KEYS.items()}
_lock = threading.RLock()


def _number(name: str, mean: float, spread: float, rate: float) -> dict[str, float]:
    return {
        f"{name}_init_mean": mean,
        f"{name}_init_stdev": spread,
        f"{name}_mutate_rate": rate,
        f"{name}_mutate_power": spread / 2,
        f"{name}_replace_rate": rate / 20,
        f"{name}_min_value": -MOST_WEIGHT,
        f"{name}_max_value": MOST_WEIGHT,
    }


_SETTINGS = {
    "num_inputs": len(SENSES),
    "num_outputs": len(MOVES),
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
    **_number("weight", mean=0, spread=1, rate=0.4),
    # Biases that were as wide as weights would leave most moves with no chance of being tried.
    **_number("bias", mean=0, spread=0.3, rate=0.4),
    # Network does what these say, and they never change.
    **_number("response", mean=1, spread=0, rate=0),
    "activation_options": "clamped",
    "activation_default": "clamped",
    "activation_mutate_rate": 0,
    "aggregation_options": "sum",
    "aggregation_default": "sum",
    "aggregation_mutate_rate": 0,
}


def next_threshold(threshold: float, species: int) -> float:
    """A step towards the distance between genomes that would give the species wanted."""
    step = _THRESHOLD_STEP * ((species > SPECIES_WANTED) - (species < SPECIES_WANTED))
    return round(max(threshold + step, _LEAST_THRESHOLD), _DIGITS)


@contextmanager
def own_chance(seed: int) -> Iterator[random.Random]:
    """Makes neat-python draw from a generator of ours, and yields that.

    It has no option for this. Seeding the global generator and putting its state back would not
    do, since another thread could draw from it meanwhile.
    """
    require("neat", "evolve")
    chance, shared = random.Random(seed), random.random.__self__  # type: ignore[attr-defined]
    with _lock:
        bindings = [
            (names, name, value)
            for names in (vars(sys.modules[module]) for module in _DRAWING_MODULES)
            for name, value in names.items()
            if value is random or getattr(value, "__self__", None) is shared
        ]
        for names, name, value in bindings:
            names[name] = chance if value is random else getattr(chance, value.__name__)
        try:
            yield chance
        finally:
            for names, name, value in bindings:
                names[name] = value


class Innovations:
    """Numbers a link by its two ends, so that no history has to be saved."""

    def get_innovation_number(self, source: int, target: int, cause: str = "") -> int:
        return (target << 32) + source

    def reset_generation(self) -> None:
        pass


class Genetics:
    """Turns genomes into neat-python's and back. Breed only within `own_chance`."""

    def __init__(self) -> None:
        self.neat = require("neat", "evolve")
        settings = {name: str(value) for name, value in _SETTINGS.items()}
        self.config = self.neat.DefaultGenome.parse_config(settings)
        self.config.innovation_tracker = Innovations()

    def filled(self, genomes: list[Genome], size: int, chance: random.Random) -> list[Genome]:
        """Those genomes and mutants of them or, if there are none, genomes drawn at random."""
        population = genomes.copy()
        while len(population) < size:
            if genomes:
                parent = chance.choice(genomes)
                population.append(self.child(parent, parent, population))
            else:
                founder = self.neat.DefaultGenome(0)
                founder.configure_new(self.config)
                population.append(self.stored(founder))
        return population

    def child(self, fitter: Genome, other: Genome, population: Iterable[Genome]) -> Genome:
        self.number_nodes_after(population)
        child = self.neat.DefaultGenome(0)
        child.configure_crossover(self.live(fitter, fitness=1), self.live(other), self.config)
        child.mutate(self.config)
        return self.stored(child)

    def number_nodes_after(self, population: Iterable[Genome]) -> None:
        keys = [_key(node) for genome in population for node in genome.biases]
        self.config.node_indexer = count(max([len(MOVES) - 1, *keys]) + 1)

    def live(self, genome: Genome, key: int = 0, fitness: float = 0) -> Any:
        live = self.neat.DefaultGenome(key)
        live.fitness = fitness
        for name, bias in (dict.fromkeys(MOVES, 0.0) | genome.biases).items():
            node = live.nodes[_key(name)] = self.neat.DefaultNodeGene(_key(name))
            node.bias, node.response, node.time_constant = bias, 1.0, 1.0
            node.activation, node.aggregation = "clamped", "sum"
        for source, target, weight, enabled in genome.links:
            ends = _key(source), _key(target)
            number = self.config.innovation_tracker.get_innovation_number(*ends)
            link = live.connections[ends] = self.neat.DefaultConnectionGene(ends, number)
            link.weight, link.enabled = weight, enabled
        return live

    def stored(self, live: Any) -> Genome:
        nodes, links = sorted(live.nodes.items()), sorted(live.connections.items())
        return Genome.model_construct(
            biases={_name(key): round(node.bias, _DIGITS) for key, node in nodes},
            links=[
                ConnectionGene(
                    _name(source), _name(target), round(link.weight, _DIGITS), link.enabled
                )
                for (source, target), link in links
            ],
        )


def _key(name: str) -> int:
    return _KEYS[name] if name in _KEYS else len(MOVES) + int(name.removeprefix("h"))


def _name(key: int) -> str:
    return _NAMES.get(key) or f"h{key - len(MOVES)}"
