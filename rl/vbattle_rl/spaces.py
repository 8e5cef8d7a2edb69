"""The Gymnasium spaces of an environment."""

from typing import Any

import numpy as np
from gymnasium import spaces

from vbattle_rl.batch import BattleBatch

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 10}


def observation_space(battles: BattleBatch, *shape: int) -> spaces.Space[Any]:
    """Of one warrior, or with a shape of so many."""
    bound = 1.0 if battles.is_built_in else np.inf
    size, choices = battles.observations.shape[2], battles.masks.shape[2]
    return spaces.Dict(
        observation=spaces.Box(-bound, bound, (*shape, size), np.float32),
        action_mask=spaces.Box(0, 1, (*shape, choices), np.int8),
    )


def action_space(battles: BattleBatch, *shape: int) -> spaces.MultiDiscrete:
    return spaces.MultiDiscrete(np.full(shape, battles.masks.shape[2]))


def state_space(battles: BattleBatch) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (battles.state_size,), np.float32)
