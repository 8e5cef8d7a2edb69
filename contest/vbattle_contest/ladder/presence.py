"""Finds out which of the entrants that are not playing are connected."""

import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from math import inf

from vbattle_broker.protocol import codec
from vbattle_broker.transport import Message, Subscription, Transport
from vbattle_schemas.messages.protocol import VERSION

_CALL_SECONDS = 2.0
_SILENT_CALLS = 3
_LONGEST_HELLO = 4096


class PresenceTracker:
    """Calls each entrant that waits in it. One whose hello is recent is present."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._waiting: dict[str, Subscription] = {}
        self._heard: dict[str, float] = {}
        self._called: dict[str, float] = {}

    def present(self) -> set[str]:
        since = time.monotonic() - _SILENT_CALLS * _CALL_SECONDS
        return {name for name, heard in list(self._heard.items()) if heard > since}

    def mark(self, name: str, is_present: bool) -> None:
        """With what its last pairing found."""
        self._heard[name] = time.monotonic() if is_present else -inf

    def hold(self, names: Collection[str]) -> None:
        """Listen to these entrants alone, and call those that are due."""
        for name in self._waiting.keys() - names:
            self.release(name)
        destinations, now = self._transport.destinations, time.monotonic()
        for name in names:
            replies = destinations.replies(name)
            if name not in self._waiting:
                self._waiting[name] = self._transport.subscribe(replies, partial(self._hear, name))
            if now >= self._called.get(name, -inf) + _CALL_SECONDS:
                self._called[name] = now
                body, headers = codec.encode({"type": "call", "protocol": VERSION})[0]
                self._transport.send(
                    destinations.requests(name),
                    body,
                    headers | {"reply-to": replies},
                    expires_seconds=_SILENT_CALLS * _CALL_SECONDS,
                )

    def release(self, name: str) -> None:
        """Leave its replies to a pairing."""
        if subscription := self._waiting.pop(name, None):
            self._transport.unsubscribe(subscription)

    def _hear(self, name: str, message: Message) -> None:
        with suppress(codec.UnreadableError):
            if len(message.body) < _LONGEST_HELLO and codec.decode(message.body)["type"] == "hello":
                self.mark(name, True)
