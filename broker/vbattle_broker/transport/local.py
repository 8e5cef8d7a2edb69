"""Topics within one process, for a run that serves its own viewer."""

import threading
from collections.abc import Mapping
from fnmatch import fnmatchcase

from vbattle_broker.destinations import Destinations
from vbattle_broker.transport.interface import (
    Deliver,
    Message,
    Subscription,
    Transport,
    check_sendable,
)


class LocalTopics(Transport):
    """A transport with no broker, which delivers on the sender's thread and is never down."""

    is_shared = False

    def __init__(self) -> None:
        self.destinations = Destinations()
        self._lock = threading.Lock()
        self._subscriptions: tuple[Subscription, ...] = ()

    def send(
        self,
        destination: str,
        body: bytes,
        headers: Mapping[str, str] | None = None,
        *,
        persistent: bool = False,
        expires_seconds: float | None = None,
    ) -> bool:
        check_sendable(destination, body)
        for each in self._subscriptions:
            if fnmatchcase(destination, each.destination):
                each.deliver(Message(each.destination, body, dict(headers or {})))
        return True

    def subscribe(
        self, destination: str, deliver: Deliver, *, manual_ack: bool = False, prefetch: int = 100
    ) -> Subscription:
        subscription = Subscription(destination, destination, deliver, manual_ack, prefetch)
        with self._lock:
            self._subscriptions += (subscription,)
        return subscription

    def unsubscribe(self, subscription: Subscription) -> None:
        with self._lock:
            self._subscriptions = tuple(s for s in self._subscriptions if s is not subscription)

    def close(self) -> None:
        self._subscriptions = ()
