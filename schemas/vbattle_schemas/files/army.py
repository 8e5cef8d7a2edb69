"""The models of one side's army: its warriors and units, their minds, and its objective."""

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
    """The text with the password of each URL in it hidden."""
    return re.sub(r"(://[^\s:/@]*):[^\s/]*@", r"\1:***@", text)


def _fetch_warrior(value: Any, info: ValidationInfo) -> Any:
    """Load a path or a bundled name, with the loader in the validation context."""
    if isinstance(value, str | PurePath) and info.context:
        return info.context["warrior"](str(value))
    return value


def _shorthand(model: Any, key: str) -> BeforeValidator:
    """A validator that lets a model be written as just the text of one key."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str) else value,
        json_schema_input_type=str | model,
    )


WarriorRef = Annotated[
    Warrior, BeforeValidator(_fetch_warrior, json_schema_input_type=str | Warrior)
]


class Limits(Model):
    """The resources that a mind's container may use."""

    cpus: Annotated[float, Field(ge=0.01, le=1024), REAL] = 1
    """Processor cores, which may be a fraction."""
    megabytes: Annotated[int, Field(ge=16, le=1 << 24), WHOLE] = 512
    """Memory, including the files that the mind writes. There is no swap."""
    processes: Annotated[int, Field(ge=1, le=1 << 20), WHOLE] = 128
    """Processes and threads, counted together."""


class MindSpec(Model):
    """The choice of a mind. Any key not listed here is one of the mind's own options."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, JsonValue]

    use: str | None = None
    """A built-in or registered mind, or a Python class as `file.py:Class`."""
    remote: Name | None = None
    """The name under which a mind is connected to the broker."""
    command: str | list[str] | None = None
    """A program that speaks STOMP, started and stopped for you. It is not sandboxed."""
    image: str | None = None
    """A container image of such a program, which has limits and can reach only the broker."""
    limits: Limits | None = None
    """The resources that the container of an `image` may use."""
    load: str | None = None
    """A file of learned parameters that each series starts from."""
    save: str | None = None
    """A file to write the learned parameters to, after the last series."""
    memory: Name | None = None
    """The name under which the mind's memory is kept. By default, the faction's and the mind's."""
    reaction: Pause = 0
    """The ticks between asking the mind for an order and the order taking effect."""

    @property
    def options(self) -> dict[str, JsonValue]:
        """The keys that are passed to the mind itself."""
        return dict(self.__pydantic_extra__)

    @property
    def label(self) -> str:
        """The mind's name for people to read, without any password."""
        command = " ".join(self.command) if isinstance(self.command, list) else self.command
        return self.use or self.remote or self.image or without_passwords(command or "")

    @model_validator(mode="before")
    @classmethod
    def _convert_options(cls, data: Any) -> Any:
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


MindRef = Annotated[MindSpec, _shorthand(MindSpec, "use")]


class Reward(Model):
    """The weight of each term in a warrior's reward."""

    win: Weight = 1
    loss: Weight = -1
    draw: Weight = 0
    damage_dealt: Weight = 0
    """Per HP that the warrior takes from an enemy."""
    damage_taken: Weight = 0
    """Per HP that the warrior loses."""
    healing: Weight = 0
    """Per HP that the warrior gives back."""
    kill: Weight = 0
    death: Weight = 0
    alive: Weight = 0
    """Per tick that the warrior lives."""
    ally_death: Weight = 0
    """Per other warrior of the faction that dies."""
    leader_alive: Weight = 0
    """Per tick that the faction's leader lives."""
    leader_damage: Weight = 0
    """Per HP that the leader loses."""
    leader_death: Weight = 0
    holding: Weight = 0
    """Per tick that the faction holds the place of its objective."""


class Group(Model):
    """Some warriors of one kind, or drawn from one pool."""

    warrior: WarriorRef | None = None
    """A path, a bundled name, or a warrior written in place."""
    pool: Annotated[list[WarriorRef], one_or_more(WarriorRef)] = []
    """Instead of `warrior`: each of the group is drawn anew from these for every battle."""
    count: Headcount = 1
    name: Name | None = None
    """By default, the warrior's name."""
    leader: bool = False
    """Whether this warrior is the faction's leader. `count` must be 1."""
    at: WrittenCell | None = None
    """The [column, row] where the warrior starts, instead of the side's zone."""
    mind: MindRef | None = None
    """By default, the faction's mind."""
    reward: Reward | None = None
    """By default, the faction's reward."""

    @property
    def candidates(self) -> list[Warrior]:
        """The kinds of warrior that a member of the group may be."""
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
    """The mind that commands the unit. By default, the one that commands the unit above."""
    zone: Name | None = None
    """The place where the unit deploys. By default, with the unit above."""


class Objective(Model):
    """The way in which a side wins, besides being the last one standing."""

    kind: Annotated[
        Literal["kill", "hold", "reach", "defend", "escort", "protect", "survive"], KEYWORD
    ] = "kill"
    place: Name | None = None
    """The place on the map to hold, reach, defend or escort the leader to."""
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


ObjectiveRef = Annotated[Objective, _shorthand(Objective, "kind")]


class Reinforcements(Model):
    """Warriors that a faction can buy during a battle, each at its `cost`."""

    warriors: Annotated[
        list[WarriorRef], Field(min_length=1, max_length=100), one_or_more(WarriorRef)
    ]
    points: Points = 0
    """The points that the faction starts with."""
    income: Points = 0
    """Points gained on each tick that is a multiple of `every`."""
    every: Duration = 10
    limit: Headcount = 20
    """The most warriors that the faction can buy in one battle."""


class Side(Model):
    """An army and its objective, without the minds."""

    warriors: Groups = []
    """Warriors and groups. A warrior is a path, a bundled name, or written in place."""
    units: list[Unit] = []
    zone: Name | None = None
    """The place where the army deploys. By default, the map's start for its side."""
    alliance: Name | None = None
    """Factions that give the same name share their sight and their victory."""
    objective: ObjectiveRef | None = None
    """By default, the tournament's objective."""
    reinforcements: Reinforcements | None = None
    reward: Reward | None = None


class Faction(Side):
    """A competitor: an army and its minds. What it leaves out comes from the side it plays."""

    mind: MindRef = MindSpec(use="random")
    """The mind that picks the actions of each warrior that has none of its own."""
    commander: MindRef | None = None
    """The mind that gives orders to the faction and its units, and buys reinforcements."""

    @property
    def minds_label(self) -> str:
        """The names of its mind and any commander, for people to read."""
        return self.mind.label + (f" under {self.commander.label}" if self.commander else "")
