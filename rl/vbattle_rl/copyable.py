"""The pickling and copying of environments."""

import operator
from functools import partial
from typing import Any, Self


class Copyable:
    """An environment whose copy, or pickle, is a new environment made with the same arguments.

    The copy has no battles until it is reset, and does not inherit the seed. Libraries copy one
    environment to get many, which must not all play the same episodes.
    """

    _make_again: "partial[Self]"

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        env = super().__new__(cls)
        env._make_again = partial(cls, *arguments, **options)
        return env

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.call, (self._make_again,)
