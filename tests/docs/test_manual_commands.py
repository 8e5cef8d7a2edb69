"""Every command in the manual is well formed, and those about stored results run."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import vbattle
from tests.support.paths import ROOT
from vbattle.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(name, language):
    text = (ROOT / "docs" / name).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(page):
    """The words after `vbattle`, in its blocks and in its prose."""
    found = re.findall(r"^vbattle (.*)|`vbattle ([^`]*)`", page.read_text("utf-8"), re.MULTILINE)
    return [shlex.split(line or quoted, comments=True) for line, quoted in found]


def succeed(*words):
    done = CliRunner().invoke(app, words, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A run with a learner, in the default database."""
    monkeypatch.chdir(tmp_path)
    changes = {"factions.red.mind": "q", "replays": "all"}
    return vbattle.run("duel", battles=16, series=3, set=changes, db="vbattle.db")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_their_flags_exist(page):
    program = get_command(app)
    for words in commands(page):
        command = program
        for word in words:
            if word.startswith("--"):
                flags = [flag for parameter in command.params for flag in parameter.opts]
                assert word.partition("=")[0] in [*flags, "--help"], words
            elif hasattr(command, "commands"):
                assert word in command.commands, words
                command = command.commands[word]


def test_each_export_writes_its_file(stored):
    exports = [words for words in commands(ROOT / "docs/guides/results.md") if "-o" in words]
    exports = [words for words in exports if "--memory" not in words]  # These minds have none.
    assert len(exports) > 5
    for words in exports:
        succeed(*words)
        output = Path(words[words.index("-o") + 1])
        assert output.read_bytes()


def test_the_data_frame_example_prints(stored, capsys):
    exec(blocks("guides/results.md", "python")[0], {})
    assert "death" in capsys.readouterr().out


def test_the_log_format_example_writes_deaths(stored):
    Path("file.py").write_text(blocks("guides/results.md", "python")[1], "utf-8")
    succeed("run", "duel", "--battles", "4", "--log", "log", "--log-format", "file.py:deaths")
    assert " falls at tick " in Path("log").read_text("utf-8")


def test_the_query_counts_each_faction_s_wins(stored):
    with closing(sqlite3.connect("vbattle.db")) as database:
        wins = dict(database.execute(*blocks("guides/results.md", "sql")))
    assert wins == {each["faction"]: each["wins"] for each in stored.standings}


def test_the_section_example_is_added_to_the_page(stored):
    Path("file.py").write_text(*blocks("guides/reports.md", "python"), "utf-8")
    succeed("report", "--html", "--section", "file.py:lengths")
    assert "Length of battles" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("line", blocks("guides/comparing.md", "sh")[0].splitlines()[2:])
def test_the_comparisons_of_bundled_minds_run(line):
    words = shlex.split(line, comments=True)[1:]
    assert "A minus B" in succeed(*words, "--learn", "2000", "--max-battles", "2000")
