"""The measure of how far a page has fallen behind its live stream."""

from collections import deque

MOST_PULSES = 4
MOST_CHARACTERS = 250_000


class Backlog:
    """The events that a page has been sent and has not confirmed.

    The socket cannot tell this, since the system and the browser both buffer many megabytes.
    """

    def __init__(self) -> None:
        self._sizes: deque[int] = deque([0])  # The characters sent since each pulse.
        self._gives_receipts = False
        self.is_skipping = False
        """Whether the page is too far behind, and is sent no more of the stream."""

    def add(self, characters: int) -> None:
        self._sizes[-1] += characters

    def pulse(self) -> None:
        """Count a LinkStatus, which the page is to confirm."""
        self._sizes.append(0)
        is_late = self._gives_receipts and len(self._sizes) > MOST_PULSES
        self.is_skipping |= is_late and sum(self._sizes) > MOST_CHARACTERS

    def confirm(self) -> bool:
        """Count a receipt. Returns True if the page has now caught up, and needs a snapshot."""
        self._gives_receipts = True
        if len(self._sizes) > 1:
            self._sizes.popleft()
        has_caught_up = self.is_skipping and not any(self._sizes)
        self.is_skipping &= not has_caught_up
        return has_caught_up
