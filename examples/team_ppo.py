"""A team trained by PPO with a centralised critic: the training script, and the mind to play it.

The warriors share one actor, which sees only what each of them observes. The critic sees the
true state of the battle, and is needed only in training.

python examples/team_ppo.py
vbattle run skirmish-3v3-v1 --set factions.red.mind=examples/team_ppo.py
"""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
import tyro
from torch import Tensor, nn

import vbattle

SCENARIO = "skirmish-3v3-v1"
HIDDEN_UNITS = 128
LINEAR_LAYERS = (0, 2, 4)  # Their indices in the saved network, with a ReLU between each two.


@dataclass
class Options:
    """The options for training a team against novices, saving its weights, and testing it."""

    weights: str = "team.npz"
    """The file to save the trained weights in."""
    seed: int = 1
    steps: int = 2_000_000
    """Steps to train on. In a step, one battle runs on until some of the team must decide."""
    envs: int = 256
    """Battles played at once."""
    rollout: int = 64
    """Steps of each battle between updates."""
    epochs: int = 2
    minibatches: int = 16
    learning_rate: float = 2e-3
    """It falls to 0 over the run."""
    gamma: float = 0.997
    """The discount for each tick, since steps differ in length."""
    gae_lambda: float = 0.96
    """The decay of advantages, also for each tick."""
    clip: float = 0.2
    entropy: float = 0.01
    test_battles: int = 1024
    """On each set of maps."""
    test_seed: int = 2000


class Team(vbattle.PolicyMind):
    """A mind that gives each warrior the legal action with the trained actor's highest logit."""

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


class Decisions(NamedTuple):
    """A rollout's decisions, with a row for each. Busy and dead warriors have no row."""

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_probs: Tensor
    steps: Tensor
    """For each decision, the row of its step in `Steps`."""


class Steps(NamedTuple):
    """A rollout's steps, with a row for each step of each battle."""

    states: Tensor
    rewards: Tensor
    ticks: Tensor
    over: Tensor
    outcomes: Tensor


def network(inputs: int, outputs: int, gain: float) -> nn.Module:
    layers = [
        nn.Linear(inputs, HIDDEN_UNITS),
        nn.Linear(HIDDEN_UNITS, HIDDEN_UNITS),
        nn.Linear(HIDDEN_UNITS, outputs),
    ]
    for layer, scale in zip(layers, (2**0.5, 2**0.5, gain), strict=True):
        nn.init.orthogonal_(layer.weight, scale)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])


def log_policy(actor: nn.Module, observations: Tensor, masks: Tensor) -> Tensor:
    return actor(observations).masked_fill(masks == 0, -1e9).log_softmax(dim=1)


@torch.no_grad()
def rollouts(env, actor: nn.Module, options: Options):
    """Yield the decisions, steps and last states of each rollout, played by the latest actor."""
    arrays, info = env.reset(seed=options.seed)
    while True:
        decisions, steps = [], []
        for step in range(options.rollout):
            active = info["active"]
            observations = torch.from_numpy(arrays["observation"][active])
            masks = torch.from_numpy(arrays["action_mask"][active])
            log_probs = log_policy(actor, observations, masks)
            chosen = log_probs.exp().multinomial(1)
            rows = torch.from_numpy(step * options.envs + active.nonzero()[0])
            decisions.append((observations, masks, chosen, log_probs.gather(1, chosen), rows))

            state = env.state()
            actions = np.zeros(active.shape, np.int64)
            actions[active] = chosen.numpy().ravel()
            arrays, reward, terminated, truncated, info = env.step(actions)
            # Running out of ticks is a draw, and the state has the clock, so it is an end too.
            over = terminated | truncated
            result = state, reward.astype(np.float32), info["ticks"], over, info["outcome"]
            steps.append([torch.from_numpy(each) for each in result])
        yield (
            Decisions(*map(torch.cat, zip(*decisions, strict=True))),
            Steps(*map(torch.cat, zip(*steps, strict=True))),
            torch.from_numpy(env.state()),
        )


@torch.no_grad()
def estimate(critic: nn.Module, steps: Steps, last_states: Tensor, options: Options):
    """Each step's advantage (GAE), shared by the warriors who decided in it, and its return."""
    values = critic(torch.cat([steps.states, last_states])).ravel()
    values, next_values = values[: -options.envs], values[options.envs :]
    discounts = options.gamma**steps.ticks * ~steps.over
    advantages = steps.rewards + discounts * next_values - values
    decays = (discounts * options.gae_lambda**steps.ticks).view(options.rollout, -1)
    by_step = advantages.view(options.rollout, -1)
    for step in reversed(range(options.rollout - 1)):
        by_step[step] += decays[step] * by_step[step + 1]
    return advantages, advantages + values


def actor_loss(actor: nn.Module, batch: Decisions, advantages: Tensor, options: Options) -> Tensor:
    """PPO's clipped objective with an entropy bonus, negated."""
    log_probs = log_policy(actor, batch.observations, batch.masks)
    ratios = (log_probs.gather(1, batch.actions) - batch.log_probs).exp().ravel()
    clipped = ratios.clamp(1 - options.clip, 1 + options.clip)
    gains = torch.min(ratios * advantages[batch.steps], clipped * advantages[batch.steps])
    entropies = -(log_probs.exp() * log_probs).sum(dim=1)
    return -(gains + options.entropy * entropies).mean()


def train(options: Options) -> nn.Module:
    """Train an actor and a critic, and return the actor."""
    torch.manual_seed(options.seed)
    env = vbattle.vector_env(SCENARIO, options.envs, autoreset_mode="SameStep", copy=False)
    actor = network(len(env.layout.features), len(env.layout.actions), gain=0.01)
    critic = network(env.single_state_space.shape[0], 1, gain=1)
    parameters = [*actor.parameters(), *critic.parameters()]
    optimiser = torch.optim.Adam(parameters, eps=1e-5, fused=True)
    experience = rollouts(env, actor, options)

    updates = max(options.steps // (options.envs * options.rollout), 1)
    for update in range(updates):
        optimiser.param_groups[0]["lr"] = options.learning_rate * (1 - update / updates)
        decisions, steps, last_states = next(experience)
        advantages, returns = estimate(critic, steps, last_states, options)
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        for _ in range(options.epochs):
            for_actor = torch.randperm(len(decisions.steps)).tensor_split(options.minibatches)
            for_critic = torch.randperm(len(returns)).tensor_split(options.minibatches)
            for some_decisions, some_steps in zip(for_actor, for_critic, strict=True):
                batch = Decisions(*(column[some_decisions] for column in decisions))
                errors = critic(steps.states[some_steps]).ravel() - returns[some_steps]
                optimiser.zero_grad()
                (actor_loss(actor, batch, advantages, options) + errors.square().mean()).backward()
                nn.utils.clip_grad_norm_(parameters, 0.5)
                optimiser.step()
        if update % 20 == 0:
            wins, battles = (steps.outcomes == 1).sum(), steps.over.sum()
            print(f"Update {update + 1} of {updates}: won {wins} of {battles}.", flush=True)
    return actor


def main(options: Options) -> None:
    print(options)
    torch.set_num_threads(1)
    started = time.process_time()
    actor = train(options)
    print(f"Trained in {time.process_time() - started:.0f} s of CPU time.")
    np.savez(options.weights, **actor.state_dict())

    for maps in ("training", "held-out"):
        team = Team(options.weights)
        score = vbattle.evaluate(
            SCENARIO, team, maps=maps, battles=options.test_battles, seed=options.test_seed
        )
        print(f"On the {maps} maps:", score)


if __name__ == "__main__":
    main(tyro.cli(Options))
