"""Who fights on one side: warriors, units, their minds, and what they fight for."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue, ValidationInfo, model_validator

from vbattle_schemas import coercion
from vbattle_schemas.fields import (
    KEYWORD,
    REAL,
    WHOLE,
    Duration,
    Headcount,
    Model,
    Name,
    Pause,
    Points,
    Tick,
    one_or_more,
)
from vbattle_schemas.files.warrior import Warrior

Weight = Annotated[float, Field(ge=-1e6, le=1e6), REAL]
Coordinate = Annotated[int, WHOLE]
WrittenCell = Annotated[
    tuple[Coordinate, Coordinate],
    BeforeValidator(coercion.listed, json_schema_input_type=tuple[int, int] | str),
]

MIND_SOURCES = ("use", "remote", "command", "image")
_IMAGE = re.compile(r"(?!.*(\.\.|//))[A-Za-z0-9][A-Za-z0-9_.:/@-]{0,400}")


def without_passwords(text: str) -> str:
    """With the password of each URL in it hidden."""
    return re.sub(r"(://[^\s:/@]*):[^\s/]*@", r"\1:***@", text)


def _fetch_warrior(value: Any, info: ValidationInfo) -> Any:
    """A path or a bundled name is read by whoever is reading the file that names it."""
    if isinstance(value, str | PurePath) and info.context:
        return info.context["warrior"](str(value))
    return value


WarriorRef = Annotated[
    Warrior, BeforeValidator(_fetch_warrior, json_schema_input_type=str | Warrior)
]


class Limits(Model):
    """The most that a mind's container may use."""

    cpus: Annotated[float, Field(ge=0.01, le=1024), REAL] = 1
    megabytes: Annotated[int, Field(ge=16, le=1 << 24), WHOLE] = 512
    """Of memory, with the files that it writes, and no swap."""
    processes: Annotated[int, Field(ge=1, le=1 << 20), WHOLE] = 128
    """Each thread counts as one."""


class MindSpec(Model):
    """Which mind to use. Any key not listed here is one of the mind's own options."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, JsonValue]

    use: str | None = None
    """A built-in or registered mind, or a Python class as `file.py:Class`."""
    remote: Name | None = None
    """Whoever is connected to the broker under this name."""
    command: str | list[str] | None = None
    """A program that speaks STOMP, started and stopped for you. It is not sandboxed."""
    image: str | None = None
    """The same in a container, which has limits and can reach nothing but the broker."""
    limits: Limits | None = None
    """For an image."""
    load: str | None = None
    """A file of learned parameters that each series starts from."""
    save: str | None = None
    """A file to write the learned parameters to, after the last series."""
    memory: Name | None = None
    """The name that its memory is kept under. By default, its faction's and its own."""
    reaction: Pause = 0
    """How many ticks after it is asked each of its orders takes effect."""

    @property
    def options(self) -> dict[str, JsonValue]:
        return dict(self.__pydantic_extra__)

    @property
    def label(self) -> str:
        command = " ".join(self.command) if isinstance(self.command, list) else self.command
        return self.use or self.remote or self.image or without_passwords(command or "")

    @model_validator(mode="before")
    @classmethod
    def _settle_options(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {
            key: value if key in cls.model_fields else coercion.untyped(value)
            for key, value in data.items()
        }

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(bool(getattr(self, source)) for source in MIND_SOURCES) != 1:
            raise ValueError("give exactly one of use, remote, command and image")
        if self.image and not _IMAGE.fullmatch(self.image):
            raise ValueError("write an image's name like alice/mind:1")
        if self.limits and not self.image:
            raise ValueError("limits can be enforced only on an image")
        return self


MindRef = Annotated[
    MindSpec,
    BeforeValidator(
        lambda value: {"use": value} if isinstance(value, str) else value,
        json_schema_input_type=str | MindSpec,
    ),
]


class Reward(Model):
    """The weight of each term in a warrior's reward."""

    win: Weight = 1
    loss: Weight = -1
    draw: Weight = 0
    damage_dealt: Weight = 0
    """Per HP that it takes from an enemy."""
    damage_taken: Weight = 0
    healing: Weight = 0
    """Per HP that it gives back."""
    kill: Weight = 0
    death: Weight = 0
    alive: Weight = 0
    """Per tick that it lives."""
    ally_death: Weight = 0
    """Per other warrior of its faction that dies."""
    leader_alive: Weight = 0
    """Per tick that its faction's leader lives."""
    leader_damage: Weight = 0
    """Per HP that the leader loses."""
    leader_death: Weight = 0
    holding: Weight = 0
    """Per tick that its faction holds the place of its objective."""


class Group(Model):
    """Some warriors of one kind, or drawn from one pool."""

    warrior: WarriorRef | None = None
    pool: Annotated[list[WarriorRef], one_or_more(WarriorRef)] = []
    """Each warrior of the group is drawn anew from these for every battle."""
    count: Headcount = 1
    name: Name | None = None
    leader: bool = False
    at: WrittenCell | None = None
    """The cell where it starts, instead of the side's zone."""
    mind: MindRef | None = None
    reward: Reward | None = None

    @property
    def candidates(self) -> list[Warrior]:
        return [self.warrior] if self.warrior else self.pool

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if bool(self.warrior) == bool(self.pool):
            raise ValueError("give either warrior or pool")
        if self.count > 1 and (self.leader or self.at):
            raise ValueError("leader and at describe one warrior, so count must be 1")
        return self


def is_group(value: Any) -> bool:
    """Whether an entry of `warriors` is a group, rather than one warrior named or written out."""
    if not isinstance(value, dict):
        return isinstance(value, Group)
    keys = value.keys()
    return bool(keys & {"warrior", "pool"}) or not keys & {"hp", "ep", "rest", "actions"}


def _as_group(value: Any) -> Any:
    return value if is_group(value) else {"warrior": value}


GroupRef = Annotated[
    Group, BeforeValidator(_as_group, json_schema_input_type=str | Warrior | Group)
]
Groups = Annotated[list[GroupRef], one_or_more(GroupRef)]


class Unit(Model):
    """Warriors and smaller units under one commander."""

    name: Name
    warriors: Groups = []
    units: list["Unit"] = []
    commander: MindRef | None = None
    """By default, the mind that commands the unit above."""
    zone: Name | None = None
    """Where it deploys, instead of with the unit above."""


class Objective(Model):
    """How a side wins, besides being the last one standing."""

    kind: Annotated[
        Literal["kill", "hold", "reach", "defend", "escort", "protect", "survive"], KEYWORD
    ] = "kill"
    place: Name | None = None
    ticks: Tick | None = None
    """For hold, how long without a break; for defend, protect and survive, until when."""
    count: Headcount = 1
    """For reach, how many warriors must stand in the place at once."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.kind in ("hold", "reach", "defend", "escort") and self.place is None:
            raise ValueError(f"the objective '{self.kind}' needs a place")
        if self.kind in ("hold", "defend", "survive") and self.ticks is None:
            raise ValueError(f"the objective '{self.kind}' needs ticks")
        return self


ObjectiveRef = Annotated[
    Objective,
    BeforeValidator(
        lambda value: {"kind": value} if isinstance(value, str) else value,
        json_schema_input_type=str | Objective,
    ),
]


class Reinforcements(Model):
    """Warriors that a faction can buy during a battle, each at its `cost`."""

    warriors: Annotated[
        list[WarriorRef], Field(min_length=1, max_length=100), one_or_more(WarriorRef)
    ]
    points: Points = 0
    """What the faction starts with."""
    income: Points = 0
    """Points gained on each tick that is a multiple of `every`."""
    every: Duration = 10
    limit: Headcount = 20
    """The most that it can buy in one battle."""


class Side(Model):
    """An army and its orders, without the minds."""

    warriors: Groups = []
    units: list[Unit] = []
    zone: Name | None = None
    """The place where it deploys. By default, the map's start for its side."""
    alliance: Name | None = None
    """Factions that give the same name share their sight and their victory."""
    objective: ObjectiveRef | None = None
    reinforcements: Reinforcements | None = None
    reward: Reward | None = None


class Faction(Side):
    """An entrant. What it leaves out is taken from the side that it plays."""

    mind: MindRef = MindSpec(use="random")
    """Picks the actions of each warrior that has no mind of its own."""
    commander: MindRef | None = None
    """Gives orders to the faction and its units, and buys reinforcements."""
