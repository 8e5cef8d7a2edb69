"""Turns the arrays of one battle into PettingZoo's dicts, and its dict of actions into an array."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from vbattle_rl.match import Match
from vbattle_rl.observations.sheet import flat
from vbattle_schemas.errors import InputError

ByAgent = dict[str, Any]


class Dealer:
    """Most agents are idle on most steps, so those share one observation, and one info."""

    def __init__(self, battles: Any) -> None:
        bulletin = battles.bulletin
        self._names = list(battles.agents)
        self._observations, self._masks = battles.observations[0], battles.masks[0]
        self._is_shown = bulletin.shown[0]
        self._active, self._alive = flat(bulletin.active), flat(bulletin.alive)
        self._shown, self._refused = flat(bulletin.shown), flat(bulletin.refused)
        self._rewards, self._elapsed = flat(bulletin.rewards), flat(bulletin.elapsed)
        self._ticks = flat(bulletin.ticks)
        self.actions = np.zeros(len(self._names), np.longlong)
        self._actions = flat(self.actions)
        self._blank = {
            "observation": np.zeros(self._observations.shape[1], np.float32),
            "action_mask": np.eye(1, self._masks.shape[1], dtype=np.int8)[0],
        }
        for array in self._blank.values():
            array.flags.writeable = False
        self.active_agents: list[str] = []

    def open(self, match: Match) -> list[str]:
        """Returns the agents that have a part in this battle."""
        self._match = match
        agents = []
        for row in range(len(self._names)):
            if match.views[row] is not None:
                agents.append(self._names[row])
        self._blanks = dict.fromkeys(agents, self._blank)
        self._zeros = dict.fromkeys(agents, 0.0)
        return agents

    def read(self, actions: Mapping[str, Any]) -> None:
        for row in range(len(self._names)):
            if not self._active[row]:
                continue
            agent = self._names[row]
            if agent not in actions:
                raise InputError(f"{agent} must decide, and was given no action")
            try:
                self._actions[row] = operator.index(actions[agent])
            except (TypeError, OverflowError, ValueError):
                raise InputError(f"{agent} has no action {actions[agent]!r}") from None

    def name(self, actions: Any) -> dict[str, int]:
        """Those of the active agents, out of one for each row."""
        named = {}
        for row in range(len(self._names)):
            if self._active[row]:
                named[self._names[row]] = actions[row]
        return named

    def observations(self) -> ByAgent:
        """Each is a row of one new array, which is far quicker than a copy of its own."""
        observations: ByAgent = self._blanks.copy()
        values = iter(self._observations.compress(self._is_shown, 0))
        masks = iter(self._masks.compress(self._is_shown, 0))
        for row in range(len(self._names)):
            if self._shown[row]:
                observation = {"observation": next(values), "action_mask": next(masks)}
                observations[self._names[row]] = observation
        return observations

    def accounts(self) -> tuple[ByAgent, ByAgent]:
        """The rewards and the infos."""
        over = self._match.battle.referee.over
        busy = {"active": False, "alive": True, "elapsed": 0, "refused": False}
        busy["ticks"] = self._ticks[0]
        dead = busy | {"alive": False}
        rewards, infos = self._zeros.copy(), dict.fromkeys(self._zeros, busy)
        self.active_agents = []
        for row in range(len(self._names)):
            if self._active[row] or self._refused[row] or over:
                if self._match.views[row] is not None:
                    infos[self._names[row]] = self._info(row, busy if self._alive[row] else dead)
                    rewards[self._names[row]] = self._rewards[row]
            elif not self._alive[row] and self._match.views[row] is not None:
                infos[self._names[row]] = dead
        return rewards, infos

    def _info(self, row: int, idle: dict[str, int]) -> dict[str, int]:
        info = idle.copy()
        info["elapsed"] = self._elapsed[row]
        if self._active[row]:
            info["active"] = True
            self.active_agents.append(self._names[row])
        if self._refused[row]:
            info["refused"] = True
        if self._match.battle.referee.over:
            info["outcome"] = self._match.views[row].bout.score
        return info
