"""The interface through which `vbattle evolve` evolves a mind that has a genome of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import JsonValue


class Offspring(NamedTuple):
    """One individual of a generation."""

    genome: JsonValue
    """For each opponent, a fresh mind is given this through `load`, and plays a series."""
    parents: Sequence[int] = ()
    """Their indices in the last generation. In anytime learning a child inherits their bias."""


class FitnessResult(NamedTuple):
    """The result of evaluating one individual."""

    fitness: float
    """More is better. It may be negative, and it is noisy: each generation has new seeds."""
    saved: Sequence[JsonValue] = ()
    """For each opponent, what the mind's `save` returned after the series."""


class Breeder:
    """The owner of a population, which is asked for each generation and then told its fitness.

    The same seed and results must give the same generations, also across `save` and `load`.
    """

    def ask(self) -> list[Offspring]:
        """The next generation. Its size may differ from the one that was asked for."""
        raise NotImplementedError

    def tell(self, verdicts: Sequence[FitnessResult]) -> None:
        """Take one result for each individual of the last `ask`, in order."""
        raise NotImplementedError

    def save(self) -> JsonValue:
        """The breeder's whole state, its random stream included. Called after each `tell`."""
        raise NotImplementedError

    def load(self, state: Any) -> None:
        """Restore what `save` returned. Called on a new breeder, before any `ask`."""
        raise NotImplementedError

    def describe(self, genome: Any) -> str | None:
        """A genome as people would read it, to be written beside the champion."""
        return None
