"""`vbattle run` and `verify`, and the commands that read what a run stored."""

import gzip
import json
import signal
import subprocess
import sys

import pytest

from tests.support.runs import vbattle_command
from tests.support.waiting import eventually
from vbattle_recorder.store import Store
from vbattle_schemas.errors import VBattleError


def test_help_imports_nothing_heavy(tmp_path):
    imports = vbattle_command("--help", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "click" in imports
    for heavy in ("numpy", "pydantic", "sqlalchemy", "vbattle_engine", "vbattle_world"):
        assert heavy not in imports


def test_a_run_is_stored_reported_exported_and_verified(tmp_path):
    printed = vbattle_command("run", "duel", "--battles", "30", "--json", cwd=tmp_path).stdout
    results = json.loads(printed)
    assert {"run", "battles", "decisions", "seconds", "digest", "standings"} <= results.keys()
    report = json.loads(vbattle_command("report", "--json", cwd=tmp_path).stdout)
    assert report["digest"] == results["digest"]
    assert report["standings"][0]["wins"] == results["standings"][0]["wins"]
    assert "30 of 30 battles match" in vbattle_command("verify", cwd=tmp_path).stdout

    vbattle_command("export", "--battle", "3", "-o", "b.vbr", cwd=tmp_path)
    vbattle_command("verify", "b.vbr", cwd=tmp_path)
    forged = json.loads(gzip.decompress((tmp_path / "b.vbr").read_bytes()))
    forged["seed"] = "2"
    (tmp_path / "b.vbr").write_bytes(gzip.compress(json.dumps(forged).encode()))
    assert "differs" in vbattle_command("verify", "b.vbr", cwd=tmp_path, status=1).stdout


def test_db_none_stores_nothing_and_prints_the_standings(tmp_path):
    printed = vbattle_command("run", "duel", "--db", "none", cwd=tmp_path).stdout
    assert "red" in printed
    assert "digest" in printed
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "description"),
    [
        (["stop.ticks=50"], "The hand-written fencer against random play, with no map."),
        (["factions.red.mind=random"], ""),
        (["factions.red.mind=random", "description=Random play."], "Random play."),
    ],
)
def test_a_description_is_dropped_once_the_factions_are_overridden(
    vbattle, tmp_path, settings, description
):
    db = tmp_path / "results.db"
    printed = vbattle("run duel --battles 2", f"--db={db}", *(f"--set={s}" for s in settings))
    assert printed.startswith(description)
    assert ("fencer against" in printed) == ("fencer against" in description)
    with Store(db) as store:
        assert store.run().tournament["description"] == description


def test_bad_input_is_status_2_with_no_traceback(tmp_path):
    done = vbattle_command("run", "duel", "--set", "batles=3", cwd=tmp_path, status=2)
    assert "Did you mean 'battles'" in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_an_interrupted_run_keeps_what_it_fought(tmp_path):
    command = [sys.executable, "-m", "vbattle", "run", "duel", "--battles", "1000000000"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            eventually(lambda: battles_stored(tmp_path))
        finally:
            process.send_signal(signal.SIGINT)
        message = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert f"interrupted after {battles_stored(tmp_path):,} battles" in message
    with Store(tmp_path / "vbattle.db") as store:
        assert store.run().status == "stopped"


def battles_stored(folder):
    try:
        with Store(folder / "vbattle.db") as store:
            return store.battles_done(store.run().key)
    except VBattleError:
        return 0


def test_the_environment_names_the_database(tmp_path):
    vbattle_command("run", "duel", "--battles", "2", cwd=tmp_path, VBATTLE_DB="other.db")
    assert [path.name for path in tmp_path.glob("*.db")] == ["other.db"]
    assert "2 battles" in vbattle_command("report", cwd=tmp_path, VBATTLE_DB="other.db").stdout
