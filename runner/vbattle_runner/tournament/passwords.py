"""The redaction of a tournament's passwords from what is stored or shown."""

import re
from typing import Any

from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.files.hexmap import HexMap

_SECRET = re.compile(r"password|passwd|secret|token$|api_?key", re.IGNORECASE)


def without_secrets(data: Any, in_mind: bool = False, is_secret: bool = False) -> Any:
    """A copy of a tournament's data, with *** for each password in a URL and each secret option.

    A mind's option is secret if its name says so. With `in_mind`, the data is that of one mind.
    """
    if isinstance(data, dict):
        in_mind = in_mind or "use" in data
        if not in_mind and data.keys() == HexMap.model_fields.keys():
            return data  # It has no secret, and may have a million cells.
        return {
            key: without_secrets(value, in_mind, in_mind and bool(_SECRET.search(key)))
            for key, value in data.items()
        }
    if isinstance(data, list):
        return [without_secrets(each, in_mind, is_secret) for each in data]
    if isinstance(data, str):
        return "***" if is_secret else without_passwords(data)
    return data
