"""A mind that cannot join stops the run, unless there is a reason to wait."""

import pytest

import vbattle
from tests.support.simulated_run import RawMind, SimulatedBroker, duel
from vbattle_broker.protocol.engine_side.channel_loop import ChannelLoop
from vbattle_runner.tournament.loader import load_tournament


@pytest.mark.parametrize("time", ["none", {}, {"absent": "forfeit"}], ids=str)
@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (b"junk", "not JSON"),
        ({"turn": 1}, '"type"'),
        ({"type": "reply", "turn": "1"}, '"turn" that is a whole number'),
        ({"type": "reply", "turn": 1, "orders": ["rest"]}, "list of 0"),
    ],
)
def test_an_unreadable_first_reply_stops_the_run_and_both_ends_are_told_why(reply, words, time):
    table = SimulatedBroker()
    RawMind(table, "alice", lambda *_: [reply])
    with pytest.raises(vbattle.VBattleError, match=f"alice cannot join: .*{words}"):
        table.play(duel(time=time))
    assert table.timeline.time < 5
    assert words in table.messages("requests", "alice", "call")[-1]["problem"]


def test_an_unreadable_reply_to_the_start_of_a_series_stops_the_run():
    table = SimulatedBroker()
    RawMind(table, "alice", lambda turn, reply: [b"junk" if "series" in turn else reply])
    with pytest.raises(vbattle.VBattleError, match="not JSON"):
        table.play(duel(time="none"))


def loop_on(table, **options):
    tournament, clock = load_tournament(duel()).tournament, table.timeline
    transport = table.broker.connect()
    return ChannelLoop(transport, "run", tournament, clock=clock.now, callbacks=clock, **options)


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ({"tamper": lambda *_: [b"junk"]}, "not JSON"),
        ({"tamper": lambda _, reply: [reply | {"turn": 0}]}, "only turn 1 has been sent"),
        ({"protocol": 2}, "speaks protocol 2"),
    ],
)
def test_a_program_that_cannot_join_stops_the_run_at_once(flaw, words):
    table = SimulatedBroker()
    loop = loop_on(table)
    loop.add("red", "own-queue")
    RawMind(table, "own-queue", **flaw)
    with pytest.raises(vbattle.VBattleError, match=f"red cannot join: .*{words}"):
        loop.wait_for_replies()
    assert table.timeline.time < 0.1


def test_in_a_contest_the_others_play_on():
    table = SimulatedBroker()
    loop = loop_on(table, is_contest=True)
    alice, bob = loop.add("alice"), loop.add("bob")
    RawMind(table, "alice", lambda *_: [b"junk"])
    RawMind(table, "bob")
    while table.timeline.time < 5:
        loop.listen(1)
    assert (alice.is_present, bob.is_present) == (False, True)
    assert "not JSON" in table.messages("requests", "alice", "call")[-1]["problem"]
