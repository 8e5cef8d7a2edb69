"""Saying what is wrong with a map."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable, suggest
from vbattle_schemas.reading.size_limits import errors_of


class MapError(Exception):
    """A fault whose message still lacks the name of the file or map that it is in."""


@contextmanager
def within(source: object) -> Iterator[None]:
    try:
        yield
    except MapError as error:
        raise InputError(printable(f"{source}: {error}")) from None


def unknown(kind: str, word: str, options: Iterable[str]) -> str:
    known = list(options)
    hint = suggest(word, known) or f" Choose from {', '.join(known)}."
    return f"unknown {kind} {word[:100]!r}.{hint}"


def explain(error: ValidationError) -> str:
    first = errors_of(error)[0]
    path = ".".join(map(str, first["loc"]))
    cause = first["msg"].removeprefix("Value error, ")
    return f"{path}: {cause}" if path else cause
