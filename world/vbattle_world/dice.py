"""Chance: rolls that depend only on where they are made, and streams for minds."""

import hashlib
import json
from collections.abc import Sequence
from typing import TypeVar

from vbattle_schemas import codes

_Option = TypeVar("_Option")

# C wraps at 64 bits by itself; the masks make plain Python do the same.
_MASK = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15
_SPREAD_1 = 0xBF58476D1CE4E5B9
_SPREAD_2 = 0x94D049BB133111EB


def derive_seed(*parts: str | int) -> int:
    """64 bits that tell nothing of the parts that they were made from."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8], "big")


def mix(key: int, number: int) -> int:
    """The number-th output of the SplitMix64 generator seeded with `key`."""
    bits = (key + (number + 1) * _GOLDEN) & _MASK
    bits = ((bits ^ (bits >> 30)) * _SPREAD_1) & _MASK
    bits = ((bits ^ (bits >> 27)) * _SPREAD_2) & _MASK
    return bits ^ (bits >> 31)


def roll(key: int, tick: int, seat: int, purpose: int) -> int:
    """A roll in billionths. No roll anywhere else can shift it."""
    return ((mix(key, (tick << 28) + (seat << 4) + purpose) >> 32) * codes.WHOLE) >> 32


class Dice:
    """A stream of random numbers that is the same on every machine."""

    def __init__(self, seed: int = 0) -> None:
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        self.seed = seed
        self.draws = 0

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        self.draws += 1
        return (mix(self.seed, self.draws) >> 32) / 4294967296.0

    def below(self, limit: int) -> int:
        """A whole number from 0 up to, but not including, `limit`."""
        self.draws += 1
        return ((mix(self.seed, self.draws) >> 32) * limit) >> 32

    def choice(self, options: Sequence[_Option]) -> _Option:
        if len(options) == 0:
            raise IndexError("there is nothing to choose from")
        return options[self.below(len(options))]
