"""Messages as bytes: JSON or MessagePack, in as many frames as they need."""

import json
import sys
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import msgpack

from vbattle_broker.transport import MAX_BODY_BYTES
from vbattle_schemas.errors import require
from vbattle_schemas.reading.size_limits import TooManyValuesError, check_json_values, unpack_values

orjson = require("orjson", "broker")

MAX_REPLY_BYTES = 64 << 20
MAX_REPLY_VALUES = 8_000_000

Data = dict[str, Any]
"""A message or part of one, in the shape of its model in `vbattle_schemas.messages.protocol`.

Turns are built and read as plain data, since the models would be ten times slower.
"""

Frame = tuple[bytes, dict[str, str]]
"""A body and its headers."""
SERIALIZERS: dict[str, Callable[[Any], bytes]] = {"json": orjson.dumps, "msgpack": msgpack.packb}


class UnreadableError(ValueError):
    """The message says why, to whoever sent it."""


class OversizedError(UnreadableError):
    pass


def encode(
    message: Data, encoding: str = "json", bouts: Callable[[str], bytes] | None = None
) -> list[Frame]:
    """`bouts` gives the value of that further key, in an encoding."""
    try:
        body = SERIALIZERS[encoding](message)
    except (TypeError, OverflowError):  # Both stop at 64 bits, and a mind's memory need not.
        body, encoding = json.dumps(message).encode(), "json"
    if bouts and encoding == "json":
        body = b"".join([body[:-1], b',"bouts":', bouts(encoding), b"}"])
    elif bouts:  # The first byte of a small map counts its keys.
        body = b"".join([bytes([body[0] + 1]), body[1:], msgpack.packb("bouts"), bouts(encoding)])
    headers = {"content-type": f"application/{encoding}"}
    if len(body) <= MAX_BODY_BYTES:
        return [(body, headers)]
    starts = range(0, len(body), MAX_BODY_BYTES)
    headers |= {"parts": str(len(starts)), "whole": str(zlib.crc32(body))}
    return [
        (body[at : at + MAX_BODY_BYTES], headers | {"part": str(part)})
        for part, at in enumerate(starts, 1)
    ]


def decode(body: bytes, most_values: int = sys.maxsize) -> Data:
    """The first byte tells the encodings apart, so a missing content-type does no harm."""
    is_msgpack = b"\x80" <= body[:1] <= b"\xdf"
    try:
        if is_msgpack:
            message = unpack_values(body, most_values)
        else:
            check_json_values(body, most_values)
            message = orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
    except TooManyValuesError as error:
        raise OversizedError(str(error)) from None
    except (ValueError, msgpack.UnpackException) as error:
        form = "MessagePack" if is_msgpack else "JSON"
        raise UnreadableError(f"it is not {form}: {error!s:.200}") from None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise UnreadableError('it is not an object with a "type"')
    return message


class Assembler:
    """Joins the frames of one stream into messages."""

    def __init__(self, limit: float = float("inf"), most_values: int = sys.maxsize) -> None:
        self._limit, self._most_values = limit, most_values
        self._parts: list[bytes] = []
        self._size = 0
        self._whole: str | None = None

    def take(self, body: bytes, headers: Mapping[str, str]) -> Data | None:
        """The message that this frame completes. One that has lost a part is dropped."""
        part = headers.get("part", "1")
        if part == "1":
            self._parts, self._size, self._whole = [], 0, headers.get("whole")
        elif headers.get("whole") != self._whole or part == str(len(self._parts)):
            return None  # It is part of another message, or a repeat.
        elif not self._parts or part != str(len(self._parts) + 1):
            self._parts = []
            return None
        self._parts.append(body)
        self._size += len(body)
        if self._size > self._limit:
            self._parts = []
            raise OversizedError(f"it is over the limit of {self._limit:,} bytes")
        if part != headers.get("parts", "1"):
            return None
        parts, self._parts = self._parts, []
        return decode(b"".join(parts), self._most_values)
