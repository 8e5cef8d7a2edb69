"""A result counts only battles that were fought."""

from contextlib import nullcontext

import pytest

import vbattle
from tests.support.runs import tournament, vbattle_command, write
from vbattle_analysis.scores import standings
from vbattle_recorder.store import Store
from vbattle_schemas.records.results import Outcome

MIND = """
import vbattle

class Bot(vbattle.Mind):
    stateless = {stateless}

    def decide(self, view):
        return {answer}
"""


@pytest.fixture
def write_mind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda answer, stateless=True: (tmp_path / "mind.py").write_text(
        MIND.format(answer=answer, stateless=stateless)
    )


@pytest.mark.parametrize("stateless", [True, False])
def test_there_is_no_verdict_on_a_mind_that_always_raises(write_mind, tmp_path, stateless):
    write_mind("1 / 0", stateless)
    done = vbattle_command("compare", "mind.py", "random", "--json", cwd=tmp_path, status=1)
    assert not done.stdout and "fails at every decision" in done.stderr
    assert "ZeroDivisionError" in done.stderr


@pytest.mark.parametrize("answer", ["1 / 0", "None", "'dance'"])
@pytest.mark.parametrize(("battles", "jobs"), [(1, 1), (6, 2), (100_000, 1)])
def test_a_mind_that_never_gives_an_order_stops_the_run(write_mind, answer, battles, jobs):
    write_mind(answer)
    with pytest.raises(vbattle.VBattleError, match="a fails at every decision"):
        vbattle.run(tournament("mind.py", "random", battles=battles), jobs=jobs, db="v.db")
    with Store("v.db") as store:
        assert (store.run().status, store.battles_done(store.run().key)) == ("stopped", 0)


def test_once_it_is_fixed_the_run_ends_as_an_unbroken_one(write_mind, tmp_path):
    write_mind("'jab' if view.bout.number < 238 else 1 / 0")
    file = write(tmp_path, tournament("mind.py", "random", battles=1500))
    assert "--resume" in vbattle_command("run", file, cwd=tmp_path, status=1).stderr
    write_mind("'jab'")
    resumed = vbattle.run(file, db="vbattle.db", resume=True)
    assert (resumed.digest, resumed.faults) == (vbattle.run(file).digest, [])


@pytest.mark.parametrize(
    "answer", ["'jab' if view.tick else 1 / 0", "'dance' if view.bout.number else 'jab'"]
)
def test_a_mind_that_only_makes_mistakes_plays_on(write_mind, answer):
    write_mind(answer)
    results = vbattle.run(tournament("mind.py", "random", battles=600, lanes=300))
    assert results.battles == 600 and results.faults[0]["count"] >= 600


def test_standings_rank_by_points_with_a_draw_as_half():
    records = {"steady": (2, 0, 18), "gambler": (3, 7, 10), "equal": (11, 9, 0)}
    outcomes = [
        Outcome(0, (name, "other"), winners, losers, battles)
        for name, record in records.items()
        for (winners, losers), battles in zip([(1, 2), (2, 1), (0, 0)], record, strict=True)
    ]
    scores = standings(outcomes)
    assert list(scores) == ["equal", "steady", "other", "gambler"]
    assert scores["equal"].share_of_points == scores["steady"].share_of_points == 0.55


@pytest.mark.parametrize(
    ("answer", "stops"), [("1 / 0", True), ("['jab'][self.lean > 0.5]", False)]
)
def test_an_evolution_stops_only_if_a_whole_generation_fails(write_mind, tmp_path, answer, stops):
    write_mind(answer)
    with (tmp_path / "mind.py").open("a") as file:
        file.write("    def __init__(self, lean=0.1):\n        self.lean = lean\n")
    sizes = {"generations": 2, "population": 8, "battles": 2, "judge_battles": 2, "seed": 1}
    with pytest.raises(vbattle.VBattleError, match="in every trial") if stops else nullcontext():
        assert vbattle.evolve("mind.py", tune="lean=0..1.0", **sizes).options["lean"] <= 0.5
