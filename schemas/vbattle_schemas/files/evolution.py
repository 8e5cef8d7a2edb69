"""The two files that `vbattle evolve` writes."""

from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from vbattle_schemas.fields import WHOLE, Model

CHAMPION_FORMAT = "vbattle-champion"


class Champion(Model):
    """An evolved mind, for `load:` to name."""

    format: Literal["vbattle-champion"]
    version: Annotated[Literal[1], WHOLE]
    mind: str = ""
    """What it was evolved from. This is for people to read."""
    options: dict[str, JsonValue] = {}
    """Those that a tournament gives come before these."""
    genome: Any = None
    """For the mind's `load`."""


class Generation(Model):
    """How one generation did."""

    best: float
    mean: float
    """In anytime learning, this and `best` are corrected by each individual's bias."""
    fast_mean: float | None = None
    """In anytime learning, the mean on the fast scenario, uncorrected."""
    trials: Annotated[int, Field(ge=0)]
    """On the true scenario."""
    fast_trials: Annotated[int, Field(ge=0)] = 0


class EvolutionCheckpoint(Model):
    """All that is needed to go on with an evolution."""

    format: Literal["vbattle-evolution"]
    version: Annotated[Literal[1], WHOLE]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    terms: dict[str, JsonValue]
    """What must not change if it is resumed."""
    history: list[Generation] = []
    breeder: Any = None
    """What the breeder saved."""
    biases: list[float] = []
    """Of the last generation."""
    leaders: list[Any] = []
    """The genomes that did best in the last generation."""
    proven: list[tuple[float, Any]] = []
    """In anytime learning, the best leaders of the true generations, each after its fitness."""
