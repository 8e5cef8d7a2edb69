"""The page of `vbattle report --html`, its added sections, and data frames."""

import json
import sys
from pathlib import Path

import pytest

from vbattle import InputError, VBattleError, frame, run

MARKUP = '</title><img src=x onerror="document.title=1">&amp;'
LONG = "W" * 90
SECTIONS = """
import vbattle

def lengths(report):
    print("noise")
    rows = [{"<i>battles": len(report.frame()), "run": report.summary["run"]}]
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="20"/>'
    return vbattle.Section("<b>Lengths", "One.\\n\\n<u>Two.", rows, svg)

def nothing(report):
    return None

def broken(report):
    return 1 / 0

def frame_as_rows(report):
    return vbattle.Section("Rows", rows=report.frame())
"""


@pytest.fixture(scope="module")
def built_page():
    """The browser's fixture asks for the viewer's page, which a report does not need."""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "results.db"
    run("flag", battles=2, db=path)
    minds = {MARKUP: "fencer", LONG: "random", "brute": {"use": "script", "actions": ["swing"]}}
    tournament = {
        "name": MARKUP,
        "description": MARKUP,
        "pairing": "round_robin",
        "sides": [{"warriors": ["duellist"]}] * 2,
        "factions": {name: {"mind": mind} for name, mind in minds.items()},
    }
    run(tournament, battles=60, series=2, seed=1, db=path)
    return path


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("guest_sections.py").write_text(SECTIONS)
    info = Path("guest-1.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Name: guest\nVersion: 1\n")
    entries = (f"{name} = guest_sections:{name}\n" for name in ("lengths", "nothing", "broken"))
    (info / "entry_points.txt").write_text("[vbattle.reports]\n" + "".join(entries))
    monkeypatch.syspath_prepend(tmp_path)


def test_the_page_keeps_text_as_text_and_fits_any_width(vbattle, db, package, page):
    out = vbattle("report --html --json --to 40 --db", str(db))
    summary = json.loads(out)
    page.goto(Path("report.html").absolute().as_uri())
    assert page.title() == f"{MARKUP} · vBattle"
    assert page.locator("h1").inner_text() == MARKUP
    assert page.locator("h2").all_inner_texts() == [
        *("Standings", "Ratings", "Head to head", "Share of wins over time", "Actions"),
        *("broken", "<b>Lengths"),
    ]
    rated = page.locator("section:has(.range) tbody tr > :nth-child(2)").all_inner_texts()
    assert rated == [f"{rating['elo']:+z.0f}" for rating in summary["ratings"]]
    assert page.locator(".chart g").count() == 3
    added = page.locator("section").last
    assert added.inner_text().split()[1:] == [
        *("One.", "<u>Two.", "<i>battles", "run", "80", summary["run"])
    ]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [2000]
    for width in (1200, 320):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_section_that_fails_says_so_and_spares_the_page(vbattle, db, package, caplog):
    section = "--section guest_sections.py:frame_as_rows"
    vbattle(f"report flag --html out.html {section} --db", str(db))
    text = Path("out.html").read_text(encoding="utf-8")
    assert "it raised ZeroDivisionError" in text
    assert "rows are a list of dicts" in text
    assert "guest_sections.py, line 14" in caplog.text


@pytest.mark.parametrize("name", [MARKUP, "flag"])
def test_the_actions_add_up_to_the_events(db, name):
    events, actions = frame(name, "events", db=db), frame(name, "actions", db=db)
    keys = ["actor_faction", "verb"]
    totals = actions.groupby(["faction", "action"]).sum(numeric_only=True)
    declared = events[events.kind == "declare"].groupby(keys).size()
    assert totals.uses[totals.uses > 0].to_dict() == declared.to_dict()
    rolled = events[(events.kind == "attack") & events.roll.notna()]
    rolled = rolled.assign(hit=rolled.roll < rolled.chance, block=rolled.outcome == "blocked")
    sums = rolled.groupby(keys)[["hit", "chance", "block", "hp_damage"]].sum()
    ours = totals[totals.rolls > 0][["hits", "expected_hits", "blocked", "damage"]]
    assert ours.to_numpy() == pytest.approx(sums.to_numpy())
    assert actions.groupby(["faction", "warrior"]).share.sum().to_numpy() == pytest.approx(1)


def test_damage_is_expected_by_the_warrior_s_file(db):
    actions = frame(table="actions", db=db).set_index(["faction", "action"])
    swing = actions.loc["brute", "swing"]
    assert swing.expected_damage == pytest.approx(swing.uses * 0.7 * 22)
    assert actions.uses["brute", "jab"] == 0


def test_the_frames_agree_with_each_other(db):
    battles, sides = frame(db=db), frame(table="sides", db=db)
    wins = frame(table="standings", db=db).set_index("faction").wins.to_dict()
    assert (len(battles), len(sides)) == (120, 240)
    assert sides.groupby("faction").won.sum().to_dict() == wins
    assert (battles.winners == MARKUP).sum() == wins[MARKUP]
    assert frame(table="curves", db=db).groupby("faction").wins.sum().to_dict() == wins
    assert frame(table="ratings", db=db).faction[0] == MARKUP
    assert len(frame(table="pairwise", db=db)) == 6


def test_a_frame_that_cannot_be_made_says_why(db, monkeypatch):
    with pytest.raises(InputError, match="use one of battles, sides"):
        frame(table="battle", db=db)
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(VBattleError, match="'frame' extra"):
        frame(db=db)


def test_the_page_has_the_matches_of_a_run_with_rounds(vbattle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("duel", battles=6, set={"rounds": 3}, db="vbattle.db")
    best = json.loads(vbattle("report --html --json"))["standings"][0]
    matches = Path("report.html").read_text("utf-8").partition("Matches of 3 rounds")[2]
    assert f"<td>{best['damage']:,}</td><td>{best['score']:,.1f}</td>" in matches
