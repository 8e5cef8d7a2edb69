"""How a mind with a genome of its own is bred by `vbattle evolve`."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from pydantic import JsonValue


class Offspring(NamedTuple):
    """One individual of a generation."""

    genome: JsonValue
    """For each opponent, a fresh mind is given this through `load`, and fights a series."""
    parents: Sequence[int] = ()
    """Their places in the generation before. In anytime learning it inherits their bias."""


class FitnessResult(NamedTuple):
    """How one individual did."""

    fitness: float
    """More is better. It may be negative, and it is noisy: each generation has new dice."""
    saved: Sequence[JsonValue] = ()
    """For each opponent, what the mind's `save` returned after the series."""


class Breeder:
    """Keeps a population. It is asked for each generation, and then told how that did.

    The same seed and verdicts must give the same generations, also across `save` and `load`.
    """

    def ask(self) -> list[Offspring]:
        """The next generation. Its size may differ from the one that was asked for."""
        raise NotImplementedError

    def tell(self, verdicts: Sequence[FitnessResult]) -> None:
        """One verdict for each individual of the last `ask`, in order."""
        raise NotImplementedError

    def save(self) -> JsonValue:
        """All of its state, its chance included. It is called after each `tell`."""
        raise NotImplementedError

    def load(self, state: Any) -> None:
        """Take back what `save` returned. It is called on a new breeder, before any `ask`."""
        raise NotImplementedError

    def describe(self, genome: Any) -> str | None:
        """A genome as people would read it, to be written beside the champion."""
        return None


@runtime_checkable
class Breedable(Protocol):
    """A mind that has this method is bred by its own breeder, rather than tuned."""

    def breeder(self, population: int, seed: int) -> Breeder:
        """Called on a mind that has its options and its `load` file. `seed` is below 2**32."""
