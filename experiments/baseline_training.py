"""The training of the examples for the baselines, and their learning curves. It needs PyTorch."""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from gymnasium.vector import VectorWrapper

import vbattle

sys.path.append(str(Path(__file__).parents[1]))
from examples import iql, mappo

POINTS = 24
"""How many points a learning curve has."""


class Trained(NamedTuple):
    """A trained policy, the CPU time that it took, and its win rate as it trained."""

    mind: vbattle.PolicyMind
    seconds: float
    curve: list[tuple[int, float]]


class WithoutObservations(VectorWrapper):
    """A vector environment whose observations are empty, so that a policy has only its masks."""

    def __init__(self, env):
        super().__init__(env)
        self.state, self.state_features = env.state, env.state_features

    def reset(self, **arguments):
        seen, info = self.env.reset(**arguments)
        return self._emptied(seen), info

    def step(self, actions):
        seen, *rest = self.env.step(actions)
        return self._emptied(seen), *rest

    def _emptied(self, seen):
        return seen | {"observation": seen["observation"][..., :0]}


class MaskOnlyMappo(mappo.Mappo):
    """The mind of an actor that was trained without observations. It samples, as it did then."""

    def act(self, observations, masks):
        logits = self.logits(observations[:, :0], masks)
        draws = np.array([view.dice.random() for view in self.views])
        weights = np.exp(logits - logits.max(axis=1, keepdims=True)).cumsum(axis=1)
        return (weights <= draws[:, None] * weights[:, -1:]).sum(axis=1)


METHODS = {
    "IQL": (iql, iql.Iql),
    "MAPPO": (mappo, mappo.Mappo),
    "mask-only MAPPO": (mappo, MaskOnlyMappo),
}


def trained(method: str, benchmark: str, steps: int, seed: int, folder: Path) -> Trained:
    """Train by a method with its example's default options, unless the folder has the result."""
    example, mind = METHODS[method]
    weights = folder / f"{benchmark} {method} {steps} {seed}.npz".replace(" ", "_")
    record = weights.with_suffix(".json")
    if not record.exists():
        options = example.Options(benchmark, str(weights), seed, steps)
        options = replace(options, envs=max(1, min(options.envs, steps // 64)))  # For `--quick`.
        torch.set_num_threads(1)
        torch.set_float32_matmul_precision("highest")  # An earlier MAPPO will have lowered it.
        started, outcomes = time.process_time(), {}

        def log(done: int, latest: np.ndarray) -> None:
            outcomes.setdefault(-(-done * POINTS // steps), []).extend(latest.tolist())

        env = example.make_env(options)
        env = WithoutObservations(env) if mind is MaskOnlyMappo else env
        example.save(example.train(env, options, log), options)
        curve = [
            (n * steps // POINTS, each.count(1) / len(each)) for n, each in outcomes.items() if each
        ]
        record.write_text(json.dumps({"seconds": time.process_time() - started, "curve": curve}))
    return Trained(mind(str(weights)), **json.loads(record.read_text()))
