"""Presence: which of the entrants who are not playing are connected."""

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
_HELLO_BYTES = 4096


class PresenceTracker:
    """A poller of idle entrants, which sends each a `call` and listens for its `hello`."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.instances: dict[str, str] = {}
        """The instance that each entrant's latest hello named."""
        self._subscriptions: dict[str, Subscription] = {}
        self._heard_at: dict[str, float] = {}
        self._called_at: dict[str, float] = {}

    def present(self) -> set[str]:
        """Return the entrants who have been heard from within the last few calls."""
        since = time.monotonic() - _SILENT_CALLS * _CALL_SECONDS
        return {name for name, heard_at in list(self._heard_at.items()) if heard_at > since}

    def mark(self, name: str, is_present: bool) -> None:
        """Record that an entrant has just answered, or has just failed to."""
        self._heard_at[name] = time.monotonic() if is_present else -inf

    def poll(self, names: Collection[str]) -> None:
        """Listen to these entrants alone, and call those that are due."""
        for name in self._subscriptions.keys() - names:
            self.release(name)
        destinations, now = self._transport.destinations, time.monotonic()
        for name in names:
            replies = destinations.replies(name)
            if name not in self._subscriptions:
                self._subscriptions[name] = self._transport.subscribe(
                    replies, partial(self._on_reply, name)
                )
            if now >= self._called_at.get(name, -inf) + _CALL_SECONDS:
                self._called_at[name] = now
                body, headers = codec.encode({"type": "call", "protocol": VERSION})[0]
                self._transport.send(
                    destinations.requests(name),
                    body,
                    headers | {"reply-to": replies},
                    expires_seconds=_SILENT_CALLS * _CALL_SECONDS,
                )

    def release(self, name: str) -> None:
        """Stop listening to an entrant, so that a pairing gets its replies."""
        if subscription := self._subscriptions.pop(name, None):
            self._transport.unsubscribe(subscription)

    def _on_reply(self, name: str, message: Message) -> None:
        if len(message.body) >= _HELLO_BYTES:
            return
        with suppress(codec.UnreadableError):
            if (hello := codec.decode(message.body))["type"] == "hello":
                self.instances[name] = str(hello.get("instance"))
                self.mark(name, True)
