"""`q`, `phc`, `wolf` and `tersq`: learning, saving, and the user's own encoding and reward."""

import json
import re
import subprocess
import sys

import pytest

import vbattle
from tests.support.duels import (
    attack,
    declared,
    duel,
    rows,
    script,
    tournament,
    trained,
    warrior,
    win_rate,
)
from vbattle_minds.tabular.learner_file import SavedRow
from vbattle_minds.tabular.learners import Phc, QLearner, Tersq, Wolf
from vbattle_minds.tabular.q_table import QTable
from vbattle_world.seeds import Dice

LEARNERS = {"q": QLearner, "phc": Phc, "wolf": Wolf, "tersq": Tersq}
DUELLIST_CHOICES = ["jab", "swing", "bash", "guard", "parry", "rest", "wait"]
USER_CODE = """
import numpy as np

def state(view):
    return (view.enemy.doing, np.int64(view.me.hp // 50), [view.me.ep > 30])

def states(view):
    return view.me.states

def pacifism(view):
    before, view.scratch["hp"] = view.scratch.get("hp"), view.enemy.hp
    return 0 if before is None else view.enemy.hp - before

def endless(view):
    return float("inf")
"""


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "learned.json"


@pytest.fixture
def code(tmp_path):
    (tmp_path / "mine.py").write_text(USER_CODE)
    return tmp_path / "mine.py"


def frozen(learner, path, **options):
    return {"use": learner, "load": str(path), "frozen": True, **options}


def run_command(folder, *arguments):
    line = [sys.executable, "-m", "vbattle", *arguments]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_learner_learns_to_beat_random(saved, learner):
    trained(saved, {"use": learner}, battles=8000)
    assert win_rate(frozen(learner, saved), battles=1000, seed=2) > 0.8
    assert 0.4 < win_rate({"use": learner, "frozen": True}, battles=1000) < 0.6


def test_a_learner_learns_to_close_in_on_a_map(saved):
    fields = {"blue": script("rest"), "map": "glade", "stop": {"ticks": 300}}
    fields["reward"] = {"damage_dealt": 0.01}
    trained(saved, {"use": "wolf"}, battles=1500, **fields)
    before = win_rate({"use": "wolf", "frozen": True}, battles=100, **fields)
    assert win_rate(frozen("wolf", saved), battles=100, **fields) > max(0.8, before + 0.3)


@pytest.mark.parametrize("learner", LEARNERS)
def test_loading_loses_nothing_and_a_frozen_learner_stays_as_it_was(saved, learner):
    learned = trained(saved, {"use": learner}, battles=300)
    mind = LEARNERS[learner](frozen=True)
    mind.load(learned)
    duel("random", battles=300, seed=2, minds={"red": mind})
    assert json.loads(json.dumps(mind.save())) == learned


def test_a_loaded_learner_goes_on_learning(saved, tmp_path):
    first = trained(saved, {"use": "wolf"}, battles=100)
    second = trained(tmp_path / "more.json", {"use": "wolf", "load": str(saved)}, battles=100)
    assert second["updates"] > 1.5 * first["updates"]
    assert second["tables"] != first["tables"]


def test_each_series_starts_afresh(saved):
    one = trained(saved, {"use": "q"}, battles=200)["updates"]
    assert trained(saved, {"use": "q"}, battles=200, series=3)["updates"] < 1.3 * one


def test_export_writes_what_save_does(saved, tmp_path):
    played = tournament({"use": "tersq", "save": saved.name}, battles=200)
    (tmp_path / "train.json").write_text(json.dumps(played))
    run_command(tmp_path, "run", "train.json")
    run_command(tmp_path, "export", "--learned", "red", "-o", "exported.json")
    assert json.loads((tmp_path / "exported.json").read_text()) == json.loads(saved.read_text())
    assert not duel(frozen("tersq", tmp_path / "exported.json")).faults


def test_a_frozen_learner_splits_over_jobs(saved):
    trained(saved, {"use": "wolf"}, battles=500)
    alone, split = (duel(frozen("wolf", saved), battles=400, jobs=jobs) for jobs in (1, 2))
    assert alone.digest == split.digest
    assert alone.standing("red")["method"] == "wilson"


def test_a_learner_keeps_a_table_for_each_kind_of_warrior(saved):
    played = tournament({"use": "q", "save": str(saved)}, battles=20)
    played["factions"]["red"]["warriors"] += [warrior(poke=attack(3, 1)), "duellist"]
    assert not vbattle.run(played).faults
    tables = json.loads(saved.read_text())["tables"]
    assert tables["pupil"]["choices"] == ["poke", "rest", "wait"]
    assert tables["duellist"]["choices"] == DUELLIST_CHOICES


def test_the_users_encoding_survives_the_file(saved, code):
    encoding = f"{code}:state"
    learned = trained(saved, {"use": "q", "encoding": encoding}, battles=1500)
    assert ["swing", 1, [True]] in [row["state"] for row in rows(learned, "duellist")]
    assert win_rate(frozen("q", saved, encoding=encoding), battles=300) > 0.7


def test_the_users_reward_replaces_the_result(saved, code):
    trained(saved, {"use": "q", "reward": f"{code}:pacifism"}, script("rest"), battles=100)
    verbs = {verb for _, verb in declared(frozen("q", saved), stop={"ticks": 200})}
    assert verbs
    assert not verbs & {"jab", "swing", "bash"}


@pytest.mark.parametrize(
    ("option", "function", "message"),
    [
        ("encoding", "states", "a state is a finite number, a string or a tuple of them, not froz"),
        ("reward", "endless", "a reward must be a finite number, not inf"),
    ],
)
def test_a_function_that_returns_nonsense_is_named_at_once(code, option, function, message):
    with pytest.raises(vbattle.VBattleError, match=f"(?s)battle 0:0, tick 0.*{message}"):
        duel({"use": "q", option: f"{code}:{function}"})


def test_tersq_tries_each_quota_then_draws_by_results_then_keeps_the_best():
    used, last_verbs = [], set()

    class Recorded(Tersq):
        def decide(self, view):
            order = super().decide(view)
            if view.bout.number >= 3600:
                last_verbs.add(order.verb)
            return order

        def end(self, bout):
            before = self.learning.quotas
            super().end(bout)
            used.extend(i for i, quota in enumerate(self.learning.quotas) if quota != before[i])

    # Taking the best action wins three times in four, and never taking it never does.
    gambler = warrior(hp=1, lunge=attack(1, 1, hit=0.75))
    mind = Recorded(quotas=[0, 1, 0.5], tentative=600, adjustment=3600, actions=["lunge", "wait"])
    killer = warrior(hp=1, name="killer", daze=attack(1, 0, stun=5), slay=attack(1, 1))
    duel("random", script("daze", "slay"), gambler, killer, battles=4000, minds={"red": mind})
    assert used[:600] == [0, 1, 2] * 200
    shares = [used[600:3600].count(quota) / 3000 for quota in range(3)]
    assert shares == pytest.approx([0, 2 / 3, 1 / 3], abs=0.05)
    assert last_verbs == {"lunge"}
    assert sum(quota["battles"] for quota in mind.save()["quotas"]) == 3600


def test_tersq_takes_the_best_by_its_quota_and_the_rest_by_rank():
    table, rng, mind = QTable(list("abcde")), Dice(1), Tersq(quotas=[0.4])
    table.load([SavedRow(state=0, values=[-5, 3, 100, -0.1, 7])])
    picks = [mind.learning.pick(table, 0, 0b11011, rng, 0) for _ in range(30_000)]
    shares = [picks.count(choice) / len(picks) for choice in range(5)]
    assert shares == pytest.approx([0.1, 0.3, 0, 0.2, 0.4], abs=0.01)


def test_a_learner_shows_its_values_in_kept_battles(saved):
    notes = []

    class Recorded(Wolf):
        def end(self, bout):
            notes.extend(bout.notes)

    learned = trained(saved, {"use": "wolf"}, battles=200, reward={"damage_dealt": 1})
    mind = Recorded(frozen=True)
    mind.load(learned)
    duel("random", replays=1, minds={"red": mind})
    values = rows(learned, "duellist")[0]["values"]  # Those of the state in which a duel starts.
    assert max(values) > 1
    expected = dict(zip(DUELLIST_CHOICES, values, strict=True))
    assert notes[0].values == pytest.approx(expected, abs=1e-4)


def test_a_saved_state_that_was_rewritten_as_a_float_is_the_same_state(tmp_path):
    file = tmp_path / "q.json"
    vbattle.run("duel", battles=300, set={"factions.red.mind": {"use": "q", "save": str(file)}})
    frozen = {"factions.red.mind": {"use": "q", "load": str(file), "frozen": True}}
    digest = vbattle.run("duel", battles=20, set=frozen).digest
    floats, count = re.subn(r'("state": \d+)', r"\1.0", file.read_text())
    file.write_text(floats)
    assert count and vbattle.run("duel", battles=20, set=frozen).digest == digest
