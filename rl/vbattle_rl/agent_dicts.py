# build: face
"""The conversion between one battle's arrays and PettingZoo's dicts by agent."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from vbattle_core.language import Array, Byte, Face, Long, Single, address_of, empty_array
from vbattle_core.memory import Memory
from vbattle_rl.episodes import StepRecord
from vbattle_rl.step_result import StepResult
from vbattle_rl.stepper import Stepper
from vbattle_runner.play.lane import Lane
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError

ByAgent = dict[str, Any]
_EMPTY, _FLOAT, _BYTE = np.empty, np.dtype(np.float32), np.dtype(np.int8)


class AgentDicts(Face):
    """A converter between the arrays of a batch of one battle and dicts by agent.

    Most agents are idle on most steps, so those share one observation, and one info.
    """

    active_agents: list[str]
    _action_array: Any
    _actions: Array[Long]
    _result: StepResult
    _step: StepRecord
    _lane: Lane
    _seats: tuple[int, ...]
    _names: list[str]
    _rows: Array[int]  # Working space for listing some rows.
    _values: Array[Single]
    _masks: Array[Byte]
    _memory: Memory
    _arrays: Any  # Keeps the memory of `_values` and `_masks` alive.
    _size: int
    _choices: int
    _blank: dict[str, Any]
    _blanks: dict[str, Any]
    _zeros: dict[str, float]
    # The infos of a step on which nobody has an update, and what they were made from.
    _idle_infos: dict[str, Any]
    _deciding: dict[str, int]
    _busy: dict[str, int]
    _dead: dict[str, int]
    _alive: bytes

    def __init__(self, batch: Any) -> None:
        self._result, self._names, self.active_agents = batch.result, list(batch.agents), []
        self._step, self._memory = self._result.record, Memory()
        self._arrays = values, masks = batch.observations[0], batch.masks[0]
        self._size, self._choices = values.shape[1], masks.shape[1]
        self._values.share(address_of(values), values.size)
        self._masks.share(address_of(masks), masks.size)
        self._rows.allocate(self._memory.pool, len(self._names))
        self._action_array = np.zeros(len(self._names), np.longlong)
        self._actions.share(address_of(self._action_array), len(self._names))
        self._blank = {
            "observation": np.zeros(self._size, np.float32),
            "action_mask": np.eye(1, self._choices, dtype=np.int8)[0],
        }
        for array in self._blank.values():
            array.flags.writeable = False

    def open(self, lane: Lane) -> list[str]:
        """Start on a new battle, and return the agents that have a part in it."""
        self._lane, self._seats = lane, lane.attachment.seats
        pairs = zip(self._names, self._seats, strict=True)
        agents = [name for name, seat in pairs if seat != codes.NOBODY]
        self._blanks, self._zeros = dict.fromkeys(agents, self._blank), dict.fromkeys(agents, 0.0)
        self._alive = b""
        return agents

    def read(self, actions: Mapping[str, Any]) -> Any:
        """The actions as an array by row. Raises InputError if an active agent has no valid one."""
        self._rows.find_nonzero(self._step.active)
        for row in self._rows:
            agent: Any = self._names[row]
            action = actions.get(agent)
            if action is None:
                raise InputError(f"{agent} must decide, and was given no action")
            try:
                self._actions[row] = action if type(action) is int else operator.index(action)
            except (TypeError, OverflowError, ValueError):
                raise InputError(f"{agent} has no action {action!r}") from None
        return self._action_array

    def sample(self, stepper: Stepper) -> dict[str, int]:
        """A legal action for each active agent."""
        stepper.sample(self._action_array)
        self._rows.find_nonzero(self._step.active)
        return {self._names[row]: self._actions[row] for row in self._rows}

    def observations(self) -> ByAgent:
        """Each agent's observation and mask, as rows of two new arrays: far quicker than copies."""
        self._rows.find_nonzero(self._step.shown)
        count, size, action_count = len(self._rows), self._size, self._choices
        values, masks = _EMPTY((count, size), _FLOAT), _EMPTY((count, action_count), _BYTE)
        value_rows: Array[Single] = empty_array()
        mask_rows: Array[Byte] = empty_array()
        value_rows.share(address_of(values), count * size)
        mask_rows.share(address_of(masks), count * action_count)
        observations, each_value, each_mask = self._blanks.copy(), iter(values), iter(masks)
        for row in self._rows:
            value_rows.copy_from(self._values[row * size : (row + 1) * size])
            mask_rows.copy_from(self._masks[row * action_count : (row + 1) * action_count])
            value_rows, mask_rows = value_rows[size:], mask_rows[action_count:]
            observation = {"observation": next(each_value), "action_mask": next(each_mask)}
            observations[self._names[row]] = observation
        return observations

    def rewards_and_infos(self) -> tuple[ByAgent, ByAgent]:
        """Each agent's reward and info. It also updates `active_agents`."""
        step = self._step
        self._update_idle_infos()
        rewards, infos = self._zeros.copy(), self._idle_infos.copy()
        self._rows.find_nonzero(step.active)
        self.active_agents = [self._names[row] for row in self._rows]
        for row in self._rows:
            self._fill_agent(row, rewards, infos)
        self._rows.find_nonzero(step.refused)
        for row in self._rows:
            self._fill_agent(row, rewards, infos)
        for row in range(len(self._names) if self._lane.record.battle.over else 0):
            if self._seats[row] != codes.NOBODY:
                self._fill_agent(row, rewards, infos)
        return rewards, infos

    def _update_idle_infos(self) -> None:
        """Remake the shared infos, if other agents now live or a caller has changed one."""
        alive = self._step.alive.to_bytes()
        busy = {"active": False, "alive": True, "elapsed": 0, "refused": False}
        busy["ticks"] = self._step.ticks[0]
        dead = busy | {"alive": False}
        if alive == self._alive and busy == self._busy and dead == self._dead:
            return
        self._alive, self._busy, self._dead = alive, busy, dead
        self._deciding = busy | {"active": True}
        self._idle_infos = dict.fromkeys(self._zeros, busy)
        for row in range(len(self._names)):
            if not self._step.alive[row] and self._seats[row] != codes.NOBODY:
                self._idle_infos[self._names[row]] = dead

    def _fill_agent(self, row: int, rewards: dict[str, Any], infos: dict[str, Any]) -> None:
        """Give an agent a reward and an info of its own."""
        step, agent = self._step, self._names[row]
        usual: dict[str, int] = (
            self._deciding if step.active[row] else self._busy if step.alive[row] else self._dead
        )
        infos[agent] = info = usual.copy()
        info["elapsed"] = step.elapsed[row]
        if step.rewards[row]:
            rewards[agent] = step.rewards[row]
        if step.refused[row]:
            info["refused"] = True
        if self._lane.record.battle.over:
            info["outcome"] = self._lane.battle.views[self._seats[row]].bout.score
