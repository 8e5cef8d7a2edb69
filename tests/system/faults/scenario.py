"""All that a seed decides before its run begins."""

import random
from dataclasses import dataclass

from vbattle_runner.tournament.loader import load_tournament

MINDS = "tests.system.faults.signing_minds"

HARMLESS = ("repeat", "broker", "recorder", "database", "kill", "interrupt")
"""Faults that must never cost a mind a turn."""
HARMFUL = ("lose", "delay", "reorder", "cut", "stall", "death")
_LIKELIHOOD = {"kill": 0.3, "interrupt": 0.3, "lose": 3, "reorder": 3, "repeat": 3}

_PAGE = {
    "name": "page",
    "hp": 10,
    "ep": 9,
    "rest": {"ap": 2, "recover": 9},
    "move": {"ap": 2},
    "actions": {
        "jab": {"kind": "offensive", "ap": 2, "ep": 1, "hit": 0.9, "damage": {"hp": 5}},
        "cut": {"kind": "offensive", "ap": 3, "ep": 2, "hit": 0.7, "damage": {"hp": 9}},
    },
}
_SMOKE = {"kind": "misc", "ap": 3, "smoke": {"ticks": 4, "radius": 0}, "range": [1, 1]}
_SAPPER = _PAGE | {
    "name": "sapper",
    "actions": {"smoke": _SMOKE, "open": {"kind": "misc", "ap": 2, "opens": True}},
}
_YARD = "1 . + . 2\n 1 T # . 2\n"
_CLOCKS = (
    "none",
    {},
    {"turn": 0.5, "bank": 0},
    {"turn": 0.5, "bank": 0, "misses": 1},
    {"turn": 1.5, "bank": 1, "misses": 2},
    {"turn": 0.5, "bank": 2, "misses": 50},
)
_ABSENCES = ({}, {"grace": 1}, {"absent": "forfeit"})


def _with_absence(clock, absence):
    return clock if clock == "none" else clock | absence


@dataclass(frozen=True)
class Workload:
    """The settings that decide the battles, if no deadline is missed."""

    field: str
    seed: int
    series: int
    battles: int

    def tournament(self, red, blue):
        def army(mind):
            if self.field == "duel":
                return {"warriors": [_PAGE], "mind": mind}
            return {"warriors": [_PAGE, _SAPPER], "mind": mind, "commander": mind}

        fields = {"name": "faults", "seed": self.seed, "series": self.series}
        fields |= {"battles": self.battles, "factions": {"red": army(red), "blue": army(blue)}}
        if self.field == "yard":
            fields |= {"map": {"grid": _YARD}, "fog": True, "sight": 2, "stop": {"ticks": 9}}
        return fields


@dataclass(frozen=True)
class Scenario:
    """One run's tournament, minds and faults."""

    workload: Workload
    lanes: int
    time: str | dict
    red: str
    blue: str | None
    """Remote names, which may be the same. Without one, blue plays in the engine's process."""
    remembers: bool
    """Whether the minds keep memory, or are stateless."""
    frame_bytes: int
    faults: dict[str, float]
    """The probability of each, for every message that is sent."""
    latency_seconds: float
    step_seconds: float
    """What the engine takes to advance a battle."""
    healing_battle: int
    """The faults heal at this battle of the last series, if there is one."""

    @classmethod
    def draw(cls, rng: random.Random):
        field, battles = rng.choice([("duel", 4)] * 4 + [("yard", 2)])
        workload = Workload(field, rng.randrange(3), rng.choice([1, 1, 1, 2]), battles)
        kinds = HARMLESS if rng.random() < 0.15 else HARMLESS + HARMFUL
        return cls(
            workload=workload,
            lanes=rng.choice([1, 1, 2, 3]),
            time=_with_absence(rng.choice(_CLOCKS), rng.choice(_ABSENCES)),
            red="alice",
            blue=rng.choice([None, None, "alice", "bob"]),
            remembers=rng.random() < 0.75,
            frame_bytes=rng.choice([1 << 20, 1 << 20, 1 << 20, 600]),
            faults={
                kind: rng.choice([0.005, 0.02, 0.05]) * _LIKELIHOOD.get(kind, 1)
                for kind in rng.sample(kinds, rng.randint(1, len(kinds)))
            },
            latency_seconds=rng.choice([0.001, 0.01, 0.05]),
            step_seconds=rng.choice([0, 0.01, 0.1]),
            healing_battle=rng.randint(workload.battles // 2, workload.battles),
        )

    @property
    def names(self):
        return sorted({self.red, self.blue} - {None})

    @property
    def may_miss_turns(self):
        return self.time != "none" and not self.faults.keys().isdisjoint(HARMFUL)

    @property
    def forfeits(self):
        return "absent" in self.time

    def load(self):
        blue = {"remote": self.blue} if self.blue else f"{MINDS}:SigningMind"
        tournament = self.workload.tournament({"remote": self.red}, blue)
        return load_tournament(tournament | {"lanes": self.lanes, "time": self.time, "replays": 1})
