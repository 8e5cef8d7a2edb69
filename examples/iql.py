"""Independent Q-learning (IQL) with one shared DQN: the training script, and the mind to play it.

It is a plain masked DQN. Each step of each agent is a transition, and it never asks who is busy.

python examples/iql.py
vbattle run skirmish-3v3-v1 --set factions.red.mind=examples/iql.py
"""

import copy
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
import tyro
from torch import Tensor, nn

import vbattle

LINEAR_LAYERS = (0, 2, 4)  # Their indices in the saved network, with a ReLU between each two.


@dataclass
class Options:
    """The options for training a team on a benchmark, saving its weights, and testing it."""

    benchmark: str = "skirmish-3v3-v1"
    weights: str = "iql.npz"
    """The file to save the trained weights in."""
    seed: int = 1
    steps: int = 200_000
    """Steps to train on. In a step, one battle runs on until some of the team must decide."""
    envs: int = 32
    """Battles played at once. The network is updated each time that all have taken a step."""
    hidden_units: int = 128
    buffer_size: int = 200_000
    """How many transitions are kept, each of one agent."""
    batch_size: int = 256
    learning_rate: float = 1e-3
    """It falls to 0 over the run."""
    gamma: float = 0.97
    target_every: int = 50
    """Updates between copies to the target network."""
    exploration: float = 0.3
    """The fraction of the run over which epsilon falls from 1 to its least."""
    least_epsilon: float = 0.05
    test_battles: int = 1024
    """On each set of maps."""
    test_seed: int = 1


class Iql(vbattle.PolicyMind):
    """A mind that gives each warrior the legal action with the highest trained value."""

    def __init__(self, weights: str = Options.weights):
        with np.load(weights) as saved:
            self.scenario = str(saved["benchmark"])
            self.layers = [(saved[f"{n}.weight"], saved[f"{n}.bias"]) for n in LINEAR_LAYERS]

    def act(self, observations, masks):
        hidden = observations
        for weight, bias in self.layers:
            values = hidden @ weight.T + bias
            hidden = np.maximum(values, 0)
        return np.where(masks, values, -np.inf).argmax(axis=1)


class Transitions(NamedTuple):
    """Transitions, with a row for each."""

    observations: Tensor
    actions: Tensor
    rewards: Tensor
    over: Tensor
    next_observations: Tensor
    next_masks: Tensor


class ReplayBuffer:
    """The latest transitions, up to some number."""

    def __init__(self, size: int):
        self.size, self.added, self.columns = size, 0, None

    def add(self, new: Transitions) -> None:
        if self.columns is None:
            self.columns = [each.new_empty((self.size, *each.shape[1:])) for each in new]
        rows = (self.added + torch.arange(len(new.actions))) % self.size
        for column, values in zip(self.columns, new, strict=True):
            column.index_copy_(0, rows, values)
        self.added += len(rows)

    def sample(self, count: int) -> Transitions:
        rows = torch.randint(min(self.added, self.size), (count,))
        return Transitions(*(column.index_select(0, rows) for column in self.columns))


def by_agent(array: np.ndarray) -> Tensor:
    """An array of (battle, agent, …), with one row for each agent of each battle."""
    return torch.from_numpy(array).flatten(0, 1)


def best_legal(values: Tensor, masks: Tensor) -> Tensor:
    return values.masked_fill(masks == 0, -torch.inf).argmax(dim=1, keepdim=True)


@torch.no_grad()
def epsilon_greedy(network: nn.Module, observations: Tensor, masks: Tensor, epsilon: float):
    explores = torch.rand(len(masks), 1) < epsilon
    return best_legal(torch.where(explores, torch.rand(masks.shape), network(observations)), masks)


def td_loss(network: nn.Module, target: nn.Module, batch: Transitions, gamma: float) -> Tensor:
    """The loss of double Q-learning: the network picks the next action, the target values it."""
    with torch.no_grad():
        next_actions = best_legal(network(batch.next_observations), batch.next_masks)
        next_values = target(batch.next_observations).gather(1, next_actions).ravel()
        returns = batch.rewards + gamma * ~batch.over * next_values
    values = network(batch.observations).gather(1, batch.actions).ravel()
    return nn.functional.smooth_l1_loss(values, returns)


def make_env(options: Options):
    return vbattle.vector_env(options.benchmark, options.envs, autoreset_mode="SameStep")


def train(env, options: Options, log: Callable[[int, np.ndarray], None]) -> nn.Module:
    """Train a network and return it. `log` gets the steps so far, and the latest outcomes."""
    torch.manual_seed(options.seed)
    seen, _ = env.reset(seed=options.seed)
    observations, masks = by_agent(seen["observation"]), by_agent(seen["action_mask"])
    network = nn.Sequential(
        nn.Linear(observations.shape[1], options.hidden_units),
        nn.ReLU(),
        nn.Linear(options.hidden_units, options.hidden_units),
        nn.ReLU(),
        nn.Linear(options.hidden_units, masks.shape[1]),
    )
    target, buffer = copy.deepcopy(network), ReplayBuffer(options.buffer_size)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)

    updates = max(options.steps // options.envs, 1)
    for update in range(updates):
        epsilon = max(1 - update / (options.exploration * updates), options.least_epsilon)
        actions = epsilon_greedy(network, observations, masks, epsilon)
        seen, _, terminated, truncated, info = env.step(actions.view(options.envs, -1).numpy())
        # Running out of ticks is a draw, and the clock is observed, so it is an end too.
        over = terminated | truncated
        ending = by_agent(info["step_rewards"]), torch.from_numpy(over.repeat(len(env.agents)))
        following = by_agent(seen["observation"]), by_agent(seen["action_mask"])
        buffer.add(Transitions(observations, actions, *ending, *following))
        observations, masks = following

        optimiser.param_groups[0]["lr"] = options.learning_rate * (1 - update / updates)
        optimiser.zero_grad()
        td_loss(network, target, buffer.sample(options.batch_size), options.gamma).backward()
        optimiser.step()
        if update % options.target_every == 0:
            target.load_state_dict(network.state_dict())
        log((update + 1) * options.envs, info["outcome"][over])
    return network


def save(network: nn.Module, options: Options) -> None:
    np.savez(options.weights, benchmark=options.benchmark, **network.state_dict())


def main(options: Options) -> None:
    print(options)
    torch.set_num_threads(1)
    recent = []

    def log(steps: int, outcomes: np.ndarray) -> None:
        recent.extend(outcomes)
        if len(recent) >= 500:
            won, seconds = recent.count(1) / len(recent), time.process_time()
            print(f"{steps:,} steps, {seconds:.0f} s of CPU time: won {won:.0%}", flush=True)
            recent.clear()

    save(train(make_env(options), options, log), options)
    for maps in ("training", "held-out"):
        test = {"maps": maps, "battles": options.test_battles, "seed": options.test_seed}
        score = vbattle.evaluate(options.benchmark, Iql(options.weights), **test)
        print(f"On the {maps} maps:", score)


if __name__ == "__main__":
    main(tyro.cli(Options))
