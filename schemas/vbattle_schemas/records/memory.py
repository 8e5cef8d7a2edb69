"""Minds' memory and learned parameters as JSON, and the tracking of changes to memory."""

import json
from typing import Any

from pydantic import JsonValue

from vbattle_schemas.errors import VBattleError
from vbattle_schemas.fields import LazyModel

LONGEST_KEY = 190

STORED_NULL: JsonValue = {"$vbattle": "null"}
"""The change that sets a key to None. None itself, as a change, deletes the key."""


class OpenedMemory(LazyModel):
    """One memory, as a run finds it in a database."""

    owner: str
    """The name that the memory is stored under."""
    content: dict[str, JsonValue]
    version: int
    """A number that goes up with every change."""
    writer: str | None
    """The run that last changed the memory."""
    writers_battles: int | None
    """How many battles that run has stored, if it has not ended."""


def as_json(value: Any) -> Any:
    """A copy as JSON would give it back. Raises TypeError or ValueError if it is not JSON."""
    copy = json.loads(json.dumps(value, allow_nan=False))
    if copy != value:
        _check_keys(value, "")
    return copy


def stored_value(change: JsonValue) -> JsonValue:
    """The value that a change leaves under its key, for any change but a deletion."""
    return None if change == STORED_NULL else change


class MemoryWatch:
    """A tracker of what a mind changes in its memory, at any depth."""

    def __init__(self, memory: dict[str, Any]) -> None:
        self._seen = {key: json.dumps(value) for key, value in memory.items()}

    def contents(self) -> dict[str, Any]:
        """The memory as `changes` last saw it."""
        return {key: json.loads(text) for key, text in self._seen.items()}

    def changes(self, memory: dict[str, Any]) -> dict[str, Any]:
        """The new value of each key that has changed since the last call.

        A key that has gone has None, and one that now holds None has STORED_NULL. Raises
        VBattleError if the memory would not survive as JSON.
        """
        try:
            before, now = self._seen, _encoded(memory)
            changed = {key: json.loads(now[key]) for key in now if before.get(key) != now[key]}
            _check_keys({key: memory[key] for key in changed if changed[key] != memory[key]}, "")
        except (TypeError, ValueError, AttributeError, RecursionError) as error:
            raise VBattleError(f"its memory must map short strings to JSON: {error}") from error
        self._seen = now
        nulls = {key: STORED_NULL for key, value in changed.items() if value is None}
        return changed | nulls | dict.fromkeys(before.keys() - now.keys())


def _encoded(memory: dict[str, Any]) -> dict[str, str]:
    for key in memory:
        if not isinstance(key, str) or len(key) > LONGEST_KEY:
            raise TypeError(f"it has the key {key!r:.200}")
    return {key: json.dumps(value, allow_nan=False) for key, value in memory.items()}


def _check_keys(value: Any, place: str) -> None:
    """Refuse a key that JSON would turn into a string, which the mind would then not find."""
    if isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(key, str):
                raise TypeError(
                    f"the key {key!r:.200}{place and f' in {place}'} would come back as a string, "
                    "so make it one"
                )
            _check_keys(item, f"{place}[{key!r:.200}]")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            _check_keys(item, f"{place}[{index}]")
