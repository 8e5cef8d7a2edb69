"""`vbattle contest grade`, with real programs on the embedded endpoint."""

import csv
import hashlib
import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.fake_docker import FakeDocker, image_id
from tests.support.services import missing
from vbattle_contest.folder import Contest, ContestSettings, Entrant
from vbattle_contest.grading.graded_round import pairing_seed
from vbattle_recorder.store import Store
from vbattle_runner.scaffold import write_project
from vbattle_runner.verify_replay import first_difference
from vbattle_schemas.records.results import BattleFilter

pytestmark = pytest.mark.xdist_group("grading")

SCENARIO = """
battles: 10
lanes: 10
factions:
  red: {warriors: [duellist]}
  blue: {warriors: [duellist]}
"""
# It prints what it was given, and what the database says while the round is in play.
PRINTS_WHAT_IT_SEES = """
import json, os, vbattle
from vbattle_recorder.store import Store
print("environment", json.dumps(dict(os.environ)))
class Curious(vbattle.Mind):
    def __init__(self, database):
        print("run", Store(database).run().model_dump_json())
    def decide(self, view):
        return "rest"
"""
RAISING = """
import vbattle
class Raising(vbattle.Mind):
    def decide(self, view):
        raise ValueError("off by one")
"""
# It passes its test battles, and dies in its first pairing.
DIES_ONCE = """
import os, vbattle
class Frail(vbattle.Mind):
    def begin(self, bout):
        if bout.number == 9 and not os.path.exists("died"):
            open("died", "w").close()
            os._exit(7)
    def decide(self, view):
        return "rest"
"""


def submit(folder, mind, code=None):
    folder.mkdir()
    (folder / "tournament.yaml").write_text(json.dumps({"factions": {"mine": {"mind": mind}}}))
    if code:
        (folder / "mind.py").write_text(code)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    if not shutil.which("node"):
        missing("Node.js is not installed. Install it with: sudo apt install nodejs")
    root = tmp_path_factory.mktemp("graded")
    logins = ["absent", "boxed", "crash", "curious", "empty", "frail", "node", "raising", "unknown"]
    entrants = [Entrant(name=f"={login}", login=login) for login in logins]
    contest = Contest.create(root / "contest", ContestSettings(name="term", entrants=entrants))
    contest.scenario.write_text(SCENARIO)
    work = root / "submissions"
    write_project(work / "node", "javascript")
    (work / "empty").mkdir()
    submit(
        work / "curious", {"use": "mind.py", "database": contest.database_url}, PRINTS_WHAT_IT_SEES
    )
    submit(work / "raising", "mind.py", RAISING)
    submit(work / "frail", "mind.py", DIES_ONCE)
    submit(work / "crash", {"command": [sys.executable, "-c", "exit('last words')"]})
    submit(work / "unknown", {"command": "./not-here"})
    submit(work / "boxed", {"image": "boxed/mind:1"})
    images = {"boxed/mind:1": ["node", str(work / "node/main.js")]}
    command = ["contest", "grade", contest.folder, work, "--jobs=2", "--json"]
    with FakeDocker(root, images) as engine:
        done = subprocess.run(
            [sys.executable, "-m", "vbattle", *command],
            env=os.environ | engine.environment | {"ORGANISER_TOKEN": "hush"},
            capture_output=True,
            text=True,
            timeout=240,
            check=False,
        )
        assert not engine.containers
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    logs = {p.stem: p.read_text() for p in (contest.folder / "logs" / result["run"]).iterdir()}
    with Store(contest.database_url) as store:
        yield SimpleNamespace(
            **result, contest=contest, work=work, logs=logs, store=store, stderr=done.stderr
        )


def printed(graded, label):
    lines = graded.logs["curious"].splitlines()
    return [json.loads(line.removeprefix(label)) for line in lines if line.startswith(label)]


def test_the_table_has_every_entrant_and_the_hash_of_every_folder(graded):
    with open(graded.csv, encoding="utf-8-sig") as file:  # noqa: PTH123
        rows = {row["login"]: row for row in csv.DictReader(file)}
    assert {login: row["status"] for login, row in rows.items()} == {
        **dict.fromkeys(["node", "boxed", "curious", "frail"], "graded"),
        **dict.fromkeys(["crash", "empty", "raising", "unknown"], "skipped"),
        "absent": "missing",
    }
    assert (rows["node"]["name"], graded.battles) == ("'=node", 60)
    assert min(int(rows[login]["wins"]) for login in ("node", "boxed")) >= 20
    assert rows["boxed"]["image"] == image_id("boxed/mind:1")
    stored = {each.name: each.sha256 for each in graded.store.run().contest.submissions}
    assert stored == {login: row["sha256"] for login, row in rows.items() if login != "absent"}
    assert len(set(stored.values())) == 8


@pytest.mark.parametrize(
    ("login", "words"),
    [
        ("crash", "last words"),
        ("crash", "exited with status 1"),
        ("empty", "no tournament.yaml"),
        ("raising", "off by one"),
        ("unknown", "./not-here, which is not in the project"),
    ],
)
def test_a_broken_submission_s_log_says_why_and_the_public_record_does_not(graded, login, words):
    assert words in graded.logs[login]
    assert words not in graded.store.run().model_dump_json()


def test_a_crash_after_the_test_battles_forfeits_one_pairing(graded):
    forfeits = graded.store.battles(graded.run, BattleFilter(reason="forfeit"))
    assert len(forfeits) == 10
    assert forfeits == graded.store.battles(
        graded.run, BattleFilter(reason="forfeit", loser="frail")
    )
    assert "exited with status 7" in graded.logs["frail"]
    assert not (graded.work / "frail/died").exists()


def test_a_submission_has_a_login_of_its_own_and_none_of_the_organiser_s_secrets(graded):
    environment = printed(graded, "environment ")[0]
    settings = graded.contest.settings
    assert environment["VBATTLE_BROKER"].startswith("stomp://curious:")
    assert environment["HOME"] != os.environ["HOME"]
    for secret in ("hush", settings.engine_password, *(e.password for e in settings.entrants)):
        assert secret not in json.dumps(environment)


def test_the_seed_is_committed_to_at_the_start_and_revealed_at_the_end(graded):
    early = printed(graded, "run ")
    assert {run["contest"]["commitment"] for run in early} == {graded.commitment}
    assert graded.seed not in json.dumps(early) + graded.stderr
    assert graded.commitment in graded.stderr
    assert hashlib.sha256(graded.seed.encode()).hexdigest() == graded.commitment
    assert graded.store.run().contest.secret == graded.seed
    for battle in graded.store.battles(graded.run, BattleFilter(has_replay=True)):
        replay = graded.store.replay(graded.run, *battle.key)
        assert replay.seed == pairing_seed(graded.seed, sorted(battle.lineup))
        assert first_difference(replay) is None
