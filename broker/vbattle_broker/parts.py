"""The splitting of a long message into parts, and their joining.

The mind protocol, the recorder's and the live stream each label the parts in their own way.
"""

from collections.abc import Hashable
from typing import AnyStr, Generic


def split(message: AnyStr, size: int) -> list[AnyStr]:
    """The message in parts of at most `size`. An empty message is one empty part."""
    return [message[start : start + size] for start in range(0, len(message) or 1, size)]


class Joiner(Generic[AnyStr]):
    """The parts of one message, collected in order. A message that loses a part is dropped."""

    def __init__(self) -> None:
        self.size = 0
        """The length so far of the latest message."""
        self._parts: list[AnyStr] = []
        self._key: Hashable = None

    @property
    def is_joining(self) -> bool:
        """Whether a message has begun, and is not yet complete."""
        return bool(self._parts)

    def add(self, part: AnyStr, index: int, count: int, key: Hashable) -> AnyStr | None:
        """The whole message, if this part completes it.

        Index 0 begins a new message. A part with another message's `key` is ignored, and so is a
        repeat of the last part.
        """
        if index == 0:
            self._parts, self.size, self._key = [], 0, key
        elif key != self._key or index == len(self._parts) - 1:
            return None
        elif index != len(self._parts):
            self.clear()
            return None
        self.size += len(part)
        self._parts.append(part)
        if len(self._parts) != count:
            return None
        parts, self._parts = self._parts, []
        return part[:0].join(parts)

    def clear(self) -> None:
        """Drop the message that has begun."""
        self._parts, self.size = [], 0
