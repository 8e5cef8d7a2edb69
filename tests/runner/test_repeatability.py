"""The same seed gives the same battles, however they are run."""

import json

import pytest

import vbattle
from tests.support.runs import tournament, vbattle_command, write
from vbattle_runner.tournament.loader import bundled
from vbattle_schemas.reading import read_document


@pytest.mark.parametrize("name", ["paper", "company"])
def test_processes_with_different_hash_seeds_write_the_same_events(tmp_path, name):
    logs = []
    for hash_seed in "12":
        arguments = ["--battles", "2", "--series", "1", "--db", "none", "--log", "events.jsonl"]
        vbattle_command("run", name, *arguments, cwd=tmp_path, PYTHONHASHSEED=hash_seed)
        lines = (tmp_path / "events.jsonl").read_text().splitlines()
        logs.append([json.loads(line) | {"run": ""} for line in lines])
    assert len(logs[0]) > 50
    assert logs[0] == logs[1]


@pytest.mark.parametrize(
    "fields",
    [
        tournament("random", "fencer", battles=1000, lanes=3, swap_sides=True),
        tournament("wolf", "tersq", "random", battles=300, series=3, lanes=4, pairing="random"),
    ],
    ids=["split by battles", "split by series"],
)
def test_jobs_change_nothing(tmp_path, fields):
    shared = vbattle_command("run", write(tmp_path, fields), "--jobs", "2", "--json", cwd=tmp_path)
    alone = vbattle.run(fields)
    assert json.loads(shared.stdout)["digest"] == alone.digest
    assert json.loads(shared.stdout)["standings"] == alone.standings


def test_the_digest_follows_the_seed_and_nothing_else(tmp_path):
    plain = vbattle.run(tournament()).digest
    assert vbattle.run(tournament(name="other", replays=0)).digest == plain
    assert vbattle.run(tournament(lanes=7), db=tmp_path / "v.db").digest == plain
    assert vbattle.run(tournament(), seed=2).digest != plain


def test_an_omitted_seed_is_drawn_and_recorded():
    first, second = (vbattle.run(tournament(seed=None)) for _ in range(2))
    assert first.seed != second.seed
    assert vbattle.run(tournament(), seed=first.seed).digest == first.digest


def test_every_bundled_tournament_has_a_seed():
    assert all("seed" in read_document(path).data for path in bundled("tournaments").values())
