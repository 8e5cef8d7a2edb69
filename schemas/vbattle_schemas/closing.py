"""The base of objects that own resources, and release them together."""

from contextlib import ExitStack
from typing import Any, Self


class Closing:
    """A context manager that unwinds `self.resources` when it exits or is closed."""

    def __init__(self) -> None:
        self.resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self.resources.__exit__(*error)

    def close(self) -> None:
        self.resources.close()
