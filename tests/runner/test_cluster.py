"""Runs on a real Dask scheduler, with workers in processes of their own."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import vbattle
from tests.support.dask_cluster import worker
from tests.support.learner_project import project, stored, summary
from tests.support.runs import tournament, write
from tests.support.waiting import eventually
from vbattle_launch.servers import free_port
from vbattle_runner import tournament_runner
from vbattle_runner.workers.cluster import pool, task

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The user's folder, which is moved away before any worker hears of it."""
    folder, pack = tmp_path / "home", pool.pack

    def pack_and_hide(job):
        bundle = pack(job)
        folder.rename(tmp_path / "hidden")
        return bundle

    folder.mkdir()
    monkeypatch.setattr(pool, "pack", pack_and_hide)
    return folder


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_learners_outlive_the_loss_of_a_worker(cluster, home, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(tournament_runner, "SAVE_SECONDS", 0)
    file = project(home, lanes=2)
    unbroken = vbattle.run(file, db=tmp_path / "unbroken.db")
    (stalled := tmp_path / "stalled").mkdir()
    with (
        ThreadPoolExecutor() as threads,
        worker(cluster, tmp_path, LEARNER_STALL=str(stalled)) as doomed,
    ):
        eventually(lambda: "Registered to" in (tmp_path / "worker.log").read_text())
        playing = threads.submit(vbattle.run, file, db=tmp_path / "v.db", cluster=cluster)
        eventually(lambda: playing.done() or list(stalled.iterdir()))
        doomed.kill()
        results = playing.result(180)
    assert "goes on from battle 256, as its worker was lost" in caplog.text
    assert "did not go as" not in caplog.text
    assert summary(results) == summary(unbroken)
    assert stored(tmp_path / "v.db") == stored(tmp_path / "unbroken.db")
    [job] = stalled.iterdir()
    eventually(lambda: is_gone(int(job.name)))


def test_maps_parameters_packages_and_classes_reach_the_workers(cluster, home, monkeypatch):
    class Idler(vbattle.Mind):
        stateless = True

        def decide(self, view):
            return "rest"

    (home / "minds" / "drill").mkdir(parents=True)
    (home / "minds" / "drill" / "__init__.py").write_text("from .steps import choose\n")
    (home / "minds" / "drill" / "steps.py").write_text(
        "def choose(view): return view.dice.choice(view.choices)\n"
    )
    (home / "minds" / "cadet.py").write_text(
        "import drill, vbattle\n"
        "class Cadet(vbattle.Mind):\n"
        "    stateless = True\n"
        "    def decide(self, view): return drill.choose(view)\n"
    )
    (home / "games").mkdir()
    (home / "games" / "yard.txt").write_text(". . . .\n . . . .\n. . . .\n")
    training = tournament({"use": "q", "save": "../q.json"}, "random", map="yard.txt")
    vbattle.run(write(home / "games", training))
    veteran = {"use": "q", "frozen": True, "load": str(home / "q.json")}
    fields = {"map": "yard.txt", "battles": 90, "pairing": "round_robin", "stop": {"ticks": 60}}
    file = write(home / "games", tournament("../minds/cadet.py", veteran, "random", **fields))
    here = vbattle.run(file, minds={"c": Idler})
    there = vbattle.run(file, minds={"c": Idler}, cluster=cluster)
    assert not there.faults
    assert summary(there) == summary(here)


def test_a_minds_failure_on_a_worker_is_reported(cluster, tmp_path):
    with pytest.raises(vbattle.VBattleError, match=r"on the cluster: .*'fireball' was refused"):
        vbattle.run(project(tmp_path, series=1), cluster=cluster, strict=True)


def test_another_version_is_refused_at_once_and_by_a_worker_that_joins_later(cluster, monkeypatch):
    monkeypatch.setattr(pool, "version_tag", lambda: "vBattle 9 (rules 9)")
    for _ in range(2):
        with pytest.raises(vbattle.VBattleError, match="Install the same vBattle") as refusal:
            vbattle.run("duel", cluster=cluster)
        assert f"has {task.version_tag()}, and this machine has vBattle 9" in str(refusal.value)
        monkeypatch.setattr(pool.ClusterPool, "_check_versions", lambda self: None)


def test_a_missing_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(pool, "_CONNECT_SECONDS", 0.3)
    with pytest.raises(vbattle.VBattleError, match=r"scheduler at .* cannot be reached"):
        vbattle.run("duel", cluster=f"127.0.0.1:{free_port()}")
    with pytest.raises(vbattle.InputError, match="not a Dask scheduler's address"):
        vbattle.run("duel", cluster="127.0.0.1:port")
