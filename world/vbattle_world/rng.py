# build: core
"""Random numbers: rolls that depend only on a seed and where they are made, and streams."""

from vbattle_core.language import Bits, Record, Unsigned, inline
from vbattle_schemas import codes

# C wraps at 64 bits by itself. The mask lets Python call `mix` and `roll` as they stand.
_MASK = 0xFFFF_FFFF_FFFF_FFFF
_GOLDEN = 0x9E3779B97F4A7C15
_SPREAD_1 = 0xBF58476D1CE4E5B9
_SPREAD_2 = 0x94D049BB133111EB


class RandomStream(Record):
    """A random stream: its seed, and how many numbers it has given."""

    seed: Bits
    draws: Bits


@inline
def mix(key: Bits, number: Bits) -> Bits:
    """The number-th output of the SplitMix64 generator seeded with `key`."""
    bits: Bits = (key + (number + 1) * _GOLDEN) & _MASK
    bits = ((bits ^ (bits >> 30)) * _SPREAD_1) & _MASK
    bits = ((bits ^ (bits >> 27)) * _SPREAD_2) & _MASK
    return bits ^ (bits >> 31)


def roll(seed: Bits, tick: Bits, seat: Bits, purpose: Bits) -> int:
    """The roll, in billionths, of one seat on one tick for one purpose. No other roll shifts it."""
    return ((mix(seed, (tick << 28) + (seat << 4) + purpose) >> 32) * codes.WHOLE) >> 32


def seed_stream(stream: RandomStream, seed: Bits) -> None:
    stream.seed = seed
    stream.draws = 0


def draw_fraction(stream: RandomStream) -> float:
    """A number from 0 up to, but not including, 1."""
    stream.draws += 1
    bits: Unsigned = mix(stream.seed, stream.draws) >> 32
    return bits / 4294967296.0


def draw_below(stream: RandomStream, limit: Unsigned) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    stream.draws += 1
    return ((mix(stream.seed, stream.draws) >> 32) * limit) >> 32
