"""What a run leaves behind."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, JsonValue

from vbattle_schemas.battle import Setup
from vbattle_schemas.errors import InputError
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


class ReplayDocument(BaseModel):
    """A replay as JSON: what the viewer's page loads, and what a .vbr file holds, gzipped."""

    format: Literal["vbattle-replay"]
    version: Literal[1]
    run: str
    series: int
    number: int
    dice: int
    seed: Annotated[str, Field(pattern=r"^[0-9]{1,20}$")] | None = None
    """In decimal digits, because JavaScript's numbers would round it."""
    rules_version: int
    setup: Setup
    minds: list[str] = []
    notes: list[Note] = []
    events: Annotated[list[Annotated[int, Field(ge=-(2**31), lt=2**31)]], Field(fail_fast=True)]
    """Every event's 16 integers, end to end: see `vbattle_schemas.events`."""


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


BattleKey = tuple[int, int]
"""A battle's (series, number)."""


class Outcome(NamedTuple):
    """How many battles of one lineup, in one series, ended one way."""

    series: int
    lineup: tuple[str, ...]
    """The faction on each side."""
    winners: int
    """Bit i stands for side i, as in `losers`. A side in neither has drawn."""
    losers: int
    battles: int
    first: int = 0
    """Where counts are by bucket, the multiple of the bucket's size at which this one begins."""


class Result(NamedTuple):
    """How one battle ended."""

    series: int
    number: int
    lineup: tuple[str, ...]
    winners: int
    """Bit i stands for side i, as in `losers`. A side in neither has drawn."""
    losers: int
    reason: str
    """One of `vbattle_schemas.events.REASONS`."""
    ticks: int
    decisions: int
    faults: int
    digest: str
    """16 hexadecimal digits."""
    has_replay: bool

    @property
    def key(self) -> BattleKey:
        return self.series, self.number


@dataclass(frozen=True)
class BattleFilter:
    """Which battles to list. A battle must meet every condition that is given."""

    series: int | None = None
    start: int = 0
    stop: int | None = None
    """Battles have start <= number < stop."""
    faction: str | None = None
    """Took part."""
    winner: str | None = None
    loser: str | None = None
    drawn: bool = False
    """Only battles that nobody won."""
    reason: str | None = None
    has_replay: bool = False
    """Only battles whose events were kept."""
    has_faults: bool = False


class NotFoundError(InputError):
    """There is no such run, or no replay of that battle."""
