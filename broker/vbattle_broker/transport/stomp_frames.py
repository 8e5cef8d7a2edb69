"""STOMP frames: cutting a stream of bytes into them, and reading and writing one.

Headers are left escaped, since ours need no escapes and a peer's are only echoed.
"""

import re
import sys
from collections.abc import Mapping

MAX_HEADER_BYTES = 16 << 10

_GAP = re.compile(rb"[\r\n]*")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_CONTENT_LENGTH = re.compile(rb"\ncontent-length:[ \t]*([0-9]{1,18})")


class FrameError(Exception):
    """A frame is malformed, too large or not allowed. The error's text is for its sender."""


class FrameSplitter:
    """A buffer that splits a stream of bytes into whole STOMP frames."""

    def __init__(self, max_bytes: int = sys.maxsize) -> None:
        self._max_bytes = max_bytes
        self._buffer = bytearray()
        self._searched = 0  # Once a frame's headers are in, where to look for its end.

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def take(self) -> bytes | None:
        """The next frame, with its closing NUL, if all of it is here.

        Raises FrameError as soon as it is known to be over a limit.
        """
        buffer = self._buffer
        if not buffer:
            return None
        if not self._searched:
            if buffer[0] in b"\r\n" and (gap := _GAP.match(buffer)):
                del buffer[: gap.end()]
            headers = _END_OF_HEADERS.search(buffer, 0, MAX_HEADER_BYTES)
            if not headers:
                if len(buffer) >= MAX_HEADER_BYTES:
                    raise FrameError(f"a frame's headers are limited to {MAX_HEADER_BYTES:,} bytes")
                return None
            length = _CONTENT_LENGTH.search(buffer, 0, headers.start())
            self._searched = headers.end() + (int(length[1]) if length else 0)
        end = buffer.find(0, self._searched) + 1
        self._searched = end or max(self._searched, len(buffer))
        if self._searched > self._max_bytes:
            raise FrameError("a message over 3.75 MiB must be sent in parts")
        if not end:
            return None
        frame, self._searched = bytes(buffer[:end]), 0
        del buffer[:end]
        return frame


def parse(frame: bytes) -> tuple[str, dict[str, str], bytes]:
    """The command, headers and body of a FrameSplitter's frame. A header's first value wins."""
    gap = _END_OF_HEADERS.search(frame)
    assert gap
    head = frame[: gap.start()].decode(errors="replace")
    command, *lines = head.removesuffix("\r").replace("\r\n", "\n").split("\n")
    headers = {}
    for line in reversed(lines):
        if "\0" not in line and "\r" not in line:  # Or it would be unsafe to echo.
            name, _, value = line.partition(":")
            headers[name] = value
    return command, headers, frame[gap.end() : -1]


def write(command: str, headers: Mapping[str, str], body: bytes = b"") -> bytes:
    """A frame, with a content-length if it has a body."""
    lines = [f"{name}:{value}\n" for name, value in headers.items()]
    length = f"content-length:{len(body)}\n" if body else ""
    return b"%b%b\0" % (f"{command}\n{''.join(lines)}{length}\n".encode(), body)
