"""A small tournament, and ways to write it to a file and run commands on it."""

import json
import os
import subprocess
import sys

BRAWLER = {
    "name": "brawler",
    "hp": 12,
    "ep": 8,
    "rest": {"ap": 3, "recover": 6},
    "actions": {
        "jab": {"kind": "offensive", "ap": 2, "ep": 2, "hit": 0.7, "damage": {"hp": 4}},
        "guard": {"kind": "defensive", "ap": 3, "ep": 1, "block": 0.8, "reduce": 0.5},
    },
}


def tournament(*minds, **fields):
    """One brawler for each mind, in factions called a, b, c and so on."""
    factions = {
        chr(ord("a") + index): {"warriors": [BRAWLER], "mind": mind}
        for index, mind in enumerate(minds or ("random", "random"))
    }
    return {"name": "test", "seed": 1, "battles": 50, "factions": factions} | fields


def write(folder, data, name="t.json"):
    """Write data as JSON, and return the file's path."""
    (folder / name).write_text(json.dumps(data))
    return str(folder / name)


def vbattle_command(*arguments, cwd, status=0, **environment):
    """Run `vbattle`, check its exit status, and return the completed process."""
    done = subprocess.run(
        [sys.executable, "-m", "vbattle", *arguments],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stderr
    return done
