"""The mind protocol's messages as bytes: JSON or MessagePack, in as many frames as they need."""

import json
import sys
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import msgpack
import orjson

from vbattle_broker.parts import Joiner, split
from vbattle_broker.transport import MAX_BODY_BYTES
from vbattle_schemas.reading.size_limits import TooManyValuesError, check_json_values, unpack_values

MAX_REPLY_BYTES = 64 << 20
MAX_REPLY_VALUES = 8_000_000
"""The limits on one reply. A contest has lower ones, in `limits`."""

Data = dict[str, Any]
"""A message or part of one, in the shape of its model in `vbattle_schemas.messages.protocol`.

Turns are built and read as plain data, since the models would be ten times slower.
"""

Frame = tuple[bytes, dict[str, str]]
"""A body and its headers."""
SERIALIZERS: dict[str, Callable[[Any], bytes]] = {"json": orjson.dumps, "msgpack": msgpack.packb}


class UnreadableError(ValueError):
    """A message cannot be used. The error's text is for its sender."""


class OversizedError(UnreadableError):
    """A message has too many bytes or values."""


def encode(
    message: Data, encoding: str = "json", last: tuple[str, Callable[[str], bytes]] | None = None
) -> list[Frame]:
    """The frames of a message, in "json" or "msgpack".

    `last` is a further key, and a callback that returns its value in a given encoding.
    """
    try:
        body = SERIALIZERS[encoding](message)
    except (TypeError, OverflowError):  # Both stop at 64 bits, and a mind's memory need not.
        body, encoding = json.dumps(message).encode(), "json"
    if last:
        key, value = SERIALIZERS[encoding](last[0]), last[1](encoding)
        if encoding == "json":
            body = b"".join([body[:-1], b",", key, b":", value, b"}"])
        else:  # The first byte of a small map counts its keys.
            body = b"".join([bytes([body[0] + 1]), body[1:], key, value])
    headers = {"content-type": f"application/{encoding}"}
    if len(body) <= MAX_BODY_BYTES:
        return [(body, headers)]
    parts = split(body, MAX_BODY_BYTES)
    headers |= {"parts": str(len(parts)), "whole": str(zlib.crc32(body))}
    return [(part, headers | {"part": str(number)}) for number, part in enumerate(parts, 1)]


def decode(body: bytes, max_values: int = sys.maxsize) -> Data:
    """The message in a whole body, in either encoding. Raises UnreadableError."""
    # The first byte tells the encodings apart, so a missing content-type does no harm.
    is_msgpack = b"\x80" <= body[:1] <= b"\xdf"
    try:
        if is_msgpack:
            message = unpack_values(body, max_values)
        else:
            check_json_values(body, max_values)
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
    """The reader of one stream of frames, which joins their parts and decodes the messages."""

    def __init__(self, max_bytes: int = sys.maxsize, max_values: int = sys.maxsize) -> None:
        self._max_bytes, self._max_values = max_bytes, max_values
        self._joiner = Joiner[bytes]()

    def take(self, body: bytes, headers: Mapping[str, str]) -> Data | None:
        """The message that this frame completes, if any. Raises UnreadableError."""
        try:
            index, count = int(headers.get("part", 1)) - 1, int(headers.get("parts", 1))
        except ValueError:
            return None
        whole = self._joiner.add(body, index, count, headers.get("whole"))
        if self._joiner.size > self._max_bytes:
            self._joiner.clear()
            raise OversizedError(f"it is over the limit of {self._max_bytes:,} bytes")
        return None if whole is None else decode(whole, self._max_values)
