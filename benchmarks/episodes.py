"""The CPU time to draw an episode of each version 2 benchmark, beside the time to play it.

The agents take random actions in `decision_env`, which is the cheapest way to play. Drawing
includes the first observations. The maps are generated and compiled once, which is timed apart.
"""

import time

import numpy as np

import vbattle
from benchmarks.common import Figures, report

LANES = {"duel-v2": 256, "skirmish-3v3-v2": 256, "flag-8v8-v2": 64, "battle-80v80-v2": 8}
ROUNDS = 8


def costs(name: str, lanes: int) -> Figures:
    started = time.process_time()
    env = vbattle.decision_env(name, lanes, flat=True)
    env.reset(seed=1)
    for _ in range(4 * ROUNDS):  # Until every map has been drawn.
        env.reset()
    prepared = time.process_time()
    for _ in range(ROUNDS):
        env.reset()
    drawn, episodes = time.process_time(), 0
    while episodes < ROUNDS * lanes:
        _, _, terminated, truncated, info = env.step(env.sample_actions())
        episodes += len(np.unique(info["env_id"][terminated | truncated]))
    drawing = (drawn - prepared) / (ROUNDS * lanes)
    playing = (time.process_time() - drawn) / episodes - drawing
    return {
        f"{name}: s to prepare the maps": prepared - started,
        f"{name}: µs to draw": drawing * 1e6,
        f"{name}: µs to play": playing * 1e6,
        f"{name}: playing / drawing": playing / drawing,
    }


if __name__ == "__main__":
    report({key: cost for each in LANES.items() for key, cost in costs(*each).items()})
