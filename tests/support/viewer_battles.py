"""Real battles for the viewer's tests."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.paths import ROOT
from vbattle_recorder.store import Store

DIARIST = f"{Path(__file__).with_name('note_mind.py')}:Diarist"
HERALD = f"{Path(__file__).with_name('plan_mind.py')}:Herald"
DRILL = str(ROOT / "examples" / "drill.py")

GUARD = {"kind": "defensive", "ap": 5, "ep": 1, "block": 0.8, "reduce": 0.75}
BASH = {"kind": "offensive", "ap": 6, "ep": 9, "hit": 0.6, "damage": {"hp": 9, "stun": 3}}
SHOOT = {"kind": "offensive", "ap": 7, "ep": 2, "hit": 0.7, "damage": {"hp": 8}, "range": [1, 4]}


def warrior(name, **actions):
    return {"name": name, "hp": 40, "ep": 40, "rest": {"ap": 8, "recover": 20}, "actions": actions}


SWORDSMAN = warrior("swordsman", guard=GUARD, bash=BASH)
ARCHER = warrior("archer", shoot=SHOOT)


def duel(**changes):
    factions = {
        "red": {"warriors": [SWORDSMAN], "mind": {"use": DIARIST}},
        "blue": {"warriors": [SWORDSMAN], "mind": "random"},
    }
    return {"name": "duel", "seed": 1, "factions": factions} | changes


def field_battle(each=2, rows=7, **changes):
    """On a map of `rows` by twice as many cells, with `each` of both warriors on a side."""
    depth = rows // 3
    middle = "." * (rows - depth - 2)
    line = f"{'1' * depth}{middle}T..n{middle}{'2' * depth}"
    army = [{"warrior": kind, "count": each} for kind in (SWORDSMAN, ARCHER)]
    side = {"warriors": army, "mind": {"use": DIARIST}}
    factions = {"red": side, "blue": side}
    return duel(name="field", map={"grid": [line] * rows}, factions=factions) | changes


def platoons(commander, **changes):
    """Six a side. Red's top unit is actor 12, and its `left` and `right` are 13 and 14."""
    units = [
        {"name": name, "warriors": [{"warrior": kind, "count": 3}]}
        for name, kind in (("left", SWORDSMAN), ("right", ARCHER))
    ]
    side = {"units": units, "mind": "novice"}
    factions = {"red": side | {"commander": commander}, "blue": side}
    return field_battle(rows=9, factions=factions) | changes


def herald(*script):
    """Each line of the script is a tick, and the plan to tell of then."""
    return {"use": HERALD, "script": json.dumps(script)}


def vbattle(*arguments):
    return [sys.executable, "-m", "vbattle", *map(str, arguments)]


def fight(tournament, folder, db=None):
    """Run a tournament, and return what `vbattle run --json` says of it."""
    file = folder / "tournament.json"
    file.write_text(json.dumps(tournament))
    command = vbattle("run", file, "--db", db or folder / "results.db", "--json")
    return json.loads(subprocess.check_output(command, cwd=folder))


def replay_of(tournament, folder):
    run = fight(tournament, folder)["run"]
    with Store(folder / "results.db") as store:
        return store.replay(run, 0, 0)
