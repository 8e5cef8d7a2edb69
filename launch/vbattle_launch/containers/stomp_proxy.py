"""The proxy that gives a container its own two queues on the broker, under the engine's login."""

import contextlib
import re
import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import BinaryIO

from vbattle_broker.transport import BrokerAddress
from vbattle_broker.transport.stomp_socket import FrameSplitter, StompSocket
from vbattle_launch.containers.sidecar import MAX_CONNECTIONS, packet, packets

_MAX_FRAME_BYTES = 5 << 20
_PLAIN = re.compile(r"[ -~]{0,500}")
_HEADERS = {
    "CONNECT": ("accept-version", "heart-beat"),
    "SUBSCRIBE": ("id", "destination", "ack"),
    "UNSUBSCRIBE": ("id",),
    "SEND": ("destination", "content-type", "part", "parts"),
    "ACK": ("id", "message-id", "subscription"),
    "DISCONNECT": (),
}
"""The headers that a mind needs. Brokers act on many others, such as `reply-to`."""


class FrameRefusedError(Exception):
    """A mind sent a frame that it may not. The error's text is for the mind."""


class FrameFilter:
    """The rules for the frames that one mind may send to the broker."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        self.address = BrokerAddress.parse(settings["VBATTLE_BROKER"])
        self._destinations = {
            "SUBSCRIBE": settings["VBATTLE_REQUESTS"],
            "SEND": settings["VBATTLE_REPLIES"],
        }

    def rewrite(self, frame: bytes) -> bytes:
        """The frame to send in place of a mind's. Raises FrameRefusedError.

        Each frame is written afresh, so that no broker can parse it differently from this filter.
        """
        head, *rest = re.split(rb"\r?\n\r?\n", frame[:-1], maxsplit=1)
        command, *lines = re.split(r"\r?\n", head.decode("latin-1"))
        command = "CONNECT" if command == "STOMP" else command
        if command not in _HEADERS:
            raise FrameRefusedError(f"a mind in a container may send only {', '.join(_HEADERS)}")
        given = dict(line.partition(":")[::2] for line in reversed(lines))
        headers = {
            name: given[name]
            for name in (*_HEADERS[command], "receipt")
            if name in given and _PLAIN.fullmatch(given[name])
        }
        if headers.get("destination") != (own := self._destinations.get(command)):
            raise FrameRefusedError(f"this mind may {command} only to {own}")
        body = b"".join(rest) if command == "SEND" else b""
        if command == "SEND":
            headers["content-length"] = str(len(body))
        elif command == "CONNECT":
            headers["host"] = self.address.vhost
            if self.address.user:
                headers |= {"login": self.address.user, "passcode": self.address.password or ""}
        text = "".join(f"{name}:{value}\n" for name, value in headers.items())
        return f"{command}\n{text}\n".encode() + body + b"\0"


class StompProxy:
    """This process's end of a sidecar's tunnel. `write` sends bytes to the sidecar's input."""

    def __init__(self, frame_filter: FrameFilter, write: Callable[[bytes], object]) -> None:
        self._filter = frame_filter
        self._write = write
        self._writing = threading.Lock()
        self._connections: dict[int, _ProxyConnection] = {}

    def serve(self, output: BinaryIO) -> None:
        """Proxy each of the mind's connections, until the sidecar's output ends."""
        try:
            for connection, data in packets(output):
                if not data:
                    if proxied := self._connections.pop(connection, None):
                        proxied.disconnect()
                    continue
                if connection not in self._connections and len(self._connections) < MAX_CONNECTIONS:
                    answer = partial(self._answer, connection)
                    self._connections[connection] = _ProxyConnection(self._filter, answer)
                if proxied := self._connections.get(connection):
                    proxied.forward(data)
        finally:
            for proxied in self._connections.values():
                proxied.disconnect()

    def _answer(self, connection: int, data: bytes) -> None:
        with self._writing, contextlib.suppress(OSError):
            self._write(packet(connection, data))


class _ProxyConnection:
    """One of the mind's connections, paired with one to the broker."""

    def __init__(self, frame_filter: FrameFilter, answer: Callable[[bytes], None]) -> None:
        self._filter, self._answer = frame_filter, answer
        self._frames = FrameSplitter()
        self._unframed = 0
        self._broker = StompSocket(frame_filter.address, frame_filter.address.tls_context())
        self._is_open = False
        try:
            self._broker.attempt_connection()
        except OSError:
            answer(b"")
            return
        self._is_open = True
        self._broker.io_thread = threading.Thread(target=self._relay, name="proxy", daemon=True)
        self._broker.io_thread.start()

    def forward(self, data: bytes) -> None:
        if not self._is_open:
            return
        try:
            self._broker.send(b"".join(self._filtered(data)) or b"\n")  # Any byte is a heart-beat.
        except FrameRefusedError as error:
            self._answer(f"ERROR\nmessage:access refused\n\n{error}\n\0".encode())
            self.disconnect()
        except OSError:
            self.disconnect()

    def disconnect(self) -> None:
        self._is_open = False
        self._broker.disconnect_socket()

    def _filtered(self, data: bytes) -> list[bytes]:
        self._frames.feed(data)
        self._unframed += len(data)
        if self._unframed > _MAX_FRAME_BYTES:
            raise FrameRefusedError("a message over 3.75 MiB must be sent in parts")
        frames = [self._filter.rewrite(frame) for frame in iter(self._frames.take, None)]
        if frames:
            self._unframed = 0
        return frames

    def _relay(self) -> None:
        with contextlib.suppress(OSError):
            while frame := self._broker.receive():
                self._answer(frame)
        self._answer(b"")
        self._broker.cleanup()
