"""A command on a small input imports no slow library that it does not need."""

import subprocess
import sys

import pytest

NEVER_NEEDED = {
    "alembic",
    "sqlalchemy",
    "numpy.ma",
    "chardet",
    "matplotlib",
    "pandas",
    "rich.console",
    "starlette",
    "stomp",
    "tenacity",
}
NOT_FOR_A_DUEL = {
    "vbattle_analysis.review",
    "vbattle_engine.maps.loader",
    "vbattle_schemas.messages",
}


def imported_by(folder, words):
    command = [sys.executable, "-X", "importtime", "-m", "vbattle", *words.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start-up")
    imported_by(folder, "run duel --battles 2")
    return folder


@pytest.mark.parametrize(
    ("words", "needed", "needless"),
    [
        ("check duel", "ruamel.yaml", {"numpy", "rich", "sqlite3"}),
        ("report", "sqlite3", {"ruamel.yaml", "vbattle_engine"}),
        ("run duel --battles 2", "sqlite3", NOT_FOR_A_DUEL),
        ("run duel --battles 2 --db none", "numpy", {"sqlite3"}),
    ],
)
def test_a_command_imports_only_what_it_needs(folder, words, needed, needless):
    imported = imported_by(folder, words)
    assert needed in imported
    assert not imported & (needless | NEVER_NEEDED)


def test_garbage_is_collected_while_a_command_runs():
    program = (
        "import gc, vbattle.cli, vbattle.commands.delete\n"
        "vbattle.commands.delete.command.callback = lambda **_: print(gc.isenabled())\n"
        "vbattle.cli.main()\n"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program, "delete", "x"]).strip() == b"True"
    )


def test_a_mind_in_a_cycle_is_still_finalised_at_exit(tmp_path):
    (tmp_path / "diarist.py").write_text(
        "import os\n"
        "from vbattle import Mind\n"
        "class Diarist(Mind):\n"
        "    def begin(self, bout):\n"
        "        self.me, self.diary = self, os.open('diary.txt', os.O_WRONLY | os.O_CREAT)\n"
        "    def __del__(self, write=os.write):\n"
        "        if hasattr(self, 'diary'):\n"
        "            write(self.diary, b'ended')\n"
        "    def decide(self, view):\n"
        "        return view.verbs[0]\n"
    )
    imported_by(tmp_path, "run duel --battles 1 --db none --set factions.red.mind=diarist.py")
    assert (tmp_path / "diary.txt").read_text() == "ended"
