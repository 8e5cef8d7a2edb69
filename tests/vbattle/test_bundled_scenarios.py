"""The bundled scenarios, and the built-in minds that play them."""

import pytest
from click.testing import CliRunner

import vbattle
from tests.support.manual import Page
from vbattle.cli import program

SCENARIOS = ["bridge", "skirmish", "flag", "siege", "escort", "alliances", "company", "melee"]
SCENARIOS += ["partners", "warbands"]


def red_win_rate(source, changes, battles):
    results = vbattle.run(source, set=changes, battles=battles, seed=5, strict=True)
    return results.standing("red")["wins"] / battles


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_is_decided_with_no_faults_and_verifies(scenario, tmp_path):
    db = tmp_path / "results.db"
    results = vbattle.run(scenario, battles=1 if scenario == "melee" else 4, db=db)
    assert results.faults == []
    assert any(standing["wins"] for standing in results.standings)
    verified = CliRunner().invoke(program, ["verify", "--db", str(db)])
    assert verified.exit_code == 0, verified.output


@pytest.mark.parametrize("scenario", ["flag", "company"])
def test_notes_and_lanes_change_nothing(scenario):
    changes = [{"replays": 0}, {"replays": "all"}, {"lanes": 3}]
    assert len({vbattle.run(scenario, battles=4, set=each).digest for each in changes}) == 1


@pytest.mark.parametrize(("better", "worse"), [("soldier", "novice"), ("veteran", "soldier")])
def test_each_grade_beats_the_one_below(better, worse):
    minds = {"factions.red.mind": better, "factions.blue.mind": worse}
    assert red_win_rate("skirmish", minds, 100) >= 0.7


def test_a_captain_is_worth_having():
    assert red_win_rate("company", {"factions.blue": {"mind": "soldier"}}, 20) >= 0.65


@pytest.mark.parametrize("grade", ["novice", "soldier", "veteran"])
def test_a_grade_fights_without_a_map(grade):
    band = ["swordsman", "crossbowman", "healer", "sapper", "lord"]
    red = {"warriors": band, "mind": grade, "commander": "captain"}
    assert red_win_rate({"factions": {"red": red, "blue": {"warriors": band}}}, {}, 50) >= 0.9


def test_neither_side_of_a_mirrored_map_is_favoured():
    minds = {"factions.red.mind": "veteran", "factions.blue.mind": "veteran", "swap_sides": False}
    assert 0.44 < red_win_rate("skirmish", minds, 1000) < 0.56


@pytest.mark.parametrize("buyer", [{"mind": "novice"}, {"mind": "novice", "commander": "captain"}])
def test_reinforcements_are_bought(buyer):
    shop = {"warriors": ["swordsman", "archer", "healer"], "points": 100}
    red = {"warriors": ["archer"], "reinforcements": shop, **buyer}
    blue = {"warriors": [{"warrior": "swordsman", "count": 4}], "mind": "novice"}
    assert red_win_rate({"map": "glade", "factions": {"red": red, "blue": blue}}, {}, 20) >= 0.9


def test_the_commander_in_the_manual_runs(tmp_path):
    [example] = Page("docs/reference/battlefield.md").blocks("python")
    (tmp_path / "hammer.py").write_text(example)
    changes = {"factions.red.commander": str(tmp_path / "hammer.py")}
    results = vbattle.run("company", battles=2, set=changes, strict=True)
    assert results.digest != vbattle.run("company", battles=2).digest
    assert results.standing("red")["draws"] == 0
