"""A duellist trained by sb3-contrib's MaskablePPO: the training script, and the mind to play it.

python examples/duel_ppo.py
vbattle run duel-v1 --set factions.red.mind=examples/duel_ppo.py
"""

import time
from dataclasses import dataclass

import numpy as np
import torch
import tyro
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

import vbattle

SCENARIO = "duel-v1"
HIDDEN_UNITS = 64
LINEAR_LAYERS = (0, 2, 4)  # Their indices in the saved network, with a ReLU between each two.
# A policy trained on the fencer alone gets worse against others, so it also meets `random`.
TWO_OPPONENTS = {"factions.green": {"mind": "random"}, "pairing": "round_robin"}


@dataclass
class Options:
    """The options for training a duellist, saving its weights, and testing it."""

    weights: str = "duellist.npz"
    """The file to save the trained weights in."""
    seed: int = 1
    steps: int = 3_000_000
    """Decisions to train on."""
    envs: int = 512
    """Battles played at once."""
    rollout: int = 32
    """Steps of each battle between updates."""
    epochs: int = 2
    minibatch: int = 1024
    learning_rate: float = 3e-3
    """It falls to 0 over the run."""
    gamma: float = 0.995
    """The discount for each decision. MaskablePPO cannot discount by ticks."""
    gae_lambda: float = 0.85
    entropy: float = 0.01
    test_battles: int = 1000
    """Against each opponent."""
    test_seed: int = 2000


class Duels(VecEnv):
    """`vbattle.vector_env` as Stable-Baselines3's own kind of vector environment."""

    def __init__(self, count: int):
        self.env = vbattle.vector_env(SCENARIO, count, autoreset_mode="SameStep", set=TWO_OPPONENTS)
        layout = self.env.layout
        observation_space = spaces.Box(-1, 1, (len(layout.features),), np.float32)
        super().__init__(count, observation_space, spaces.Discrete(len(layout.actions)))

    def reset(self):
        arrays, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        return self._observe(arrays)

    def step_async(self, actions):
        self.actions = actions[:, None]

    def step_wait(self):
        arrays, rewards, terminated, truncated, _ = self.env.step(self.actions)
        # Running out of ticks is a draw, and the clock is observed, so nothing is bootstrapped.
        return self._observe(arrays), rewards, terminated | truncated, [{} for _ in rewards]

    def _observe(self, arrays):
        self.masks = arrays["action_mask"][:, 0].astype(bool)  # A duel has one agent.
        return arrays["observation"][:, 0]

    def has_attr(self, attr_name):
        return attr_name == "action_masks"

    def env_method(self, method_name, *args, indices=None, **kwargs):
        if method_name != "action_masks":
            raise AttributeError(method_name)
        return self.masks

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    def close(self):
        self.env.close()


class Duellist(vbattle.PolicyMind):
    """A mind that takes the legal action with the trained network's highest logit."""

    scenario = SCENARIO

    def __init__(self, weights: str = Options.weights):
        with np.load(weights) as saved:
            self.layers = [(saved[f"{n}.weight"], saved[f"{n}.bias"]) for n in LINEAR_LAYERS]

    def act(self, observations, masks):
        hidden = observations
        for weight, bias in self.layers:
            logits = hidden @ weight.T + bias
            hidden = np.maximum(logits, 0)
        return np.where(masks, logits, -np.inf).argmax(axis=1)


def train(options: Options) -> nn.Module:
    """Train a policy, and return the network from observations to logits."""
    model = MaskablePPO(
        "MlpPolicy",
        Duels(options.envs),
        learning_rate=LinearSchedule(options.learning_rate, 0, 1),
        n_steps=options.rollout,
        batch_size=options.minibatch,
        n_epochs=options.epochs,
        gamma=options.gamma,
        gae_lambda=options.gae_lambda,
        ent_coef=options.entropy,
        policy_kwargs={"net_arch": [HIDDEN_UNITS, HIDDEN_UNITS], "activation_fn": nn.ReLU},
        seed=options.seed,
        device="cpu",
        verbose=1,
    )
    model.learn(options.steps, log_interval=20)
    return nn.Sequential(*model.policy.mlp_extractor.policy_net, model.policy.action_net)


def main(options: Options) -> None:
    print(options)
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # The checks are slow.
    started = time.process_time()
    actor = train(options)
    print(f"Trained in {time.process_time() - started:.0f} s of CPU time.")
    np.savez(options.weights, **actor.state_dict())

    for opponent in ("random", "fencer"):
        standing = vbattle.run(
            SCENARIO,
            minds={"red": Duellist(options.weights)},
            set={"factions.blue.mind": opponent},
            battles=options.test_battles,
            seed=options.test_seed,
            strict=True,
        ).standing("red")
        print(f"Against {opponent}:", {key: standing[key] for key in ("wins", "losses", "draws")})


if __name__ == "__main__":
    main(tyro.cli(Options))
