"""The model of the scripted changes that a scenario makes to its map during a battle."""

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
    """A change of some cells' terrain, made once: on a tick, or when a side comes near."""

    terrain: Name
    """The terrain that the cells become."""
    place: Names = []
    """The places to change. With `side`, only the first that the side comes near."""
    cells: list[WrittenCell] = []
    """The cells to change, instead of a place."""
    tick: Annotated[int, Field(ge=1, le=MAX_TICKS), WHOLE] = 1
    """The first tick on which the change can happen."""
    side: Annotated[int, Field(ge=1, le=MAX_SIDES), WHOLE] | None = None
    """The side whose warriors trigger the change, counting from 1."""
    count: Headcount = 1
    """How many of that side's warriors must be near."""
    within: Distance = 1
    """How near they must be, in cells."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.place) == bool(self.cells):
            raise ValueError("give either a place or cells")
        if self.side is None and (self.count, self.within) != (1, 1):
            raise ValueError("count and within need a side, whose warriors they count")
        return self


Changes = Annotated[list[Change], Field(max_length=1000, exclude_if=lambda changes: not changes)]
