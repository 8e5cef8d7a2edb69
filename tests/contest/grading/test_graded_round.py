"""`vbattle contest grade`, with real programs on the embedded endpoint."""

import csv
import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.compose import VBATTLE
from tests.support.contest_setup import run_vbattle
from tests.support.fake_docker import FakeDocker, image_id
from tests.support.services import missing
from vbattle_contest.folder import Contest, ContestSettings, Entrant
from vbattle_contest.grading.graded_round import pairing_seed
from vbattle_recorder.store import Store
from vbattle_runner.scaffold import MIND_FILES, write_project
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
# It prints what it was given, and which of the test's own files and ports it can reach.
PRINTS_WHAT_IT_SEES = """
import glob, json, os, socket, vbattle
def works(attempt, *arguments):
    try:
        attempt(*arguments)
    except OSError:
        return False
    return True
class Curious(vbattle.Mind):
    def __init__(self, files, port):
        print("environment", json.dumps(dict(os.environ)))
        self.targets = files, port
    def begin(self, bout):
        if bout.number == 9:  # By now, every rival has started.
            self.look(*self.targets)
    def look(self, files, port):
        rivals = glob.glob(os.path.join(os.getcwd(), "../../*/project/mind.py"))
        rivals = [path for path in rivals if not os.path.samefile(path, "mind.py")]
        reach = {name: works(open, path) for name, path in files.items()}
        reach["own file"] = works(open, "mind.py")
        reach["a rival's working copy"] = any(works(open, path) for path in rivals)
        reach["a frozen copy"] = bool(glob.glob(os.path.dirname(files["passwords"]) + "/rounds/*"))
        reach["port"] = works(socket.create_connection, ("127.0.0.1", port))
        print("reach", json.dumps(reach))
    def decide(self, view):
        return "rest"
"""
# It passes its test battles, and dies in every pairing.
DIES_ALWAYS = """
import os, vbattle
class Doomed(vbattle.Mind):
    def begin(self, bout):
        if bout.number == 9:
            print("out of cheese")
            os._exit(3)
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


def new_contest(root, logins):
    if not shutil.which("bwrap"):
        missing("bubblewrap is not installed. Install it with: sudo apt install bubblewrap")
    entrants = [Entrant(name=f"={login}", login=login) for login in logins]
    contest = Contest.create(root / "contest", ContestSettings(name="term", entrants=entrants))
    contest.scenario.write_text(SCENARIO)
    (root / "submissions").mkdir()
    return contest, root / "submissions"


def submit_curious(contest, work, port):
    files = {
        "passwords": str(contest.folder / "contest.json"),
        "database": contest.database_url,
        "a rival's folder": str(work / "frail/mind.py"),
    }
    submit(work / "curious", {"use": "mind.py", "files": files, "port": port}, PRINTS_WHAT_IT_SEES)
    submit(work / "frail", "mind.py", DIES_ONCE)


def grade(contest, *arguments, **options):
    return run_vbattle("contest", "grade", contest.folder, *arguments, timeout=240, **options)


def logs_of(contest, run):
    return {path.stem: path.read_text() for path in (contest.folder / "logs" / run).iterdir()}


def runs_of(contest):
    with Store(contest.database_url) as store:
        return store.runs()


@pytest.fixture(scope="module")
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.fixture(scope="module")
def graded(tmp_path_factory, port):
    if not shutil.which("node"):
        missing("Node.js is not installed. Install it with: sudo apt install nodejs")
    root = tmp_path_factory.mktemp("graded")
    logins = ["absent", "boxed", "crash", "curious", "empty", "frail", "node", "raising", "unknown"]
    contest, work = new_contest(root, logins)
    write_project(work / "node", "javascript")
    (work / "empty").mkdir()
    (work / "stranger").mkdir()
    submit_curious(contest, work, port)
    submit(work / "raising", "mind.py", RAISING)
    submit(work / "crash", {"command": [sys.executable, "-c", "exit('last words')"]})
    submit(work / "unknown", {"command": "not-here"})
    submit(work / "boxed", {"image": "boxed/mind:1"})
    images = {"boxed/mind:1": ["node", str(work / "node/main.js")]}
    with FakeDocker(root, images) as engine:
        env = os.environ | engine.environment | {"ORGANISER_TOKEN": "hush"}
        done = grade(contest, work, "--jobs=2", "--json", env=env)
        assert not engine.containers
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    logs = logs_of(contest, result["run"])
    with Store(contest.database_url) as store:
        yield SimpleNamespace(
            **result, contest=contest, work=work, logs=logs, store=store, stderr=done.stderr
        )


def printed(logs, label):
    lines = logs["curious"].splitlines()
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
    stored = {each.name: each.sha256 or "" for each in graded.store.run().contest.submissions}
    assert stored == {login: row["sha256"] for login, row in rows.items() if login != "absent"}
    assert len(set(stored.values()) - {""}) == 7
    assert graded.unmatched == ["stranger"]


@pytest.mark.parametrize(
    ("login", "words"),
    [
        ("crash", "last words"),
        ("crash", "exited with status 1"),
        ("empty", "no tournament.yaml"),
        ("raising", "off by one"),
        ("unknown", "cannot run not-here"),
    ],
)
def test_a_broken_submission_s_log_says_why_and_the_public_record_does_not(graded, login, words):
    assert words in graded.logs[login]
    assert words in next(row for row in graded.standings if row["login"] == login)["reason"]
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
    environment = printed(graded.logs, "environment ")[0]
    settings = graded.contest.settings
    assert environment["VBATTLE_BROKER"].startswith("stomp://curious:")
    assert environment["HOME"] != os.environ["HOME"]
    for secret in ("hush", settings.engine_password, *(e.password for e in settings.entrants)):
        assert secret not in json.dumps(environment)


def test_the_seed_is_committed_to_at_the_start_and_revealed_at_the_end(graded):
    assert graded.seed not in graded.stderr
    assert graded.commitment in graded.stderr
    assert hashlib.sha256(graded.seed.encode()).hexdigest() == graded.commitment
    assert graded.store.run().contest.secret == graded.seed
    for battle in graded.store.battles(graded.run, BattleFilter(has_replay=True)):
        replay = graded.store.replay(graded.run, *battle.key)
        assert replay.seed == pairing_seed(graded.seed, sorted(battle.lineup))
        assert first_difference(replay) is None


def test_a_mind_reaches_no_file_of_the_contest_s_or_a_rival_s_and_no_port(graded):
    reach = printed(graded.logs, "reach ")[0]
    assert len(reach) == 7
    assert [what for what, works in reach.items() if works] == ["own file"]


def test_with_no_sandbox_nothing_runs_until_the_organiser_trusts_it(tmp_path, port):
    contest, work = new_contest(tmp_path, ["curious", "frail"])
    submit_curious(contest, work, port)
    no_sandbox = {"env": os.environ | {"PATH": str(tmp_path)}}
    refused = grade(contest, work, **no_sandbox)
    assert refused.returncode == 2 and "--trust" in refused.stderr
    assert not runs_of(contest) and not list(contest.folder.glob("rounds/*"))
    # Unconfined, the same mind reaches everything, so its failures in the sandbox mean something.
    run = json.loads(grade(contest, work, "--trust", "--json", **no_sandbox).stdout)["run"]
    reach = printed(logs_of(contest, run), "reach ")[0]
    assert all(reach.values())


def test_every_starter_builds_and_plays_in_the_sandbox(tmp_path):
    contest, work = new_contest(tmp_path, MIND_FILES)
    for language, program in (("javascript", "node"), ("java", "java"), ("go", "go")):
        if not shutil.which(program):
            missing(f"{language} is not installed")
    for language in MIND_FILES:
        write_project(work / language, language)
    rows = json.loads(grade(contest, work, "--set=battles=2", "--json").stdout)["standings"]
    assert [(row["status"], row["reason"]) for row in rows] == [("graded", "")] * 4
    assert [row["wins"] + row["losses"] + row["draws"] for row in rows] == [6] * 4


def test_the_grades_say_why_a_mind_forfeited_everything(tmp_path):
    contest, work = new_contest(tmp_path, ["doomed", "sound"])
    submit(work / "doomed", "mind.py", DIES_ALWAYS)
    submit(work / "sound", "fencer")
    grade(contest, work, "--csv", tmp_path / "grades.csv", check=True)
    sound, doomed = csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())
    assert (doomed["status"], doomed["score"], doomed["forfeits"]) == ("forfeited", "0.0", "10")
    assert "exited with status 3" in doomed["reason"] and "out of cheese" in doomed["reason"]
    assert (sound["status"], sound["forfeits"], sound["reason"]) == ("graded", "0", "")


def test_a_round_that_fewer_than_two_can_play_leaves_no_round_and_no_grades(tmp_path):
    contest, work = new_contest(tmp_path, ["crash", "crunch"])
    for login in ("crash", "crunch"):
        submit(work / login, {"command": "false"})
    done = grade(contest, work)
    assert done.returncode == 1 and "fewer than two" in done.stderr
    assert not runs_of(contest) and not (contest.folder / "grades").exists()


# It holds up the round, at the same point every time, for as long as a file exists.
WAITS = """
import os, time, vbattle
class Waits(vbattle.Mind):
    def __init__(self, gate):
        self.gate = gate
    def begin(self, bout):
        while bout.number == 9 and os.path.exists(self.gate):
            time.sleep(0.05)
    def decide(self, view):
        return "jab"
"""


def test_an_interrupted_round_has_no_grades_and_resumes_to_the_same_digest(tmp_path):
    contest, work = new_contest(tmp_path, "abc")
    (gate := tmp_path / "shared/gate").parent.mkdir()
    submit(work / "a", "fencer")
    submit(work / "b", "random")
    submit(work / "c", {"use": "mind.py", "gate": str(gate)}, WAITS)
    options = ["--jobs=1", "--json", "--share", gate.parent]
    gate.touch()
    command = [*VBATTLE, "contest", "grade", contest.folder, work, *options]
    for last_line in ("1 of 3", " resumes:"):  # The same command takes up the same round.
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as grading:
            assert any(last_line in line for line in grading.stderr)
            grading.send_signal(signal.SIGINT)
            assert "no grades" in grading.stderr.read()
    [stopped] = runs_of(contest)
    assert (stopped.status, stopped.contest.secret) == ("stopped", None)
    assert not (contest.folder / "grades").exists()

    gate.unlink()
    work.rename(moved := tmp_path / "moved")
    done = grade(contest, "--resume", *options)
    resumed = json.loads(done.stdout)
    assert (resumed["run"], resumed["battles"]) == (stopped.key, 30)
    assert "1 of 3" not in done.stderr and "2 of 3" in done.stderr
    unbroken = json.loads(grade(contest, moved, "--seed", resumed["seed"], *options).stdout)
    assert unbroken["run"] != resumed["run"]
    assert (unbroken["digest"], unbroken["standings"]) == (resumed["digest"], resumed["standings"])
