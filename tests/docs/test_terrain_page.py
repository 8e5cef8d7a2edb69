"""The example, the table and the picture of docs/reference/terrain.md."""

import runpy

import vbattle
from tests.support.manual import Page
from tests.support.paths import ROOT
from tests.support.simulated_run import SimulatedBroker
from vbattle_schemas.reading import read_document

PAGE = Page("docs/reference/terrain.md")


def test_the_example_takes_the_keep_and_plays_alike_over_a_broker(tmp_path, monkeypatch):
    PAGE.write_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    local = vbattle.run("raid.yaml", strict=True)
    assert local.standing("red")["wins"] == 1
    assert local.digest != vbattle.run("raid.yaml", set={"changes": []}).digest

    table, source = SimulatedBroker(), read_document(tmp_path / "raid.yaml").data
    table.serve("alice", str(tmp_path / "wary.py"))
    source["factions"]["red"]["commander"] = {"remote": "alice"}
    remote = table.play(source)
    assert (remote.digest, remote.faults) == (local.digest, [])


def test_the_page_names_all_that_a_survey_has():
    names = [name for name in dir(vbattle.Survey) if not name.startswith("_")]
    assert names and [name for name in names if f"`{name}" not in PAGE.text] == []


def test_the_picture_can_be_drawn():
    script = runpy.run_path(str(ROOT / "experiments" / "terrain.py"))
    figure = script["Figure"]()
    script["look_at_fort"](2, lambda view: script["draw"](view, figure))
    assert len(figure.axes) == 4
