# build: face
"""The calls to a user's own `observe` and `reward` functions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vbattle_core.language import Face
from vbattle_rl.step_result import StepResult
from vbattle_rl.stepper import Stepper
from vbattle_runner.play.lane import Lane
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_world.views.view import View


class UserRewards(Face):
    """A user's `reward` function, whose results replace those in a step's result."""

    _function: Any
    _result: StepResult
    _is_each_step: bool
    _uncollected: Any

    def __init__(self, function: Any, result: StepResult, is_each_step: bool) -> None:
        """It is called on each step if `is_each_step`, and otherwise when an agent is paid."""
        self._function, self._result, self._is_each_step = function, result, is_each_step
        self._uncollected = np.zeros(result.rewards.shape)

    def restart(self, chosen: Any) -> None:
        """Forget what was earned in the chosen battles."""
        self._uncollected[chosen] = 0

    def pay(self, index: int, lane: Lane) -> None:
        """Replace the rewards of one battle."""
        result, own_side, uncollected = self._result, [], self._uncollected[index]
        for slot, seat in enumerate(lane.attachment.seats):
            if seat == codes.NOBODY:
                continue
            view: Any = lane.battle.views[seat]
            if not view.me.known:
                continue
            is_paid = result.active[index, slot] or lane.battle.over
            if self._is_each_step:
                earned = self._call_with_reward(view, result.step_rewards[index, slot])
                result.step_rewards[index, slot] = earned
                uncollected[slot] += earned
            elif is_paid:
                uncollected[slot] = self._function(view)
            if is_paid:
                result.rewards[index, slot], uncollected[slot] = uncollected[slot], 0
            if view.me.side == lane.attachment.side:
                own_side.append(slot)
        paid = result.step_rewards if self._is_each_step else result.rewards
        result.reward[index] = paid[index, own_side].mean() if own_side else 0

    def _call_with_reward(self, view: View, reward: float) -> Any:
        usual: float = view.record.reward
        view.record.reward = reward
        try:
            return self._function(view)
        finally:
            view.record.reward = usual


def views_of(stepper: Stepper, result: StepResult, rows: Any) -> list[Any]:
    """The view behind each of these rows, or None for a warrior that is not on the field."""
    views: list[Any] = []
    for row in rows.tolist():
        index, slot = divmod(row, result.alive.shape[1])
        lane = stepper.lane(index)
        is_alive = result.alive[index, slot]
        views.append(lane.battle.views[lane.attachment.seats[slot]] if is_alive else None)
    return views


def own_observations(observe: Any, views: list[Any], usual: Any, size: int) -> NDArray[np.float32]:
    """What `observe` makes of each view and its usual observation. No view gives zeros."""
    own = np.zeros((len(views), size), np.float32)
    for row, view in enumerate(views):
        if view is not None:
            own[row] = as_row(observe(view, usual[row]), size)
    return own


def as_row(observation: ArrayLike, size: int) -> NDArray[np.float32]:
    """What a user's `observe` returned, as a flat array. InputError if its size has changed."""
    row = np.asarray(observation, np.float32).reshape(-1)
    if len(row) != size:
        raise InputError(f"observe gave {len(row)} numbers, where at first it gave {size}")
    return row
