"""What an entrant and the organiser can learn and change on a contest's site."""

import csv
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

import vbattle
from tests.gui_client.helpers import MARKUP, button
from tests.gui_client.running_contest import (
    MIND,
    NAMES,
    PROJECT,
    RunningContest,
    multipart,
    post,
    zipped,
)
from tests.support.contest_setup import run_vbattle
from tests.support.waiting import eventually
from vbattle_contest.admin import entrants
from vbattle_contest.site import settings
from vbattle_gui.contest import visitors

SLOW = {"timeout": 120_000}


@pytest.fixture
def site(built_page, tmp_path):
    with RunningContest(tmp_path) as site:
        yield site


def versions_once(site, run, who, condition):
    def found():
        versions = site.read(f"/runs/{run}/own", who)["versions"]
        return versions and condition(versions) and versions

    return eventually(found, seconds=60)


def test_a_new_contest_gives_no_name_away(site):
    run = site.start_ladder()
    mind = site.connect("Zoë")
    site.connect("Annika")
    versions_once(site, run, "Zoë", lambda versions: versions[0]["score"])
    paths = ["/contest", "/rules", f"/runs/{run}", f"/runs/{run}/standings.csv"]
    paths += [f"/runs/{run}/battles", f"/runs/{run}/battles/0/0"]
    told = " ".join([*(site.get(path).text for path in paths), json.dumps(mind.messages)])
    assert not re.search(r"zo[eë]|m[uü]ller|annika|\blee\b|boris|quist", told, re.IGNORECASE)
    listed = site.read("/contest")["names"]
    assert listed == sorted([each.login, each.alias] for each in site.contest.entrants)

    options = {"deadline": None, "baselines": [], "real_names": True}
    assert site.post("/organiser/options", "organiser", **options).status == 204
    assert {name for _, name in site.read("/contest")["names"]} == set(NAMES)


def test_an_entrant_changes_their_alias_but_cannot_take_anothers(site):
    site.start_ladder()
    assert site.post("/own/alias", "Zoë", alias=" The  Bee ").status == 204
    assert dict(site.read("/contest")["names"])[site.logins["Zoë"]] == "The Bee"
    taken = ["the-bée", "Boris Quist", site.logins["Boris"], "Built-in fencer"]
    answers = {site.post("/own/alias", "Annika", alias=alias).text for alias in taken}
    assert answers == {'{"error":"that alias is not available."}'}
    assert [site.post("/own/alias", "Annika", alias=a).status for a in ("", "x" * 31)] == [400] * 2


def test_a_mind_that_is_too_slow_is_shown_its_faults_and_departures(site):
    run = site.start_ladder(time={"turn": 0.5, "request": 0, "bank": 0}, replays=2)
    site.connect("Annika")
    site.connect("Zoë").accepts = lambda message: not message.get("bouts")
    (version,) = versions_once(site, run, "Zoë", lambda versions: versions[0]["faults"])
    (late,) = version["faults"]
    assert (version["score"], late["kind"], late["is_void"]) == (None, "late", True)
    assert version["departures"] >= 1 and "no reply within" in late["message"]
    assert late["has_replay"]
    assert site.get(f"/runs/{run}/battles/{late['series']}/{late['battle']}", "Zoë").status == 200
    places = {place["entrant"]: place for place in site.read(f"/runs/{run}")["places"]}
    assert places[site.logins["Zoë"]]["departures"] >= 1
    eventually(lambda: forecast_of(site, "Zoë")["wait"] == "held back", seconds=60)
    assert site.read(f"/runs/{run}/own", "Annika")["versions"][0]["faults"] == []


def forecast_of(site, who):
    return (site.read("/own", who)["entrant"]["status"] or {}).get("forecast") or {"wait": None}


def test_the_site_says_who_is_connected_and_a_baseline_is_an_opponent(site):
    assert site.read("/own", "Zoë")["ladder"] == "stopped"
    run = site.start_ladder()
    site.connect("Zoë")
    eventually(lambda: forecast_of(site, "Zoë")["wait"] == "alone", seconds=60)
    options = {"deadline": None, "real_names": False}
    refused = site.post("/organiser/options", "organiser", baselines=["fencr"], **options)
    assert refused.status == 400 and "fencer" in refused.text
    site.post("/organiser/options", "organiser", baselines=["random"], **options)
    eventually(lambda: forecast_of(site, "Zoë")["wait"] == "resting", seconds=60)
    forecast = forecast_of(site, "Zoë")
    wait = datetime.fromisoformat(forecast["at"]) - datetime.now(UTC)
    assert forecast["opponent"] == "built-in random" and 800 < wait.total_seconds() < 902
    ranks = {(p["role"], p["rank"]) for p in site.read(f"/runs/{run}")["places"] if p["score"]}
    assert ranks == {("entrant", 1), ("baseline", None)}

    site.disconnect("Zoë")
    eventually(lambda: forecast_of(site, "Zoë")["wait"] is None, seconds=60)
    statuses = [each["status"] for each in site.read("/organiser", "organiser")["entrants"]]
    assert statuses[0]["last_seen"] and statuses[1:] == [None, None]


def test_a_versions_rating_is_its_own(site):
    run = site.start_ladder()
    site.connect("Annika")
    site.connect("Zoë", "pass")
    versions_once(site, run, "Zoë", lambda versions: versions[0]["score"])
    site.connect("Zoë")
    idle, fencer = versions_once(site, run, "Zoë", lambda v: len(v) == 2 and v[1]["score"])
    assert (idle["score"]["battles"], fencer["score"]["battles"]) == (8, 8)
    ratings = {p["entrant"]: p["rating"] for p in site.read(f"/runs/{run}")["places"]}
    for version in (idle, fencer):
        score = version["score"]
        gap = version["ratings"][-1]["elo"] - ratings[site.logins["Annika"]]["elo"]
        share = (score["wins"] + score["draws"] / 2 + 0.5) / 9
        assert 1 / (1 + 10 ** (-gap / 400)) == pytest.approx(share, abs=1e-3)
    assert len(site.read(f"/runs/{run}/own", "Annika")["versions"]) == 1


def test_a_refused_hand_in_says_why_and_keeps_the_earlier_one(site, tmp_path):
    kept = site.contest.hand_ins / site.logins["Zoë"]
    ran = tmp_path / "ran"
    code = f"open({str(ran)!r}, 'w')\n{PROJECT['mind.py']}"
    assert site.hand_in("Zoë", {"work.zip": zipped({"work/mind.py": code})}).status == 204
    for files, complaint in [
        ({"mind.py": "def ("}, "mind.py:1"),
        ({"notes.txt": ""}, "tournament.yaml"),
        ({"mind.py": "", "../rival/mind.py": ""}, "does not stay inside"),
        ({"a.zip": zipped({"../../mind.py": ""})}, "does not stay inside"),
        ({"a.zip": b"PK"}, "damaged"),
        ({f"{number}.py": "" for number in range(1001)}, "Too many files"),
        ({}, "tournament.yaml"),
    ]:
        refused = site.hand_in("Zoë", files)
        assert refused.status == 400 and complaint in refused.text
        assert str(tmp_path) not in refused.text
    settings.set_deadline(site.contest, datetime.now(UTC) - timedelta(seconds=1))
    assert "deadline has passed" in site.hand_in("Zoë", PROJECT).text
    assert sorted(site.contest.hand_ins.rglob("*")) == [kept, kept / "mind.py"]
    assert (kept / "mind.py").read_text() == code and not ran.exists()
    assert not list(site.contest.folder.glob(".upload*"))


def test_an_upload_is_refused_once_it_is_too_long_whatever_it_claims(site, monkeypatch):
    monkeypatch.setattr(visitors, "MOST_UPLOAD_BYTES", 1000)
    monkeypatch.setattr(visitors, "_PART_HEADER_BYTES", 0)
    body, headers = multipart({"mind.py": "#" * 2000})
    for sent in (body, iter([body])):  # The second is chunked, and has no length.
        response = post(site.viewer.port, "/api/own/hand-in", site.tokens["Zoë"], sent, headers)
        assert response.status == 413
    assert not site.contest.hand_ins.exists()


def test_a_revoked_entrant_is_marked_and_unranked(site):
    run = site.start_ladder()
    site.connect("Zoë")
    site.connect("Annika", "pass")
    versions_once(site, run, "Zoë", lambda versions: versions[0]["score"])
    assert site.read(f"/runs/{run}")["places"][0]["entrant"] == site.logins["Zoë"]
    entrants.revoke(site.contest, "Zoë Müller")
    places = [(p["entrant"], p["role"], p["rank"]) for p in site.read(f"/runs/{run}")["places"]]
    assert places[:2] == [
        (site.logins["Annika"], "entrant", 1),
        (site.logins["Zoë"], "revoked", None),
    ]
    rows = list(csv.DictReader(site.get(f"/runs/{run}/standings.csv").text.splitlines()))
    assert [row["status"] for row in rows] == ["rated", "revoked", "no battles"]


def test_the_rules_are_the_ladders_and_can_be_practised(site, tmp_path):
    assert site.read("/rules")["battles"] == 8
    (tmp_path / "mind.py").write_text(PROJECT["mind.py"])
    (tmp_path / "practice.json").write_text(site.get("/practice.json").text)
    results = vbattle.run(tmp_path / "practice.json", db=None)
    assert {each["faction"] for each in results.standings} == {"mine", "rival"}
    assert results.battles == 8
    with RunningContest(tmp_path / "other") as other:
        other.start_ladder(**{"factions.first.warriors.0.hp": 77})
        assert other.read("/rules")["setup"]["profiles"][0]["hp"] == 77


def test_the_commands_change_what_the_page_does(site):
    def command(*arguments):
        done = run_vbattle("contest", arguments[0], site.contest.folder, *arguments[1:])
        assert done.returncode == 0, done.stderr
        return done.stdout

    run = site.start_ladder()
    command("rename", "zoe-muller", "Zoe Miller")
    command("set", "--deadline", "2031-05-01T17:00+02:00")
    page = site.read("/own", "Zoë")
    assert page["entrant"]["person"]["name"] == "Zoe Miller"
    deadline = datetime.fromisoformat(page["options"]["deadline"])
    assert deadline == datetime(2031, 5, 1, 15, tzinfo=UTC)
    command("publish", "ladder", "--undo")
    (listed,) = json.loads(command("rounds", "--json"))["rounds"]
    assert (listed["key"], listed["public"], site.get(f"/runs/{run}").status) == (run, False, 404)
    assert site.tokens["organiser"] not in command("link", "--renew")
    assert site.get("/organiser", "organiser").status == 403


def test_an_entrant_hands_in_finds_a_fault_and_sees_the_next_version_apart(site, page, tmp_path):
    site.start_ladder(replays=2)
    page.goto(site.link("Zoë"))
    mind = page.get_by_role("region", name="Connection")
    expect(mind).to_contain_text("Never connected", **SLOW)
    mind.get_by_role("link", name="How to start").click()
    expect(page.get_by_role("region", name="Time limits")).to_contain_text("10 ms for each")
    expect(page.get_by_role("region", name="How to start")).to_contain_text(site.logins["Zoë"])
    page.get_by_role("link", name="Your page").click()

    (project := tmp_path / "my-mind").mkdir()
    hand_in = page.get_by_role("region", name="Hand-in")
    for code, answer in (
        ("def (", "mind.py:1"),
        (PROJECT["mind.py"], "Grading will start mind.py"),
    ):
        (project / "mind.py").write_text(code)
        hand_in.get_by_label("Hand in a folder").set_input_files(project)
        expect(hand_in).to_contain_text(answer, **SLOW)

    site.connect("Annika")
    site.connect("Zoë", "view.bout.number == 5 and view.tick > 0 and {}['oops']")
    faults = page.get_by_role("region", name="Faults")
    expect(faults).to_contain_text("KeyError", **SLOW)
    expect(mind).to_contain_text(re.compile(r"Next: \w+ \w+, in 15 minutes"), **SLOW)
    page.get_by_label("Only faults").check()
    battles = page.get_by_role("region", name="Battles").get_by_role("link")
    expect(battles).to_have_text(["Watch 0:5"])
    tick = re.search(r"tick (\d+)", faults.get_by_role("link").inner_text())[1]
    faults.get_by_role("link", name="Watch battle 0:5").click()
    expect(page.get_by_role("slider").first).to_have_value(tick, **SLOW)
    page.go_back()
    expect(page.get_by_label("Only faults")).to_be_checked()

    site.connect("Zoë", f"view.bout.number == 1 and int({MARKUP!r})")
    expect(faults).to_contain_text("Faults of version 2", **SLOW)
    expect(faults).to_contain_text("ValueError", **SLOW)
    assert "KeyError" not in faults.inner_text() and page.locator("img").count() == 0
    expect(battles).to_have_text(["Watch 1:1"])
    button(page, "Version 1").click()
    expect(faults).to_contain_text("KeyError")
    page.set_viewport_size({"width": 375, "height": 700})
    eventually(lambda: page.evaluate("document.documentElement.scrollWidth") == 375, seconds=10)


def test_an_organiser_grades_checks_publishes_and_deletes(site, page):
    site.hand_in("Zoë", {"tournament.yaml": "factions: {mine: {mind: fencer}}"})
    site.hand_in("Annika", {"mind.py": MIND.format("print('annika was here', flush=True)")})
    page.goto(site.link("organiser"))
    expect(page.get_by_role("region", name="Entrants")).to_contain_text("Boris Quist")
    button(page, "Grade 2 hand-ins").click()
    rounds = page.get_by_role("region", name="Rounds")
    expect(rounds.get_by_role("log")).to_contain_text("is private until", **SLOW)
    (run,) = (each["key"] for each in site.read("/contest", "organiser")["rounds"])
    assert site.read("/contest", "Zoë")["rounds"] == []
    assert site.get(f"/runs/{run}", "Zoë").status == 404

    page.once("dialog", lambda dialog: dialog.accept("Week 4"))
    button(page, "Rename").click()
    rounds.get_by_role("link", name="Week 4").click()
    page.get_by_role("link", name="Annika Lee").click()
    expect(page.get_by_role("region", name="Your log")).to_contain_text("annika was here")
    page.go_back()
    button(page, "Publish").click()
    expect(button(page, "Publish")).to_have_count(0)
    assert [each["name"] for each in site.read("/contest")["rounds"]] == ["Week 4"]

    grades = site.contest.folder / "grades" / f"{run}.csv"
    assert site.get(f"/runs/{run}/standings.csv", "organiser").body == grades.read_bytes()
    public, private = (
        list(csv.DictReader(text.splitlines()))
        for text in (site.get(f"/runs/{run}/standings.csv").text, grades.read_text("utf-8"))
    )
    assert list(public[0]) == list(private[0])
    assert [(row["status"], row["score"]) for row in public] == [
        ("graded", row["score"]) for row in private[:2]
    ]
    assert {row["name"] for row in public}.isdisjoint(NAMES)

    page.get_by_role("link", name="Organiser").click()
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").click()
    expect(rounds).to_contain_text("No ladder or round has started", **SLOW)
    assert not grades.exists() and not (site.contest.folder / "logs" / run).exists()
