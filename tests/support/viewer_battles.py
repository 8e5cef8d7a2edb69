"""Small tournaments for the viewer's tests, and helpers that run them."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.paths import ROOT
from vbattle_recorder.store import Store

NOTE_MIND = f"{Path(__file__).with_name('note_mind.py')}:NoteMind"
PLAN_MIND = f"{Path(__file__).with_name('plan_mind.py')}:PlanMind"
DRILL = str(ROOT / "examples" / "drill.py")

GUARD = {"kind": "defensive", "ap": 5, "ep": 1, "block": 0.8, "reduce": 0.75}
BASH = {"kind": "offensive", "ap": 6, "ep": 9, "hit": 0.6, "damage": {"hp": 9, "stun": 3}}
SHOOT = {"kind": "offensive", "ap": 7, "ep": 2, "hit": 0.7, "damage": {"hp": 8}, "range": [1, 4]}


def warrior(name, **actions):
    return {"name": name, "hp": 40, "ep": 40, "rest": {"ap": 8, "recover": 20}, "actions": actions}


SWORDSMAN = warrior("swordsman", guard=GUARD, bash=BASH)
ARCHER = warrior("archer", shoot=SHOOT)


def duel(**changes):
    """A duel between a red swordsman that makes notes and a random blue one."""
    factions = {
        "red": {"warriors": [SWORDSMAN], "mind": {"use": NOTE_MIND}},
        "blue": {"warriors": [SWORDSMAN], "mind": "random"},
    }
    return {"name": "duel", "seed": 1, "factions": factions} | changes


def field_battle(each=2, rows=7, **changes):
    """A battle on a map of `rows` by about twice as many cells, with `each` of both warriors."""
    depth = rows // 3
    middle = "." * (rows - depth - 2)
    line = f"{'1' * depth}{middle}T..n{middle}{'2' * depth}"
    army = [{"warrior": kind, "count": each} for kind in (SWORDSMAN, ARCHER)]
    side = {"warriors": army, "mind": {"use": NOTE_MIND}}
    factions = {"red": side, "blue": side}
    return duel(name="field", map={"grid": [line] * rows}, factions=factions) | changes


def platoons(commander, **changes):
    """A battle of six a side. Red's top unit is actor 12, and its two units are 13 and 14."""
    units = [
        {"name": name, "warriors": [{"warrior": kind, "count": 3}]}
        for name, kind in (("left", SWORDSMAN), ("right", ARCHER))
    ]
    side = {"units": units, "mind": "novice"}
    factions = {"red": side | {"commander": commander}, "blue": side}
    return field_battle(rows=9, factions=factions) | changes


def plan_commander(*script):
    """A commander's spec. Each item of `script` is a tick, and the plan to note then."""
    return {"use": PLAN_MIND, "script": json.dumps(script)}


def vbattle(*arguments):
    """The command line that runs `vbattle` with these arguments."""
    return [sys.executable, "-m", "vbattle", *map(str, arguments)]


def run_tournament(tournament, folder, db=None):
    """Run a tournament, and return what `vbattle run --json` says of it."""
    file = folder / "tournament.json"
    file.write_text(json.dumps(tournament))
    command = vbattle("run", file, "--db", db or folder / "results.db", "--json")
    return json.loads(subprocess.check_output(command, cwd=folder))


def replay_of(tournament, folder):
    """Run a tournament, and return the replay of its first battle."""
    run = run_tournament(tournament, folder)["run"]
    with Store(folder / "results.db") as store:
        return store.replay(run, 0, 0)
