"""Real-time NEAT: a population whose weakest member is replaced while the others fight on."""

from collections import defaultdict, deque
from collections.abc import Iterable
from random import Random
from statistics import fmean
from typing import Any

from vbattle_minds.neat.genetics import FIRST_THRESHOLD, Genetics, next_threshold, private_random
from vbattle_minds.neat.network import Genome, Network
from vbattle_minds.neat.network_file import SavedMember, SavedNetworks
from vbattle_world.seeds import derive_seed

_YOUNG_SHARE = 0.5  # The share of the population that may be too young to judge.
_PARENT_SHARE = 0.4  # The share of a species, from its best down, that may be parents.
# A network is judged on few battles, and every child's mistakes count against the team. So the
# first networks have fewer links than those of a generation, and a child changes fewer weights.
_SETTINGS: dict[str, float | str] = {
    "initial_connection": "partial_direct 0.1",
    "weight_mutate_rate": 0.1,
    "bias_mutate_rate": 0.1,
}


class PopulationMember:
    """A place in the population. A child takes it over, with any warriors that it is playing."""

    def __init__(self, saved: SavedMember) -> None:
        self.renew(saved.genome, saved.species)
        self.ticks, self.reward = saved.ticks, saved.reward

    def renew(self, genome: Genome, species: int) -> None:
        self.genome, self.species = genome, species
        self.network = Network(genome)
        self.ticks, self.reward = 0, 0.0
        self.native: Any = None  # The genome as neat-python holds it, once that has been needed.

    @property
    def fitness(self) -> float:
        return self.reward / max(self.ticks, 1)

    def saved(self) -> SavedMember:
        return SavedMember.model_construct(
            genome=self.genome, species=self.species, ticks=self.ticks, reward=self.reward
        )


class RealTimePopulation:
    """The networks that take turns to play a mind's warriors, with their results and species."""

    def __init__(self, size: int, lifetime: int, saved: SavedNetworks | None = None) -> None:
        self._size, self._lifetime = size, lifetime
        self._genetics = Genetics(**_SETTINGS)
        self._members = deque(map(PopulationMember, saved.networks if saved else []))
        self._births = saved.births if saved else 0
        self._ticks = saved.ticks if saved else 0
        self._threshold = saved.threshold if saved else FIRST_THRESHOLD

    def fill(self, seed: int) -> None:
        """Bring the population to its size, with mutants of its networks or else random ones."""
        if len(self._members) >= self._size:
            return
        genomes = [member.genome for member in self._members]
        with private_random(seed) as rng:
            genomes = self._genetics.fill_population(genomes, self._size, rng)
        new = genomes[len(self._members) :]
        self._members.extend(PopulationMember(SavedMember(genome=genome)) for genome in new)
        self._sort_into_species()

    def next_member(self) -> PopulationMember:
        """The member whose turn it is to play."""
        self._members.rotate(-1)
        return self._members[-1]

    def credit(self, member: PopulationMember, ticks: int, reward: float, seed: int) -> None:
        """Count some ticks of one warrior's play, and replace the weakest member if that is due."""
        member.ticks += ticks
        member.reward += reward
        self._ticks += ticks
        # rtNEAT replaces every m / (P * I) ticks, in which its P members play m / I between them.
        if self._ticks * _YOUNG_SHARE >= self._lifetime:
            self._ticks = 0
            self._replace_weakest(derive_seed(seed, self._births))

    def saved(self) -> SavedNetworks | None:
        """The population as its file holds it, or None if it is still empty."""
        if not self._members:
            return None
        return SavedNetworks.model_construct(
            version=1,
            networks=[member.saved() for member in self._members],
            births=self._births,
            ticks=self._ticks,
            threshold=self._threshold,
        )

    def _replace_weakest(self, seed: int) -> None:
        scores = self._ranks()
        if len(scores) < 2:
            return
        species = _by_species(self._members)
        weakest = min(scores, key=lambda each: scores[each] / len(species[each.species]))
        del scores[weakest]
        with private_random(seed) as rng:
            fitter, other = self._parents(scores, rng)
            population = [member.genome for member in self._members]
            weakest.renew(self._genetics.child(fitter.genome, other.genome, population), 0)
        others = [member for member in self._members if member is not weakest]
        self._assign_species(weakest, {member.species: member for member in others})
        self._births += 1
        if self._births % max(len(self._members) // 10, 1) == 0:
            self._threshold = next_threshold(self._threshold, len(_by_species(self._members)))
            self._sort_into_species()

    def _ranks(self) -> dict[PopulationMember, float]:
        """The rank of each mature member by fitness, from 1 for the worst.

        Rewards may be negative. If they were rescaled instead, one very bad child would make the
        rest look alike, and the sizes of the species alone would decide who is removed.
        """
        mature = [member for member in self._members if member.ticks >= self._lifetime]
        mature.sort(key=lambda member: member.fitness)
        return {member: rank for rank, member in enumerate(mature, start=1)}

    def _parents(
        self, scores: dict[PopulationMember, float], rng: Random
    ) -> tuple[PopulationMember, PopulationMember]:
        """Two parents, the fitter first, from a species that is drawn by its mean score."""
        groups = list(_by_species(sorted(scores, key=lambda each: -scores[each])).values())
        weights = [fmean(scores[each] for each in group) for group in groups]
        [members] = rng.choices(groups, weights)
        places = [rng.randrange(1 + int(_PARENT_SHARE * len(members))) for _ in range(2)]
        return members[min(places)], members[max(places)]

    def _sort_into_species(self) -> None:
        founders: dict[int, PopulationMember] = {}
        for member in self._members:
            self._assign_species(member, founders)
            founders.setdefault(member.species, member)

    def _assign_species(
        self, member: PopulationMember, exemplars: dict[int, PopulationMember]
    ) -> None:
        """Put a member in the first species whose exemplar is like it, or in a new one."""
        for species, exemplar in exemplars.items():
            distance = self._native(member).distance(self._native(exemplar), self._genetics.config)
            if distance < self._threshold:
                member.species = species
                return
        member.species = max(exemplars, default=-1) + 1

    def _native(self, member: PopulationMember) -> Any:
        if member.native is None:
            member.native = self._genetics.to_native(member.genome)
        return member.native


def _by_species(members: Iterable[PopulationMember]) -> dict[int, list[PopulationMember]]:
    species = defaultdict(list)
    for member in members:
        species[member.species].append(member)
    return species
