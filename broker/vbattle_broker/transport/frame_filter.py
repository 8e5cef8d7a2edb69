"""The filter through which a mind reaches its own two destinations, under the engine's login."""

import re
from collections.abc import Mapping
from math import inf

from vbattle_broker.transport.address import BrokerAddress
from vbattle_broker.transport.stomp_frames import FrameError, parse, write

_PLAIN = re.compile(r"[ -~]{0,500}")
_HEADERS = {
    "CONNECT": ("accept-version", "heart-beat"),
    "SUBSCRIBE": ("id", "destination", "ack"),
    "UNSUBSCRIBE": ("id",),
    "SEND": ("destination", "content-type", "part", "parts"),
    "ACK": ("id", "message-id", "subscription"),
    "NACK": ("id", "message-id", "subscription"),
    "DISCONNECT": (),
}
"""The headers that a mind needs. Brokers act on many others, such as `reply-to`."""


class FrameFilter:
    """The rules for the frames that one mind may send to the broker."""

    def __init__(self, settings: Mapping[str, str], most_subscriptions: float = inf) -> None:
        self._subscriptions_left = most_subscriptions
        self.address = BrokerAddress.parse(settings["VBATTLE_BROKER"])
        self._destinations = {
            "SUBSCRIBE": settings["VBATTLE_REQUESTS"],
            "SEND": settings["VBATTLE_REPLIES"],
        }

    def rewrite(self, frame: bytes) -> bytes:
        """The frame to send in place of a mind's. Raises FrameError.

        Each frame is written afresh, so that no broker can parse it differently from this filter.
        """
        command, given, body = parse(frame)
        command = "CONNECT" if command == "STOMP" else command
        if command not in _HEADERS:
            raise FrameError(f"a mind may send only {', '.join(_HEADERS)}")
        headers = {
            name: given[name]
            for name in (*_HEADERS[command], "receipt")
            if name in given and _PLAIN.fullmatch(given[name])
        }
        if own := self._destinations.get(command):
            if headers.get("destination") not in (own, f"/amq{own}"):  # As RabbitMQ also spells it.
                raise FrameError(f"this mind may {command} only to {own}")
            headers["destination"] = own
        if command == "SUBSCRIBE":
            self._subscriptions_left -= 1
            if self._subscriptions_left < 0:
                raise FrameError("this connection has made too many subscriptions")
        if command == "CONNECT":
            headers["host"] = self.address.vhost
            if self.address.user:
                headers |= {"login": self.address.user, "passcode": self.address.password or ""}
        return write(command, headers, body if command == "SEND" else b"")
