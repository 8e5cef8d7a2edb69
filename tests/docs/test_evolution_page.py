"""The examples in the guide to evolution run, at small sizes."""

import json
import re
import signal
from pathlib import Path

import pytest

from tests.support.manual import Page, run_example

PAGE = Page("docs/guides/evolution.md")
TINY = ["--generations", "2", "--population", "4", "--battles", "2", "--judge-battles", "2"]
# A command as a mind needs a broker, and is tuned in tests/evolution.
FIRST, PLAY, *OTHERS = (words for words in PAGE.commands() if "command:" not in words[1])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)


def test_the_first_champion_is_plotted_and_played(vbattle):
    printed = vbattle(*FIRST, *TINY)
    assert re.search(r"veteran +no +\d", printed)
    assert '{"use": "fencer", "load": "evolved/champion.json"}' in printed
    assert Path("evolved/progress.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(vbattle(*PLAY, "--db", "none", "--json"))["faults"] == []
    assert "--resume" in vbattle(*FIRST, *TINY, status=2)


@pytest.mark.parametrize("words", OTHERS, ids=lambda words: words[-1])
def test_the_other_commands_run_without_faults(words, monkeypatch, vbattle):
    if "--fast-set" not in words:  # Plots are slow, and only that one differs from the first.
        monkeypatch.setattr("vbattle_evolution.output_folder.OutputFolder.plot", lambda *_: None)
    PAGE.write_files()
    found = json.loads(vbattle(*words, *TINY, "--json"))
    assert len(found["history"]) == 2
    assert not all(each["trained"] for each in found["judged"])
    assert not found["faults"]
    assert json.loads(Path(found["mind"]["load"]).read_text())["options"] == found["options"]


def test_the_python_example_tunes_the_two_options():
    assert run_example(PAGE.blocks("python")[-1])["found"].options.keys() == {"reserve", "thrift"}
