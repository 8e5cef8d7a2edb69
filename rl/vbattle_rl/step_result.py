# build: face
"""The step result: the rewards, endings and infos of each battle and each agent."""

from typing import Any

import numpy as np

from vbattle_core.language import Embedded, Face, address_of
from vbattle_rl.episodes import StepRecord


class StepResult(Face):
    """The owner of a StepRecord, whose arrays are also NumPy's. Each step writes them in place."""

    active: Any
    alive: Any
    refused: Any
    shown: Any
    rewards: Any
    step_rewards: Any
    outcomes: Any
    elapsed: Any
    reward: Any  # Of each battle: the mean over one side's agents.
    outcome: Any
    terminated: Any
    truncated: Any
    ticks: Any
    record: Embedded[StepRecord]
    _asked_at: Any
    _uncollected: Any

    def __init__(self, battles: int, width: int) -> None:
        each, rows, record = (battles, width), battles * width, self.record
        self.active, self.alive = np.zeros(each, bool), np.zeros(each, bool)
        self.refused, self.shown = np.zeros(each, bool), np.zeros(each, bool)
        self.rewards, self.elapsed = np.zeros(each, np.float32), np.zeros(each, np.int32)
        self.reward, self.outcome = np.zeros(battles, np.float64), np.zeros(battles, np.int8)
        self.terminated, self.truncated = np.zeros(battles, bool), np.zeros(battles, bool)
        self.ticks, self._asked_at = np.zeros(battles, np.int32), np.zeros(each, np.int32)
        self.step_rewards, self._uncollected = np.zeros(each, np.float32), np.zeros(each)
        self.outcomes = np.zeros(each, np.int8)
        record.active.share(address_of(self.active), rows)
        record.alive.share(address_of(self.alive), rows)
        record.refused.share(address_of(self.refused), rows)
        record.shown.share(address_of(self.shown), rows)
        record.rewards.share(address_of(self.rewards), rows)
        record.step_rewards.share(address_of(self.step_rewards), rows)
        record.uncollected.share(address_of(self._uncollected), rows)
        record.outcomes.share(address_of(self.outcomes), rows)
        record.elapsed.share(address_of(self.elapsed), rows)
        record.asked_at.share(address_of(self._asked_at), rows)
        record.reward.share(address_of(self.reward), battles)
        record.outcome.share(address_of(self.outcome), battles)
        record.terminated.share(address_of(self.terminated), battles)
        record.truncated.share(address_of(self.truncated), battles)
        record.ticks.share(address_of(self.ticks), battles)
