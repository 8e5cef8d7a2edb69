"""Limits on how many values a document holds, since two bytes of it can cost hundreds in memory."""

from collections.abc import Sized
from typing import Any

import msgpack
from pydantic import ValidationError
from pydantic_core import ErrorDetails

MAX_ERRORS = 100_000


class TooManyValuesError(ValueError):
    """An error for a document or message that holds more values than its limit."""

    def __init__(self, limit: int) -> None:
        super().__init__(f"it holds more than the limit of {limit:,} values")


def check_json_values(text: bytes, limit: int) -> None:
    """Raise TooManyValuesError if the JSON may hold more than `limit` values.

    It counts commas and opening brackets, even in strings, which is far quicker than parsing.
    """
    if len(text) > limit and sum(map(text.count, b",[{")) > limit:
        raise TooManyValuesError(limit)


def unpack_values(data: bytes, limit: int) -> Any:
    """Unpack MessagePack that has at most `limit` items in all of its lists and maps.

    Raises ValueError or one of msgpack's errors for any other data.
    """
    if len(data) > 256:
        # A list is made as long as it claims to be, so first see that all of its items are there.
        unpacker = msgpack.Unpacker(max_buffer_size=len(data))
        unpacker.feed(data)
        unpacker.skip()
    if len(data) <= limit:
        return msgpack.unpackb(data)
    counted = 0

    def count(container: Sized) -> Sized:
        nonlocal counted
        if (counted := counted + max(len(container), 1)) > limit:
            raise TooManyValuesError(limit)
        return container

    return msgpack.unpackb(data, list_hook=count, object_hook=count, max_array_len=limit)


def errors_of(failure: ValidationError) -> list[ErrorDetails]:
    """The failure's errors, or one that stands for them all if they would fill the memory."""
    if failure.error_count() <= MAX_ERRORS:
        return failure.errors(include_url=False)
    message = f"it has {failure.error_count():,} mistakes, which are too many to list"
    return [ErrorDetails(type="too_many", loc=(), msg=message, input=None)]
