"""A commander's plan, as reported: an execution matrix, with its progress so far.

A plan travels on a note, whole, whenever anything in it changes. So the last note of each plan is
all that a review needs, and one note is enough for a viewer who joins in mid-battle.
"""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from vbattle_schemas.fields import MAX_TICKS, Int32, LazyModel

MAX_ITEMS = 20_000
"""The cells of all a plan's tasks and the members of all its groups, together."""

_Tick = Annotated[int, Field(ge=0, le=MAX_TICKS)]
_Cell = tuple[Int32, Int32]
_Name = Annotated[str, Field(max_length=100)]


class _Part(LazyModel):
    """The base of a plan and its parts."""

    # Validating copies, so a note keeps the plan as it stood, whatever its commander does next.
    model_config = ConfigDict(revalidate_instances="always")


class Assignment(_Part):
    """The task of one unit in one phase."""

    unit: Int32 | _Name
    """The id of a unit or a warrior, or the name of one of the plan's groups."""
    verb: _Name
    """The task in the commander's own words, such as `support by fire`."""
    place: _Name = ""
    cells: list[_Cell] = Field([], max_length=1000)
    """The cells of that place."""
    route: list[_Cell] = Field([], max_length=1000)
    """The route to that place."""
    outcome: Literal["done", "failed"] | None = None
    ended: _Tick | None = None
    """The tick of that outcome."""


class Phase(_Part):
    """One row of the execution matrix: the tasks that units carry out together."""

    name: _Name
    signal: str = Field("", max_length=200)
    """The condition that is to start the phase."""
    started: _Tick | None = None
    """The tick at which the phase started. It lasts until the next phase or plan."""
    tasks: list[Assignment] = Field([], max_length=50)


class Plan(_Part):
    """A commander's execution matrix. One with no phases means going on without a plan."""

    made: _Tick
    """The tick at which the plan was made, which tells it from the commander's other plans."""
    cause: str = Field("", max_length=500)
    """Why the plan was made."""
    phases: list[Phase] = Field([], max_length=50)
    groups: dict[_Name, list[Int32]] = Field({}, max_length=50)
    """Units of the commander's own making: the ids of each one's warriors, by its name."""

    @model_validator(mode="after")
    def _is_small(self) -> Self:
        tasks = [task for phase in self.phases for task in phase.tasks]
        cells = sum(len(task.cells) + len(task.route) for task in tasks)
        if cells + sum(map(len, self.groups.values())) > MAX_ITEMS:
            raise ValueError(f"a plan holds at most {MAX_ITEMS:,} cells and members of groups")
        return self
