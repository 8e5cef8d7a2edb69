"""The options of `mcts`."""

from typing import Annotated, Literal

from pydantic import Field

from vbattle_minds.options import Emphasis
from vbattle_schemas.fields import WHOLE, Model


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
