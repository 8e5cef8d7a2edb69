"""The PettingZoo environments. Each warrior is an agent until its battle ends, dead or alive."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from vbattle_rl import spaces
from vbattle_rl.agent_dicts import AgentDicts, ByAgent
from vbattle_rl.batch import BattleBatch, EnvOptions
from vbattle_rl.config import ScenarioSource
from vbattle_rl.copyable import Copyable
from vbattle_schemas.errors import InputError, VBattleError


class BattleParallelEnv(Copyable, ParallelEnv):  # type: ignore[misc]
    """A PettingZoo ParallelEnv, whose step goes to the next tick on which any agent decides.

    The actions of the agents that are not active are ignored.
    """

    metadata = spaces.METADATA | {"name": "vbattle"}

    def __init__(self, scenario: ScenarioSource, **options: Unpack[EnvOptions]) -> None:
        self._batch = batch = BattleBatch(scenario, 1, **options)
        self.render_mode, self.layout = batch.render_mode, batch.layout
        self.possible_agents = list(batch.agents)
        self.agents: list[str] = []
        self.state_space, self.state_features = spaces.state_space(batch), batch.state_features
        self.observation_spaces = {each: spaces.observation_space(batch) for each in batch.agents}
        self.action_spaces = {each: spaces.action_space(batch) for each in batch.agents}
        self._dicts, self._has_ended = AgentDicts(batch), False

    @property
    def active_agents(self) -> list[str]:
        """The agents that must decide now."""
        return self._dicts.active_agents

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._batch.reset(seed)
        self.agents = self._dicts.open(self._batch.stepper.lane(0))
        self._all_false = dict.fromkeys(self.agents, False)
        observations, _, infos = self._dicts.write()
        return observations, infos

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        if not self.agents:
            if self._has_ended and not actions:  # SuperSuit's black_death ends only on such a step.
                self._has_ended = False
                return {}, {}, {}, {}, {}
            raise VBattleError("there is no battle going on: call reset()")
        dicts = self._dicts
        self._batch.step_unchecked(dicts.read(actions))
        observations, rewards, infos = dicts.write()
        if dicts.active_agents:
            return observations, rewards, self._all_false.copy(), self._all_false.copy(), infos
        result = self._batch.result
        terminated, truncated = bool(result.terminated[0]), bool(result.truncated[0])
        agents, self.agents, self._has_ended = self.agents, [], True
        endings = dict.fromkeys(agents, terminated), dict.fromkeys(agents, truncated)
        return observations, rewards, *endings, infos

    def state(self) -> NDArray[np.float32]:
        """The true state, fog or no fog, for a centralised critic."""
        return self._batch.state().reshape(-1)

    def render(self) -> Any:
        return self._batch.render(0)

    def close(self) -> None:
        self._batch.close()

    def sample_actions(self) -> dict[str, int]:
        """A legal action for each active agent, drawn evenly."""
        return self._dicts.sample(self._batch.stepper)


class BattleAECEnv(Copyable, AECEnv):  # type: ignore[misc]
    """A PettingZoo AECEnv, which selects only the agents that must decide.

    No agent sees what another chose on the same tick.
    """

    metadata = spaces.METADATA | {"name": "vbattle", "is_parallelizable": False}

    def __init__(self, scenario: ScenarioSource, **options: Unpack[EnvOptions]) -> None:
        super().__init__()
        options.setdefault("observe_busy", False)  # Its steps go from decision to decision.
        self._env = env = BattleParallelEnv(scenario, **options)
        self.render_mode, self.layout = env.render_mode, env.layout
        self.possible_agents, self.state_space = env.possible_agents, env.state_space
        self.state_features: list[str] = env.state_features
        self.observation_spaces, self.action_spaces = env.observation_spaces, env.action_spaces
        self.agents: list[str] = []
        self._chosen: ByAgent = {}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._observations, self.infos = self._env.reset(seed)
        self.agents = list(self._env.agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self._chosen = {}
        self.agent_selection = self._env.active_agents[0]

    def observe(self, agent: str) -> Any:
        return self._observations[agent]

    def step(self, action: Any) -> None:
        if not self.agents:
            raise VBattleError("there is no battle going on: call reset()")
        agent, env = self.agent_selection, self._env
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if not self.action_spaces[agent].contains(action):
            raise InputError(f"{agent} has no action {action!r}")
        if not self._chosen:
            self._clear_rewards()
        self._cumulative_rewards[agent] = 0.0
        self._chosen[agent] = action
        if len(self._chosen) == len(env.active_agents):
            chosen, self._chosen = self._chosen, {}
            self._observations, self.rewards, *endings, self.infos = env.step(chosen)
            self.terminations, self.truncations = endings
            self._accumulate_rewards()
        self.agent_selection = (env.active_agents or self.agents)[len(self._chosen)]

    def state(self) -> NDArray[np.float32]:
        return self._env.state()

    def render(self) -> Any:
        return self._env.render()

    def close(self) -> None:
        self._env.close()
