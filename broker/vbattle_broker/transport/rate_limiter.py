"""The limit on each entrant's rate of messages, which leaves a flood in the broker."""

import threading
import time
from math import inf

from vbattle_broker import limits
from vbattle_broker.transport.interface import Deliver, Message

PREFETCH = 2
"""How many messages the broker sends before it waits for an ack."""


class RateLimiter:
    """A token bucket for each destination, which holds a sender back by delaying its acks."""

    def __init__(self) -> None:
        self._paid_at: dict[str, float] = {}

    def deliver(self, deliver: Deliver, message: Message) -> None:
        """Deliver at once, but acknowledge only when the sender's allowance has paid for it."""
        acknowledge, message.acknowledge = message.acknowledge, None
        size = len(message.body) + sum(len(k) + len(v) for k, v in message.headers.items())
        cost = max(1 / limits.MESSAGES_PER_SECOND, size / limits.BYTES_PER_SECOND)
        now = time.monotonic()
        paid_at = max(self._paid_at.get(message.destination, -inf), now - limits.BURST_SECONDS)
        paid_at = self._paid_at[message.destination] = paid_at + cost
        deliver(message)
        if acknowledge and paid_at <= now:
            acknowledge()
        elif acknowledge:
            timer = threading.Timer(paid_at - now, acknowledge)
            timer.daemon = True
            timer.start()
