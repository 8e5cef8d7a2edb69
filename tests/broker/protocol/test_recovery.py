"""Nothing is lost to a repeat, a missed turn, an outage or a resumption, on a simulated clock."""

import pytest

import vbattle
from tests.support.protocol_minds import STATELESS
from tests.support.simulated_run import RawMind, SimulatedBroker, bouts_in, duel
from vbattle_broker.protocol import codec
from vbattle_broker.protocol.engine_side.name_claims import OBJECTION_SECONDS
from vbattle_broker.protocol.mind_side.mind_client import MindClient, hello_for
from vbattle_recorder.store import Store
from vbattle_runner.play import series

FIRST = 3  # Two greetings come before the first turn with a request.
SHORT_BATTLES = {"battles": 40, "stop": {"ticks": 1}}
EVERY_BATTLE = {f"battle {number}": True for number in range(40)}


class JournalMind(vbattle.Mind):
    """A mind that writes each battle into memory once, so that no later write hides a loss."""

    def decide(self, view):
        return "rest"

    def end(self, bout):
        self.memory[f"battle {bout.number}"] = True


def serve_journal_mind(table):
    """Serve it as alice. Its client looks for changes to memory by the simulated clock."""

    def make_mind(role, memory):
        mind = JournalMind()
        mind.memory = memory
        return mind

    transport = table.broker.connect()
    requests = transport.destinations.requests("alice")
    replies = transport.destinations.replies("alice")
    hello = hello_for(JournalMind())
    client = MindClient(transport, requests, replies, hello, make_mind, table.timeline.now)
    transport.subscribe(requests, client.receive)


def stored_memory(db):
    with Store(db) as store:
        return store.recall("alice")


@pytest.fixture
def interrupted(tmp_path, monkeypatch):
    """A table and a database, after Ctrl-C in mid-run. The mind is still being served."""

    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(series, "_BATCH_SECONDS", 0)
    table, db = SimulatedBroker(), tmp_path / "v.db"
    serve_journal_mind(table)
    table.delay = lambda sent: None if b"goodbye" in sent.body else 0.001  # As if it had crashed.
    table.timeline.after(OBJECTION_SECONDS + 0.05, interrupt)
    with pytest.raises(KeyboardInterrupt):
        table.play(duel(**SHORT_BATTLES), db=db)
    with Store(db) as store:
        assert 10 < store.battles_done(table.key) < 40
    return table, db


def test_a_mind_that_outlives_its_engine_plays_in_the_resumed_run(interrupted):
    table, db = interrupted
    table.delay = lambda sent: 0
    table.timeline.after(60, lambda: pytest.fail("the mind ignores the resumed run's turns"))
    resumed = table.play(duel(**SHORT_BATTLES), db=db, resume=True)
    unbroken = vbattle.run(duel("random", **SHORT_BATTLES), minds={"red": JournalMind})
    assert (resumed.digest, resumed.faults) == (unbroken.digest, [])


def test_a_resumed_run_keeps_what_the_mind_had_not_yet_stored(interrupted):
    table, db = interrupted
    assert not stored_memory(db)
    table.delay = lambda sent: 0.2  # So slow that it stores while the old battles are replayed.
    table.play(duel(**SHORT_BATTLES), db=db, resume=True)
    assert stored_memory(db) == EVERY_BATTLE


def test_what_a_late_reply_would_have_stored_is_sent_again(tmp_path):
    table, db, late = SimulatedBroker(), tmp_path / "v.db", []
    serve_journal_mind(table)

    def delay(sent):
        if b'"store"' in sent.body and not late:
            late.append(sent)
            return 1.5
        return 0.1

    table.delay = delay
    results = table.play(duel(time={"bank": 0}, **SHORT_BATTLES), db=db)
    assert [fault["kind"] for fault in results.faults] == ["late"]
    assert stored_memory(db) == EVERY_BATTLE


def test_a_mind_that_comes_back_is_sent_the_end_of_the_battle_that_it_forfeited():
    table = SimulatedBroker()
    table.delay = lambda sent: 0.02
    alice = RawMind(table, "alice", lambda turn, reply: [] if turn["turn"] == FIRST else [reply])
    RawMind(table, "bob")  # Its turns keep the clock going.
    time = {"absent": "forfeit", "misses": 1, "bank": 0}
    table.play(duel(battles=10, time=time), {"factions.blue.mind": {"remote": "bob"}})
    bouts = bouts_in(alice.turns)
    ends = {bout["id"]: bout["end"]["reason"] for bout in bouts if "end" in bout}
    assert ends.keys() == {bout["id"] for bout in bouts}
    assert ends[0] == "forfeit"


def test_a_repeated_part_costs_no_turn(monkeypatch):
    monkeypatch.setattr(codec, "MAX_BODY_BYTES", 40)
    table = SimulatedBroker()
    carry = table.broker.carry

    def repeat_second_parts(sent):
        carry(sent)
        if sent.headers.get("part") == "2":
            carry(sent)

    table.broker.carry = repeat_second_parts
    table.timeline.after(60, lambda: pytest.fail("no message with a repeated part gets through"))
    table.serve("alice", STATELESS)
    results = table.play(duel(battles=1))
    assert (results.digest, results.faults) == (vbattle.run(duel(STATELESS, battles=1)).digest, [])


def test_a_turn_that_opens_just_after_an_outage_gives_the_mind_time_to_reconnect():
    table = SimulatedBroker()
    table.delay = lambda sent: 0.1

    def outage():
        """The engine is back at once, and gets the reply. The mind takes 3 s."""
        table.broker.kill()
        table.broker.running = True
        for transport in table.broker.transports:
            table.timeline.after(3 if transport is alice.transport else 0, transport.reconnect)

    def reply_before_an_outage(turn, reply):
        if turn["turn"] == FIRST:
            table.timeline.after(0.01, outage)
        return [reply]

    alice = RawMind(table, "alice", reply_before_an_outage)
    assert not table.play(duel(battles=1, time={"turn": 0.5, "bank": 0})).faults
    assert alice.turns[FIRST]["seconds"] > 3
