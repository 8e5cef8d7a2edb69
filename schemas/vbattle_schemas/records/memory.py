"""What minds keep: their memory, and their learned parameters."""

import json
from typing import Any

LONGEST_KEY = 190


def as_json(value: Any) -> Any:
    """A copy as JSON would give it back. Raises TypeError or ValueError if it is not JSON."""
    return json.loads(json.dumps(value, allow_nan=False))


class MemoryWatch:
    """Finds what a mind has changed in its memory, however deep."""

    def __init__(self, memory: dict[str, Any]) -> None:
        self._seen = _encoded(memory)

    def changes(self, memory: dict[str, Any]) -> dict[str, Any]:
        """Since the last call, with None for each key that has gone."""
        before, now = self._seen, _encoded(memory)
        self._seen = now
        changed = {key: json.loads(text) for key, text in now.items() if before.get(key) != text}
        return changed | dict.fromkeys(before.keys() - now.keys())


def _encoded(memory: dict[str, Any]) -> dict[str, str]:
    for key in memory:
        if not isinstance(key, str) or len(key) > LONGEST_KEY:
            raise TypeError(f"it has the key {key!r:.200}")
    return {key: json.dumps(value, allow_nan=False) for key, value in memory.items()}
