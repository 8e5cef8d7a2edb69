"""Holds each entrant of a contest to its rate, so that a flood stays in the broker."""

import threading
import time
from math import inf

from vbattle_broker import limits
from vbattle_broker.transport.interface import Deliver, Message

PREFETCH = 2
"""How many messages the broker sends before it waits for an ack."""


class RateLimiter:
    """Delivers at once, but acknowledges only when the sender's allowance has paid for it."""

    def __init__(self) -> None:
        self._paid_at: dict[str, float] = {}

    def deliver(self, onwards: Deliver, message: Message) -> None:
        settle, message.settle = message.settle, None
        size = len(message.body) + sum(len(k) + len(v) for k, v in message.headers.items())
        cost = max(1 / limits.MESSAGES_PER_SECOND, size / limits.BYTES_PER_SECOND)
        now = time.monotonic()
        paid_at = max(self._paid_at.get(message.destination, -inf), now - limits.BURST_SECONDS)
        paid_at = self._paid_at[message.destination] = paid_at + cost
        onwards(message)
        if settle and paid_at <= now:
            settle()
        elif settle:
            timer = threading.Timer(paid_at - now, settle)
            timer.daemon = True
            timer.start()
