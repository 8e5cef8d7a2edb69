"""The examples and the reference of the pages on minds, tried as a reader would."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

import vbattle
from tests.support.duels import duel, script
from tests.support.paths import ROOT
from vbattle_minds import options
from vbattle_recorder.store import Store

DOCS = ROOT / "docs"
MINDS, LEARNERS = (
    (DOCS / name).read_text(encoding="utf-8")
    for name in ("reference/minds.md", "reference/learners.md")
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Holds each example whose first line is a comment with a file's name."""
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", MINDS + LEARNERS, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def python(*arguments, **environment):
    line, environment = [sys.executable, *arguments], os.environ | environment
    return subprocess.run(line, env=environment, capture_output=True, text=True, check=True).stdout


def test_the_first_mind_is_short_and_wins(folder):
    assert len((folder / "careful.py").read_text().splitlines()) <= 15
    assert vbattle.run("first.yaml", strict=True).standing("red")["win_rate"] > 0.8
    assert float(python("play.py")) > 0.7


def test_the_bandit_learns_saves_and_remembers(folder):
    for _ in range(2):
        vbattle.run("learning.yaml", db="vbattle.db", strict=True)
    worth = json.loads((folder / "worth.json").read_text())
    assert max(worth, key=worth.get) == "swing"
    with Store("vbattle.db") as store:
        assert store.recall("red/bandit.py") == {"battles": 1000}
    vbattle.run("learning.yaml", battles=1, set={"factions.red.mind.load": "worth.json"})
    assert json.loads((folder / "worth.json").read_text()) == pytest.approx(worth, abs=0.1)


def test_a_mind_can_be_registered_or_named_by_module(folder):
    entry = re.search(r"```toml\n(.*?)```", MINDS, re.DOTALL)[1]
    [(group, names)] = tomllib.loads(entry)["project"]["entry-points"].items()
    installed = folder / "careful-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: careful\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\ncareful = {names['careful']}\n")
    run = ("-m", "vbattle", "run", "duel", "--db", "none", "--json", "--set")
    digests = {
        json.loads(python(*run, f"factions.red.mind={use}", PYTHONPATH=str(folder)))["digest"]
        for use in ("careful", "careful:Careful", folder / "careful.py")
    }
    assert len(digests) == 1


def test_the_learners_examples(folder):
    vbattle.run("train.yaml", battles=5000, strict=True)
    assert vbattle.run("test.yaml", strict=True).standing("red")["win_rate"] > 0.8
    assert vbattle.run("own.yaml", strict=True).standing("red")["win_rate"] > 0.6


def names_in_tables(heading):
    """The names in the first column of each table with that heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n((?:\|.*\n)+)", MINDS, re.MULTILINE)
    cells = [row.split("|")[1] for table in tables for row in table.splitlines()]
    return [name for cell in cells for name in re.findall(r"`(\w+)", cell)]


@pytest.mark.parametrize("kind", ["View", "Fighter", "Bout"])
def test_all_that_the_reference_lists_exists(kind):
    names = names_in_tables(kind)
    assert len(names) > 8
    assert [name for name in names if not hasattr(getattr(vbattle, kind), name)] == []


def test_every_option_is_documented():
    models = [model for name, model in vars(options).items() if name.endswith("Options")]
    fields = {field for model in models for field in model.model_fields}
    pages = LEARNERS + (DOCS / "guides/search.md").read_text(encoding="utf-8")
    assert {field for field in fields if f"`{field}`" not in pages} == set()


def test_feedback_has_the_listed_kinds_and_no_rolls():
    events = []

    class Listener(vbattle.Mind):
        def decide(self, view):
            return view.dice.choice(view.choices)

        def feedback(self, view, event):
            events.append(event)

    duel("random", script("bash", "swing"), battles=20, minds={"red": Listener})
    kinds = {event.kind for event in events}
    assert {"attack", "complete", "cancel", "death"} == kinds <= set(names_in_tables("`kind`"))
    assert not any(event.roll or event.block_roll for event in events)
