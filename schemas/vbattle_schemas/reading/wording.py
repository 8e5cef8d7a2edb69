"""Pieces of error messages."""

import difflib
from collections.abc import Iterable
from typing import Any

MAX_SHOWN = 60


def closest(word: str, options: Iterable[str]) -> str | None:
    by_spelling = {option.lower(): option for option in options}
    word = word[:200].lower()
    matches = difflib.get_close_matches(word, by_spelling, n=1)
    matches = matches or [option for option in by_spelling if sorted(option) == sorted(word)]
    return by_spelling[matches[0]] if matches else None


def suggest(word: str, options: Iterable[str]) -> str:
    """A sentence to append to a message, such as " Did you mean 'hit'?", or nothing."""
    match = closest(word, options)
    return f" Did you mean {shown(match)}?" if match else ""


def printable(text: str) -> str:
    """Spells out control codes and invisible characters, so that a terminal only shows them."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def shortened(text: str) -> str:
    return printable(text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…")


def dotted(loc: Iterable[str | int]) -> str:
    return ".".join(shortened(str(part)) for part in loc)


def shown(value: Any) -> str:
    """A value as its writer would recognise it."""
    if value is None:
        return "empty"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"'{shortened(value)}'"
    if isinstance(value, list | tuple):
        return "a list"
    return "a set of keys" if isinstance(value, dict) else shortened(str(value))
