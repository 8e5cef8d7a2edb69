"""A full disk, a lock, Ctrl-C, a second run, and passwords."""

import json
import signal
import sqlite3
import sys
from contextlib import ExitStack, closing

import pytest

import vbattle
from tests.support.learner_project import checkpoints, project, stored, summary, vbattle_process
from tests.support.runs import tournament, write
from tests.support.waiting import eventually
from vbattle_launch.servers import free_port
from vbattle_recorder.background import BackgroundSink
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")

SHORT_TIMEOUTS = """
from vbattle_recorder.background import BackgroundSink
from vbattle_recorder.store import Store
BackgroundSink.__init__.__kwdefaults__["patience"] = 0.2
Store.__init__.__kwdefaults__["timeout"] = 0.2
"""
SMALL_DISK = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
"""
EARLY_CTRL_C = """
import os, signal, sys
if "--multiprocessing-fork" in sys.orig_argv:
    try:
        os.mkdir("pressed")
        os.kill(os.getpid(), signal.SIGINT)
        os.kill(os.getppid(), signal.SIGINT)
    except FileExistsError:
        pass
"""
WAITING_MIND = """
import os, pathlib, time
import vbattle

class WaitingMind(vbattle.Mind):
    '''Waits until another process is playing too.'''

    def begin(self, bout):
        here = pathlib.Path(__file__).parent
        if bout.number == 0:
            (here / f"{os.getpid()}.playing").touch()
            while len(list(here.glob("*.playing"))) < 2:
                time.sleep(0.05)

    def decide(self, view):
        return view.dice.choice(view.verbs)
"""
LEAKY = """
import vbattle

class Leaky(vbattle.Mind):
    def __init__(self, url, api_key):
        self.url = url

    def decide(self, view):
        if view.tick:
            raise ConnectionError(self.url)
        return "wait"
"""


def check_stopped(process, words):
    message = process.communicate(timeout=180)[1]
    assert process.returncode == 1
    assert words in message
    assert "give the same command with --resume" in message
    assert "Traceback" not in message


def check_resumed(file, folder):
    resumed = vbattle.run(file, db=folder / "vbattle.db", resume=True)
    assert summary(resumed) == summary(vbattle.run(file, db=folder / "unbroken.db"))
    assert stored(folder / "vbattle.db") == stored(folder / "unbroken.db")


@posix
def test_ctrl_c(tmp_path):
    file = project(tmp_path, series=1)
    flags = ("run", file, "--log", "events.jsonl")
    with vbattle_process(*flags, cwd=tmp_path, LEARNER_STALL=str(tmp_path)) as process:
        eventually((tmp_path / str(process.pid)).exists)
        process.send_signal(signal.SIGINT)
        check_stopped(process, "interrupted after 300 battles")
    with vbattle_process(*flags, "--resume", "--json", cwd=tmp_path) as process:
        printed, stderr = process.communicate(timeout=180)
    assert "resuming run" in stderr
    assert summary(json.loads(printed)) == summary(vbattle.run(file, db=tmp_path / "unbroken.db"))
    assert stored(tmp_path / "vbattle.db") == stored(tmp_path / "unbroken.db")
    lines = (tmp_path / "events.jsonl").read_text().splitlines()
    assert len({json.loads(line)["battle"] for line in lines}) == 40


@posix
def test_ctrl_c_while_workers_start(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(EARLY_CTRL_C)
    flags = ("run", "duel", "--series", "2", "--jobs", "2")
    with vbattle_process(*flags, cwd=tmp_path, PYTHONPATH=str(tmp_path)) as process:
        check_stopped(process, "interrupted after 0 battles")


@posix
def test_a_full_disk(tmp_path):
    file = project(tmp_path, battles=20, series=12)
    with vbattle_process("run", file, cwd=tmp_path, before=SHORT_TIMEOUTS + SMALL_DISK) as process:
        check_stopped(process, "vbattle.db is on a disk that is full")
    assert checkpoints(tmp_path / "vbattle.db")
    check_resumed(file, tmp_path)


def test_a_locked_database(tmp_path, monkeypatch):
    monkeypatch.setitem(BackgroundSink.__init__.__kwdefaults__, "patience", 0.1)
    monkeypatch.setitem(Store.__init__.__kwdefaults__, "timeout", 0.1)
    file, db = project(tmp_path, battles=50, series=3), tmp_path / "vbattle.db"
    with TournamentRunner(load_tournament(file)) as run, closing(sqlite3.connect(db)) as other:

        def lock(batch):
            if batch.series == 1 and not other.in_transaction:
                eventually(lambda: checkpoints(db))
                other.execute("BEGIN IMMEDIATE")

        run.store_in(db)
        run.on_batch = lock
        with pytest.raises(vbattle.VBattleError, match=r"vbattle\.db is locked by another program"):
            run.play()
        assert run.can_be_resumed
    check_resumed(file, tmp_path)


def test_two_runs_share_a_new_sqlite_file(tmp_path):
    db = tmp_path / "v.db"
    (tmp_path / "waiting.py").write_text(WAITING_MIND)
    file = write(tmp_path, tournament("waiting.py", "wolf", series=10))
    with ExitStack() as stack:
        both = [
            stack.enter_context(
                vbattle_process("run", file, "--db", db, "--seed", seed, cwd=tmp_path)
            )
            for seed in (1, 2)
        ]
        for process in both:
            stderr = process.communicate(timeout=180)[1]
            assert process.returncode == 0, stderr
    with Store(db) as store:
        runs = store.runs()
        assert sorted(run.seed for run in runs) == [1, 2]
        for run in runs:
            alone = vbattle.run(file, seed=run.seed)
            battles = store.battles(run.key, limit=10**6)
            assert (run.status, run.digest) == ("finished", alone.digest)
            assert (len(battles), sum(each.decisions for each in battles)) == (
                500,
                alone.decisions,
            )


def test_passwords_stay_out_of_what_is_stored_and_shown(tmp_path, caplog):
    caplog.set_level("INFO")
    (tmp_path / "leaky.py").write_text(LEAKY)
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/x"
    leaky = {"use": "leaky.py", "url": url, "api_key": "hunter2"}
    file = write(tmp_path, tournament(leaky, "q", battles=2))
    shown = [repr(vbattle.run(file, db=tmp_path / "v.db"))]
    for options in ({"db": url}, {"cluster": url.replace("postgresql", "tcp")}):
        with pytest.raises(vbattle.VBattleError) as failure:
            vbattle.run(file, **options)
        shown.append(str(failure.value))
    kept = b"".join(path.read_bytes() for path in tmp_path.glob("v.db*")).decode("latin-1")
    assert all("me:***@127.0.0.1" in text for text in (kept, *shown[:2]))
    assert not any("hunter2" in text for text in (kept, caplog.text, *shown))


def test_passwords_stay_out_of_a_minds_error():
    class Failing(vbattle.Mind):
        def decide(self, view):
            raise ConnectionError("db://me:hunter2@127.0.0.1")

    with pytest.raises(vbattle.VBattleError, match=r"db://me:\*\*\*@") as raised:
        vbattle.run("duel", minds={"red": Failing}, strict=True)
    assert "hunter" not in str(raised.value)
