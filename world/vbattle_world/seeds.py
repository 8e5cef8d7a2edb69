# build: face
"""Seeds, and the dice that a mind is given."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypeVar

from vbattle_core.language import Bits, Embedded, Face, Unsigned, internal
from vbattle_core.memory import Memory
from vbattle_world.rng import DiceRecord, draw_below, draw_fraction, seed_dice

_Option = TypeVar("_Option")


def derive_seed(*parts: Any) -> Bits:
    """64 bits that tell nothing of the strings and numbers that they were made from."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8], "big")


class Dice(Face):
    """A stream of random numbers that is the same on every machine."""

    record: DiceRecord
    _own: Embedded[DiceRecord]
    _memory: Memory

    def __init__(self, seed: Bits = 0) -> None:
        self.record = self._own
        seed_dice(self.record, seed)

    @internal
    def follow(self, record: DiceRecord, memory: Memory) -> None:
        """Draw from a stream that lies elsewhere."""
        self.record = record
        self._memory = memory

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return draw_fraction(self.record)

    def below(self, limit: Unsigned) -> int:
        """A whole number from 0 up to, but not including, `limit`."""
        return draw_below(self.record, limit)

    def choice(self, options: Sequence[_Option]) -> _Option:
        count = len(options)
        if count == 0:
            raise IndexError("there is nothing to choose from")
        return options[draw_below(self.record, count)]
