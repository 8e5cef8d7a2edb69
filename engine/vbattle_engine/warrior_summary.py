"""A summary of what one warrior has done in a battle."""

from typing import NamedTuple


class WarriorSummary(NamedTuple):
    """One warrior's totals in a battle so far."""

    seat: int
    side: int
    entered_at: int
    fell_at: int | None
    """The tick on which it died."""
    kills: int
    dealt: int
    """In HP, as is `taken`."""
    taken: int
    reward: float
    """Its whole reward, with that for the result once the battle is over."""
    seen_by: int
    """A bit for each side that sees it."""
