"""The printing of a command's results, apart from whatever the user's code prints."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress
from dataclasses import asdict

Printing = Callable[[], AbstractContextManager[None]]
"""Inside its context, what is printed goes to the command's true standard output."""


def print_json(value: object) -> None:
    """Print one line of JSON. A dataclass becomes an object."""
    print(json.dumps(value, default=asdict), flush=True)


def print_lines(lines: Iterable[str]) -> None:
    """Print lines that may quote the user's text, with any control codes escaped."""
    from vbattle_schemas.reading import printable

    print(*map(printable, lines), sep="\n")


@contextmanager
def reserved_stdout(exclusive: bool) -> Iterator[Printing]:
    """Yield a Printing for the command's results.

    If `exclusive`, all other output goes to stderr until the process ends, even from C or a child.
    """
    results = others = sys.stdout
    if results is sys.__stdout__:
        results = os.fdopen(os.dup(1), "w", encoding=others.encoding, errors=others.errors)
        if exclusive:
            others.flush()
            os.dup2(2, 1)

    @contextmanager
    def printing() -> Iterator[None]:
        with suppress(ValueError):  # A mind may have closed it.
            others.flush()
        with redirect_stdout(results):
            yield
        results.flush()

    with redirect_stdout(sys.stderr if exclusive else others):
        yield printing
