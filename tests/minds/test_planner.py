"""`planner`: its plans, its replanning and its solver."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import vbattle
from tests.minds.small_assault import GAP, RAID, WALL, Recorded, play
from tests.support.manual import Page
from vbattle_minds.planner import solver
from vbattle_minds.planner.options import PlannerOptions

CLOSING = {"changes": [{"cells": [GAP], "terrain": "rock", "tick": 10}]}


def python_solver(code):
    return f"{shlex.quote(sys.executable)} -c {shlex.quote(code)} {{problem}} {{plan}}"


def solver_that_answers(plan):
    return python_solver(f"import sys; open(sys.argv[2], 'w').write({plan!r})")


def verbs(plan):
    return [sorted(task.verb for task in phase.tasks) for phase in plan.phases]


def failed_places(plan):
    return {task.place for each in plan.phases for task in each.tasks if task.outcome == "failed"}


def won(results):
    return results.standing("red")["wins"] == results.battles


def test_platoons_wait_at_their_own_ways_in_and_then_go_in_together(tmp_path):
    assert won(play(tmp_path))
    (plan,) = Recorded.plans
    assert verbs(plan) == [["move"] * 2, ["breach"], ["assault"] * 2, ["clear"] * 2, ["secure"] * 2]
    starts = [phase.started for phase in plan.phases[:4]]  # It is won before the last.
    assert starts == sorted(starts)
    assert {task.outcome for phase in plan.phases[:3] for task in phase.tasks} == {"done"}
    assert plan.phases[1].tasks[0].cells == [WALL]
    for task in plan.phases[0].tasks:
        rows = [row for _, row in Recorded.cells[task.unit, starts[2]]]
        assert max(rows) <= 6 if task.place == "gap-1" else min(rows) >= 8


def test_the_troops_follow_another_solvers_plan(tmp_path):
    first_leg = (
        "import re, sys; leg = re.search('leg (start-1 [^)]+)', open(sys.argv[1]).read())[1]"
    )
    answer = "open(sys.argv[2], 'w').write('; one step\\n0.0: (MOVE p1-left-1 %s) [1]' % leg)"
    play(tmp_path, changes={"stop.ticks": 200}, solver=python_solver(f"{first_leg}; {answer}"))
    assert verbs(Recorded.plans[0]) == [["move"]]
    left, right = [cells for (_, tick), cells in Recorded.cells.items() if tick == 190]
    assert min(column for column, _ in left) > 5 > max(column for column, _ in right)


def test_the_planner_plans_again_when_a_way_is_closed(tmp_path):
    assert won(play(tmp_path, changes=CLOSING))
    first, second = Recorded.plans
    assert second.cause.endswith("gap-1 closed")
    assert failed_places(first) == {"gap-1"}
    assaults = [task for each in second.phases for task in each.tasks if task.verb == "assault"]
    assert [WALL in task.route for task in assaults] == [True, True]


@pytest.mark.parametrize(("ways", "way", "fort", "plans"), [(5, "way5", 5, 1), (6, "way4", 1, 2)])
def test_a_closed_way_needs_a_new_plan_only_if_there_is_another(tmp_path, ways, way, fort, plans):
    closing = [{"place": way, "terrain": "rock", "tick": 100}]
    changes = {"map.ways": ways, "map.seed": fort, "stop.ticks": 450, "changes": closing}
    play(tmp_path, "assault", changes)
    assert len(Recorded.plans) == plans
    assert failed_places(Recorded.plans[0])


def test_the_planner_can_be_told_to_keep_to_its_plan(tmp_path):
    play(tmp_path, changes=CLOSING, replan=False)
    (plan,) = Recorded.plans
    assert failed_places(plan) == {"gap-1"}
    assert plan.phases[2].started


def test_ground_under_fire_is_crossed_under_smoke(tmp_path):
    play(tmp_path, "patrol", {"map.height": 17, "map.places.camp.around": [17, 8]})
    assert verbs(Recorded.plans[0]) == [["move"], ["lay smoke"], ["move"], ["secure"]]
    assert "smoke" in [order.verb for order in Recorded.orders]


@pytest.mark.parametrize(
    ("mission", "scenario", "objective"),
    [
        ("assault", "assault", None),
        ("defend", "outpost", {"kind": "defend", "place": "flag", "ticks": 450}),
        ("reconnoitre", "patrol", None),
        ("secure", "outpost", None),
        ("destroy", "skirmish", None),
        ("survive", "outpost", {"kind": "survive", "ticks": 450}),
        ("escort", "escort", None),
    ],
)
def test_the_planner_infers_and_wins_each_kind_of_mission(tmp_path, mission, scenario, objective):
    changes = {"sides.0.objective": objective} if objective else {}
    assert won(play(tmp_path, scenario, changes | {"swap_sides": False}))
    assert Recorded.plans[0].cause == f"the mission is to {mission}"
    assert all(plan.phases for plan in Recorded.plans)


def test_reinforcements_are_bought_and_join_the_platoons(tmp_path):
    play(tmp_path, "flag", {"swap_sides": False})
    recruits = {warrior for warrior, tick in Recorded.arrivals.items() if tick > 0}
    assert 5 < len(recruits) <= sum(order.verb == "recruit" for order in Recorded.orders)
    plan = Recorded.plans[-1]
    in_time = {warrior for warrior in recruits if Recorded.arrivals[warrior] <= plan.made}
    assert set() < in_time <= set().union(*plan.groups.values())


def test_in_a_race_for_a_place_no_order_holds_anyone_back(tmp_path):
    play(tmp_path, "flag", {"swap_sides": False})
    tasks = [task for plan in Recorded.plans for phase in plan.phases for task in phase.tasks]
    assert {"move", "assault"} <= {task.verb for task in tasks}
    assert {order.verb for order in Recorded.orders} == {"recruit", "wait"}


def test_with_no_race_the_company_and_its_recruits_are_led_to_the_place(tmp_path):
    play(tmp_path, "flag", {"swap_sides": False, "sides.1.objective": "kill", "stop.ticks": 40})
    in_time = {warrior for warrior, tick in Recorded.arrivals.items() if tick <= 30}
    assert any(Recorded.arrivals[warrior] > 0 for warrior in in_time)
    assert in_time <= {order.to for order in Recorded.orders if order.verb in ("move", "hold")}


def test_a_squad_with_its_own_commander_is_ordered_as_a_whole(tmp_path):
    assert won(play(tmp_path, changes={"factions.red.units.1.commander": "captain"}))
    right = max(unit for unit, _ in Recorded.cells)
    assert {order.to for order in Recorded.orders} == {None, 0, 1, 2, 3, right}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"solver": python_solver("pass")}, "the solver found no plan,"),
        ({"solver": solver_that_answers("(fly p2-right)")}, "'fly p2-right', which is no action"),
        ({"solver": solver_that_answers("")}, "plan is empty"),
    ],
)
def test_without_a_plan_the_planner_says_so_and_plays_as_captain(tmp_path, caplog, options, cause):
    results = play(tmp_path, **options)
    (plan,) = Recorded.plans
    assert cause in plan.cause
    assert cause in caplog.text
    assert results.digest == vbattle.run(RAID, set={"factions.red.commander": "captain"}).digest


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"solver": python_solver("import time; time.sleep(9)"), "seconds": 0.1}, "in 0.1 seconds"),
        ({"solver": python_solver("raise SystemExit('no memory')")}, "status 1: 'no memory'"),
    ],
)
def test_a_solver_that_fails_is_a_fault(options, cause):
    results = vbattle.run(RAID, set={"factions.red.commander": {"use": "planner", **options}})
    [fault] = results.faults
    assert (fault["faction"], fault["count"]) == ("red", results.battles)
    assert cause in fault["message"]


@pytest.mark.parametrize(
    ("solver", "cause"), [("./nothing {problem}", "did not start"), (None, "'plan' extra")]
)
def test_a_missing_solver_stops_the_run(monkeypatch, solver, cause):
    monkeypatch.setattr("vbattle_minds.planner.solver.find_spec", lambda _: None)
    commander = {"use": "planner", "solver": solver, "seconds": 7}  # So no plan is cached.
    with pytest.raises(vbattle.VBattleError, match=cause):
        vbattle.run(RAID, set={"factions.red.commander": commander})


def test_a_solver_must_be_given_the_problem(tmp_path):
    with pytest.raises(vbattle.InputError, match=r"solver: .*needs \{problem\}"):
        play(tmp_path, solver="downward domain.pddl")


def test_the_written_pddl_is_solved_by_pyperplan_which_is_never_imported(tmp_path):
    play(tmp_path, pddl=str(tmp_path / "out"))
    problem, domain = sorted((tmp_path / "out").iterdir())
    subprocess.run([sys.executable, "-m", "pyperplan", "-s", "gbf", domain, problem], check=True)
    assert "(breach " in Path(f"{problem}.soln").read_text()
    assert "pyperplan" not in sys.modules


def test_notes_lanes_and_solving_afresh_change_nothing(tmp_path):
    def digest(changes, **more):
        settings = {"factions.red.commander": "planner"} | CLOSING | changes
        return vbattle.run(RAID, set=settings, battles=2, **more).digest

    first = digest({"replays": "all"}, db=tmp_path / "results.db")
    solver._run_solver.cache_clear()
    assert digest({"replays": 0, "lanes": 2}) == first


def test_the_manual_has_every_option():
    documented = {row[0].strip("`") for row in Page("docs/reference/planner.md").rows("Option")}
    assert documented == set(PlannerOptions.model_fields)
