"""The heartbeats that tell a run that is playing from one that was killed."""

import pytest

import vbattle
from tests.support.live_run import duels
from tests.support.sample_records import make_run
from tests.support.waiting import eventually
from vbattle_recorder import heartbeats
from vbattle_recorder.deletion import delete
from vbattle_recorder.store import Store


def let_time_pass(monkeypatch, seconds):
    now = heartbeats._now
    monkeypatch.setattr(heartbeats, "_now", lambda connection: now(connection) + seconds)


@pytest.mark.parametrize("url", ["sqlite", "postgres_url", "mariadb_url"])
def test_a_silent_run_is_stopped_until_it_is_heard_again(url, request, tmp_path, monkeypatch):
    url = tmp_path / "results.db" if url == "sqlite" else request.getfixturevalue(url)
    run = make_run("killed")
    with Store(url) as store:
        store.start(run)
        assert store.runs() == [run]
        let_time_pass(monkeypatch, 60)
        store.keep_alive(run.key, sitting=1)
        assert [store.run().status, store.runs()[0].status] == ["stopped", "stopped"]
        store.keep_alive(run.key, sitting=0)
        assert store.run() == run
        let_time_pass(monkeypatch, 60)
        delete(run.key, db=url)
        assert store.runs() == []


def test_a_run_that_stores_no_battle_is_still_heard(tmp_path, monkeypatch):
    monkeypatch.setattr(heartbeats, "BEAT_SECONDS", 0.05)
    db = tmp_path / "results.db"

    class Slow(vbattle.Mind):
        def begin(self, bout):
            let_time_pass(monkeypatch, 60)
            with Store(db) as store:
                eventually(lambda: store.run().status == "running", seconds=30)

        def decide(self, view):
            return "bash"

    vbattle.run(duels(battles=1), minds={"red": Slow()}, db=db, strict=True)
