"""What the starters' views know, against the engine's own view, and the JavaScript one's types."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import vbattle as api
from gui_client.write_types import WEB
from tests.support.services import missing
from tests.support.starter_projects import PROGRAMS
from vbattle_runner.scaffold import write_project

STAGGERS = ["odd-r", "even-r", "odd-q", "even-q"]
SHOOT = {"kind": "offensive", "ap": 4, "hit": 0.5, "damage": {"hp": 1}, "range": 6}
OPEN = {"kind": "misc", "ap": 3, "opens": True}
BREACH = {"kind": "misc", "ap": 3, "breaches": True}


def warrior(name, pace, tags=(), **actions):
    body = {"name": name, "hp": 500, "ep": 9, "rest": {"ap": 30, "recover": 1}}
    return body | {"move": {"ap": pace}, "tags": list(tags), "actions": actions | {"shoot": SHOOT}}


SURVEYORS = [
    warrior("scout", 50, ["foot"]),  # In floating point, 50 × 1.1 is more than 55.
    warrior("sapper", 4, smash=BREACH, open=OPEN),  # A tie goes to the first in the file.
    warrior("porter", 3, slow=OPEN | {"ap": 9}, quick=OPEN, slower=OPEN | {"ap": 20}),
    warrior(
        "gunner",
        5,
        far=BREACH | {"range": [2, 3]},
        load={"kind": "misc", "ap": 1, "grants": ["loaded"]},
        blast=BREACH | {"requires": ["loaded"]},
    ),
]
SMOKE = {"kind": "misc", "ap": 2, "range": 5, "smoke": {"ticks": 25, "radius": 1}}
VANDAL = warrior("vandal", 1, smoke=SMOKE, smash=BREACH) | {"rest": {"ap": 1, "recover": 1}}


class Surveyor(api.Mind):
    """A mind that rests, and records what it knows of its neighbours and of every cell."""

    def __init__(self):
        self.lines = []

    def decide(self, view):
        groups = view.allies, view.ghosts, view.targets("shoot")
        lines = [[*([each.id for each in group] for group in groups), view.targets("move")]]
        for cell in sorted(view.map.cells):
            ground = view.map.neighbours(cell), view.terrain(cell).mobility, view.smoky(cell)
            from_me = view.distance(cell), view.in_sight(view.me, cell), view.route(cell)
            lines.append([cell, *ground, *from_me])
        self.lines += json.loads(json.dumps([[view.tick, view.id, *line] for line in lines]))
        return "rest"


def random_tournament(stagger):
    """A battle under fog on a map of every terrain, which changes as it goes on."""
    stream = random.Random(stagger)
    rows = [stream.choices("........::TnnN^%,~##++;!&iiagz_", k=11) for _ in range(9)]
    rows[4] = list("...........")  # The start zones must be joined.
    for column in (1, 4, 6, 9):
        rows[4][column], rows[stream.choice([3, 5])][column] = "1", "2"
    terrains = {
        "ice": {"mobility": 1.1},
        "peak": {"height": 2},
        "gate": {"only": ["red"]},
        "alley": {"only": ["porter"]},
        "pit": {"height": -1, "hazard": {"ep": 1}},
    }
    hexmap = {"grid": ["".join(row) for row in rows], "stagger": stagger, "origin": [-3, -2]}
    hexmap |= {"terrains": terrains, "legend": dict(zip("iNgaz", terrains, strict=True))}
    red, blue = {"warriors": SURVEYORS, "mind": "random"}, {"warriors": [VANDAL] * 3}
    return {
        "seed": 1,
        "map": hexmap,
        "fog": True,
        "sight": 6,
        "stop": {"ticks": 45},
        "changes": [{"cells": [[0, 2], [2, 2]], "terrain": "door", "tick": 5}],
        "factions": {"red": red, "blue": blue | {"mind": "random"}},
    }


@pytest.mark.parametrize("stagger", STAGGERS)
def test_sight_and_routes_are_the_engines(stagger, built, one_broker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("survey.json").write_text(json.dumps(random_tournament(stagger)))
    surveyor = Surveyor()
    api.run("survey.json", battles=1, minds={"red": surveyor}, strict=True)
    *_, smoky, _, in_sight, routes = zip(*(x for x in surveyor.lines if len(x) > 6), strict=True)
    assert set(smoky) == set(in_sight) == set(map(bool, routes)) == {True, False}

    for language in PROGRAMS:
        mind = {"factions.red.mind": {"command": built(language), "survey": True}}
        api.run("survey.json", battles=1, set=mind, broker=one_broker, strict=True)
        log = Path("vbattle-logs/red.log")
        lines = [json.loads(line) for line in log.read_text().splitlines() if line.startswith("[")]
        log.unlink()
        for line, expected in zip(lines, surveyor.lines, strict=True):
            assert line == expected, language


def test_typescript_accepts_the_javascript_starter_and_finds_a_slip(tmp_path):
    tsc = shutil.which("tsc", path=WEB / "node_modules" / ".bin")
    if not tsc:
        missing("The page's tools are not installed. Run: python gui_client/build_page.py")
    write_project(tmp_path, "javascript")
    mind = (tmp_path / "mind.js").read_text()
    (tmp_path / "slip.js").write_text(mind.replace("blow.damage.hp", "blow.damage.health"))
    command = [tsc, "--project", "jsconfig.json"]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    [error] = errors.splitlines()
    assert error.startswith("slip.js")
    assert "'health' does not exist on type 'Damage'" in error
