"""A policy that depends on every number it is shown, and the ways to play it."""

import zlib

import numpy as np

import vbattle
from vbattle_runner.tournament.loader import bundled

SCENARIOS = sorted(bundled("tournaments"))
TRIO = {"map": "glade", "stop": {"ticks": 400}, "swap_sides": True} | {
    "factions": {
        name: {
            "warriors": ["swordsman", "spearman", "archer"],
            "mind": "novice",
            "reward": {"death": -10, "alive": 1},
        }
        for name in ("red", "blue")
    }
}


def fingerprint(observation, mask):
    return zlib.crc32(mask.tobytes(), zlib.crc32(observation.tobytes()))


def choose(observation, mask):
    """Mostly one of its last legal actions, which fight or advance, so that battles get going."""
    legal, draw = np.flatnonzero(mask), fingerprint(observation, mask)
    options = legal if draw % 3 == 0 else legal[-2:]
    return options[draw // 3 % len(options)]


class HashPolicy(vbattle.PolicyMind):
    """The policy as a mind, which records each wave that it is shown."""

    waves = []
    """The fingerprints of each call's rows, whichever object was called."""

    def act(self, observations, masks):
        rows = list(zip(observations, masks, strict=True))
        self.waves.append([fingerprint(*row) for row in rows])
        return [choose(*row) for row in rows]


def actions_for(observation, info):
    """For a Gymnasium environment of either kind."""
    actions = np.zeros(info["active"].shape, int)
    for place in zip(*np.nonzero(info["active"]), strict=True):
        actions[place] = choose(
            observation["observation"][place], observation["action_mask"][place]
        )
    return actions


def episode(env, seed=None):
    """What a single environment returns on each step of one battle, the reset included."""
    observation, info = env.reset(seed=seed)
    steps = [(observation, 0.0, False, False, info)]
    while not (steps[-1][2] or steps[-1][3]):
        steps.append(env.step(actions_for(steps[-1][0], steps[-1][4])))
    return steps


def fingerprints(steps):
    """Of each decision."""
    return [
        fingerprint(observation["observation"][row], observation["action_mask"][row])
        for observation, *_, info in steps
        for row in np.flatnonzero(info["active"])
    ]
