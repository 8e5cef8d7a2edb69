"""The Gymnasium spaces of an environment."""

from typing import Any

import numpy as np
from gymnasium import spaces

from vbattle_rl.batch import BattleBatch

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 10}


def observation_space(batch: BattleBatch, *shape: int) -> spaces.Space[Any]:
    """The space of one agent's observation and mask or, with a shape, of an array of agents."""
    bound = 1.0 if batch.is_built_in else np.inf
    size, action_count = batch.observations.shape[2], batch.masks.shape[2]
    return spaces.Dict(
        observation=spaces.Box(-bound, bound, (*shape, size), np.float32),
        action_mask=spaces.Box(0, 1, (*shape, action_count), np.int8),
    )


def action_space(batch: BattleBatch, *shape: int) -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(np.full(shape, batch.masks.shape[2]))


def state_space(batch: BattleBatch) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (batch.state_size,), np.float32)
