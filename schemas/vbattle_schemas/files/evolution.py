"""The models of the two files that `vbattle evolve` writes."""

from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from vbattle_schemas.fields import WHOLE, Model

CHAMPION_FORMAT = "vbattle-champion"


class Champion(Model):
    """An evolved mind, for `load:` to name."""

    format: Literal["vbattle-champion"]
    version: Annotated[Literal[1], WHOLE]
    mind: str = ""
    """The mind that was evolved, for people to read."""
    options: dict[str, JsonValue] = {}
    """The mind's options. Those that a tournament gives take precedence."""
    genome: Any = None
    """The value that is passed to the mind's `load`."""


class Generation(Model):
    """The fitness of one generation, and the trials that measured it."""

    best: float
    mean: float
    """In anytime learning, this and `best` are corrected by each individual's bias."""
    fast_mean: float | None = None
    """In anytime learning, the mean on the fast scenario, uncorrected."""
    trials: Annotated[int, Field(ge=0)]
    """The trials on the true scenario."""
    fast_trials: Annotated[int, Field(ge=0)] = 0


class EvolutionCheckpoint(Model):
    """All that is needed to resume an evolution."""

    format: Literal["vbattle-evolution"]
    version: Annotated[Literal[1], WHOLE]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    terms: dict[str, JsonValue]
    """The settings that must not change when the evolution is resumed."""
    history: list[Generation] = []
    breeder: Any = None
    """What the breeder saved."""
    biases: list[float] = []
    """In anytime learning, the bias of each individual of the last generation."""
    leaders: list[Any] = []
    """The genomes that did best in the last generation."""
    proven: list[tuple[float, Any]] = []
    """In anytime learning, the best leaders of the true generations, each after its fitness."""
