"""A run that is stopped and resumed leaves exactly what an unbroken one does."""

import threading
from pathlib import Path

import pytest

import vbattle
from tests.support.learner_project import checkpoints, project, stored, summary, vbattle_process
from tests.support.memory_broker import MemoryBroker
from tests.support.runs import tournament, write
from tests.support.waiting import eventually
from vbattle_broker.recording.service import RecorderService
from vbattle_recorder import record_codec
from vbattle_recorder.store import Store, TryAgainError
from vbattle_runner import tournament_runner
from vbattle_runner.play import series
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(series, "_BATCH_SECONDS", 0)
    monkeypatch.setattr(series, "_MOST_WORK", 256)
    monkeypatch.setattr(tournament_runner, "SAVE_SECONDS", 0)


def interrupt(file, db, after, *, resume=False, transport=None):
    """Stops with some battles stored that no checkpoint covers, if there are lanes."""
    with TournamentRunner(load_tournament(file), broker=transport) as run:

        def stop(batch):
            is_uncovered = batch.checkpoint is None or run.loaded.tournament.lanes == 1
            if run.totals.battles >= after and is_uncovered:
                raise KeyboardInterrupt

        run.store_in(db)
        if resume:
            run.resume()
        run.on_batch = stop
        with pytest.raises(KeyboardInterrupt):
            run.play()
    return run.record


def check_resumed(file, db, folder):
    unbroken = vbattle.run(file, db=folder / "unbroken.db")
    assert summary(vbattle.run(file, db=db, resume=True)) == summary(unbroken)
    assert stored(db) == stored(folder / "unbroken.db")


@pytest.mark.parametrize(("jobs", "lanes"), [(1, 1), (2, 2)])
def test_a_killed_run_of_learners_goes_on(tmp_path, jobs, lanes):
    file, db = project(tmp_path, lanes=lanes), tmp_path / "vbattle.db"
    (stalled := tmp_path / "stalled").mkdir()
    with vbattle_process("run", file, "--jobs", jobs, cwd=tmp_path, LEARNER_STALL=str(stalled)):
        eventually(lambda: len(list(stalled.iterdir())) == jobs)
        eventually(lambda: sum(bool(each.saved) for each in checkpoints(db)) == jobs)
    with Store(db) as store:
        assert store.run().status != "finished"
    check_resumed(file, db, tmp_path)


@pytest.mark.parametrize("url", ["sqlite", "postgres_url", "mariadb_url"])
def test_a_run_may_be_resumed_again_and_again(request, tmp_path, url, caplog):
    db = tmp_path / "v.db" if url == "sqlite" else request.getfixturevalue(url)
    file = project(tmp_path, lanes=2)
    for after in (1, 150, 560):
        interrupt(file, db, after, resume=after > 1)
    with Store(db) as store:
        covered = sum(each.stop - each.first for each in checkpoints(db))
        assert 400 < covered < store.battles_done(store.run().key)
    check_resumed(file, db, tmp_path)
    assert not checkpoints(db)
    assert "did not go as" not in caplog.text


def test_minds_catch_up_from_a_save_that_is_older_than_the_checkpoint(tmp_path, monkeypatch):
    file, db = project(tmp_path), tmp_path / "v.db"
    interrupt(file, db, 450)
    monkeypatch.setattr(tournament_runner, "SAVE_SECONDS", 1000)
    interrupt(file, db, 600, resume=True)
    last = checkpoints(db)[-1]
    assert 0 < last.saved.number < last.stop
    check_resumed(file, db, tmp_path)


def test_a_mind_that_cannot_be_saved_replays_its_series(tmp_path, caplog):
    caplog.set_level("INFO")
    file, db = project(tmp_path, "learner.py:Unsavable"), tmp_path / "v.db"
    interrupt(file, db, 500)
    again = checkpoints(db)[-1].stop
    check_resumed(file, db, tmp_path)
    assert f"series 1 first replays {again} battles" in caplog.text


def test_a_mind_that_does_not_come_back_the_same_is_noticed(tmp_path, caplog):
    file, db = project(tmp_path, "learner.py:Unsavable", series=1, battles=100), tmp_path / "v.db"
    interrupt(file, db, 50)
    code = tmp_path / "learner.py"
    code.write_text(code.read_text().replace("% 7 ==", "% 5 =="))
    assert vbattle.run(file, db=db, resume=True).battles == 100
    assert "series 0 did not go as it had gone before" in caplog.text


def test_independent_battles_go_on_in_any_number_of_jobs(tmp_path):
    file, db = write(tmp_path, tournament(battles=800, replays=9, seed=None)), tmp_path / "v.db"
    with TournamentRunner(load_tournament(file)) as run:
        run.store_in(db)
        plan, [sink] = run.plan(), run.sinks
        sink.start(run.record)
        for shard in plan.shards(2)[1::3]:  # As jobs leave it, with gaps.
            series.Series(plan, shard, sink.write).play()
        sink.finish(run.record)
    resumed = vbattle.run(file, db=db, resume=True, jobs=2)
    unbroken = vbattle.run(file, seed=run.record.seed, db=tmp_path / "unbroken.db")
    assert summary(resumed) == summary(unbroken)
    assert stored(db) == stored(tmp_path / "unbroken.db")


def test_a_run_that_lacked_only_its_finish_saves_its_learners(tmp_path):
    learner = {"use": "q", "save": "q.json"}
    file, db = write(tmp_path, tournament(learner, "random")), tmp_path / "v.db"
    interrupt(file, db, 50)
    assert not (tmp_path / "q.json").exists()
    digest = vbattle.run(file, db=db, resume=True).digest
    saved = (tmp_path / "q.json").read_text()
    assert vbattle.run(file).digest == digest
    assert (tmp_path / "q.json").read_text() == saved


def test_a_run_goes_on_through_the_recorder(tmp_path):
    file, db = project(tmp_path, lanes=2), tmp_path / "v.db"
    broker, over = MemoryBroker(), threading.Event()

    def serve():
        while not over.is_set():
            service.step()

    with Store(db) as store:
        service = RecorderService(broker.connect(), store, record_codec.unpack, TryAgainError)
        (recorder := threading.Thread(target=serve)).start()
        try:
            interrupt(file, "recorder", 560, transport=broker.connect())
            with TournamentRunner(load_tournament(file), broker=broker.connect()) as run:
                run.store_in("recorder")
                run.resume()
                run.play()
        finally:
            over.set()
            recorder.join()
    assert summary(run.results) == summary(vbattle.run(file, db=tmp_path / "unbroken.db"))
    assert stored(db) == stored(tmp_path / "unbroken.db")


def test_a_run_that_is_still_playing_gives_way_to_the_one_that_resumes_it(tmp_path):
    file, db = project(tmp_path), tmp_path / "v.db"
    with TournamentRunner(load_tournament(file)) as run:

        def take_over(batch):
            if run.totals.battles > 100:
                run.on_batch = None
                vbattle.run(file, db=db, resume=True)

        run.store_in(db)
        run.on_batch = take_over
        with pytest.raises(vbattle.VBattleError, match="resumed by another process"):
            run.play()
    vbattle.run(file, db=tmp_path / "unbroken.db")
    assert stored(db) == stored(tmp_path / "unbroken.db")


def test_what_cannot_be_resumed_says_why(tmp_path, caplog):
    file, db = project(tmp_path, battles=60), tmp_path / "v.db"

    def refused(words, **options):
        with pytest.raises(vbattle.InputError, match=words):
            vbattle.run(file, **{"db": db, "resume": True} | options)

    refused("resumed from its database", db=None)
    refused("there is no database")
    key = interrupt(file, db, 10).key
    refused(f"run {key} .* battles was 60 and is now 70", battles=70)
    refused("seed was 1 and is now 2", seed=2)
    refused(r"factions\.b\.mind\.use was 'wolf' and is now 'q'", set={"factions.b.mind": "q"})
    refused("given as an object", minds={"a": vbattle.Mind()})
    with Path(file).with_name("helper.py").open("a") as helper:
        helper.write("# A remark.\n")
    assert vbattle.run(file, db=db, resume=True, set={"description": "New."}).run == key
    assert f"helper.py has changed since run {key} began" in caplog.text
    refused("nothing to resume")
