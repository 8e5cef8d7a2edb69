"""The page's examples run, at small sizes, and so do its experiments."""

import json
import re
import runpy
import shlex
import signal
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.docs.test_manual_commands import blocks, succeed
from tests.support.paths import ROOT
from vbattle.cli import app

PAGE = (ROOT / "docs/guides/evolution.md").read_text("utf-8")
TINY = ["--generations", "2", "--population", "4", "--battles", "2", "--judge-battles", "2"]
# A command as a mind needs a broker, and is tuned in test_evolve_elsewhere.py.
FIRST, PLAY, *OTHERS = (
    shlex.split(line) for line in re.findall(r"^vbattle (?!.*command:)(.*)", PAGE, re.MULTILINE)
)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)


def test_the_first_champion_is_plotted_and_played():
    said = succeed(*FIRST, *TINY)
    assert re.search(r"veteran +no +\d", said)
    assert '{"use": "fencer", "load": "evolved/champion.json"}' in said
    assert Path("evolved/progress.png").read_bytes().startswith(b"\x89PNG")
    succeed(*PLAY, "--db", "none")
    assert CliRunner().invoke(app, [*FIRST, *TINY]).exit_code != 0


@pytest.mark.parametrize("words", OTHERS, ids=lambda words: words[-1])
def test_the_other_commands_run_without_faults(words, monkeypatch):
    if "--fast-set" not in words:
        monkeypatch.setattr("vbattle_evolution.output_folder.OutputFolder.plot", lambda *_: None)
    [(name, text)] = re.findall(r'```python title="(.*?)"\n(.*?)```', PAGE, re.DOTALL)
    Path(name).write_text(text, "utf-8")
    done = CliRunner().invoke(app, [*words, *TINY, "--json"], catch_exceptions=False)
    found = json.loads(done.stdout)
    assert len(found["history"]) == 2
    assert not all(each["trained"] for each in found["judged"])
    assert not found["faults"]
    assert json.loads(Path(found["mind"]["load"]).read_text())["options"] == found["options"]


def test_the_python_example_runs(capsys):
    exec(*blocks("guides/evolution.md", "python"), {})
    assert "'reserve':" in capsys.readouterr().out


@pytest.mark.parametrize("words", [["evolution.py", "--only", "fencer"], ["anytime.py"]])
def test_an_experiment_states_its_claims(words, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [*words, "--quick", "--seeds", "1", "--json"])
    monkeypatch.syspath_prepend(ROOT / "experiments")
    runpy.run_path(str(ROOT / "experiments" / words[0]), run_name="__main__")
    claims = json.loads(capsys.readouterr().out)["claims"]
    assert claims
    assert all(claim.keys() == {"claim", "value", "holds"} for claim in claims)
