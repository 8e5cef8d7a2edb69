"""The decision environment: many battles, with a row only for each agent that needs one."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vbattle_rl import spaces
from vbattle_rl.batch import BattleBatch, EnvOptions, as_actions
from vbattle_rl.config import ScenarioSource
from vbattle_rl.copyable import Copyable
from vbattle_rl.packed_rows import PackedRows
from vbattle_schemas.errors import InputError, VBattleError

Info = dict[str, NDArray[Any]]


class DecisionEnv(Copyable):
    """An environment of many battles, whose arrays have a row for each agent that must decide.

    When a battle ends, each agent that has decided in it gets a last row. The next step ignores
    the actions of those rows, and starts a new battle. The spaces are those of one row.
    """

    def __init__(
        self, scenario: ScenarioSource, count: int, threads: int = 1, **options: Unpack[EnvOptions]
    ) -> None:
        if options.setdefault("observe_busy", False):
            raise InputError("decision_env has no rows for busy agents: use vector_env")
        self._batch = batch = BattleBatch(scenario, count, threads, True, **options)
        self.num_envs, self.render_mode = count, batch.render_mode
        self.agents, self.layout = batch.agents, batch.layout
        self.single_observation_space = spaces.observation_space(batch)
        self.single_action_space = spaces.action_space(batch)
        self.single_state_space = spaces.state_space(batch)
        self.state_features = batch.state_features
        self._rows = PackedRows(count * len(self.agents))

    @property
    def decisions(self) -> int:
        """How many actions the environment has carried out since it was seeded."""
        return self._batch.stepper.decisions

    def reset(self, *, seed: int | None = None) -> tuple[Any, Info]:
        """Start new battles. Returns the observations and the info of their first decisions."""
        self._batch.reset(seed)
        observations, *_, info = self._gather()
        return observations, info

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Take an action for each row, and play each battle until an agent must decide.

        A row's reward is what its agent has earned since it last decided.
        """
        if not self._rows:
            raise VBattleError("call reset() first")
        self._batch.step_unchecked(self._rows.read(as_actions(actions, (len(self._rows),))))
        return self._gather()

    def state(self) -> NDArray[np.float32]:
        """The true state of each battle, fog or no fog, for a centralised critic."""
        return self._batch.state()

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for each row, drawn evenly."""
        actions: NDArray[np.int64] = self._rows.sample(self._batch.stepper)
        return actions

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(self._batch.render(index) for index in range(self.num_envs))

    def close(self) -> None:
        self._batch.close()

    def _gather(self) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        batch = self._batch
        values, masks, rewards, terminated, truncated, info = self._rows.write(batch.stepper)
        values = batch.own_observations(info["id"], values)
        if batch.is_flat:
            info["action_mask"] = masks
        observations = values if batch.is_flat else {"observation": values, "action_mask": masks}
        return observations, rewards, terminated, truncated, info
