"""A Python mind has its own modules, and can disturb neither the run nor another mind."""

import copy
import json
import pickle
import sys
from pathlib import Path
from textwrap import dedent, indent

import pytest

import vbattle
from tests.support.runs import tournament, vbattle_command, write
from vbattle_runner.tournament.loader import load_map, load_warrior


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


def write_file(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(dedent(text))


def write_mind(name, decide="return 'jab'", top="", body=""):
    members = indent(f"{dedent(body)}\ndef decide(self, view):\n{indent(decide, '    ')}", "    ")
    write_file(name, f"import os, sys, vbattle\n{top}\nclass Bot(vbattle.Mind):\n{members}\n")


WAYS_TO_IMPORT = {
    "at the top": ("tactics.py", "import tactics", "return tactics.VERB"),
    "when it decides": ("tactics.py", "", "from tactics import VERB\nreturn VERB"),
    "by name": ("tactics.py", "import importlib", "return importlib.import_module('tactics').VERB"),
    "from a package": ("kit/tactics.py", "", "import kit.tactics\nreturn kit.tactics.VERB"),
    "relatively": ("kit/tactics.py", "import kit.relay", "return kit.relay.verb()"),
    "through sys.path": (
        "lib/tactics.py",
        "sys.path.insert(0, os.path.dirname(__file__) + '/lib')\nimport tactics",
        "return tactics.VERB",
    ),
    "by unpickling": (
        "tactics.py",
        "import pickle, tactics",
        "return pickle.loads(pickle.dumps(tactics.Plan())).verb",
    ),
}


@pytest.mark.parametrize("way", WAYS_TO_IMPORT)
def test_two_versions_of_a_mind_each_have_their_own_helpers(way):
    helper, top, decide = WAYS_TO_IMPORT[way]
    for version, verb in ("v1", "wait"), ("v2", "jab"):
        write_file(f"{version}/{helper}", f"VERB = {verb!r}\nclass Plan:\n    verb = VERB")
        write_file(
            f"{version}/kit/relay.py", "def verb():\n    from .tactics import VERB\n    return VERB"
        )
        write_mind(f"{version}/mind.py", decide, top, "stateless = True")
    results = vbattle.run(tournament("v1/mind.py", "v2/mind.py", battles=20), strict=True)
    assert results.standing("b")["wins"] == 20
    assert vbattle.compare("v2/mind.py", "v1/mind.py", max_battles=200).verdict == "A"
    assert not {"tactics", "kit"} & sys.modules.keys()


def test_the_callers_own_modules_and_installed_ones_are_left_alone(monkeypatch):
    write_file("tactics.py", "VERB = 'wait'")
    write_file("v2/tactics.py", "VERB = 'jab'")
    write_file("v2/numpy.py", "raise ImportError('not the installed one')")
    write_file("v2/random.py", "raise ImportError('not the standard one')")
    write_mind("v2/mind.py", "import tactics\nreturn tactics.VERB", "import numpy, random")
    monkeypatch.syspath_prepend(Path.cwd())
    import tactics

    class Mine(vbattle.Mind):
        decisions = 0

        def decide(self, view):
            import tactics

            Mine.decisions += 1
            return tactics.VERB

    try:
        games = tournament("random", "v2/mind.py", battles=5, series=2)
        assert vbattle.run(games, minds={"a": Mine}, strict=True).standing("b")["wins"] == 10
        assert sys.modules["tactics"] is tactics and Mine.decisions > 10
    finally:
        del sys.modules["tactics"]


def test_each_series_starts_from_fresh_code_and_options_with_any_jobs():
    write_file("counter.py", "battles = 0")
    body = """
        battles = 0
        def __init__(self, seen):
            self.seen = seen
        def end(self, bout):
            Bot.battles += 1
            counter.battles += 1
            self.seen.append(1)
    """
    decide = "return 'jab' if max(Bot.battles, counter.battles, len(self.seen)) < 3 else 'wait'"
    write_mind("mind.py", decide, "import counter", body)
    write_mind("idle.py", "return 'wait'")
    games = tournament({"use": "mind.py", "seen": []}, "idle.py", battles=6, series=4)
    one, two = (vbattle.run(games, jobs=jobs) for jobs in (1, 2))
    assert (one.standing("a")["wins"], one.digest) == (12, two.digest)


def test_an_edit_during_a_run_does_not_change_it():
    write_file("tactics.py", "VERB = 'jab'")
    spoil = "def end(self, bout):\n    open('tactics.py', 'w').write('VERB = None')"
    write_mind("mind.py", "return tactics.VERB", "import tactics", spoil)
    assert not vbattle.run(tournament("mind.py", "random", battles=2, series=3)).faults


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("leave", ["sys.exit(0)", "raise GeneratorExit"])
def test_whatever_it_raises_in_a_battle_is_a_fault(jobs, leave):
    body = f"""
        def begin(self, bout):
            if bout.number == 1: {leave}
        def end(self, bout):
            if bout.number == 2: {leave}
    """
    write_mind(
        "mind.py", f"if (view.bout.number, view.tick) == (3, 0): {leave}\nreturn 'jab'", "", body
    )
    results = vbattle.run(tournament("mind.py", "random", battles=5, series=2), jobs=jobs)
    assert (results.battles, [fault["count"] for fault in results.faults]) == (10, [6])


@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("sys.exit()", ""),
        ("", "def __init__(self): sys.exit()"),
        ("", "def vet(self, warriors): sys.exit()"),
        ("", "def save(self): sys.exit()"),
    ],
)
def test_an_exit_outside_a_battle_stops_the_run_with_its_line(top, body):
    write_mind("mind.py", top=top, body=body)
    with pytest.raises(vbattle.VBattleError, match=r'(?s)mind\.py", line \d.*SystemExit'):
        vbattle.run(tournament("mind.py", "random", battles=2))


def test_ctrl_c_in_a_mind_is_no_fault():
    write_mind("mind.py", "raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        vbattle.run(tournament("mind.py", "random"))


def test_a_job_that_a_mind_ends_is_not_waited_for():
    write_mind("mind.py", "os._exit(0)")
    with pytest.raises(vbattle.VBattleError, match="died with status 0"):
        vbattle.run(tournament("mind.py", "random", series=2), jobs=2)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_its_working_folder_and_its_output_do_not_matter(folder, jobs):
    noise = "print('a'); os.write(1, b'b'); sys.__stdout__.write('c'); os.system('echo d')"
    top = f"import atexit; atexit.register(print, 'e'); {noise}; os.chdir('data')"
    write_file("data/verb.txt", "jab")
    write_mind("mind.py", "verb = open('verb.txt').read()\nos.chdir('/')\nreturn verb", top)
    file = write(folder, tournament("mind.py", "random", battles=2, series=2))
    done = vbattle_command("run", file, "--json", "--log", "e.jsonl", "--jobs", jobs, cwd=folder)
    assert json.loads(done.stdout)["faults"] == []
    assert Path("vbattle.db").exists() and Path("e.jsonl").stat().st_size
    assert [path.name for path in Path("data").iterdir()] == ["verb.txt"]
    json.loads(vbattle_command("check", file, "--json", cwd=folder).stdout)
    compared = "compare", "mind.py", "random", "--learn", "2", "--max-battles", "4", "--json"
    json.loads(vbattle_command(*compared, cwd=folder).stdout)


def test_the_caller_keeps_its_working_folder(folder):
    write_mind("mind.py", "os.chdir('/')\nreturn 'jab'")
    vbattle.run(tournament("mind.py", "random", battles=2))
    assert Path.cwd() == folder


@pytest.mark.parametrize(
    "change",
    [
        "view.me.warrior.actions.popitem()",
        "view.me.warrior.tags.append('foot')",
        "[*view.me.warrior.actions.values()][0].requires.append('x')",
        "view.map.places.clear()",
        "view.map.places['start1'].reverse()",
        "view.map.rows[0][0] = 1",
        "view.map.cells[0, 0] = 'water'",
        "view.map.cells = {}",
        "del view.map.terrains['plain']",
        "view.terrain(view.me).only.append('nobody')",
    ],
)
def test_nothing_that_it_is_shown_can_be_changed(change):
    write_mind("mind.py", change)
    with pytest.raises(vbattle.VBattleError, match="read-only"):
        vbattle.run("skirmish", battles=1, set={"factions.red.mind": "mind.py"}, strict=True)


def test_a_copy_of_what_it_is_shown_is_its_own_and_a_workers_is_not():
    hexmap, warrior = load_map({"generate": "field"}), load_warrior("knight")
    rows = copy.deepcopy(hexmap.rows)
    rows[0][0] += 1
    assert rows != hexmap.rows and copy.copy(warrior.actions).popitem()
    for twin in pickle.loads(pickle.dumps(hexmap)), hexmap.model_copy(update={"rows": rows}):
        with pytest.raises(TypeError, match="read-only"):
            twin.rows[0].pop()
