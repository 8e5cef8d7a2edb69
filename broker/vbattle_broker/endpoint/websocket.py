"""STOMP over WebSocket, for a mind in a browser's page. It has no socket of its own."""

import re
from collections.abc import Callable

from websockets.frames import DATA_OPCODES, Frame
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from vbattle_broker.config.settings import MAX_FRAME_BYTES

# Any site that the user visits could otherwise try the endpoint. Only a browser sends an origin.
_LOCAL_ORIGIN = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?")
_SUBPROTOCOLS = ("v12.stomp", "v11.stomp", "v10.stomp")


class WebSocket:
    """The server's end of one WebSocket, from its HTTP request on."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._protocol = ServerProtocol(
            origins=[None, _LOCAL_ORIGIN],
            select_subprotocol=lambda _, offered: next(
                (each for each in offered if each in _SUBPROTOCOLS), None
            ),
            max_size=MAX_FRAME_BYTES,
        )
        self.is_over = False
        self._is_accepted = False  # Frames may come with a request that is then refused.

    def receive(self, data: bytes) -> tuple[bytes, int]:
        """The STOMP in these bytes from the socket, and how many WebSocket frames they held."""
        self._protocol.receive_data(data)
        payloads, events = [], self._protocol.events_received()
        for event in events:
            if isinstance(event, Request) and not self._protocol.eof_sent:
                self._protocol.send_response(self._protocol.accept(event))
                self._is_accepted = self._protocol.state is State.OPEN
            elif isinstance(event, Frame) and event.opcode in DATA_OPCODES and self._is_accepted:
                payloads.append(event.data)
        self._flush()
        return b"".join(payloads), len(events)

    def send(self, frame: bytes) -> None:
        """Send a STOMP frame as one message: as text if it is UTF-8, which JSON in one part is."""
        if self._protocol.state is not State.OPEN:
            return
        try:
            frame.decode()
        except UnicodeDecodeError:
            self._protocol.send_binary(frame)
        else:
            self._protocol.send_text(frame)
        self._flush()

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            self._write(data)
            self.is_over |= not data
