"""Carries a container's STOMP to the broker: only to its own two queues, and under our login."""

import contextlib
import re
import threading
from collections.abc import Callable, Mapping
from typing import BinaryIO

from vbattle_broker.transport import BrokerAddress
from vbattle_broker.transport.stomp_socket import FrameSplitter, StompSocket
from vbattle_launch.containers.sidecar import MOST_CONNECTIONS, packet, packets

_LONGEST_FRAME = 5 << 20
_PLAIN = re.compile(r"[ -~]{0,500}")
_HEADERS = {
    "CONNECT": ("accept-version", "heart-beat"),
    "SUBSCRIBE": ("id", "destination", "ack"),
    "UNSUBSCRIBE": ("id",),
    "SEND": ("destination", "content-type", "part", "parts"),
    "ACK": ("id", "message-id", "subscription"),
    "DISCONNECT": (),
}
"""What a mind has use for. Brokers act on many others, such as `reply-to` and `persistent`."""


class FrameRefusedError(Exception):
    """The text is for the mind."""


class FrameFilter:
    """What one mind may say to the broker."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        self.address = BrokerAddress.parse(settings["VBATTLE_BROKER"])
        self._destinations = {
            "SUBSCRIBE": settings["VBATTLE_REQUESTS"],
            "SEND": settings["VBATTLE_REPLIES"],
        }

    def rewrite(self, frame: bytes) -> bytes:
        """Each frame is written anew, so that no broker can read it otherwise than we did."""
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
    """Our end of a hatch. `write` sends bytes to its input."""

    def __init__(self, allowed: FrameFilter, write: Callable[[bytes], object]) -> None:
        self._allowed = allowed
        self._write = write
        self._writing = threading.Lock()
        self._calls: dict[int, _ProxyConnection] = {}

    def serve(self, output: BinaryIO) -> None:
        """Returns when the hatch's output ends."""
        try:
            for connection, data in packets(output):
                if not data:
                    if call := self._calls.pop(connection, None):
                        call.hang_up()
                    continue
                if connection not in self._calls and len(self._calls) < MOST_CONNECTIONS:
                    self._calls[connection] = _ProxyConnection(
                        self._allowed, self._answerer(connection)
                    )
                if call := self._calls.get(connection):
                    call.hear(data)
        finally:
            for call in self._calls.values():
                call.hang_up()

    def _answerer(self, connection: int) -> Callable[[bytes], None]:
        def answer(data: bytes) -> None:
            with self._writing, contextlib.suppress(OSError):
                self._write(packet(connection, data))

        return answer


class _ProxyConnection:
    """One of the mind's connections, joined to one of ours."""

    def __init__(self, allowed: FrameFilter, answer: Callable[[bytes], None]) -> None:
        self._allowed, self._answer = allowed, answer
        self._frames = FrameSplitter()
        self._unframed = 0
        self._broker = StompSocket(allowed.address, allowed.address.tls_context())
        self._is_open = False
        try:
            self._broker.attempt_connection()
        except OSError:
            answer(b"")
            return
        self._is_open = True
        self._broker.io_thread = threading.Thread(target=self._listen, name="porter", daemon=True)
        self._broker.io_thread.start()

    def hear(self, data: bytes) -> None:
        if not self._is_open:
            return
        try:
            self._broker.send(b"".join(self._rewritten(data)) or b"\n")  # Any byte is a heart-beat.
        except FrameRefusedError as error:
            self._answer(f"ERROR\nmessage:access refused\n\n{error}\n\0".encode())
            self.hang_up()
        except OSError:
            self.hang_up()

    def hang_up(self) -> None:
        self._is_open = False
        self._broker.disconnect_socket()

    def _rewritten(self, data: bytes) -> list[bytes]:
        self._frames.feed(data)
        self._unframed += len(data)
        if self._unframed > _LONGEST_FRAME:
            raise FrameRefusedError("a message over 3.75 MiB must be sent in parts")
        frames = [self._allowed.rewrite(frame) for frame in iter(self._frames.take, None)]
        if frames:
            self._unframed = 0
        return frames

    def _listen(self) -> None:
        with contextlib.suppress(OSError):
            while frame := self._broker.receive():
                self._answer(frame)
        self._answer(b"")
        self._broker.cleanup()
