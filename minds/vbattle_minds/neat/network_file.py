"""The file of a `neat` mind: one network, or a population."""

from typing import Annotated, Any, Literal

from pydantic import Field

from vbattle_minds.neat.genetics import FIRST_THRESHOLD
from vbattle_minds.neat.network import Genome
from vbattle_minds.tabular.learner_file import Tally, Value
from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import Model

MOST_NETWORKS = 1000


class SavedMember(Model):
    genome: Genome
    species: Tally = 0
    ticks: Tally = 0
    """For how long it has played."""
    reward: Value = 0
    """What it has earned in that time."""


class SavedNetworks(Model):
    version: Literal[1]
    networks: Annotated[list[SavedMember], Field(min_length=1, max_length=MOST_NETWORKS)]
    """In the order in which they next take the field."""
    births: Tally = 0
    ticks: Tally = 0
    """Played by all of them together since the last birth."""
    threshold: Annotated[float, Field(gt=0, le=1e9)] = FIRST_THRESHOLD
    """Genomes that differ by less are of one species."""

    def ranked(self, lifetime: int) -> list[Genome]:
        """The fittest first, and those that are too young to judge last."""

        def rank(member: SavedMember) -> tuple[bool, float]:
            return member.ticks < lifetime, -member.reward / max(member.ticks, 1)

        return [member.genome for member in sorted(self.networks, key=rank)]


def read_networks(parameters: Any) -> SavedNetworks:
    if not isinstance(parameters, dict) or "networks" not in parameters:
        raise InputError("these are not the networks of a neat mind.")
    return SavedNetworks.model_validate(parameters)


def only(genome: Genome) -> dict[str, Any]:
    """The file of one network."""
    return {"version": 1, "networks": [{"genome": genome.model_dump(mode="json")}]}
