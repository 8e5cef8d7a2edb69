"""Keeps the passwords that a tournament may hold out of what is stored or shown."""

import re
from typing import Any

from vbattle_schemas.files.army import without_passwords

_SECRET = re.compile(r"password|passwd|secret|token$|api_?key", re.IGNORECASE)


def without_secrets(data: Any, in_mind: bool = False, is_secret: bool = False) -> Any:
    """A tournament's data, or with `in_mind` a mind's, whose options are judged by their names."""
    if isinstance(data, dict):
        in_mind = in_mind or "use" in data
        return {
            key: without_secrets(value, in_mind, in_mind and bool(_SECRET.search(key)))
            for key, value in data.items()
        }
    if isinstance(data, list):
        return [without_secrets(each, in_mind, is_secret) for each in data]
    if isinstance(data, str):
        return "***" if is_secret else without_passwords(data)
    return data
