"""`vbattle check --mind`: each flaw of a mind is found by its own case, and explained."""

import json
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.starter_projects import running, vbattle
from tests.support.waiting import eventually
from vbattle_broker.connection_file import read_connection
from vbattle_launch.mind_process import settings_for
from vbattle_runner.conformance import runner
from vbattle_runner.conformance.cases import CASES
from vbattle_runner.conformance.runner import check_conformance
from vbattle_schemas.errors import InputError

FLAWED = [sys.executable, "-S", str(Path(__file__).with_name("flawed_mind.py"))]

# Each flaw, the case that must find it, and what that case must say. A mind has the flaws of
# every other case, so that a pass after each failure shows that one failure causes no other.
ODD_FLAWS = {
    "one-bout": ("lanes", "which has 64 requests, with 1 order."),
    "no-parts": ("parts", "JSONDecodeError"),
    "any-instance": ("leftovers", 'a reply with "turn": 9999'),
    "always-in-reach": ("fog", "'jab' was refused"),
    "small-buffer": ("crowd", "exited with status 1"),
}
EVEN_FLAWS = {
    "strict-types": ("unknown", "an unknown type"),
    "changes-repeats": ("repeat", "other orders when turn"),
    "ascii": ("names", "'?p?e' was refused"),
    "no-units": ("commander", "'rest' was refused for a unit"),
    "bad-exit": ("end", "after the goodbye it exited with status 3"),
}


@pytest.fixture(autouse=True)
def _logs_go_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def flawed(*flaws):
    return shlex.join([*FLAWED, *flaws])


def test_a_mind_may_write_floats_and_disconnect_at_the_goodbye():
    results = list(check_conformance(flawed("floats", "leaves-politely"), None, 30))
    assert {each.outcome for each in results} == {"passed"}, results


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ("bad-exit", "after the goodbye it exited with status 3"),
        ("fails-when-called", "and a call 2 s later, it exited with status 1"),
    ],
)
def test_a_failure_after_the_goodbye_says_whether_a_call_was_sent(flaw, words, monkeypatch):
    monkeypatch.setattr(runner, "CASES", CASES[-1:])
    _, result = check_conformance(flawed(flaw), None, 30)
    assert words in result.problem


@pytest.mark.parametrize("flaws", [ODD_FLAWS, EVEN_FLAWS], ids=["odd", "even"])
def test_each_flaw_fails_its_own_case_and_no_other(flaws, one_broker):
    results = {each.case: each for each in check_conformance(flawed(*flaws), one_broker, 30)}
    for case, words in flaws.values():
        result = results.pop(case)
        assert result.outcome == "failed", result
        assert words in result.problem
        assert result.remedy
    assert [each for each in results.values() if each.outcome != "passed"] == []


def test_every_case_has_a_flaw_that_fails_it():
    found = {case for case, _ in (ODD_FLAWS | EVEN_FLAWS).values()}
    assert found | {"duel"} == {case.name for case in CASES}


@pytest.mark.parametrize(
    ("flaw", "seconds", "case", "words"),
    [
        ("no-hello", 0.2, "hello", "no hello came"),
        ("ignores-calls", 1, "hello", "did not answer a call"),
        ("not-json", 30, "hello", "it is not JSON"),
        ("empty-hello", 30, "hello", "its hello is wrong: protocol"),
        ("future", 30, "hello", "names protocol 2"),
        ("new-instance", 30, "hello", "a new instance"),
        ("requests-only", 2, "duel", "no reply to turn 1, which has no requests"),
        ("turn-as-text", 30, "duel", "\"turn\": '1'"),
        ("illegal", 30, "duel", "'fireball' was refused"),
        ("bad-note", 30, "duel", "part of the reply was dropped"),
    ],
)
def test_a_basic_flaw_is_named_once_and_the_rest_is_skipped(flaw, seconds, case, words, one_broker):
    failed, *rest = [
        v for v in check_conformance(flawed(flaw), one_broker, seconds) if v.outcome != "passed"
    ]
    assert (failed.case, words in failed.problem) == (case, True), failed
    assert {each.outcome for each in rest} == {"skipped"}


@pytest.mark.parametrize(
    ("flaw", "seconds", "case", "words"),
    [
        ("strict-fields", 30, "unknown", "an unknown field"),
        ("never-exits", 2, "end", "neither exited"),
    ],
)
def test_a_flaw_that_shares_its_case_is_found_too(
    flaw, seconds, case, words, one_broker, monkeypatch
):
    monkeypatch.setattr(runner, "CASES", [each for each in CASES if each.name == case])
    _, result = check_conformance(flawed(flaw), one_broker, seconds)
    assert words in result.problem


def test_the_command_passes_a_remote_mind(tmp_path, one_broker):
    with running(FLAWED, settings_for(one_broker, "alice")) as mind:
        checked = vbattle("check", "--mind", "remote:alice", "--broker", one_broker, cwd=tmp_path)
        assert mind.wait(30) == 0
    assert checked.returncode == 0, checked.stdout
    assert checked.stdout.endswith(f"The mind passes all {len(CASES) + 1} cases.\n")


def test_with_no_broker_the_command_says_how_a_remote_mind_can_join(tmp_path):
    file = Path("vbattle-logs/alice.env")
    with ThreadPoolExecutor() as threads:
        checking = threads.submit(vbattle, "check", "--mind", "remote:alice", cwd=tmp_path)
        eventually(lambda: file.exists() and "REPLIES" in file.read_text())
        with running(FLAWED, read_connection(file)):
            checked = checking.result()
    assert f"--connection {file}" in checked.stderr
    assert checked.stdout.endswith(f"The mind passes all {len(CASES) + 1} cases.\n")


def test_the_command_shows_where_a_python_mind_raised(tmp_path, one_broker):
    (tmp_path / "my mind.py").write_text(
        "import vbattle\nprint('loading')\n"
        "class Careless(vbattle.Mind):\n    def decide(self, view):\n        return 1 / 0\n"
    )
    checked = vbattle("check", "--mind", "my mind.py", "--json", cwd=tmp_path, broker=one_broker)
    report = json.loads(checked.stdout)
    assert (checked.returncode, report["passed"]) == (1, False)
    assert 'my mind.py", line 5' in report["cases"][1]["problem"]


@pytest.mark.parametrize(
    ("mind", "words"),
    [("remote: ", "needs its name"), ("absent.py", "no file"), ("", "names no program")],
)
def test_a_mind_that_cannot_be_found_is_bad_input(mind, words):
    with pytest.raises(InputError, match=words):
        next(check_conformance(mind))


def test_the_command_wants_a_file_or_a_mind(tmp_path):
    refused = vbattle("check", "--mind", "node", "main.js", cwd=tmp_path)
    assert (refused.returncode, "give either FILE" in refused.stderr) == (2, True)
