# build: face
"""The conversion between one battle's arrays and PettingZoo's dicts by agent."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from vbattle_core.language import Array, Face, Long, address_of
from vbattle_core.memory import Memory
from vbattle_rl.episodes import StepRecord
from vbattle_rl.step_result import StepResult
from vbattle_rl.stepper import Stepper
from vbattle_runner.play.lane import Lane
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError

ByAgent = dict[str, Any]


class AgentDicts(Face):
    """A converter between the arrays of a batch of one battle and dicts by agent.

    Every dict and array that it gives out is new, since trainers change them.
    """

    active_agents: list[str]
    _action_array: Any
    _actions: Array[Long]
    _result: StepResult
    _step: StepRecord
    _names: list[str]
    _rows: Array[int]  # Working space for listing some rows.
    _present: Array[int]  # The rows of the agents that have a part in this battle.
    _zeros: dict[str, Any]  # A reward of 0 for each of them.
    _memory: Memory
    _values: Any
    _masks: Any
    _is_flat: bool
    _observes_busy: bool

    def __init__(self, batch: Any) -> None:
        self._result, self._names, self.active_agents = batch.result, list(batch.agents), []
        self._step, self._memory = self._result.record, Memory()
        self._values, self._masks = batch.observations[0], batch.masks[0]
        self._is_flat, self._observes_busy = batch.is_flat, batch.observes_busy
        self._rows.allocate(self._memory.pool, len(self._names))
        self._present.allocate(self._memory.pool, len(self._names))
        self._action_array = np.zeros(len(self._names), np.longlong)
        self._actions.share(address_of(self._action_array), len(self._names))

    def open(self, lane: Lane) -> list[str]:
        """Start on a new battle, and return the agents that have a part in it."""
        self._present.clear()
        for row in range(len(self._names)):
            if lane.attachment.seats[row] != codes.NOBODY:
                self._present.append(row)
        agents = [self._names[row] for row in self._present]
        self._zeros = dict.fromkeys(agents, 0.0)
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

    def write(self) -> tuple[ByAgent, ByAgent, ByAgent]:
        """Each agent's observation, reward and info. It also updates `active_agents`."""
        step = self._step
        self._rows.find_nonzero(step.active)
        self.active_agents = [self._names[row] for row in self._rows]
        # Copying a dict is quicker than building one, and a row of a copy than a copy of a row.
        observations, rewards, infos = self._zeros.copy(), self._zeros.copy(), self._zeros.copy()
        values, masks = list(self._values.copy()), list(self._masks.copy())
        busy: dict[str, Any] = {"active": False, "alive": True, "refused": False, "outcome": 0}
        busy.update(rewards=0.0, elapsed=0, ticks=step.ticks[0])
        dead: dict[str, Any] = busy | {"alive": False}
        paid = step.step_rewards if self._observes_busy else step.rewards
        for row in self._present:
            agent = self._names[row]
            infos[agent] = info = busy.copy() if step.alive[row] else dead.copy()
            if step.active[row] or step.refused[row] or not len(self._rows):
                self._fill_info(row, info)
            if paid[row]:
                rewards[agent] = paid[row]
            if self._is_flat:
                observations[agent], info["action_mask"] = values[row], masks[row]
            else:
                observations[agent] = {"observation": values[row], "action_mask": masks[row]}
        return observations, rewards, infos

    def _fill_info(self, row: int, info: dict[str, Any]) -> None:
        step = self._step
        info["active"], info["refused"] = step.active[row], step.refused[row]
        info["rewards"], info["elapsed"] = step.rewards[row], step.elapsed[row]
        if step.outcomes[row]:
            info["outcome"] = int(self._result.outcomes[0, row])
