"""What one warrior has done in a battle."""

from typing import NamedTuple


class Account(NamedTuple):
    """One warrior's part in a battle so far."""

    seat: int
    side: int
    entered_at: int
    fell_at: int | None
    kills: int
    dealt: int
    taken: int
    reward: float
    """All that it has been paid, with what the result is worth once there is one."""
    seen_by: int
    """A bit for each side that sees it."""
