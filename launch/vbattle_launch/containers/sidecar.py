"""The sidecar's program, which prints its port and then tunnels connections in packets.

It is run from its text, in an image that has only Python's standard library.
"""

import contextlib
import itertools
import signal
import socket
import struct
import sys
import threading
from collections.abc import Iterator
from typing import BinaryIO

MAX_CONNECTIONS = 8
_HEADER = struct.Struct(">II")
_SEND_SECONDS = 60


def packet(connection: int, data: bytes) -> bytes:
    """The packet that carries data on a numbered connection. One without data closes it."""
    return _HEADER.pack(connection, len(data)) + data


def packets(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """The connection and data of each packet in a stream."""
    while len(header := stream.read(_HEADER.size)) == _HEADER.size:
        connection, size = _HEADER.unpack(header)
        yield connection, stream.read(size)


class TunnelSidecar:
    """A server on loopback whose connections are multiplexed over the standard streams."""

    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._clients: dict[int, socket.socket] = {}
        self._free_slots = threading.Semaphore(MAX_CONNECTIONS)
        self._writing = threading.Lock()

    def serve(self) -> None:
        """Run until standard input closes."""
        print(self._listener.getsockname()[1], flush=True)
        threading.Thread(target=self._accept, daemon=True).start()
        for connection, data in packets(sys.stdin.buffer):
            client = self._clients.get(connection)
            if client and not (data and _try_to_send(client, data)):
                with contextlib.suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        for connection in itertools.count():
            self._free_slots.acquire()
            client = self._clients[connection] = self._listener.accept()[0]
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.settimeout(_SEND_SECONDS)  # A mind that never reads must not keep us alive.
            threading.Thread(target=self._forward, args=(connection, client), daemon=True).start()

    def _forward(self, connection: int, client: socket.socket) -> None:
        with client, contextlib.suppress(OSError):
            while data := _receive(client):
                self._write(packet(connection, data))
        del self._clients[connection]
        self._write(packet(connection, b""))
        self._free_slots.release()

    def _write(self, data: bytes) -> None:
        with self._writing:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


def _receive(client: socket.socket) -> bytes:
    while True:
        with contextlib.suppress(TimeoutError):
            return client.recv(1 << 16)


def _try_to_send(client: socket.socket, data: bytes) -> bool:
    try:
        client.sendall(data)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # As process 1, it inherits the mind's orphans.
    TunnelSidecar().serve()
