# build: face
"""Seeds derived from other values, and the random stream that a mind is given as `view.dice`."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypeVar

from vbattle_core.language import Bits, Embedded, Face, Unsigned, internal
from vbattle_core.memory import Memory
from vbattle_world.rng import RandomStream, draw_below, draw_fraction, seed_stream

_Option = TypeVar("_Option")


def derive_seed(*parts: Any) -> Bits:
    """A 64-bit seed from some strings and numbers, which cannot be worked out from it."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8], "big")


class Dice(Face):
    """A random stream that is the same on every machine."""

    record: RandomStream
    _own: Embedded[RandomStream]
    _memory: Memory  # Keeps a followed stream alive.

    def __init__(self, seed: Bits = 0) -> None:
        self.record = self._own
        seed_stream(self.record, seed)

    @internal
    def follow(self, record: RandomStream, memory: Memory) -> None:
        """Draw from a stream that lies in other memory, such as a view's."""
        self.record = record
        self._memory = memory

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return draw_fraction(self.record)

    def below(self, limit: Unsigned) -> int:
        """A whole number from 0 up to, but not including, `limit`."""
        return draw_below(self.record, limit)

    def choice(self, options: Sequence[_Option]) -> _Option:
        """One of the options, each as likely as any other. Raises IndexError if there are none."""
        count = len(options)
        if count == 0:
            raise IndexError("there is nothing to choose from")
        return options[draw_below(self.record, count)]
