"""Conversions from the ways that people write numbers, names and lists to what they mean.

Most are pydantic "before" validators: a value that one does not recognise is returned unchanged,
for the field to refuse.
"""

import re
import unicodedata
from decimal import Decimal
from typing import Any

MAX_NUMBER_LENGTH = 40

_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_SPACED_THOUSANDS = re.compile(r"[-+]?\d{1,3}([ '’]\d{3})+")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}([,.]\d{3})+")


class WrittenFloat(float):
    """A float that remembers its text, since `1.10` may turn out to be a name."""

    def __init__(self, text: str) -> None:
        self.text = text


class CommaText(str):
    """Text from a format with no lists of its own, which may be either a phrase or a list."""


def scalar(text: str) -> Any:
    """The value of unquoted text. `no` and `007` stay text until a field wants otherwise."""
    if text in ("", "~", "null", "Null", "NULL"):
        return None
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return text.lower() == "true"
    if len(text) > MAX_NUMBER_LENGTH or not _NUMBER.fullmatch(text) or re.match(r"0\d", text):
        return text
    return WrittenFloat(text) if re.search("[.eE]", text) else int(text)


def number(value: Any) -> Any:
    """Read forms such as `80%`, `0,8`, `1e6` and `200 000`.

    Raises ValueError for a truth value, and for an ambiguous form such as `1,000`.
    """
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    if not isinstance(value, str) or len(value) > MAX_NUMBER_LENGTH:
        return value
    text = " ".join(value.replace("−", "-").split())
    digits = text.removesuffix("%").rstrip()
    if _SPACED_THOUSANDS.fullmatch(digits):
        digits = re.sub("[ '’]", "", digits)
    if "," in digits:
        _refuse_if_ambiguous(digits)
        digits = digits.replace(",", ".")
    if not _NUMBER.fullmatch(digits):
        return value
    if digits.isdigit() and digits == text:
        return int(digits)
    return float(Decimal(digits) / (100 if text.endswith("%") else 1))


def whole_number(value: Any) -> Any:
    """Like `number`, but also refuse a percentage and the ambiguous `1.000`."""
    text = value.text if isinstance(value, WrittenFloat) else value
    if isinstance(text, str):
        _refuse_if_ambiguous(text)
        if text.endswith("%"):
            raise ValueError("should be a whole number, not a percentage")
    return number(value)


def _refuse_if_ambiguous(text: str) -> None:
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        mark = "comma" if "," in text else "point"
        raise ValueError(
            f"the {mark} in {text} could mark thousands or decimals. "
            f"For thousands, write {re.sub('[,.]', '_', text)}"
        )


def text(value: Any) -> Any:
    """Turn a number back into the text that was written."""
    if isinstance(value, WrittenFloat):
        return value.text
    return str(value) if type(value) in (int, float) else value


def name(value: Any) -> Any:
    """Strip and normalise a name, so that it is the same however its accents were typed."""
    value = text(value)
    if not isinstance(value, str):
        return value
    value = unicodedata.normalize("NFC", value.strip())
    if not value.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in value):
        raise ValueError("a name cannot hold line breaks, tabs or other control characters")
    return value


def listed(value: Any) -> Any:
    """Make a list of a single item, of text such as `a, b`, or of nothing."""
    if value is None:
        return []
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    if isinstance(value, dict) and value and all(str(key).isdigit() for key in value):
        found = ", ".join(map(str, value))
        raise ValueError(f"a list's items are numbered from 0 with no gaps, but these are {found}")
    return value if isinstance(value, list | tuple | set) else [value]


def untyped(value: Any) -> Any:
    """Convert a value that no field describes, such as a mind's option: commas make a list."""
    if isinstance(value, CommaText):
        return [scalar(item) for item in listed(value)]
    if isinstance(value, dict):
        return {key: untyped(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [untyped(item) for item in value]
    return float(value) if isinstance(value, WrittenFloat) else value


def none_by_name(value: Any) -> Any:
    """Read the words `none` and `off` as None."""
    return None if isinstance(value, str) and value.lower() in ("none", "off") else value


def keyword(value: Any) -> Any:
    """Normalise a keyword: `Round robin` and `round-robin` become `round_robin`."""
    return re.sub("[- ]", "_", value.strip().lower()) if isinstance(value, str) else value
