"""Every command in the manual is well formed, and the guides' commands and examples run."""

import json
from pathlib import Path

import pytest

from tests.support.commands import subcommands
from tests.support.manual import Page, all_pages, run_example
from vbattle import run
from vbattle.cli import program

RESULTS = Page("docs/guides/results.md")


def command_with(page, word):
    """The page's one command that has this word."""
    [words] = [words for words in page.commands() if word in words]
    return words


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def stored():
    """A run with a learner, in the default database."""
    changes = {"factions.red.mind": "q", "replays": "all"}
    return run("duel", battles=16, series=3, set=changes, db="vbattle.db")


@pytest.mark.parametrize("page", all_pages(), ids=str)
def test_commands_and_their_options_exist(page):
    for words in page.commands(inline=True):
        command = program
        for word in words:
            if word.startswith("--"):
                options = [name for parameter in command.params for name in parameter.opts]
                assert word.partition("=")[0] in [*options, "--help"], words
            elif below := subcommands(command):
                assert word in below, words
                command = below[word]


def test_each_export_writes_its_file(stored, vbattle):
    # These minds have no memory to export.
    exports = [w for w in RESULTS.commands(inline=True) if "-o" in w and "--memory" not in w]
    assert len(exports) > 5
    for words in exports:
        vbattle(*words)
        output = Path(words[words.index("-o") + 1])
        assert (output / "events.parquet" if output.is_dir() else output).read_bytes()


def test_the_data_frame_example_prints_each_faction_s_win_rate(capsys):
    variables = run_example(RESULTS.blocks("python")[0])
    assert variables["sides"].won.sum() == sum(s["wins"] for s in variables["results"].standings)
    assert "death" in capsys.readouterr().out


def test_the_log_format_example_writes_deaths(vbattle):
    RESULTS.write_files()
    vbattle(*command_with(RESULTS, "--log-format"))
    lines = Path("deaths.txt").read_text("utf-8").splitlines()
    assert len(lines) >= 4
    assert all(" falls at tick " in line for line in lines)


def test_the_section_example_is_added_to_the_page(stored, vbattle):
    page = Page("docs/guides/reports.md")
    page.write_files()
    vbattle(*command_with(page, "--section"))
    html = Path("report.html").read_text("utf-8")
    assert "Length of battles" in html
    assert "median" in html.lower()


def test_the_search_example_beats_random_play(vbattle):
    page = Page("docs/guides/search.md")
    page.write_files()
    results = json.loads(vbattle(*command_with(page, "run"), "--strict", "--json"))
    assert results["standings"][0]["faction"] == "red"
    assert results["standings"][0]["wins"] >= 3


def test_the_search_with_a_network_plays_without_a_fault(vbattle):
    Page("docs/guides/search.md").write_files()
    words = "run", "skirmish-3v3-v1", "--set", "factions.red.mind=guided.py", "--battles", "2"
    results = json.loads(vbattle(*words, "--strict", "--json"))
    assert (results["battles"], results["faults"]) == (2, [])


@pytest.mark.parametrize("mind", ["wolf", "pupil"])
def test_the_comparisons_of_bundled_minds_run(mind, vbattle):
    words = command_with(Page("docs/guides/comparing.md"), mind)
    assert "A minus B" in vbattle(*words, "--learn", "2000", "--max-battles", "2000")
