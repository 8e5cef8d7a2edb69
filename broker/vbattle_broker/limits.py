"""The limits that a contest's engine puts on each entrant."""

MESSAGES_PER_SECOND = 200
BYTES_PER_SECOND = 4 << 20
BURST_SECONDS = 1.0
"""How much unused allowance an entrant may save up."""

REPLY_BYTES = 16 << 20
"""All the parts of one reply."""
REPLY_VALUES = 2_000_000

NOTES_BYTES = 2 << 20
"""The notes of one battle, as JSON. More could make its replay too large to store."""

MEMORY_BYTES = 16 << 20
"""All that one entrant stores, as JSON."""

RESTART_SECONDS = 0.5
"""The least time between two new instances, since each is sent everything again."""
