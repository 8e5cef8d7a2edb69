"""MAPPO, which is PPO with a centralised critic: the training script, and the mind to play it.

The warriors share one actor, which sees only what each of them observes. The critic also sees the
true state of the battle, and is needed only in training.

python examples/mappo.py
vbattle run skirmish-3v3-v2 --set factions.red.mind=examples/mappo.py
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
import tyro
from torch import Tensor, nn

import vbattle

LINEAR_LAYERS = (1, 3, 5)  # Their indices in the saved network, with a ReLU between each two.


@dataclass
class Options:
    """The options for training a team on a benchmark, saving its weights, and testing it."""

    benchmark: str = "skirmish-3v3-v2"
    weights: str = "mappo.npz"
    """The file to save the trained weights in."""
    seed: int = 1
    steps: int = 8_000_000
    """Steps to train on. In a step, one battle runs on until some of the team must decide."""
    envs: int = 512
    """Battles played at once."""
    rollout: int = 32
    """Steps of each battle between updates."""
    hidden_units: int = 128
    epochs: int = 2
    minibatches: int = 12
    learning_rate: float = 2e-3
    """It falls to 0 over the run."""
    gamma: float = 0.997
    """The discount for each tick, since steps differ in length."""
    gae_lambda: float = 0.95
    """The decay of advantages, also for each tick."""
    clip: float = 0.2
    entropy: float = 0.01
    test_battles: int = 1024
    """On each set of maps."""
    test_seed: int = 1


class Mappo(vbattle.PolicyMind):
    """A mind that gives each warrior the legal action with the trained actor's highest logit."""

    def __init__(self, weights: str = Options.weights):
        with np.load(weights) as saved:
            self.scenario = str(saved["benchmark"])
            self.mean, self.scale = saved["0.mean"], saved["0.scale"]
            self.layers = [(saved[f"{n}.weight"], saved[f"{n}.bias"]) for n in LINEAR_LAYERS]

    def act(self, observations, masks):
        return self.logits(observations, masks).argmax(axis=1)

    def logits(self, observations, masks):
        hidden = (np.hstack([observations, masks]) - self.mean) * self.scale
        for weight, bias in self.layers:
            logits = hidden @ weight.T + bias
            hidden = np.maximum(logits, 0)
        return np.where(masks, logits, -np.inf)


class Decisions(NamedTuple):
    """A rollout's decisions, with a row for each. Busy and dead warriors have no row."""

    inputs: Tensor
    """The warrior's observation, its mask and the state. The actor does not read the state."""
    masks: Tensor
    actions: Tensor
    log_probs: Tensor
    steps: Tensor
    """The number of its step: step of the rollout × battles + battle."""


class Steps(NamedTuple):
    """What followed a rollout's steps, by step and then by battle."""

    rewards: Tensor
    ticks: Tensor
    over: Tensor
    outcomes: Tensor


class Standardise(nn.Module):
    """A layer that takes the first columns of its input, centred and scaled like a sample's."""

    def __init__(self, sample: Tensor):
        super().__init__()
        self.register_buffer("mean", sample.mean(dim=0))
        self.register_buffer("scale", 1 / (sample.std(dim=0) + 0.1))

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs[:, : len(self.mean)] - self.mean).mul_(self.scale)


def network(sample: Tensor, hidden: int, outputs: int, gain: float) -> nn.Module:
    layers = (
        nn.Linear(sample.shape[1], hidden),
        nn.Linear(hidden, hidden),
        nn.Linear(hidden, outputs),
    )
    for layer, scale in zip(layers, (1, 2**0.5, gain), strict=True):
        nn.init.orthogonal_(layer.weight, scale)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(Standardise(sample), layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])


def log_policy(actor: nn.Module, inputs: Tensor, masks: Tensor) -> Tensor:
    return actor(inputs).masked_fill(masks == 0, -1e9).log_softmax(dim=1)


class Battles:
    """A vector environment, with the inputs and masks of the warriors who must now decide."""

    def __init__(self, env, seed: int):
        self.env = env
        # The terrain comes last. It is most of the state, and too much for so small a critic.
        self.state_size = sum(not name.startswith("cell") for name in env.state_features)
        self._show(*env.reset(seed=seed))

    def step(self, chosen: Tensor) -> Steps:
        actions = np.zeros(self.active.shape, np.int64)
        actions[self.active] = chosen.numpy().ravel()
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        self._show(observations, info)
        # Running out of ticks is a draw, and the state has the clock, so it is an end too.
        result = rewards.astype(np.float32), info["ticks"], terminated | truncated, info["outcome"]
        return Steps(*map(torch.from_numpy, result))

    def _show(self, observations, info) -> None:
        self.active = info["active"]
        battles = self.active.nonzero()[0]
        own, masks = (observations[key][self.active] for key in ("observation", "action_mask"))
        inputs = np.hstack([own, masks, self.env.state()[battles, : self.state_size]])
        self.inputs, self.masks, self.numbers = map(torch.from_numpy, (inputs, masks, battles))


def random_inputs(battles: Battles, steps: int = 100) -> Tensor:
    """A sample of the inputs that random play meets."""
    sample = []
    for _ in range(steps):
        sample.append(battles.inputs[:128].clone())
        battles.step(battles.masks.float().multinomial(1))
    return torch.cat(sample)


@torch.no_grad()
def roll_out(battles: Battles, actor: nn.Module, options: Options) -> tuple[Decisions, Steps]:
    decisions, steps = [], []
    for step in range(options.rollout):
        log_probs = log_policy(actor, battles.inputs, battles.masks)
        gumbel_noise = -(-torch.rand_like(log_probs).clamp_(min=1e-12).log_()).log_()
        chosen = (log_probs + gumbel_noise).argmax(dim=1, keepdim=True)
        numbers = step * options.envs + battles.numbers
        decisions.append(
            (battles.inputs, battles.masks, chosen, log_probs.gather(1, chosen), numbers)
        )
        steps.append(battles.step(chosen))
    return (
        Decisions(*map(torch.cat, zip(*decisions, strict=True))),
        Steps(*map(torch.stack, zip(*steps, strict=True))),
    )


@torch.no_grad()
def step_values(critic: nn.Module, inputs: Tensor, steps: Tensor) -> Tensor:
    """The value of each step: the mean of the critic's for those who decided in it."""
    return steps.bincount(critic(inputs).ravel()) / steps.bincount()


def estimate(values: Tensor, steps: Steps, options: Options) -> tuple[Tensor, Tensor]:
    """Each step's advantage (GAE) and return. `values` has one more row than the rollout."""
    discounts = options.gamma**steps.ticks * ~steps.over
    advantages = steps.rewards + discounts * values[1:] - values[:-1]
    decays = discounts * options.gae_lambda**steps.ticks
    for step in reversed(range(len(advantages) - 1)):
        advantages[step] += decays[step] * advantages[step + 1]
    return advantages.ravel(), (advantages + values[:-1]).ravel()


def actor_loss(actor: nn.Module, batch: Decisions, advantages: Tensor, options: Options) -> Tensor:
    """PPO's clipped objective with an entropy bonus, negated."""
    log_probs = log_policy(actor, batch.inputs, batch.masks)
    ratios = (log_probs.gather(1, batch.actions) - batch.log_probs).exp().ravel()
    clipped = ratios.clamp(1 - options.clip, 1 + options.clip)
    gains = torch.min(ratios * advantages[batch.steps], clipped * advantages[batch.steps])
    entropies = -(log_probs.exp() * log_probs).sum(dim=1)
    return -(gains + options.entropy * entropies).mean()


def make_env(options: Options):
    return vbattle.vector_env(
        options.benchmark, options.envs, autoreset_mode="SameStep", copy=False
    )


def train(env, options: Options, log: Callable[[int, np.ndarray], None]) -> nn.Module:
    """Train an actor and return it. `log` gets the steps so far, and the latest outcomes."""
    torch.manual_seed(options.seed)
    torch.set_float32_matmul_precision("medium")  # Twice as fast, if the CPU has bfloat16.
    battles = Battles(env, options.seed)
    sample = random_inputs(battles)
    observed = sample[:, : -battles.state_size]
    actor = network(observed, options.hidden_units, battles.masks.shape[1], gain=0.01)
    critic = network(sample, options.hidden_units, 1, gain=1)
    parameters = [*actor.parameters(), *critic.parameters()]
    optimiser = torch.optim.Adam(parameters, eps=1e-5, fused=True)

    updates = max(options.steps // (options.envs * options.rollout), 1)
    for update in range(updates):
        optimiser.param_groups[0]["lr"] = options.learning_rate * (1 - update / updates)
        decisions, steps = roll_out(battles, actor, options)
        values = step_values(critic, decisions.inputs, decisions.steps)
        last_values = step_values(critic, battles.inputs, battles.numbers)
        values = torch.cat([values, last_values]).view(-1, options.envs)
        advantages, returns = estimate(values, steps, options)
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        for _ in range(options.epochs):
            for rows in torch.randperm(len(decisions.steps)).tensor_split(options.minibatches):
                batch = Decisions(*(column.index_select(0, rows) for column in decisions))
                errors = critic(batch.inputs).ravel() - returns[batch.steps]
                loss = actor_loss(actor, batch, advantages, options) + errors.square().mean() / 2
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(parameters, 0.5)
                optimiser.step()
        log((update + 1) * options.envs * options.rollout, steps.outcomes[steps.over].numpy())
    return actor


def save(actor: nn.Module, options: Options) -> None:
    np.savez(options.weights, benchmark=options.benchmark, **actor.state_dict())


def main(options: Options) -> None:
    print(options)
    torch.set_num_threads(1)
    recent = []

    def log(steps: int, outcomes: np.ndarray) -> None:
        recent.extend(outcomes)
        if len(recent) >= 10_000:
            won, seconds = recent.count(1) / len(recent), time.process_time()
            print(f"{steps:,} steps, {seconds:.0f} s of CPU time: won {won:.0%}", flush=True)
            recent.clear()

    save(train(make_env(options), options, log), options)
    for maps in ("training", "held-out"):
        test = {"maps": maps, "battles": options.test_battles, "seed": options.test_seed}
        score = vbattle.evaluate(options.benchmark, Mappo(options.weights), **test)
        print(f"On the {maps} maps:", score)


if __name__ == "__main__":
    main(tyro.cli(Options))
