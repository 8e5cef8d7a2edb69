"""The options of the simplest minds, and what others' options share."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field, field_validator

from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import REAL, Cell, Model, Name, Share, one_or_more
from vbattle_schemas.files.warrior import Warrior
from vbattle_schemas.reading import suggest

Emphasis = Annotated[float, Field(ge=0, le=4), REAL]
ScriptStep = Name | tuple[Name, int | Cell]


def check_verbs(
    verbs: Iterable[str], warriors: Sequence[Warrior], extra_verbs: Sequence[str] = ()
) -> None:
    """Raise InputError for a verb that none of the warriors has, unless it is in `extra_verbs`."""
    known = [*extra_verbs, *(verb for warrior in warriors for verb in warrior.verbs)]
    for verb in verbs:
        if verb not in known:
            raise InputError(f"none of its warriors has the action '{verb}'.{suggest(verb, known)}")


class RandomOptions(Model):
    """The options of `random`."""

    weights: dict[Name, Annotated[float, Field(ge=0, le=1e9), REAL]] | None = None
    """The weight of each verb. By default every legal action is equally likely."""


class ScriptOptions(Model):
    """The options of `script`."""

    actions: Annotated[list[ScriptStep], Field(min_length=1), one_or_more(ScriptStep)]
    """Each step is a verb, or a verb with its target, cell or, for `wait`, ticks."""

    @field_validator("actions")
    @classmethod
    def _waits_have_lengths(cls, actions: list[ScriptStep]) -> list[ScriptStep]:
        for step in actions:
            is_long_wait = not isinstance(step, str) and step[0] == "wait"
            if is_long_wait and not (isinstance(step[1], int) and step[1] >= 1):
                raise ValueError("a wait lasts a whole number of ticks, at least 1")
        return actions


class FencerOptions(Model):
    """The options of `fencer`."""

    caution: Emphasis = 1
    """The worth of damage avoided, against damage dealt."""
    finish: Emphasis = 1
    """The extra worth of a killing blow."""
    daze: Emphasis = 1
    """The worth of stunning, and of the attack that a stun cancels."""
    sap: Emphasis = 0.5
    """The worth of the enemy's EP."""
    thrift: Emphasis = 1
    """How far it counts the rest that an action will cost."""
    patience: Share = 1
    """How surely it expects the enemy to block a blow that there is time to answer."""
    breather: Share = 0
    """Below this share of its EP, it rests whenever nothing threatens it."""
    reserve: Emphasis = 0
    """How far it shuns an action that would force it to rest in front of an enemy with EP."""
    shelter: Emphasis = 0
    """With EP for fewer than this many of its cheapest attack, it rests while its enemy does."""
