"""The guard that keeps a command's results apart from whatever the user's code prints."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress

Printing = Callable[[], AbstractContextManager[None]]
"""Inside its context, what is printed goes to the command's true standard output."""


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
