"""A warrior file: what a combatant can do, and nothing about who controls it."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from vbattle_schemas import coercion
from vbattle_schemas.fields import (
    KEYWORD,
    WHOLE,
    Distance,
    Duration,
    Factor,
    Model,
    Name,
    Names,
    Pause,
    Points,
    PositivePoints,
    Share,
)
from vbattle_schemas.read_only import ReadOnlyModel

BASIC_VERBS = ("wait", "rest", "move", "go")
IDLE_VERBS = ("stunned", "recovering")
"""What a warrior is said to be doing when it can start no action."""
MAX_STATES = 30
KIND_SPELLINGS = {
    "offensive": ("attack", "offence", "offense"),
    "defensive": ("defence", "defense"),
    "misc": ("miscellaneous",),
}


def _as_ends(value: Any) -> Any:
    """`2-7` and `2, 7` are pairs."""
    ends = re.split(r"(?<=\d)\s*(?:[-–,]|\.\.)\s*", value) if isinstance(value, str) else []
    return ends if len(ends) > 1 else value


def as_range(value: Any) -> Any:
    """One number is the greatest distance."""
    value = _as_ends(value)
    if isinstance(value, list | tuple | dict):
        return value
    return (0 if value in (0, "0") else 1, value)


Range = Annotated[
    tuple[Distance, Distance],
    BeforeValidator(as_range, json_schema_input_type=tuple[Distance, Distance] | Distance | str),
]
Window = Annotated[
    tuple[Pause, Pause],
    BeforeValidator(_as_ends, json_schema_input_type=tuple[Pause, Pause] | str),
]


class Damage(Model):
    hp: Points = 0
    ep: Points = 0
    stun: Points = 0
    """Ticks for which the target is stunned."""


class Modifier(Model):
    """Factors that apply to a warrior for a time. A new modifier replaces the one it has."""

    ticks: Duration
    hit: Annotated[Factor, Field(le=2)] = 1
    block: Annotated[Factor, Field(le=2)] = 1
    damage: Factor = 1
    """Multiplies the HP damage that it deals."""
    ap: Factor = 1
    """Multiplies the time that its attacks, moves and misc actions take."""


class Smoke(Model):
    ticks: Duration
    radius: Annotated[int, Field(ge=0, le=5), WHOLE] = 1


class _Action(ReadOnlyModel):
    ap: Duration
    """Ticks from declaring the action to completing it."""
    ep: Points = 0
    """Paid when the action completes."""
    requires: Names = []
    """States that the warrior must hold to declare it."""
    consumes: Names = []
    grants: Names = []
    recovery: Pause = 0
    """Ticks after it completes in which the warrior can start nothing else."""
    cancel_into: Names = []
    """Actions that may start during the recovery, and so cut it short."""
    cancel_window: Window | None = None
    """The first and last tick of the recovery, from 0, on which they may. By default, all."""

    @model_validator(mode="after")
    def _window_is_in_the_recovery(self) -> Self:
        if self.cancel_into and not self.recovery:
            raise ValueError("cancel_into needs a recovery to cancel")
        if self.cancel_window and not self.cancel_into:
            raise ValueError("cancel_window needs cancel_into, the actions that may use it")
        if self.cancel_window and not (
            self.cancel_window[0] <= self.cancel_window[1] < self.recovery
        ):
            raise ValueError(f"cancel_window is [first, last], from 0 to {self.recovery - 1}")
        return self


class _Ranged(_Action):
    range: Range = (1, 1)
    """The least and greatest distance to the target, in cells. Ignored without a map."""

    @model_validator(mode="after")
    def _range_is_ordered(self) -> Self:
        if self.range[0] > self.range[1]:
            raise ValueError("range is [least, greatest], so the smaller number comes first")
        return self


class Attack(_Ranged):
    kind: Literal["offensive"]
    hit: Share
    damage: Damage = Damage()


class Defence(_Action):
    kind: Literal["defensive"]
    block: Share
    reduce: Share
    """The share of the damage that a block takes away."""
    reduces_stun: bool = False


class Misc(_Ranged):
    kind: Literal["misc"]
    target: Annotated[Literal["self", "ally"], KEYWORD] = "self"
    """Who is healed or modified. A warrior counts as its own ally."""
    heal: Points = 0
    modifier: Modifier | None = None
    opens: bool = False
    """Opens a door: a cell whose terrain has `opens_to`."""
    breaches: bool = False
    """Breaches a wall: a cell whose terrain has `breaches_to`."""
    smoke: Smoke | None = None

    @model_validator(mode="after")
    def _one_kind_of_target(self) -> Self:
        if sum([self.opens, self.breaches, self.smoke is not None, self.target == "ally"]) > 1:
            raise ValueError("choose only one of opens, breaches, smoke and target: ally")
        return self


def _standard_kind(value: Any) -> Any:
    if isinstance(value, dict):
        written = coercion.keyword(value.get("kind"))
        for kind, others in KIND_SPELLINGS.items():
            if written in (kind, *others):
                return {**value, "kind": kind}
    return value


Action = Annotated[
    Attack | Defence | Misc, Field(discriminator="kind"), BeforeValidator(_standard_kind)
]


class Rest(Model):
    ap: Duration
    recover: PositivePoints


class Move(Model):
    ap: Duration = 4
    """Ticks to step into a cell whose mobility cost is 1."""
    ep: Points = 0


class Warrior(ReadOnlyModel):
    """What a combatant can do."""

    name: Name
    hp: PositivePoints
    ep: Points
    rest: Rest
    move: Move = Move()
    actions: Annotated[dict[Name, Action], Field(max_length=100)] = {}
    states: Names = []
    """The states that it holds when it enters a battle."""
    tags: Names = []
    """Labels that terrain can be restricted to, such as `foot`."""
    cost: PositivePoints = 10
    """Its price as a reinforcement."""

    @property
    def verbs(self) -> list[str]:
        """Everything that it can be ordered to do. An event's verb is an index into this."""
        return [*BASIC_VERBS, *self.actions]

    @property
    def state_names(self) -> list[str]:
        """Every state that it mentions. Bit i of an event's `states` stands for the i-th."""
        named = [*self.states]
        for action in self.actions.values():
            named += [*action.requires, *action.consumes, *action.grants]
        return sorted(set(named))

    @model_validator(mode="after")
    def _fits_the_engine(self) -> Self:
        for verb in BASIC_VERBS:
            if verb in self.actions:
                raise ValueError(f"every warrior already has '{verb}': give the action a new name")
        for name, action in self.actions.items():
            if name in IDLE_VERBS:
                raise ValueError(f"minds would take '{name}' for a condition: rename the action")
            for other in action.cancel_into:
                if other not in self.actions:
                    raise ValueError(f"{name} cancels into '{other}', which is none of its actions")
        if len(self.state_names) > MAX_STATES:
            raise ValueError(f"a warrior may mention at most {MAX_STATES} states")
        return self
