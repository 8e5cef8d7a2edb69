"""A remote mind that is absent or doubled stops the run, on a simulated clock."""

import pytest

import vbattle
from tests.support.protocol_minds import STATELESS
from tests.support.simulated_run import RawMind, SimulatedBroker, duel
from vbattle_broker.protocol.engine_side.name_claims import NameClaims
from vbattle_recorder.store import Store
from vbattle_runner.play import series


def slow_table():
    table = SimulatedBroker()
    table.delay = lambda sent: 0.01
    return table


@pytest.mark.parametrize("mind", [STATELESS, "wolf"])
@pytest.mark.parametrize("lanes", [1, 4])
def test_a_mind_that_dies_stops_the_run_and_resuming_ends_it_unbroken(
    mind, lanes, tmp_path, monkeypatch
):
    monkeypatch.setattr(series, "_BATCH_SECONDS", 0)
    table, db, fields = slow_table(), tmp_path / "v.db", {"battles": 40, "lanes": lanes}
    table.timeline.after(3 if lanes == 1 else 1.5, table.serve("alice", mind).close)
    with pytest.raises(vbattle.VBattleError, match="alice has not answered for 21 s"):
        table.play(duel(**fields), db=db)
    with Store(db) as store:
        assert store.run().status == "stopped" and not store.faults(table.key)
        assert 0 < store.battles_done(table.key) < 40
    table.serve("alice", mind)
    resumed = table.play(duel(**fields), db=db, resume=True)
    assert (resumed.digest, resumed.faults) == (vbattle.run(duel(mind, **fields)).digest, [])


def test_a_mind_that_restarts_within_the_grace_loses_nothing():
    table = slow_table()
    table.timeline.after(1, table.serve("alice", STATELESS).close)
    table.timeline.after(18, lambda: table.serve("alice", STATELESS))
    results = table.play(duel(battles=20))
    assert (results.digest, results.faults) == (vbattle.run(duel(STATELESS, battles=20)).digest, [])


def test_the_battles_of_a_learner_that_restarted_are_replayed(tmp_path, monkeypatch):
    monkeypatch.setattr(series, "_BATCH_SECONDS", 0)
    table, db = slow_table(), tmp_path / "v.db"
    table.timeline.after(3, table.serve("alice", "wolf").close)
    table.timeline.after(4, lambda: table.serve("alice", "wolf"))
    with pytest.raises(vbattle.VBattleError, match="lost what it had learned"):
        table.play(duel(battles=40), db=db)
    resumed = table.play(duel(battles=40), db=db, resume=True)
    assert resumed.digest == vbattle.run(duel("wolf", battles=40)).digest


@pytest.mark.parametrize("answer", [[], [b"junk"]], ids=["silent", "unreadable"])
def test_the_battles_in_which_a_mind_began_to_miss_turns_are_not_kept(answer, monkeypatch):
    monkeypatch.setattr(series, "_BATCH_SECONDS", 0)
    table = SimulatedBroker()
    RawMind(table, "alice", lambda turn, reply: answer if turn["turn"] > 9 else [reply])
    with pytest.raises(vbattle.VBattleError, match="missed 3 turns in a row"):
        table.play(duel(battles=100, stop={"ticks": 1}))
    assert table.batches and not any(batch.faults for batch in table.batches)


@pytest.mark.parametrize("after", [0, 2])
def test_two_minds_under_one_name_stop_the_run_and_are_told_why(after):
    table = slow_table()
    table.serve("alice", STATELESS)
    table.timeline.after(after, lambda: table.serve("alice", "random"))
    with pytest.raises(vbattle.VBattleError, match="two minds are answering as alice"):
        table.play(duel(battles=1000))
    assert "two minds" in table.messages("requests", "alice", "call")[-1]["problem"]
    assert not any(batch.faults for batch in table.batches)


def claim(table, names, run, sitting=0):
    return NameClaims(table.broker.connect(), names, run, sitting)


def test_a_second_run_under_a_remote_name_is_refused_before_it_sends_a_turn():
    table = SimulatedBroker()
    claim(table, ["alice", "bob"], "first").take(table.timeline.wait)
    RawMind(table, "alice")
    with pytest.raises(vbattle.VBattleError, match="'alice' is in use by run first"):
        table.play(duel())
    assert not table.frames("requests", "alice")
    claim(table, ["carol"], "other").take(table.timeline.wait)


@pytest.mark.parametrize("attempt", range(8))  # Either may have the lower id.
def test_of_two_runs_that_start_together_one_gets_the_name(attempt):
    table, refused = slow_table(), []

    def start(run, meanwhile):
        try:
            claim(table, ["alice"], run).take(meanwhile)
        except vbattle.VBattleError:
            refused.append(run)

    def start_the_second(seconds):
        table.timeline.wait(0.1)
        start("second", table.timeline.wait)

    start("first", start_the_second)
    assert len(refused) == 1


def test_a_resumed_run_takes_its_names_from_its_earlier_process():
    table = SimulatedBroker()
    earlier = claim(table, ["alice"], "run")
    earlier.take(table.timeline.wait)
    claim(table, ["alice"], "run", sitting=1).take(table.timeline.wait)
    with pytest.raises(vbattle.VBattleError, match="resumed by another process"):
        earlier.check()
