"""No file that a command writes destroys another."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import vbattle
from tests.support.runs import BRAWLER, tournament, vbattle_command, write
from tests.support.simulated_run import BatchList
from vbattle_recorder import record_codec
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, BRAWLER, "brawler.json")
    Path("yard.txt").write_text("1 . . 2\n")
    write(tmp_path, tournament("wolf", "wolf", battles=2, map="yard.txt"))
    vbattle.run("t.json", db="vbattle.db")
    return tmp_path


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


SAVE = "--set=factions.a.mind={use: wolf, save: %s}"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "t.json", "--log", "l.db", "--db", "l.db"], "both the file of --db and"),
        (["run", "t.json", "--log", "vbattle.db", "--db", "none"], "is a database"),
        (["run", "t.json", "--log", "./yard.txt"], "the tournament is read from"),
        (["run", "t.json", SAVE % "t.json"], "is a tournament"),
        (["run", "t.json", SAVE % "brawler.json"], "is a warrior"),
        (["run", "t.json", SAVE % "new.db", "--db", "new.db"], "both the file of --db and"),
        (["run", "t.json", SAVE % "w.json", SAVE.replace(".a.", ".b.") % "w.json"], "both"),
        (["map", "field", "-o", "t.json"], "is a tournament"),
        (["export", "-o", "t.json"], "is a tournament"),
        (["export", "--learned", "a", "-o", "brawler.json"], "is a warrior"),
    ],
    ids=range(10),
)
def test_it_is_refused_before_anything_is_written(folder, arguments, words):
    before = contents()
    assert words in vbattle_command(*arguments, cwd=folder, status=2).stderr
    assert contents() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "t.json", SAVE % "out.json"],
        ["run", "t.json", "--log", "out.json"],
        ["map", "field", "-o", "out.json"],
        ["export", "-o", "out.json"],
    ],
    ids=range(4),
)
def test_what_it_replaces_is_kept(folder, arguments):
    Path("out.json").write_text("earlier")
    vbattle_command(*arguments, cwd=folder)
    assert Path("out.json.bak").read_text() == "earlier" != Path("out.json").read_text()


def test_a_resumed_runs_log_has_each_battle_once(folder):
    Path("mind.py").write_text(
        "import os, vbattle\n"
        "class Bot(vbattle.Mind):\n"
        "    def decide(self, view):\n"
        "        if view.bout.number == 30 and not os.path.exists('fixed'):\n"
        "            raise KeyboardInterrupt\n"
        "        return 'jab'\n"
    )
    arguments = "run", write(folder, tournament("mind.py", "random")), "--log", "e.jsonl"
    vbattle_command(*arguments, cwd=folder, status=1)
    Path("fixed").touch()
    vbattle_command(*arguments, "--resume", cwd=folder)
    events = map(json.loads, Path("e.jsonl").read_text().splitlines())
    assert [event["battle"] for event in events if event["kind"] == "end"] == list(range(50))


class LargeLearner(vbattle.Mind):
    def decide(self, view):
        return "jab"

    def save(self):
        return "x" * 20_000_000


def test_what_is_too_large_for_the_server_is_named_and_all_else_is_kept(
    tmp_path, mariadb_url, caplog
):
    file = write(
        tmp_path, tournament({"use": f"{__name__}:LargeLearner", "save": "w.json"}, "wolf")
    )
    results = vbattle.run(file, db=mariadb_url)
    assert "what a's mind learned in series 0 is not stored" in caplog.text
    assert (tmp_path / "w.json").stat().st_size > 20_000_000
    with Store(mariadb_url) as store:
        assert (store.run().status, store.battles_done(results.run)) == ("finished", 50)
        assert [each.faction for each in store.learned(results.run)] == ["b"]


def test_a_replay_that_is_too_large_for_the_recorder_is_named_and_left_out(monkeypatch, caplog):
    with TournamentRunner(load_tournament(tournament(battles=2))) as runner:
        runner.sinks.append(batches := BatchList())
        runner.play()
    (batch,) = batches
    long = batch.replays[1]
    long.events = long.events.repeat(100, axis=0)
    monkeypatch.setattr(record_codec, "MAX_BYTES", long.events.nbytes)
    arrived = record_codec.unpack(record_codec.pack(batch))
    assert (len(arrived.results), [replay.number for replay in arrived.replays]) == (2, [0])
    assert "the replay of battle 0:1 is not stored" in caplog.text


def test_a_link_or_a_stream_is_written_through(folder):
    Path("link.yaml").symlink_to("real.yaml")
    vbattle_command("map", "field", "-o", "link.yaml", cwd=folder)
    assert Path("link.yaml").is_symlink() and "grid:" in Path("real.yaml").read_text()
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        text = pool.submit(Path("pipe").read_text)
        vbattle_command("map", "field", "-o", "pipe", cwd=folder)
    assert Path("pipe").is_fifo() and "grid:" in text.result()
