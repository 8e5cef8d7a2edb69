"""The model of a tournament file: who meets whom, where, and under which minds."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from vbattle_schemas import coercion
from vbattle_schemas.fields import KEYWORD, MAX_RANGE, MAX_SIDES, REAL, WHOLE, Model, Name, Tick
from vbattle_schemas.files.army import Faction, ObjectiveRef, Side
from vbattle_schemas.files.changes import Changes
from vbattle_schemas.files.hexmap import HexMap

Seconds = Annotated[float, Field(ge=0, le=1e6), REAL]
# Their defaults are not written out, so what is stored without them stays as it was.
DeploymentRule = Annotated[
    Literal["formation", "scattered"], Field(exclude_if=lambda rule: rule == "formation"), KEYWORD
]
PoolRule = Annotated[
    Literal["independent", "mirrored"],
    Field(exclude_if=lambda rule: rule == "independent"),
    KEYWORD,
]
LayoutChanges = Annotated[
    dict[Name, bool | int], Field(max_length=100, exclude_if=lambda changes: not changes)
]


def _fetch_map(value: Any, info: ValidationInfo) -> Any:
    """Load any form of map, with the loader in the validation context."""
    value = coercion.none_by_name(value)
    return info.context["map"](value) if info.context and value is not None else value


def _or_none(kind: Any) -> BeforeValidator:
    """A validator that also takes the words `none` and `off`."""
    written = kind | Literal["none", "off"] | None
    return BeforeValidator(coercion.none_by_name, json_schema_input_type=written)


def _as_replays(value: Any) -> Any:
    word = coercion.keyword(value)
    if word in ("all", "none"):
        return "all" if word == "all" else 0
    count = coercion.whole_number(value)
    if count is None or (isinstance(count, int | float) and count >= 0 and count % 1 == 0):
        return count
    raise ValueError("should be a number of battles, all or none")


Replays = Annotated[
    Annotated[int, Field(ge=0)] | Literal["all"] | None,
    BeforeValidator(_as_replays, json_schema_input_type=int | Literal["all", "none"] | None),
]


class StopAction(Model):
    """An action that ends the battle when a given warrior completes it."""

    warrior: Name
    action: Name
    faction: Name | None = None
    """The warrior's faction. By default, any."""
    wins: bool = False
    """Whether the warrior's faction then wins. Otherwise the battle is a draw."""


class Stop(Model):
    """The conditions that end a battle, besides one alliance being left or an objective met."""

    ticks: Tick = 1000
    """The last tick that is played."""
    seconds: Seconds | None = None
    """A wall-clock limit on each battle."""
    action: StopAction | None = None
    first_defeat: bool = False
    """Whether to stop as soon as any side is defeated."""


class Timing(Model):
    """The limits on a remote mind's thinking time, in seconds."""

    turn: Seconds = 1
    """The budget of each turn."""
    request: Seconds = 0.01
    """The time added to a turn's budget for each request in the turn."""
    bank: Seconds = 10
    """The reserve that is drawn on when a turn runs over its budget."""
    misses: Annotated[int, Field(ge=1), WHOLE] = 3
    """A mind that misses this many turns in a row counts as absent."""
    grace: Seconds = 10
    """How long after a deadline the run waits for a silent mind, before it counts as absent."""
    absent: Annotated[Literal["stop", "forfeit"], KEYWORD] = "stop"
    """An absent mind stops the run, or else forfeits its battles until it answers again."""


class Tournament(Model):
    """A tournament: who meets whom, where, and under which minds."""

    name: Name = "tournament"
    """The name that runs are stored under. By default, the file's stem."""
    description: Annotated[str, BeforeValidator(lambda value: coercion.text(value or ""))] = ""
    seed: Annotated[int, Field(ge=0, lt=2**63), WHOLE] | None = None
    """The seed of all randomness. If left out, one is drawn and recorded."""
    battles: Annotated[int, Field(ge=1, le=2_000_000_000), WHOLE] = 1
    """How many battles each series has, counting every round. By default, one match."""
    series: Annotated[int, Field(ge=1, le=100_000), WHOLE] = 1
    """How many times the battles are played. Each series starts with fresh minds."""
    lanes: Annotated[int, Field(ge=1, le=65_536), WHOLE] = 1
    """How many battles are in flight at once."""
    pairing: Annotated[Literal["all", "round_robin", "random"], KEYWORD] = "all"
    """Who meets in a battle: all factions, each pair in turn, or a pair drawn at random."""
    swap_sides: bool = False
    """Whether each meeting is fought once from each side, on the same seed."""
    rounds: Annotated[int, Field(ge=1, le=1000), WHOLE] = 1
    """How many battles make a match, scored by each side's share of the damage in each."""
    stop: Stop = Stop()
    delay: Annotated[int, Field(ge=0, le=1000), WHOLE] = 0
    """How many ticks old a mind's knowledge of its enemies is."""
    clock: Annotated[Annotated[float, Field(ge=0.1, le=1e6), REAL] | None, _or_none(float)] = None
    """Ticks a second, whether or not the minds have answered. With `none` the battle waits."""
    map: Annotated[
        HexMap | None,
        BeforeValidator(_fetch_map, json_schema_input_type=str | dict[str, Any] | None),
    ] = None
    """A path, a bundled name, or a map written or generated in place."""
    changes: Changes = []
    """Scripted changes to the map during each battle."""
    deployment: DeploymentRule = "formation"
    """Whether warriors start in formation, or in cells of their zone drawn for each battle."""
    pools: PoolRule = "independent"
    """Whether each side draws from its pools by itself, or all sides make the same draws."""
    fog: bool = False
    """Whether each faction knows only what its warriors and allies perceive."""
    sight: Annotated[int, Field(ge=1, le=MAX_RANGE), WHOLE] = 8
    """How far a warrior sees, in cells."""
    objective: ObjectiveRef | None = None
    """The objective of each side that has none of its own."""
    sides: Annotated[list[Side], Field(max_length=MAX_SIDES)] = []
    """Armies that belong to the scenario, for the factions of each battle to take in order."""
    factions: Annotated[dict[Name, Faction], Field(min_length=2, max_length=1000)]
    """The competitors, by name."""
    layout: LayoutChanges = {}
    """Changes to the observations, actions and state of the tournament's environments."""
    replays: Replays = None
    """How many battles keep their events. By default all of a small run, a sample of a large."""
    time: Annotated[Timing | None, _or_none(Timing)] = Timing()
    """Limits on remote minds' thinking time. `none` lifts them."""

    @property
    def sides_per_battle(self) -> int:
        return len(self.factions) if self.pairing == "all" else len(self.sides) or 2

    @model_validator(mode="after")
    def _one_match_by_default(self) -> Self:
        if "battles" not in self.model_fields_set:
            vars(self)["battles"] = self.rounds
        return self

    @model_validator(mode="after")
    def _sides_can_be_filled(self) -> Self:
        count = self.sides_per_battle
        if count > MAX_SIDES:
            raise ValueError(f"a battle holds at most {MAX_SIDES} factions: set a pairing")
        if self.sides and (len(self.sides) != count or not 2 <= count <= len(self.factions)):
            raise ValueError(
                f"there are {len(self.sides)} sides for {len(self.factions)} factions: "
                "give one side each, or at least two sides and a pairing"
            )
        return self
