"""The file of a `neat` mind: one network, or a population."""

from typing import Annotated, Any, Literal

from pydantic import Field

from vbattle_minds.neat.genetics import FIRST_THRESHOLD
from vbattle_minds.neat.network import Genome
from vbattle_minds.tabular.learner_file import SavedCount, SavedValue
from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import Model

MAX_NETWORKS = 1000


class SavedMember(Model):
    """One network, and its results so far."""

    genome: Genome
    species: SavedCount = 0
    ticks: SavedCount = 0
    """For how long it has played."""
    reward: SavedValue = 0
    """What it has earned in that time."""


class SavedNetworks(Model):
    """All that a `neat` mind saves."""

    version: Literal[1]
    networks: Annotated[list[SavedMember], Field(min_length=1, max_length=MAX_NETWORKS)]
    """In the order in which they next take the field."""
    births: SavedCount = 0
    ticks: SavedCount = 0
    """Played by all of them together since the last birth."""
    threshold: Annotated[float, Field(gt=0, le=1e9)] = FIRST_THRESHOLD
    """Genomes that differ by less are of one species."""

    def ranked(self, lifetime: int) -> list[Genome]:
        """The genomes, fittest first. Those that have played less than `lifetime` come last."""

        def rank(member: SavedMember) -> tuple[bool, float]:
            return member.ticks < lifetime, -member.reward / max(member.ticks, 1)

        return [member.genome for member in sorted(self.networks, key=rank)]


def read_networks(parameters: Any) -> SavedNetworks:
    """Validate saved parameters. Raises InputError if they are another kind of mind's."""
    if not isinstance(parameters, dict) or "networks" not in parameters:
        raise InputError("these are not the networks of a neat mind.")
    return SavedNetworks.model_validate(parameters)


def single_network_file(genome: Genome) -> dict[str, Any]:
    """The parameters of a mind that has just this network."""
    return {"version": 1, "networks": [{"genome": genome.model_dump(mode="json")}]}
