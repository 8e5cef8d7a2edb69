"""The error for a map that cannot work, and the wording of its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable, suggest
from vbattle_schemas.reading.size_limits import errors_of


class MapError(Exception):
    """A fault whose message still lacks the name of the file or map that it is in."""


@contextmanager
def errors_naming(source: object) -> Iterator[None]:
    """A context that turns a MapError into an InputError which names its source."""
    try:
        yield
    except MapError as error:
        raise InputError(printable(f"{source}: {error}")) from None


@contextmanager
def map_errors(prefix: str = "") -> Iterator[None]:
    """A context that turns any fault in a map's data into a MapError which starts with `prefix`."""
    try:
        yield
    except ValidationError as error:
        raise MapError(f"{prefix}{first_problem(error)}") from None
    except (MapError, InputError) as error:
        raise MapError(f"{prefix}{error}") from None


def unknown_name(kind: str, word: str, options: Iterable[str]) -> str:
    """The message for a name that is none of the options, with a suggestion."""
    known = list(options)
    hint = suggest(word, known) or f" Choose from {', '.join(known)}."
    return f"unknown {kind} {word[:100]!r}.{hint}"


def first_problem(error: ValidationError) -> str:
    """The first problem that pydantic found, after the path of its field."""
    first = errors_of(error)[0]
    path = ".".join(map(str, first["loc"]))
    cause = first["msg"].removeprefix("Value error, ")
    return f"{path}: {cause}" if path else cause
