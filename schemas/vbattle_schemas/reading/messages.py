"""Helpers that quote users' text safely in messages, and suggest corrections."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

MAX_SHOWN = 60

# Soft hyphens, joiners, direction marks, and the tags in the flags of Scotland and Wales.
_SPELLING_MARK = re.compile("[\xad\u061c\u180e\u200c-\u200f\u2060\U000e0020-\U000e007f]")


def closest(word: str, options: Iterable[str]) -> str | None:
    """The option that `word` is most likely a misspelling of, if any."""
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
    """The text with control codes escaped, and whatever else would break or reorder a line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or _is_harmless(c) else ascii(c)[1:-1] for c in text)


def _is_harmless(character: str) -> bool:
    """Whether it is an odd space, a mark that a script spells with, or an unknown emoji."""
    if unicodedata.category(character) in ("Zs", "Co", "Cn"):
        return character not in "\ufffe\uffff"  # XML cannot hold these.
    return bool(_SPELLING_MARK.match(character))


def shortened(text: str) -> str:
    """The start of the text, made printable.

    Amid ASCII an invisible character may be the very mistake, so there even harmless ones are
    escaped.
    """
    start, rest = text[:MAX_SHOWN], "…" if len(text) > MAX_SHOWN else ""
    if all(c.isascii() or not c.isprintable() for c in start):
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in start) + rest
    return printable(start) + rest


def dotted(loc: Iterable[str | int]) -> str:
    """A path of keys as `factions.red.mind`."""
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
