"""The interface through which the rest of vBattle uses a broker."""

import contextlib
import queue
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

from vbattle_broker.config.settings import MAX_FRAME_BYTES
from vbattle_broker.destinations import Destinations
from vbattle_schemas.errors import VBattleError

MAX_BODY_BYTES = MAX_FRAME_BYTES - 256 * 1024
"""Leaves room for headers, and for brokers that count a megabyte as a million bytes."""

_DESTINATION = re.compile(r"/(queue|topic|exchange|amq/queue)/[A-Za-z0-9_.*-]{1,250}")


class BrokerError(VBattleError):
    """The broker cannot be reached, or cannot carry a message."""


class RefusedError(BrokerError):
    """A login, a right or a certificate was refused, so trying again would not help."""


@dataclass(slots=True)
class Message:
    """A message that has been delivered."""

    destination: str
    """What was subscribed to, so no sender can forge it."""
    body: bytes
    headers: dict[str, str]
    """The sender's, among others that the broker adds."""
    acknowledge: Callable[[], None] | None = field(default=None, repr=False)
    """For `Transport.ack`."""


Deliver = Callable[[Message], None]
"""An Inbox, or a callback. A callback runs on the transport's thread, and holds up all that
arrives: it may send and ack, but must not wait, subscribe, unsubscribe or close."""


class Inbox:
    """A queue of messages from any number of subscriptions, for any thread to take.

    It has no limit of its own: to bound it, subscribe with `manual_ack` and `prefetch`.
    """

    def __init__(self) -> None:
        self._messages: queue.SimpleQueue[Message] = queue.SimpleQueue()

    def __call__(self, message: Message) -> None:
        self._messages.put(message)

    def get(self, timeout: float | None = None) -> Message | None:
        """The next message, or None after `timeout` seconds."""
        with contextlib.suppress(queue.Empty):
            return self._messages.get(timeout=None if timeout is None else max(timeout, 0))
        return None


@dataclass(frozen=True, eq=False)
class Subscription:
    """The handle that `Transport.subscribe` returns."""

    id: str
    destination: str
    deliver: Deliver
    manual_ack: bool
    prefetch: int


class Transport(ABC):
    """A connection to a broker that restores itself and its subscriptions. It is thread-safe.

    A queue keeps each message until one subscriber takes it. A topic gives a copy to whoever is
    subscribed at the time, and there `*` stands for one word. Around a break in the connection,
    messages can be lost or repeated: whoever needs certainty resends until answered.

    The methods that are not abstract describe a connection that is never down.
    """

    destinations: Destinations
    is_shared = True
    """Whether other processes may be on the same broker."""

    @abstractmethod
    def send(
        self,
        destination: str,
        body: bytes,
        headers: Mapping[str, str] | None = None,
        *,
        persistent: bool = False,
        expires_seconds: float | None = None,
    ) -> bool:
        """Hand a message to the broker, or drop it and return False if the connection is down.

        Messages to one destination keep their order if all are persistent, or none is.
        Raises BrokerError for a body over MAX_BODY_BYTES, and whatever `check` raises.
        """

    @abstractmethod
    def subscribe(
        self, destination: str, deliver: Deliver, *, manual_ack: bool = False, prefetch: int = 100
    ) -> Subscription:
        """Subscribe: by the time it returns if the connection is up, or else as soon as it is.

        With `manual_ack`, at most `prefetch` messages are out at once, and a queue delivers
        again whatever was not acknowledged when a connection ended.
        """

    @abstractmethod
    def unsubscribe(self, subscription: Subscription) -> None: ...

    def read(self, seconds: float, is_needed: Callable[[], bool]) -> bool:
        """Wait up to `seconds` for messages and deliver them on this thread, if still needed.

        That saves waking a second thread for each. Only one thread may use it. Returns False if
        the transport cannot.
        """
        return False

    def ack(self, message: Message) -> None:
        """Acknowledge a message, unless it needs no ack or came over an earlier connection."""
        acknowledge, message.acknowledge = message.acknowledge, None
        if acknowledge:
            acknowledge()

    @property
    def is_up(self) -> bool:
        return True

    @property
    def seconds_down(self) -> float:
        """The total time without a connection, including any outage that is going on."""
        return 0

    def wait_until_up(self, timeout: float | None = None) -> bool:
        """Whether the connection came up within `timeout` seconds. Raises as `check` does."""
        return True

    def on_reconnect(self, callback: Callable[[], None]) -> None:  # noqa: B027
        """Call back, on the transport's thread, each time it has connected and subscribed."""

    def remove_on_reconnect(self, callback: Callable[[], None]) -> None:  # noqa: B027
        """Undo `on_reconnect`."""

    def check(self) -> None:  # noqa: B027
        """Raise BrokerError if the connection will never come back: it was refused, or closed."""

    @abstractmethod
    def close(self) -> None:
        """Let what was sent reach the broker, and end the connection."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def check_sendable(destination: str, body: bytes = b"") -> None:
    """Raise BrokerError for what a broker would answer by dropping the connection."""
    if not _DESTINATION.fullmatch(destination):
        raise BrokerError(
            f"{destination[:100]!r} is not a destination: write /queue/NAME or /topic/NAME, "
            "with only letters, digits, '.', '-' and '_' in the name"
        )
    if len(body) > MAX_BODY_BYTES:
        raise BrokerError(
            f"a message of {len(body):,} bytes for {destination} is over the limit of "
            f"{MAX_BODY_BYTES:,}"
        )
