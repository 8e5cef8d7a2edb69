"""The search for a benchmark's best priority list: a policy that reads only its action mask."""

from itertools import product

import numpy as np

import vbattle

ELITE = 0.2
"""The fraction of a generation whose mean is the centre of the next."""
SPREAD = 0.3
"""The standard deviation of each priority about that centre. Written lists go from 0 to 3."""


class PriorityList(vbattle.PolicyMind):
    """A mind that takes the legal action with the highest priority."""

    def __init__(self, priorities: np.ndarray):
        self.priorities = priorities

    def act(self, observations, masks):
        return np.where(masks, self.priorities, -np.inf).argmax(axis=1)


def written_lists(actions: list[str]) -> np.ndarray:
    """Lists that attack the nearest enemy with one action or another, and else walk or wait."""
    walks = [each for each in ("wait", "move 0", "approach", "advance") if each in actions]
    lists = []
    for walk, attacks in product(walks, (("action0", "action1"), ("action1", "action0"))):
        wanted = {"wait": 0.3} if walk == "wait" else {"move 1": 0.5, "move 5": 0.5, "advance": 0.8}
        wanted[walk] = 1
        for rank, attack in enumerate(attacks):
            wanted |= {f"{attack} {slot}": 3 - rank - slot / 10 for slot in range(9)}
        lists.append([wanted.get(action, 0) for action in actions])
    return np.array(lists)


def play(env, priorities: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Play one battle with each row of priorities. Returns which were won, and their rewards."""
    count = env.num_envs
    won, rewards, is_over = np.zeros(count, bool), np.zeros(count), np.zeros(count, bool)
    _, info = env.reset(seed=seed)
    while not is_over.all():
        actions = np.where(info["action_mask"], priorities[info["env_id"]], -np.inf).argmax(axis=1)
        _, earned, terminated, truncated, info = env.step(actions)
        battles = info["env_id"]
        rewards += np.bincount(battles, earned, count) * ~is_over
        won[battles[(info["outcome"] == 1) & ~is_over[battles]]] = True
        is_over[battles[terminated | truncated]] = True
    return won, rewards


def best_of(env, lists: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The list that wins most, or else earns most. They share the battles of each seed."""
    players = np.arange(env.num_envs * len(seeds)).reshape(len(seeds), -1) % len(lists)
    played = [play(env, lists[row], seed) for row, seed in zip(players, seeds, strict=True)]
    shares = np.bincount(players.ravel())
    wins, rewards = (
        np.bincount(players.ravel(), np.ravel(each)) / shares for each in zip(*played, strict=True)
    )
    return lists[np.lexsort([rewards, wins])[-1]]


def search(benchmark: str, battles: int, generations: int, seed: int) -> PriorityList:
    """Improve the best written list by the cross-entropy method, on the training maps."""
    rng = np.random.default_rng(seed)
    env = vbattle.decision_env(benchmark, battles, flat=True)
    written = best_of(env, written_lists(env.layout.actions), rng.integers(2**32, size=4))
    centre = written
    for _ in range(generations):
        lists = rng.normal(centre, SPREAD, (battles, len(centre)))
        _, rewards = play(env, lists, rng.integers(2**32))
        centre = lists[rewards.argsort()[-round(ELITE * battles) :]].mean(axis=0)
    return PriorityList(best_of(env, np.array([written, centre]), rng.integers(2**32, size=2)))
