"""Overkill and exhaustion take HP and EP below zero, and what a mind is shown must allow for it."""

import json

import jsonschema
import numpy as np

import vbattle
from tests.support.duels import attack, tournament, warrior
from tests.support.paths import ROOT
from tests.support.simulated_run import ALICE, RawMind, SimulatedBroker, bouts_in

SCHEMA = ROOT / "schemas/json/from-engine.schema.json"
BRUTE = warrior(
    hp=20,
    ep=3,
    drain={"kind": "offensive", "ap": 1, "hit": 0.5, "damage": {"ep": 30}},
    slay=attack(9, 1_000_000, 0.5, ep=40),
)


def test_every_turn_fits_its_schema():
    table = SimulatedBroker()
    alice = RawMind(table, "alice")
    table.play(tournament(ALICE, "random", BRUTE, battles=6, lanes=6, stop={"ticks": 60}))
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text()))
    for turn in alice.turns:
        validator.validate(turn)
    fighters = [fighter for bout in bouts_in(alice.turns) for fighter in bout["fighters"]]
    assert min(fighter["hp"] for fighter in fighters) <= 0
    assert min(fighter["ep"] for fighter in fighters) < 0


def test_every_observation_is_within_its_space():
    env = vbattle.gym_env(tournament("random", "random", BRUTE))
    rng, endings, lowest_ep = np.random.default_rng(1), set(), 0
    ep = [env.layout.features.index(name) for name in ("me.ep", "enemy0.ep")]
    for seed in range(30):
        observation, _ = env.reset(seed=seed)
        is_over = False
        while not is_over:
            action = rng.choice(np.flatnonzero(observation["action_mask"][0]))
            observation, reward, terminated, truncated, _ = env.step([action])
            assert env.observation_space.contains(observation)
            lowest_ep = min(lowest_ep, *observation["observation"][0][ep])
            is_over = terminated or truncated
        endings.add(reward)
    assert endings >= {1, -1}
    assert lowest_ep < 0
