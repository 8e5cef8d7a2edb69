"""Inputs of any size: tournaments, databases and contests. A database is made only once."""

import hashlib
import json
import math
from pathlib import Path
from typing import Any

from benchmarks.scaling.measure import in_a_fork
from vbattle_contest.admin.entrants import create_contest
from vbattle_contest.folder import Contest, ContestSettings
from vbattle_launch.servers import free_port
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.files.contests import Round

Fields = dict[str, Any]

_ARMY = {"swordsman": 0.4, "spearman": 0.2, "knight": 0.1, "archer": 0.3}
OX = {
    "name": "ox",
    "hp": 1_000_000,
    "ep": 60,
    "rest": {"ap": 5, "recover": 20},
    "actions": {"butt": {"kind": "offensive", "ap": 2, "ep": 1, "hit": 0.8, "damage": {"hp": 1}}},
}


def duels(battles: int, mind: Any = "fencer", **fields: Any) -> Fields:
    minds = {"red": mind, "blue": "random"}
    factions = {name: {"warriors": ["duellist"], "mind": each} for name, each in minds.items()}
    return {"seed": 1, "battles": battles, "replays": 2, "factions": factions} | fields


def kept_duels(battles: int) -> Fields:
    return duels(battles, replays="all")


def learning(series: int) -> Fields:
    return duels(100, "wolf", series=series)


def long_duel(ticks: int) -> Fields:
    factions = {name: {"warriors": [OX], "mind": "random"} for name in ("red", "blue")}
    return duels(1, factions=factions, stop={"ticks": ticks})


def league(factions: int, battles: int | None = None, **fields: Any) -> Fields:
    """A round robin of duels, by default with as many for each faction however many there are."""
    entrants = {
        f"e{number}": {"warriors": ["duellist"], "mind": ("fencer", "random")[number % 2]}
        for number in range(factions)
    }
    rules = {"pairing": "round_robin", "swap_sides": True, "factions": entrants}
    return duels(battles or 1000 * factions) | rules | fields


def pairs(count: int) -> Fields:
    """A round robin with about so many pairs of factions, and 20 battles for each."""
    return league(round(math.sqrt(2 * count) + 0.5), 20 * count)


def field(cells: int, generator: str = "field") -> Fields:
    side = max(math.isqrt(cells), 33) | 1
    return {"generate": generator, "seed": 1, "width": side, "height": side}


def armies(warriors: int, hexmap: Fields | None = None, ticks: int = 100, **faction: Any) -> Fields:
    """One battle under fog, by default on a front that is as long as the armies need."""
    army = [
        {"warrior": name, "count": math.ceil(warriors * share / 2)} for name, share in _ARMY.items()
    ]
    front = {
        "generate": "field",
        "seed": 1,
        "width": 25,
        "height": max(warriors // 14, 9) | 1,
        "depth": 8,
    }
    factions = {name: {"warriors": army, "mind": "soldier"} | faction for name in ("red", "blue")}
    return duels(1, factions=factions, map=hexmap or front, fog=True, stop={"ticks": ticks})


def skirmishes(battles: int, **fields: Any) -> Fields:
    return armies(8) | {"map": "glade", "battles": battles} | fields


def written(fields: Fields) -> str:
    Path("input.json").write_text(json.dumps(fields))
    return "input.json"


def stored(fields: Fields, runs: int = 1, contest: Round | None = None) -> str:
    """The path of a database that has some runs of this tournament. It must not be changed."""

    def store() -> None:
        for _ in range(runs):
            with TournamentRunner(load_tournament(fields)) as runner:
                runner.record.contest = contest
                runner.store_in(path)
                runner.play()

    name = hashlib.sha256(repr((fields, runs, contest)).encode()).hexdigest()
    path = Path("..", f"{name}.db").resolve()
    if not path.exists():
        in_a_fork(store)
    return str(path)


def new_contest(entrants: int, **settings: Any) -> Contest:
    """A contest in the folder `cup`, whose entrants have the names of a `league`'s factions."""
    ports = {key: free_port() for key in ("tls_port", "engine_port", "viewer_port")}
    names = [f"e{number}" for number in range(entrants)]
    return create_contest(
        Path("cup"), ContestSettings(name="cup", real_names=True, **ports | settings), names
    )
