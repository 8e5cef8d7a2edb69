"""The Gymnasium spaces of an environment."""

from typing import Any

import numpy as np
from gymnasium import spaces

from vbattle_rl.batch import BattleBatch

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 10}


def observation_space(batch: BattleBatch, *shape: int) -> spaces.Space[Any]:
    """The space of what one agent observes or, with a shape, an array of agents."""
    bound = 1.0 if batch.is_built_in else np.inf
    size, action_count = batch.observations.shape[2], batch.masks.shape[2]
    values = spaces.Box(-bound, bound, (*shape, size), np.float32)
    if batch.is_flat:
        return values
    return spaces.Dict(
        observation=values, action_mask=spaces.Box(0, 1, (*shape, action_count), np.int8)
    )


def action_space(batch: BattleBatch, *shape: int) -> spaces.Space[Any]:
    """The space of one agent's actions or, with a shape, of an array of agents."""
    count = batch.masks.shape[2]
    return spaces.MultiDiscrete(np.full(shape, count)) if shape else spaces.Discrete(count)


def state_space(batch: BattleBatch) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (batch.state_size,), np.float32)
