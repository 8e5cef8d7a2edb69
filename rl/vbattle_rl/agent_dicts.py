# build: face
"""Turns the arrays of one battle into PettingZoo's dicts, and its dict of actions into an array."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from vbattle_core.language import Array, Face, Long, address_of, empty_array
from vbattle_rl.episodes import StepRecord
from vbattle_rl.step_result import StepResult
from vbattle_runner.play.lane import Lane
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError

ByAgent = dict[str, Any]


class AgentDicts(Face):
    """Most agents are idle on most steps, so those share one observation, and one info."""

    actions: Any
    active_agents: list[str]
    _actions: Array[Long]
    _result: StepResult
    _step: StepRecord
    _lane: Lane
    _seats: tuple[int, ...]
    _names: list[str]
    _observations: Any
    _masks: Any
    _is_shown: Any
    _blank: dict[str, Any]
    _blanks: dict[str, Any]
    _zeros: dict[str, float]

    def __init__(self, battles: Any) -> None:
        self._result, self._names, self.active_agents = battles.result, list(battles.agents), []
        self._step, self._is_shown = self._result.record, self._result.shown[0]
        self._observations, self._masks = battles.observations[0], battles.masks[0]
        self.actions = np.zeros(len(self._names), np.longlong)
        self._actions.share(address_of(self.actions), len(self._names))
        self._blank = {
            "observation": np.zeros(self._observations.shape[1], np.float32),
            "action_mask": np.eye(1, self._masks.shape[1], dtype=np.int8)[0],
        }
        for array in self._blank.values():
            array.flags.writeable = False

    def open(self, lane: Lane) -> list[str]:
        """Returns the agents that have a part in this battle."""
        self._lane, self._seats = lane, lane.attachment.seats
        pairs = zip(self._names, self._seats, strict=True)
        agents = [name for name, seat in pairs if seat != codes.NOBODY]
        self._blanks, self._zeros = dict.fromkeys(agents, self._blank), dict.fromkeys(agents, 0.0)
        return agents

    def read(self, actions: Mapping[str, Any]) -> None:
        for row in range(len(self._names)):
            if not self._step.active[row]:
                continue
            agent: Any = self._names[row]
            if agent not in actions:
                raise InputError(f"{agent} must decide, and was given no action")
            action = actions[agent]
            try:
                self._actions[row] = action if type(action) is int else operator.index(action)
            except (TypeError, OverflowError, ValueError):
                raise InputError(f"{agent} has no action {action!r}") from None

    def name(self, actions: Any) -> dict[str, int]:
        """Those of the active agents, out of an array with one for each row."""
        given: Array[Long] = empty_array()
        given.share(address_of(actions), len(self._names))
        return {self._names[row]: given[row] for row in range(len(given)) if self._step.active[row]}

    def observations(self) -> ByAgent:
        """Each is a row of one new array, which is far quicker than a copy of its own."""
        observations = self._blanks.copy()
        values = iter(self._observations.compress(self._is_shown, 0))
        masks = iter(self._masks.compress(self._is_shown, 0))
        for row in range(len(self._names)):
            if self._step.shown[row]:
                observation = {"observation": next(values), "action_mask": next(masks)}
                observations[self._names[row]] = observation
        return observations

    def accounts(self) -> tuple[ByAgent, ByAgent]:
        """The rewards and the infos."""
        step, over = self._step, self._lane.record.battle.over
        busy = {"active": False, "alive": True, "elapsed": 0, "refused": False}
        busy["ticks"] = step.ticks[0]
        dead = busy | {"alive": False}
        rewards, infos = self._zeros.copy(), dict.fromkeys(self._zeros, busy)
        self.active_agents = []
        for row in range(len(self._names)):
            is_news = step.active[row] or step.refused[row] or over
            if (step.alive[row] and not is_news) or self._seats[row] == codes.NOBODY:
                continue
            idle = busy if step.alive[row] else dead
            infos[self._names[row]] = self._info(row, idle) if is_news else idle
            if is_news:
                rewards[self._names[row]] = step.rewards[row]
        return rewards, infos

    def _info(self, row: int, idle: dict[str, int]) -> dict[str, int]:
        info = idle.copy()
        info["elapsed"] = self._step.elapsed[row]
        if self._step.active[row]:
            info["active"] = True
            self.active_agents.append(self._names[row])
        if self._step.refused[row]:
            info["refused"] = True
        if self._lane.record.battle.over:
            info["outcome"] = self._lane.battle.views[self._seats[row]].bout.score
        return info
