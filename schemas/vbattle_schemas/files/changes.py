"""Changes that a scenario makes to its map during a battle."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from vbattle_schemas.fields import (
    MAX_SIDES,
    MAX_TICKS,
    WHOLE,
    Distance,
    Headcount,
    Model,
    Name,
    Names,
)
from vbattle_schemas.files.army import WrittenCell


class Change(Model):
    """Turns some cells into a terrain, once, on a tick or when a side comes near them."""

    terrain: Name
    place: Names = []
    """With `side`, only the first of these places that it comes near is changed."""
    cells: list[WrittenCell] = []
    """Instead of a place."""
    tick: Annotated[int, Field(ge=1, le=MAX_TICKS), WHOLE] = 1
    """It comes no sooner."""
    side: Annotated[int, Field(ge=1, le=MAX_SIDES), WHOLE] | None = None
    """Whose warriors set it off, counting from 1."""
    count: Headcount = 1
    """How many of them it takes."""
    within: Distance = 1
    """How many cells from it they must be."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.place) == bool(self.cells):
            raise ValueError("give either a place or cells")
        if self.side is None and (self.count, self.within) != (1, 1):
            raise ValueError("count and within need a side, whose warriors they count")
        return self


Changes = Annotated[list[Change], Field(max_length=1000, exclude_if=lambda changes: not changes)]
