"""The Gymnasium environments: a vector of battles, and a single one."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from vbattle_rl import spaces
from vbattle_rl.batch import BattleBatch, EnvOptions
from vbattle_rl.config import ScenarioSource
from vbattle_rl.copyable import Copyable
from vbattle_schemas.errors import InputError, VBattleError

_OF_THE_NEXT_BATTLE = ("active", "alive", "action_mask")
"""The keys of the info that describe the new battle, when one is started in the same step."""


class _BatchArrays:
    """A batch's arrays as Gymnasium shows them. A single flat agent has no axis of its own."""

    def __init__(self, batch: BattleBatch) -> None:
        is_single = batch.is_flat and len(batch.agents) == 1
        self.agent_shape = () if is_single else (len(batch.agents),)
        self._is_flat = batch.is_flat

        def shaped(array: NDArray[Any]) -> NDArray[Any]:
            return array[:, 0] if is_single and array.ndim > 1 else array

        self._values, self._masks = shaped(batch.observations), shaped(batch.masks)
        self.info = {key: shaped(array) for key, array in batch.info().items()}
        if batch.is_flat:
            self.info["action_mask"] = self._masks

    def observations(self, battles: int | slice = slice(None), copy: bool = True) -> Any:
        values, masks = self._values[battles], self._masks[battles]
        if self._is_flat:
            return values.copy() if copy else values
        if copy:
            values, masks = values.copy(), masks.copy()
        return {"observation": values, "action_mask": masks}


class BattleVectorEnv(Copyable, VectorEnv[Any, NDArray[np.int64], NDArray[Any]]):
    """A Gymnasium VectorEnv of battles. Its arrays are indexed by battle, and then by agent."""

    metadata = spaces.METADATA

    def __init__(
        self,
        scenario: ScenarioSource,
        count: int,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        threads: int = 1,
        **options: Unpack[EnvOptions],
    ) -> None:
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(mode.value for mode in AutoresetMode)
            raise InputError(f"autoreset_mode is one of: {modes}") from None
        self._batch = batch = BattleBatch(scenario, count, threads, **options)
        self._arrays, self._copy = _BatchArrays(batch), copy
        self.metadata = spaces.METADATA | {"autoreset_mode": self.autoreset_mode}
        self.num_envs = count
        self.render_mode = batch.render_mode
        self.agents, self.layout = batch.agents, batch.layout
        shape = self._arrays.agent_shape
        self.single_observation_space = spaces.observation_space(batch, *shape)
        self.single_action_space = spaces.action_space(batch, *shape)
        self.observation_space = spaces.observation_space(batch, count, *shape)
        self.action_space = spaces.action_space(batch, count, *shape)
        self.single_state_space = spaces.state_space(batch)
        self.state_features = batch.state_features
        everywhere = np.ones(count, bool)
        everywhere.flags.writeable = False
        self._present: dict[str, Any] = {f"_{key}": everywhere for key in self._arrays.info}

    @property
    def decisions(self) -> int:
        """How many actions the environment has carried out since it was seeded."""
        return self._batch.stepper.decisions

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start new battles: all of them, or those of `options={"reset_mask": mask}`."""
        super().reset(seed=seed)
        chosen = (options or {}).get("reset_mask")
        if chosen is not None:
            chosen = np.array(chosen, bool)
            if chosen.shape != (self.num_envs,):
                raise InputError(f"reset_mask should have the shape ({self.num_envs},)")
        self._batch.reset(seed, chosen)
        return self._observations(), self._info()

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[Any, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Take the active agents' actions, and play each battle until an agent must decide."""
        result = self._batch.result
        if (
            self.autoreset_mode is AutoresetMode.DISABLED
            and (result.terminated | result.truncated).any()
        ):
            raise VBattleError("a battle is over: reset it, with options={'reset_mask': ...}")
        self._batch.step(actions)
        ending = result.reward.copy(), result.terminated.copy(), result.truncated.copy()
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (over := ending[1] | ending[2]).any():
            finals = self._reset_at_once(over)
            return self._observations(), *ending, self._info() | finals
        return self._observations(), *ending, self._info()

    def state(self) -> NDArray[np.float32]:
        """The true state of each battle, fog or no fog, for a centralised critic."""
        return self._batch.state()

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for every agent, drawn evenly."""
        return self._batch.sample().reshape(self.num_envs, *self._arrays.agent_shape)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(self._batch.render(index) for index in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_batch"):  # Some versions of Gymnasium close one that was never made.
            self._batch.close()

    def _observations(self) -> Any:
        return self._arrays.observations(copy=self._copy)

    def _info(self) -> dict[str, Any]:
        info = self._present.copy()
        for key, value in self._arrays.info.items():
            info[key] = value.copy()
        return info

    def _reset_at_once(self, over: NDArray[np.bool_]) -> dict[str, Any]:
        """Reset the battles that are over, and return what the info keeps of them."""
        batch = self._batch
        last = self._info()
        final = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(over).tolist():
            final[index] = self._arrays.observations(index)
        finals = {
            "final_obs": final,
            "final_info": last | dict.fromkeys(self._present, over),
            "final_state": batch.state(),
        }
        batch.reset(None, over)
        # Like the step's reward, these still tell of the step that was taken.
        kept = {key: last[key] for key in self._arrays.info if key not in _OF_THE_NEXT_BATTLE}
        return finals | {f"_{key}": over for key in finals} | kept


class BattleEnv(Copyable, gymnasium.Env[Any, NDArray[np.int64]]):
    """A Gymnasium Env of one battle at a time. Its arrays are indexed by agent."""

    metadata = spaces.METADATA

    def __init__(self, scenario: ScenarioSource, **options: Unpack[EnvOptions]) -> None:
        self._batch = batch = BattleBatch(scenario, 1, **options)
        self.render_mode = batch.render_mode
        self.agents, self.layout = batch.agents, batch.layout
        self._arrays = arrays = _BatchArrays(batch)
        self.observation_space = spaces.observation_space(batch, *arrays.agent_shape)
        self.action_space = spaces.action_space(batch, *arrays.agent_shape)
        self.state_space, self.state_features = spaces.state_space(batch), batch.state_features

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._batch.reset(seed)
        return self._arrays.observations(0), self._info()

    def step(self, action: NDArray[np.int64]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Play until an agent must decide. Raises VBattleError if the battle is already over."""
        result = self._batch.result
        if result.terminated[0] or result.truncated[0]:
            raise VBattleError("the battle is over: call reset()")
        self._batch.step(action)
        ending = (
            float(result.reward[0]),
            bool(result.terminated[0]),
            bool(result.truncated[0]),
        )
        return self._arrays.observations(0), *ending, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Every agent's mask, end to end, as sb3-contrib asks for them."""
        return np.array(self._batch.masks.reshape(-1), bool)

    def state(self) -> NDArray[np.float32]:
        """The true state, fog or no fog, for a centralised critic."""
        return self._batch.state().reshape(-1)

    def render(self) -> Any:
        return self._batch.render(0)

    def close(self) -> None:
        self._batch.close()

    def _info(self) -> dict[str, Any]:
        return {key: value[0].copy() for key, value in self._arrays.info.items()}
