"""The proxy that gives a container its own two queues on the broker, under the engine's login."""

import contextlib
import threading
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from vbattle_broker.config.settings import MAX_FRAME_BYTES
from vbattle_broker.transport.frame_filter import FrameFilter
from vbattle_broker.transport.stomp_frames import FrameError, FrameSplitter
from vbattle_broker.transport.stomp_socket import StompSocket
from vbattle_launch.containers.sidecar import MAX_CONNECTIONS, packet, packets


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
        self._frames = FrameSplitter(MAX_FRAME_BYTES)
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
        except FrameError as error:
            self._answer(f"ERROR\nmessage:access refused\n\n{error}\n\0".encode())
            self.disconnect()
        except OSError:
            self.disconnect()

    def disconnect(self) -> None:
        self._is_open = False
        self._broker.disconnect_socket()

    def _filtered(self, data: bytes) -> list[bytes]:
        self._frames.feed(data)
        return [self._filter.rewrite(frame) for frame in iter(self._frames.take, None)]

    def _relay(self) -> None:
        with contextlib.suppress(OSError):
            while frame := self._broker.receive():
                self._answer(frame)
        self._answer(b"")
        self._broker.cleanup()
