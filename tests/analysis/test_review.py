"""Plans on notes, and the after-action review of `vbattle report`."""

import json
import re
from pathlib import Path

import pytest
from pydantic import ValidationError

from tests.support.paths import ROOT
from tests.support.simulated_run import ALICE, SimulatedBroker
from tests.support.viewer_battles import DRILL, plan_commander, platoons
from vbattle import run
from vbattle_recorder.store import Store
from vbattle_schemas.events import describe_all
from vbattle_schemas.records.plans import Plan

MARKUP = "[red]<img src=x>\x1b[2J"


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def stored(tournament):
        Path("fight.json").write_text(json.dumps(tournament))
        results = run("fight.json", db="vbattle.db")
        with Store("vbattle.db") as store:
            return results, store.replay(store.run().key, 0, 0)

    return stored


def deaths(replay, seats):
    events = describe_all(replay.setup, replay.events.tolist())
    return [e["tick"] for e in events if e["kind"] == "death" and e["actor"] in seats]


def phase(name, started, *tasks):
    return {"name": name, "started": started, "tasks": list(tasks)}


def test_the_example_in_the_manual_is_reviewed_as_it_is_shown(tmp_path, monkeypatch, vbattle):
    manual = (ROOT / "docs/guides/review.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    results = run("company", battles=2, set={"factions.red.commander": DRILL}, db="vbattle.db")
    assert not results.faults
    [shown] = re.findall(r"```text\n(.*?)```", manual, re.DOTALL)
    assert " ".join(shown.split()) in " ".join(vbattle("report").replace("─", "").split())


def test_losses_fall_in_the_phase_that_was_under_way(play, vbattle):
    first, *_, last = deaths(play(platoons(plan_commander()))[1], range(6))
    assert first + 2 < last
    task = {"unit": 13, "verb": "hold"}
    planned = {"made": 2, "phases": [phase("a", 5, task), phase("b", None), phase("c", None)]}
    broken = {
        "made": 2,
        "phases": [
            phase("a", 5, task | {"outcome": "failed", "ended": first}),
            phase("b", None),
            phase("c", first),
        ],
    }
    fall_back = {"made": last - 1, "cause": "no way in"}
    _, replay = play(platoons(plan_commander((5, planned), (first, broken), (last - 1, fall_back))))

    red, blue = json.loads(vbattle("report --json"))["review"]["sides"]
    end = int(replay.events[-1, 0])
    assert [(p["made"], p["ended"], p["cause"]) for p in red["plans"]] == [
        (2, last - 1, ""),
        (last - 1, end, "no way in"),
    ]
    phases = red["plans"][0]["phases"]
    assert [(p["started"], p["ended"]) for p in phases] == [
        (5, first),
        (None, None),
        (first, last - 1),
    ]
    assert phases[0]["tasks"][0].items() >= {"name": "left", "outcome": "failed"}.items()
    assert [p["name"] for p in red["periods"]] == ["no plan", "waiting", "a", "c", "no plan"]
    whole, left, right = red["losses"]
    death_ticks = deaths(replay, range(6))
    between = len(death_ticks) - death_ticks.count(first) - death_ticks.count(last)
    assert whole["by_period"] == [0, 0, death_ticks.count(first), between, death_ticks.count(last)]
    assert (left["lost"], right["lost"]) == (
        len(deaths(replay, range(3))),
        len(deaths(replay, range(3, 6))),
    )
    assert (
        sum(red["enemy_losses"]) == blue["losses"][0]["lost"] == len(deaths(replay, range(6, 12)))
    )


def test_a_battle_with_no_plan_is_reviewed_when_it_is_named(play, vbattle):
    _, replay = play(platoons(plan_commander()))
    assert json.loads(vbattle("report --json"))["review"] is None
    red, _ = json.loads(vbattle("report --json --battle 0:0"))["review"]["sides"]
    assert 3 < len(red["periods"]) <= 8
    assert sum(red["losses"][0]["by_period"]) == len(deaths(replay, range(6))) > 0
    assert "Losses up to tick" in vbattle("report --battle 0")
    assert "has no battle 0:7" in vbattle("report --battle 7", status=2)
    assert "--csv" in vbattle("report --battle 0 --csv", status=2)


def test_a_warrior_counts_in_the_last_group_that_it_was_put_in(play, vbattle):
    first = {"made": 0, "groups": {"van": [0, 1, 2], "gone": [3]}}
    second = {"made": 1, "groups": {"rear": [2, 3, 4, 7, 999]}}
    _, replay = play(platoons(plan_commander((0, first), (1, second))))
    groups = json.loads(vbattle("report --json"))["review"]["sides"][0]["losses"][3:]
    assert [(group["name"], group["warriors"], group["lost"]) for group in groups] == [
        ("van", 2, len(deaths(replay, {0, 1}))),
        ("rear", 3, len(deaths(replay, {2, 3, 4}))),
    ]


def test_odd_plans_are_shown_as_text_and_change_no_battle(play, vbattle, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    tasks = [{"unit": unit, "verb": MARKUP, "place": MARKUP} for unit in (-5, 0, 999, MARKUP)]
    phases = [phase(MARKUP, 10**8, *tasks) | {"signal": MARKUP}, phase("early", 0), phase("", 0)]
    plain, _ = play(platoons(plan_commander()))
    odd, _ = play(platoons(plan_commander((3, {"made": 10**8, "cause": MARKUP, "phases": phases}))))
    assert (odd.digest, odd.faults) == (plain.digest, [])
    printed = vbattle("report --html")
    assert "Plan 1, at tick 3: [red]<img src=x>" in printed
    assert "unit 999" in printed and "\x1b" not in printed
    page = Path("report.html").read_text("utf-8")
    assert "&lt;img src=x&gt;" in page and "<img" not in page


def test_a_misspelt_key_is_named_in_the_note(play):
    _, replay = play(
        platoons(plan_commander((0, {"made": 0, "phases": [{"name": "a", "start": 0}]})))
    )
    assert any("phases.0.start" in note.text for note in replay.notes)


def test_a_plan_is_limited_as_a_whole():
    task = {"unit": 0, "verb": "move", "route": [(0, 0)] * 1000}
    Plan(made=0, phases=[phase("a", 0, *[task] * 20)])
    with pytest.raises(ValidationError, match="at most 20,000"):
        Plan(made=0, phases=[phase("a", 0, *[task] * 20)], groups={"van": [1]})


@pytest.mark.parametrize("encoding", ["json", "msgpack"])
def test_a_remote_commander_reports_the_same_plans(play, encoding):
    _, local = play(platoons(DRILL))
    table = SimulatedBroker()
    table.serve("alice", DRILL, encoding=encoding)
    table.play(platoons(ALICE))
    local_plans, remote_plans = (
        [(note.tick, note.plan) for note in replay.notes if note.plan]
        for replay in (local, table.batches.replays[0])
    )
    assert remote_plans == local_plans
    assert (
        local_plans[0][1].phases[0].tasks[0].outcome is None
    )  # Later changes leave a note as it was.
    assert any(task.outcome for _, plan in local_plans for one in plan.phases for task in one.tasks)
