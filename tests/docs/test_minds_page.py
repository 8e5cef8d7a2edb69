"""The examples and tables of docs/reference/minds.md and learners.md are true."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

import vbattle
from tests.support.duels import duel, script
from tests.support.manual import Page
from vbattle_minds import options
from vbattle_recorder.store import Store

MINDS = Page("docs/reference/minds.md")
LEARNERS = Page("docs/reference/learners.md")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds the files of both pages."""
    MINDS.write_files(tmp_path)
    LEARNERS.write_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def python(*arguments, **environment):
    line, environment = [sys.executable, *arguments], os.environ | environment
    return subprocess.run(line, env=environment, capture_output=True, text=True, check=True).stdout


def test_the_bandit_learns_saves_and_remembers(folder):
    for _ in range(2):
        vbattle.run("learning.yaml", db="vbattle.db", strict=True)
    values = json.loads((folder / "values.json").read_text())
    assert max(values, key=values.get) == "swing"
    with Store("vbattle.db") as store:
        assert store.recall("red/bandit.py") == {"battles": 1000}
    vbattle.run("learning.yaml", battles=1, set={"factions.red.mind.load": "values.json"})
    assert json.loads((folder / "values.json").read_text()) == pytest.approx(values, abs=0.1)


def test_a_mind_can_be_registered_or_named_by_module(folder):
    [entry] = MINDS.blocks("toml")
    [(group, names)] = tomllib.loads(entry)["project"]["entry-points"].items()
    installed = folder / "bandit-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: bandit\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\nbandit = {names['bandit']}\n")
    run = ("-m", "vbattle", "run", "duel", "--db", "none", "--json", "--set")
    digests = {
        json.loads(python(*run, f"factions.red.mind={use}", PYTHONPATH=str(folder)))["digest"]
        for use in ("bandit", "bandit:Bandit", folder / "bandit.py")
    }
    assert len(digests) == 1


def test_the_learners_examples(folder):
    vbattle.run("train.yaml", battles=5000, strict=True)
    assert vbattle.run("test.yaml", strict=True).standing("red")["win_rate"] > 0.8
    assert vbattle.run("own.yaml", strict=True).standing("red")["win_rate"] > 0.6


def names_in_tables(heading):
    """The names in the first column of each table with that heading."""
    return [name for row in MINDS.rows(heading) for name in re.findall(r"`(\w+)", row[0])]


@pytest.mark.parametrize("kind", ["View", "Fighter", "Bout"])
def test_all_that_the_reference_lists_exists(kind):
    names = names_in_tables(kind)
    assert len(names) > 8
    assert [name for name in names if not hasattr(getattr(vbattle, kind), name)] == []


def test_every_option_is_documented():
    models = [model for name, model in vars(options).items() if name.endswith("Options")]
    fields = {field for model in models for field in model.model_fields}
    pages = LEARNERS.text + Page("docs/guides/search.md").text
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
