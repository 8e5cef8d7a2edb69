"""The time limits of a remote mind: each turn's budget, the bank, and the grace.

All times are seconds on the channel's clock, which stands still while the broker is down.
"""

from dataclasses import dataclass
from math import inf

from vbattle_schemas.files.tournament import Timing

SERIES_TURN_SECONDS = 30.0
"""For a turn that opens or finishes a series, in which a mind may load or save a large model."""
RECONNECT_SECONDS = 5.0
"""How much longer than the engine a mind may take to reconnect after an outage."""
NOT_AWAITED = -inf
"""The budget, and so the deadline, of a turn that the engine does not wait for."""


@dataclass(slots=True)
class Deadline:
    """The time that a mind has for one turn."""

    began: float
    budget: float
    """The seconds that the turn may take without drawing on the bank."""
    at: float
    missed_at: float | None = None
    """The original deadline, once that has passed and the grace has begun."""

    def extend(self, seconds: float) -> None:
        """Allow more time, which is not drawn from the bank."""
        self.budget += seconds
        self.at += seconds

    def restart(self, now: float) -> None:
        """Count the same allowance from `now`."""
        self.began, self.at = now, self.at + (now - self.began)

    def begin_grace(self, seconds: float) -> None:
        self.missed_at = self.at
        self.at += seconds


class TimeLimits:
    """One mind's bank, and the source of its deadlines. Without a `Timing` there is no limit."""

    def __init__(self, timing: Timing | None) -> None:
        self.max_misses = timing.misses if timing else inf
        self.grace = (timing or Timing()).grace
        self._timing = timing
        self._bank = 0.0
        self._reconnect_by = -inf

    def fill_bank(self) -> None:
        self._bank = self._timing.bank if self._timing else inf

    def charge(self, overrun: float) -> None:
        """Draw on the bank for the seconds by which a turn went over its budget, if it did."""
        if overrun > 0:
            self._bank = max(self._bank - overrun, 0)

    def allow_reconnection(self, now: float, current: Deadline | None) -> None:
        """Extend the open turn's deadline, and those of any turns that open soon after it."""
        self._reconnect_by = now + RECONNECT_SECONDS
        if current:
            current.extend(RECONNECT_SECONDS)

    def for_greeting(self, now: float, budget: float) -> Deadline:
        return self._deadline(now, inf if self._timing is None and budget > 0 else budget, 0)

    def for_requests(self, now: float, count: int) -> Deadline:
        timing = self._timing
        budget = timing.turn + timing.request * count if timing else inf
        return self._deadline(now, budget, self._bank)

    def for_finish(self, now: float) -> Deadline:
        return self._deadline(now, SERIES_TURN_SECONDS, self._bank)

    def _deadline(self, now: float, budget: float, bank: float) -> Deadline:
        if now < self._reconnect_by:
            budget += self._reconnect_by - now
        return Deadline(now, budget, now + budget + bank)
