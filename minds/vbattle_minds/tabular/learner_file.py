"""The file of a tabular learner's parameters."""

import math
import reprlib
from collections.abc import Hashable
from numbers import Integral, Real
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import Model, Name
from vbattle_schemas.reading import printable

MAX_CHOICES = 62
MAX_TABLES = 1000  # Even an empty table takes half a megabyte.

SavedValue = Annotated[float, Field(ge=-1e200, le=1e200, allow_inf_nan=False)]
Probability = Annotated[float, Field(ge=0, le=1.001)]  # Their sums drift a little.
SavedCount = Annotated[int, Field(ge=0, lt=2**53)]


def plain_state(state: Any) -> Hashable:
    """A state in a form that survives JSON: with tuples, Python's own numbers, and 15 for 15.0.

    Raises ValueError for anything but finite numbers, strings, None and sequences of them.
    """
    if state is None or isinstance(state, str | bool):
        return state
    if isinstance(state, tuple | list):
        return tuple(plain_state(part) for part in state)
    if hasattr(state, "dtype"):  # A NumPy number.
        return plain_state(state.tolist())
    if isinstance(state, Integral):
        return int(state)
    if isinstance(state, Real) and math.isfinite(state):
        number = float(state)
        return int(number) if number.is_integer() else number
    raise ValueError(
        f"a state is a finite number, a string or a tuple of them, not {reprlib.repr(state)}"
    )


class SavedRow(Model):
    """What has been learned about one state, with a number for each choice."""

    state: Annotated[Any, AfterValidator(plain_state)]
    values: list[SavedValue]
    policy: list[Probability] | None = None
    average: list[Probability] | None = None
    visits: SavedCount = 0


class SavedTable(Model):
    """The rows of one kind of warrior."""

    choices: Annotated[list[Name], Field(min_length=1, max_length=MAX_CHOICES)]
    rows: Annotated[list[SavedRow], Field(fail_fast=True)]

    @model_validator(mode="after")
    def _rows_fit(self) -> Self:
        for row in self.rows:
            for numbers in (row.values, row.policy, row.average):
                if numbers is not None and len(numbers) != len(self.choices):
                    raise ValueError(f"the row of state {row.state} needs a number for each choice")
        return self


class SavedQuota(Model):
    """One of TERSQ's quotas, and its results so far."""

    quota: Probability
    score: Annotated[SavedValue, Field(ge=0)]
    """A win counts 1 and a draw a half."""
    battles: SavedCount


class SavedLearner(Model):
    """All that a tabular learner saves."""

    version: Literal[1]
    encoding: str | None = None
    """The name of the user's function that made the states, if one did."""
    updates: SavedCount = 0
    tables: Annotated[dict[Name, SavedTable], Field(max_length=MAX_TABLES)]
    """By the name of the warrior."""
    quotas: list[SavedQuota] = []
    turn: SavedCount = 0
    """How many battles of its tentative phase TERSQ has begun."""


def read_learner(parameters: Any, encoding: str | None, needs_policy: bool) -> SavedLearner:
    """Validate saved parameters, for a learner with this `encoding` function's name.

    Raises InputError for a file that would load, but would leave the learner playing at random.
    """
    if not isinstance(parameters, dict) or "tables" not in parameters:
        raise InputError("these are not the parameters of q, phc, wolf or tersq.")
    saved = SavedLearner.model_validate(parameters)
    if saved.encoding and not encoding:
        name = printable(saved.encoding)
        raise InputError(f"it was trained with the encoding {name}: give it that too.")
    if encoding and not saved.encoding:
        raise InputError(f"it was trained with the default encoding, not with {encoding}.")
    if needs_policy and any(not row.policy for each in saved.tables.values() for row in each.rows):
        raise InputError("it holds no policy, so q or tersq saved it: load it into one of those.")
    return saved
