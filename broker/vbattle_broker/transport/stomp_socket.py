"""The socket under stomp.py.

The library's own leaves Nagle's algorithm on, hides why a connection failed, spins when a TLS
peer hangs up, and loses a frame that follows two heart-beats in one read.
"""

import contextlib
import selectors
import socket
import ssl
import threading
from collections.abc import Callable
from typing import TypeVar

from stomp.transport import BaseTransport

from vbattle_broker.transport.address import BrokerAddress
from vbattle_broker.transport.connection import ANSWER_SECONDS
from vbattle_broker.transport.stomp_frames import FrameError, FrameSplitter

T = TypeVar("T")

_HEARTBEAT = b"\n"
_READ_BYTES = 64 * 1024


class StompSocket(BaseTransport):  # type: ignore[misc]
    """A TCP or TLS socket with the interface of stomp.py's transports."""

    def __init__(self, address: BrokerAddress, tls: ssl.SSLContext | None) -> None:
        super().__init__(auto_decode=False)
        self.vhost = address.vhost
        self.current_host_and_port = (address.host, address.port)
        self._tls = tls
        self._frames = FrameSplitter()
        self._sending = threading.Lock()
        self._in_tls = threading.Lock()

    def attempt_connection(self) -> None:
        self._socket = socket.create_connection(self.current_host_and_port, ANSWER_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._tls:
            host = self.current_host_and_port[0]
            self._socket = self._tls.wrap_socket(self._socket, server_hostname=host)
        self._socket.setblocking(not self._tls)

    def send(self, encoded_frame: bytes) -> None:
        # The thread that sends heart-beats also notices a dead broker, so it must not get stuck.
        if encoded_frame == _HEARTBEAT and self._sending.locked():
            return
        with self._sending:
            try:
                if self._tls:
                    self._send_over_tls(memoryview(encoded_frame))
                else:
                    self._socket.sendall(encoded_frame)
            except KeyboardInterrupt:
                self.disconnect_socket()  # Nothing can follow half a frame.
                raise

    def _send_over_tls(self, rest: memoryview) -> None:
        while rest:
            rest = rest[self._over_tls(self._socket.send, rest[:_READ_BYTES]) :]

    def receive(self) -> bytes:
        """One whole frame, a heart-beat for any other sign of life, or nothing at the end."""
        if frame := self._take_frame():
            return frame
        recv = self._socket.recv
        data = self._over_tls(recv, _READ_BYTES) if self._tls else recv(_READ_BYTES)
        self._frames.feed(data)
        return data and (self._take_frame() or _HEARTBEAT)

    def _take_frame(self) -> bytes | None:
        try:
            return self._frames.take()
        except FrameError as error:
            raise ConnectionError(f"it does not speak STOMP: {error}") from None

    def _over_tls(self, operation: Callable[..., T], argument: object) -> T:
        """OpenSSL allows one thread in a connection at a time, so each waits outside it."""
        while True:
            try:
                with self._in_tls:
                    return operation(argument)
            except ssl.SSLWantReadError:
                event = selectors.EVENT_READ
            except ssl.SSLWantWriteError:
                event = selectors.EVENT_WRITE
            with selectors.DefaultSelector() as selector, contextlib.suppress(ValueError):
                selector.register(self._socket, event)  # A ValueError if it has been closed.
                selector.select(timeout=1)

    def disconnect_socket(self) -> None:
        """Wake the reader, which then cleans up, and anyone who is stuck sending."""
        self.running = False
        if self.io_thread:
            with contextlib.suppress(OSError):
                # SSLSocket's own shutdown would let another thread go on in plain text.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def cleanup(self) -> None:
        self.disconnect_socket()
        with self._sending:
            self._socket.close()
