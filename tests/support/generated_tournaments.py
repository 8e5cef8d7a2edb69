"""Tournaments that mix all the rules and all the built-in minds, each made from a seed."""

import random
from pathlib import Path

from ruamel.yaml import YAML

import vbattle
from tests.support.random_scenarios import FACTIONS, SLOW_SOLDIER, SOLDIER, rough_map


def _bundled(names):
    """Read once, as reading them takes longer than the battles."""
    folder = Path(vbattle.__file__).parent / "bundled/warriors"
    return [YAML(typ="safe").load(folder / f"{name}.yaml") for name in names.split()]


_ARMY = _bundled("swordsman spearman archer crossbowman knight healer sapper lord")
_DUELLISTS = [*_bundled("duellist boxer kicker"), SOLDIER, SLOW_SOLDIER | {"name": "sluggard"}]
_LEARNERS = ["q", "phc", "wolf", {"use": "tersq", "tentative": 2, "adjustment": 4}]
_TACTICAL = ["novice", "soldier", "veteran", {"use": "veteran", "alert": 2, "caution": 0.3}]
_SEARCHERS = [
    {"use": "mcts", "rollouts": 6, "horizon": 15, "model": m} for m in ("fencer", "random")
]
_COMMANDERS = ["random", "random", "captain", "captain", "planner", "rules", "partner"]
_TERMS = ["draw", "kill", "death", "ally_death", "leader_death", "damage_dealt", "damage_taken"]
_TERMS += ["healing", "leader_damage", "alive", "leader_alive", "holding"]


def tournament(seed):
    """A few are refused, as when a mind cannot play its warriors."""
    rng = random.Random(seed)
    on_map = rng.random() < 0.75
    names = FACTIONS[: rng.choice([2, 2, 2, 3, 4])]
    kinds = rng.choice([_ARMY, _ARMY, [SOLDIER], [SLOW_SOLDIER]] if on_map else [_ARMY, _DUELLISTS])
    made = {
        "seed": seed,
        "battles": 4,
        "lanes": rng.choice([1, 1, 3]),
        "pairing": rng.choice(["all", "all", "round_robin", "random"]),
        "swap_sides": rng.random() < 0.3,
        "delay": rng.choice([0, 0, 0, 2, 9]),
        "stop": {"ticks": rng.choice([60, 150, 300]), "first_defeat": rng.random() < 0.1},
        "factions": {name: _faction(rng, kinds, on_map) for name in names},
    }
    if len(names) > 2 and made["pairing"] == "all" and rng.random() < 0.5:
        for name in names[1:3]:
            made["factions"][name]["alliance"] = "league"
    if rng.random() < 0.1:
        made["rounds"] = 2
    if kinds == [SOLDIER] and rng.random() < 0.2:
        made["stop"]["action"] = {"warrior": "soldier", "action": "breach", "wins": seed % 2 > 0}
    return made | (_terrain(rng) if on_map else {})


def _terrain(rng):
    terrain = {
        "map": rough_map(rng, rng.choice([9, 9, 14]), rng.choice([7, 7, 11])),
        "fog": rng.random() < 0.6,
        "sight": rng.randint(1, 8),
    }
    if rng.random() < 0.25:
        change = {"place": "flag", "terrain": rng.choice(["fire", "forest", "wall"])}
        trigger = {"tick": rng.randint(1, 50)}, {"side": 1, "within": 2}
        terrain["changes"] = [change | rng.choice(trigger)]
    return terrain


def _faction(rng, kinds, on_map):
    objectives = ["kill"] * 3 + ["protect", {"kind": "survive", "ticks": rng.randint(40, 200)}]
    if on_map:
        objectives += [{"kind": kind, "place": "flag", "ticks": 40} for kind in ("hold", "defend")]
        objectives += [{"kind": kind, "place": "flag"} for kind in ("reach", "escort")]
    faction = {
        "warriors": [{"warrior": rng.choice(kinds), "leader": True}],
        "objective": rng.choice(objectives),
        "reward": {"win": 1} | {term: rng.uniform(-1, 1) for term in rng.sample(_TERMS, 3)},
        "mind": _mind(rng, on_map),
    }
    if rng.random() < 0.8:
        faction["warriors"].append({"pool": rng.choices(kinds, k=2), "count": rng.randint(1, 2)})
        if rng.random() < 0.2:
            faction["warriors"][1]["mind"] = _mind(rng, on_map)
    if rng.random() < 0.5:
        wing = {"name": "wing", "warriors": [{"warrior": rng.choice(kinds), "count": 2}]}
        faction["units"] = [wing | ({"commander": "random"} if rng.random() < 0.3 else {})]
    if rng.random() < 0.5:
        faction["commander"] = _slowed(rng, rng.choice(_COMMANDERS) if on_map else "random")
    if rng.random() < 0.3:
        stock = {"warriors": [rng.choice(kinds)], "points": 15, "income": 4, "limit": 3}
        faction["reinforcements"] = stock
    return faction


def _mind(rng, on_map):
    minds = ["random", "fencer", rng.choice(_LEARNERS), rng.choice(_SEARCHERS)]
    return _slowed(rng, rng.choice(minds + _TACTICAL * (2 if on_map else 0) + ["soldier"]))


def _slowed(rng, mind):
    if rng.random() < 0.85:
        return mind
    return (mind if isinstance(mind, dict) else {"use": mind}) | {"reaction": rng.randint(1, 6)}
