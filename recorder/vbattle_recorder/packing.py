"""The layout of `packed_battles`, in which a row holds the results of several battles.

A row, an index entry and a column for each field would be most of the cost of storing a battle.
Each slot of a row has five integers, of which a usual battle needs two. The rest are left to their
default of 0, which costs almost nothing.
"""

from collections import defaultdict
from typing import NamedTuple

SLOTS = 16
WHOLE = 64

WORDS = {
    "result": {"reason": 3, "winners": 4, "losers": 4, "lineup": 12, "ticks": 14, "decisions": 26},
    "more_sides": {"winners": 26, "losers": 26},
    "more_counts": {"lineup": 19, "ticks": 17, "decisions": 27},
    "faults": {"faults": WHOLE},
    "digest": {"digest": WHOLE},
}
"""How many bits of each field a word holds, the lowest first. A later word has the higher bits."""


class Piece(NamedTuple):
    """Some bits of a field, which start at bit `offset` of it and at bit `shift` of a word."""

    word: str
    shift: int
    bits: int
    offset: int

    @property
    def mask(self) -> int:
        return -1 if self.bits == WHOLE else (1 << self.bits) - 1


def _pieces() -> dict[str, list[Piece]]:
    pieces = defaultdict[str, list[Piece]](list)
    for word, fields in WORDS.items():
        shift = 0
        for field, bits in fields.items():
            pieces[field].append(Piece(word, shift, bits, sum(each.bits for each in pieces[field])))
            shift += bits
    return dict(pieces)


PIECES = _pieces()
"""The pieces of each field."""
