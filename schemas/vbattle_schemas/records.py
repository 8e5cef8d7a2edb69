"""What a run leaves behind."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, JsonValue

from vbattle_schemas.battle import Setup
from vbattle_schemas.fields import Cell

RESULT_COLUMNS = (
    "number",
    "lineup",
    "winners",
    "losers",
    "reason",
    "ticks",
    "decisions",
    "faults",
    "digest",
)
"""`winners` and `losers` have bit i for side i, and `digest` is a signed 64-bit integer."""


class Run(BaseModel):
    """One running of a tournament."""

    key: str
    name: str
    started: datetime
    version: str
    rules_version: int
    seed: int
    series: int
    battles: int
    """In each series."""
    factions: list[str]
    learners: list[str]
    """The factions that carry state between battles, whose battles are not independent."""
    tournament: dict[str, JsonValue]
    """The tournament with its overrides applied, and its warriors and map written in place."""
    status: Literal["running", "finished", "stopped"] = "running"
    digest: str | None = None
    decisions: int = 0
    seconds: float = 0


class Mark(BaseModel):
    """A drawing on the map: a line through the cells, or a tint over them."""

    shape: Literal["path", "cells"] = "cells"
    cells: list[Cell] = Field(max_length=1000)
    label: str = Field("", max_length=100)
    values: list[float] = Field([], max_length=1000)
    """One number for each cell, which sets the strength of its tint."""


class Note(BaseModel):
    """What a mind had to say about one decision. It never affects the battle."""

    tick: int
    actor: int
    text: str = Field("", max_length=2000)
    values: dict[str, float] = Field({}, max_length=200)
    marks: list[Mark] = Field([], max_length=20)
    seconds: float | None = None
    """How long the mind thought."""


class Fault(BaseModel):
    """Faults of one kind by one faction, with the first of them as an example."""

    faction: str
    kind: str
    """Such as `raised`, `illegal` or `late`."""
    count: int
    series: int
    battle: int
    tick: int
    message: str


@dataclass
class Replay:
    """The whole record of one battle."""

    run: str
    series: int
    number: int
    dice: int
    """The battle's dice number, which a side-swapped pair shares."""
    rules_version: int
    setup: Setup
    events: NDArray[np.int32]
    """One row for each event: see `vbattle_schemas.events`."""
    notes: list[Note] = field(default_factory=list)
    minds: list[str] = field(default_factory=list)
    """The name of each side's mind."""
    seed: int | None = None
    """The tournament's seed, without which the battle can be watched but not verified."""


class Learned(BaseModel):
    """What one mind had learned when a series ended."""

    faction: str
    path: str
    """The path to the mind within its faction, such as `mind`."""
    parameters: JsonValue


@dataclass
class Batch:
    """Consecutive battles of one series and all that came with them: stored whole or not at all.

    Series and battles are numbered from 0. (run, series, first) identifies a batch.
    """

    run: str
    series: int
    first: int
    results: NDArray[np.int64]
    """One row of RESULT_COLUMNS for each battle. There is always at least one."""
    lineups: list[tuple[str, ...]]
    """The factions on each side, for the results' `lineup` column to index."""
    replays: list[Replay] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    learned: list[Learned] = field(default_factory=list)
    memories: dict[str, dict[str, JsonValue]] = field(default_factory=dict)
    """Changes to memory, by owner and key. None deletes a key."""
