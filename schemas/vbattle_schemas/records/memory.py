"""What minds keep: their memory, and their learned parameters."""

import json
from typing import Any

from pydantic import BaseModel, JsonValue

from vbattle_schemas.errors import VBattleError

LONGEST_KEY = 190


class OpenedMemory(BaseModel):
    """One memory, as a run finds it in a database."""

    owner: str
    """The name that it is stored under."""
    content: dict[str, JsonValue]
    version: int
    """Goes up with every change."""
    writer: str | None
    """The run that last changed it."""
    writers_battles: int | None
    """How many that run has stored, if it has not ended."""


def as_json(value: Any) -> Any:
    """A copy as JSON would give it back. Raises TypeError or ValueError if it is not JSON."""
    copy = json.loads(json.dumps(value, allow_nan=False))
    if copy != value:
        _check_keys(value, "")
    return copy


class MemoryWatch:
    """Finds what a mind has changed in its memory, however deep."""

    def __init__(self, memory: dict[str, Any]) -> None:
        self._seen = {key: json.dumps(value) for key, value in memory.items()}

    def contents(self) -> dict[str, Any]:
        """As it was last seen."""
        return {key: json.loads(text) for key, text in self._seen.items()}

    def changes(self, memory: dict[str, Any]) -> dict[str, Any]:
        """Since the last call, with None for each key that has gone."""
        try:
            before, now = self._seen, _encoded(memory)
            changed = {key: json.loads(now[key]) for key in now if before.get(key) != now[key]}
            _check_keys({key: memory[key] for key in changed if changed[key] != memory[key]}, "")
        except (TypeError, ValueError, AttributeError, RecursionError) as error:
            raise VBattleError(f"its memory must map short strings to JSON: {error}") from error
        self._seen = now
        return changed | dict.fromkeys(before.keys() - now.keys())


def _encoded(memory: dict[str, Any]) -> dict[str, str]:
    for key in memory:
        if not isinstance(key, str) or len(key) > LONGEST_KEY:
            raise TypeError(f"it has the key {key!r:.200}")
    return {key: json.dumps(value, allow_nan=False) for key, value in memory.items()}


def _check_keys(value: Any, place: str) -> None:
    """JSON would turn any key into a string, which the mind would then not find."""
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
