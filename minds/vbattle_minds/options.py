"""The options of the duelling and learning minds."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import REAL, WHOLE, Cell, Model, Name, Names, Share, one_or_more
from vbattle_schemas.files.warrior import Warrior
from vbattle_schemas.reading import suggest

Count = Annotated[int, Field(ge=0, le=2_000_000_000), WHOLE]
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


class MctsOptions(Model):
    """The options of `mcts`."""

    rollouts: Annotated[int, Field(ge=1, le=1_000_000), WHOLE] = 200
    """The number of rollouts for each decision."""
    horizon: Annotated[int, Field(ge=1, le=1_000_000), WHOLE] = 40
    """The ticks that a rollout looks ahead."""
    exploration: Emphasis = 0.04
    """How readily it tries an action that has looked poor."""
    model: Literal["fencer", "random"] = "fencer"
    """The rollout policy: the mind that plays the others, and this warrior beyond the tree."""


class LearnerOptions(Model):
    """The options that all the tabular learners have."""

    alpha: Share = 0.05
    """The learning rate."""
    alpha_halves: Count = 0
    """The number of updates after which alpha has halved: it falls as 1 / (1 + t / this)."""
    gamma: Share = 0.99
    """The discount for each decision."""
    frozen: bool = False
    """Learn nothing, and explore only as far as TERSQ's best quota says."""
    actions: Names = []
    """The verbs to choose among. By default, all."""
    encoding: Callable[[Any], Hashable] | None = None
    """`file.py:function`, from a view to a state: a number, a string or a tuple of them."""
    reward: Callable[[Any], float] | None = None
    """`file.py:function`, from a view to the reward since that warrior's last decision."""


class QOptions(LearnerOptions):
    """The options of `q`."""

    epsilon: Share = 0.1
    """The probability of exploring."""


class PhcOptions(QOptions):
    """The options of `phc`."""

    delta: Share = 0.01
    """How far the policy climbs in each update."""
    delta_halves: Count = 0
    """The number of updates after which delta has halved."""


class WolfOptions(PhcOptions):
    """The options of `wolf`."""

    losing: Annotated[float, Field(ge=1, le=1000), REAL] = 4
    """How many times faster the policy climbs when it is losing."""


class TersqOptions(LearnerOptions):
    """The options of `tersq`."""

    quotas: Annotated[list[Share], Field(min_length=1, max_length=1000), one_or_more(Share)] = [
        tenths / 10 for tenths in range(11)
    ]
    """The quotas to choose among. A quota is a probability of taking the best action."""
    tentative: Count = 2000
    """Until this battle of the series, it tries each quota in turn."""
    adjustment: Count = 120_000
    """Until this battle it draws quotas by their results. From then on it keeps the best."""
