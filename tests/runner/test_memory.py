"""Memory is never silently lost or mixed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import vbattle
from tests.support.runs import tournament, vbattle_command, write
from vbattle_recorder.store import Store
from vbattle_runner.minds import memories
from vbattle_runner.play import series
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner

MIND = """
import vbattle

class Bot(vbattle.Mind):
    stateless = {stateless}

    def decide(self, view):
        return "jab"

    def end(self, bout):
        self.memory["battles"] = self.memory.get("battles", 0) + 1
        {more}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(params=["sqlite", "postgres_url", "mariadb_url"])
def db(request):
    return "v.db" if request.param == "sqlite" else request.getfixturevalue(request.param)


def project(name=".", stateless=False, more="", **fields):
    Path(name).mkdir(exist_ok=True)
    Path(name, "mind.py").write_text(MIND.format(stateless=stateless, more=more))
    return write(Path(name), tournament("mind.py", "random", **{"battles": 10} | fields))


def counted(results, db="v.db"):
    with Store(db) as store:
        return store.recall(*results.memories)["battles"]


def test_minds_of_one_name_in_two_folders_each_have_their_own(db):
    ann, bob = project("ann"), project("bob", battles=3)
    counts = [counted(vbattle.run(file, db=db), db) for file in (ann, bob, ann, bob)]
    assert counts == [10, 3, 20, 6]


def test_two_classes_in_one_seat_each_have_their_own():
    class One(vbattle.Mind):
        def decide(self, view):
            self.memory["battles"] = self.memory.get("battles", 0) + (view.tick == 0)
            return "jab"

    class Other(One):
        pass

    runs = [vbattle.run(tournament(), minds={"a": kind}, db="v.db") for kind in (One, Other)]
    assert [counted(results) for results in runs] == [50, 50]


def test_a_project_keeps_its_memory_from_any_folder_and_when_it_is_moved(monkeypatch):
    vbattle.run(project("ann"), db="ann/v.db")
    shutil.move("ann", "moved")
    monkeypatch.chdir("moved")
    assert counted(vbattle.run("t.json", db="v.db")) == 20


def test_memory_from_before_it_had_a_home_goes_to_the_first_mind_of_its_name():
    ann, bob = project("ann"), project("bob", battles=3)
    vbattle.run(ann, db="v.db")
    with closing(sqlite3.connect("v.db")) as file:
        # As the migration leaves a database of version 0.1.0.
        file.executescript("DELETE FROM memory_owners; DELETE FROM series_memories")
    assert [counted(vbattle.run(file, db="v.db")) for file in (ann, bob)] == [20, 3]


def test_a_run_cannot_undo_what_another_has_written_meanwhile(db):
    file = project()
    with TournamentRunner(load_tournament(file)) as slow:
        slow.store_in(db)
        slow.on_series = lambda _: vbattle.run(file, db=db, battles=7)
        with pytest.raises(vbattle.VBattleError, match=r"has changed the memory 'a/mind\.py'"):
            slow.play()
    with Store(db) as store:
        assert store.recall("a/mind.py") == {"battles": 7}


def test_a_second_run_is_refused_while_the_first_is_changing_the_memory(monkeypatch):
    monkeypatch.setattr(memories, "_POLLING_SECONDS", 0.1)
    file = project(series=2)
    with TournamentRunner(load_tournament(file)) as first, Store("v.db") as store:
        batches = []
        first.on_batch = batches.append
        first.play()
        store.start(first.record.model_copy(update={"status": "running"}))
        store.write(batches.pop())
        homes = {"a/mind.py": "mind.py"}
        with pytest.raises(vbattle.VBattleError, match=f"run {first.record.key} is playing"):
            memories.RunMemories(store, homes, "second", lambda _: store.write(batches[0]))
    assert counted(vbattle.run(file, db="v.db")) == 20  # The first has stalled, as if killed.


def test_runs_that_only_read_a_memory_may_overlap():
    with TournamentRunner(load_tournament(tournament())) as one:
        one.store_in("v.db")
        one.on_series = lambda _: vbattle.run(tournament(), db="v.db")
        one.play()
    assert one.results.battles == 50


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_each_series_memory_is_stored_and_the_run_says_which_goes_on(folder, jobs):
    file = project(more="self.memory['seed'] = bout.seed", series=4)
    printed = vbattle_command("run", file, "--jobs", jobs, cwd=folder).stdout
    assert "memory 'a/mind.py'" in printed and "starts from that of series 3" in printed
    with Store("vbattle.db") as store:
        left = [store.series_memories(store.run().key, n)["a/mind.py"] for n in range(4)]
        assert store.recall("a/mind.py") == left[3]
    assert len({each["seed"] for each in left}) == 4
    vbattle_command("export", "--memory", "a", "--series", "1", "-o", "m.json", cwd=folder)
    assert json.loads(Path("m.json").read_text()) == left[1]


def test_a_stateless_mind_cannot_write_memory_in_several_jobs():
    file = project(stateless=True, battles=1000)
    with pytest.raises(vbattle.VBattleError, match=r"is `stateless`.*writes to its memory"):
        vbattle.run(file, db="v.db", jobs=2)
    assert counted(vbattle.run(file, db="v.db")) == 1000


def interrupted(file, monkeypatch):
    monkeypatch.setattr(series, "_BATCH_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        vbattle.run(file, db="v.db")
    Path("fixed").touch()


STOP_ONCE = (
    "if bout.number == 700 and not __import__('os').path.exists('fixed'): raise KeyboardInterrupt"
)


def test_a_stateless_minds_memory_survives_resuming(monkeypatch):
    file = project(stateless=True, more=STOP_ONCE, battles=1000)
    interrupted(file, monkeypatch)
    assert counted(vbattle.run(file, db="v.db", resume=True, jobs=2)) == 1000


def test_a_resumed_run_leaves_a_memory_to_the_run_that_has_since_changed_it(monkeypatch):
    file = project(more=STOP_ONCE, battles=1000)
    interrupted(file, monkeypatch)
    later = counted(vbattle.run(file, db="v.db", battles=5))
    resumed = vbattle.run(file, db="v.db", resume=True)
    with Store("v.db") as store:
        assert store.series_memories(resumed.run, 0) == {"a/mind.py": {"battles": 1000}}
    assert counted(resumed) == later


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("self.memory['q'] = {1: 5}", r"the key 1 in \['q'\]"),
        ("self.memory['q'] = [{'a': {None: 5}}]", r"the key None in \['q'\]\[0\]\['a'\]"),
        ("self.save = lambda: {'table': {2.5: 1}}", r"the key 2.5 in \['table'\]"),
    ],
)
def test_a_key_that_json_would_change_is_named(more, words):
    with pytest.raises(vbattle.VBattleError, match=words):
        vbattle.run(project(more=more))
