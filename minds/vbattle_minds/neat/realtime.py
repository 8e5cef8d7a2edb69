"""Real-time NEAT: a population whose weakest member is replaced while the others fight on."""

from collections import defaultdict, deque
from random import Random
from statistics import fmean
from typing import Any

from vbattle_minds.neat.genetics import FIRST_THRESHOLD, Genetics, next_threshold, own_chance
from vbattle_minds.neat.network import Genome, Network
from vbattle_minds.neat.network_file import SavedMember, SavedNetworks
from vbattle_world.seeds import derive_seed

_TOO_YOUNG = 0.5  # The share of the population that may be too young to judge.
_BREEDING = 0.4  # The share of a species, from its best down, that may be parents.
_FLOOR = 0.1  # The merit of the worst. At 0, the size of its species could never save it.


class PopulationMember:
    """A place in the population. A child takes it over, with any warriors that it is playing."""

    def __init__(self, saved: SavedMember) -> None:
        self.renew(saved.genome, saved.species)
        self.ticks, self.reward = saved.ticks, saved.reward

    def renew(self, genome: Genome, species: int) -> None:
        self.genome, self.species = genome, species
        self.network = Network(genome)
        self.ticks, self.reward = 0, 0.0
        self.live: Any = None  # The genome as neat-python holds it, once that has been needed.

    @property
    def fitness(self) -> float:
        return self.reward / max(self.ticks, 1)

    def saved(self) -> SavedMember:
        return SavedMember.model_construct(
            genome=self.genome, species=self.species, ticks=self.ticks, reward=self.reward
        )


class RealTimePopulation:
    def __init__(self, size: int, lifetime: int, saved: SavedNetworks | None = None) -> None:
        self._size, self._lifetime = size, lifetime
        self._genetics = Genetics()
        self._members = deque(map(PopulationMember, saved.networks if saved else []))
        self._births = saved.births if saved else 0
        self._ticks = saved.ticks if saved else 0
        self._threshold = saved.threshold if saved else FIRST_THRESHOLD

    def fill(self, seed: int) -> None:
        """Makes up the numbers: with mutants of the networks that it has, or else at random."""
        if len(self._members) >= self._size:
            return
        genomes = [member.genome for member in self._members]
        with own_chance(seed) as chance:
            genomes = self._genetics.filled(genomes, self._size, chance)
        new = genomes[len(self._members) :]
        self._members.extend(PopulationMember(SavedMember(genome=genome)) for genome in new)
        self._sort_into_species()

    def next_member(self) -> PopulationMember:
        self._members.rotate(-1)
        return self._members[-1]

    def credit(self, member: PopulationMember, ticks: int, reward: float, seed: int) -> None:
        """Counts a stretch of one warrior's play, and breeds if that is due."""
        member.ticks += ticks
        member.reward += reward
        self._ticks += ticks
        # rtNEAT breeds every m / (P * I) ticks, in which its P members play m / I between them.
        if self._ticks * _TOO_YOUNG >= self._lifetime:
            self._ticks = 0
            self._replace_weakest(derive_seed(seed, self._births))

    def saved(self) -> SavedNetworks | None:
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
        merits = self._merits()
        if len(merits) < 2:
            return
        species = self._species()
        weakest = min(merits, key=lambda each: merits[each] / len(species[each.species]))
        del merits[weakest]
        with own_chance(seed) as chance:
            fitter, other = self._parents(merits, chance)
            population = [member.genome for member in self._members]
            weakest.renew(self._genetics.child(fitter.genome, other.genome, population), 0)
        elders = [member for member in self._members if member is not weakest]
        self._place(weakest, {member.species: member for member in elders})
        self._births += 1
        if self._births % max(len(self._members) // 10, 1) == 0:
            self._threshold = next_threshold(self._threshold, len(self._species()))
            self._sort_into_species()

    def _merits(self) -> dict[PopulationMember, float]:
        """The fitness of each that is old enough, made positive, since rewards need not be."""
        grown = {each: each.fitness for each in self._members if each.ticks >= self._lifetime}
        least = min(grown.values(), default=0)
        span = max(grown.values(), default=0) - least or 1
        return {member: _FLOOR + (fitness - least) / span for member, fitness in grown.items()}

    def _parents(
        self, merits: dict[PopulationMember, float], chance: Random
    ) -> tuple[PopulationMember, PopulationMember]:
        """The fitter first, from a species that is drawn by its mean merit."""
        species = defaultdict(list)
        for member in sorted(merits, key=lambda each: -merits[each]):
            species[member.species].append(member)
        groups = list(species.values())
        [kin] = chance.choices(groups, [fmean(merits[each] for each in kin) for kin in groups])
        places = [chance.randrange(1 + int(_BREEDING * len(kin))) for _ in range(2)]
        return kin[min(places)], kin[max(places)]

    def _species(self) -> dict[int, list[PopulationMember]]:
        species = defaultdict(list)
        for member in self._members:
            species[member.species].append(member)
        return species

    def _sort_into_species(self) -> None:
        founders: dict[int, PopulationMember] = {}
        for member in self._members:
            self._place(member, founders)
            founders.setdefault(member.species, member)

    def _place(self, member: PopulationMember, examples: dict[int, PopulationMember]) -> None:
        """Puts it in the first species whose example is like it, or else in a new one."""
        for species, example in examples.items():
            distance = self._live(member).distance(self._live(example), self._genetics.config)
            if distance < self._threshold:
                member.species = species
                return
        member.species = max(examples, default=-1) + 1

    def _live(self, member: PopulationMember) -> Any:
        if member.live is None:
            member.live = self._genetics.live(member.genome)
        return member.live
