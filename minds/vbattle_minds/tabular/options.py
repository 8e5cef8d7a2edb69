"""The options of the tabular learners."""

from collections.abc import Callable, Hashable
from typing import Annotated, Any

from pydantic import Field

from vbattle_schemas.fields import REAL, WHOLE, Model, Names, Share, one_or_more

Count = Annotated[int, Field(ge=0, le=2_000_000_000), WHOLE]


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
