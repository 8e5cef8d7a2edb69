"""The base model and the field types that every file shares."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_POINTS = 1_000_000
MAX_DURATION = 100_000
MAX_TICKS = 100_000_000
MAX_RANGE = 30
MAX_SIDES = 30
MAX_WARRIORS = 100_000


class Model(BaseModel):
    """Part of a file: immutable, and an unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False
    )


Name = Annotated[str, Field(min_length=1, max_length=100)]
Points = Annotated[int, Field(ge=0, le=MAX_POINTS)]
PositivePoints = Annotated[int, Field(ge=1, le=MAX_POINTS)]
Duration = Annotated[int, Field(ge=1, le=MAX_DURATION)]
Tick = Annotated[int, Field(ge=0, le=MAX_TICKS)]
Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=100)]
Distance = Annotated[int, Field(ge=0, le=MAX_RANGE)]
Cell = tuple[int, int]
"""A map's own (column, row)."""
