"""Subscriptions that stay open while their listener changes from pairing to pairing."""

import threading
from collections.abc import Callable, Mapping

from vbattle_broker.transport import Deliver, Message, Subscription, Transport


class SharedSubscriptions(Transport):
    """A transport that subscribes to each destination once, and delivers to the last subscriber.

    RabbitMQ makes a queue for each subscription to a topic, which is slow, and ends the whole
    connection if a message crosses an UNSUBSCRIBE.
    """

    def __init__(self, transport: Transport) -> None:
        self.destinations = transport.destinations
        self._transport = transport
        self._lock = threading.Lock()
        self._subscribed: set[str] = set()
        self._listeners: dict[str, Subscription] = {}

    def subscribe(
        self, destination: str, deliver: Deliver, *, manual_ack: bool = False, prefetch: int = 100
    ) -> Subscription:
        assert not manual_ack
        listener = Subscription(destination, destination, deliver, manual_ack, prefetch)
        with self._lock:
            self._listeners[destination] = listener
            if destination not in self._subscribed:
                self._transport.subscribe(destination, self._deliver)
                self._subscribed.add(destination)
        return listener

    def unsubscribe(self, subscription: Subscription) -> None:
        with self._lock:
            if self._listeners.get(subscription.destination) is subscription:
                del self._listeners[subscription.destination]

    def close(self) -> None:
        self._transport.close()

    def _deliver(self, message: Message) -> None:
        if listener := self._listeners.get(message.destination):
            listener.deliver(message)

    def send(
        self,
        destination: str,
        body: bytes,
        headers: Mapping[str, str] | None = None,
        *,
        persistent: bool = False,
        expires_seconds: float | None = None,
    ) -> bool:
        return self._transport.send(
            destination, body, headers, persistent=persistent, expires_seconds=expires_seconds
        )

    @property
    def is_up(self) -> bool:
        return self._transport.is_up

    @property
    def seconds_down(self) -> float:
        return self._transport.seconds_down

    def wait_until_up(self, timeout: float | None = None) -> bool:
        return self._transport.wait_until_up(timeout)

    def on_reconnect(self, callback: Callable[[], None]) -> None:
        self._transport.on_reconnect(callback)

    def remove_on_reconnect(self, callback: Callable[[], None]) -> None:
        self._transport.remove_on_reconnect(callback)

    def check(self) -> None:
        self._transport.check()
