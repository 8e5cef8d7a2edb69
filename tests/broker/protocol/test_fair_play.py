"""Time, bad replies, restarts and outages, on a simulated clock."""

import random

import msgpack
import pytest

import vbattle
from tests.support.protocol_minds import STATELESS
from tests.support.simulated_run import (
    ALICE,
    RawMind,
    SimulatedBroker,
    bouts_in,
    duel,
    full_scenario,
)
from vbattle_broker.protocol import codec
from vbattle_broker.protocol.engine_side.name_claims import OBJECTION_SECONDS
from vbattle_schemas import codes

FORFEIT = {"absent": "forfeit"}
FIRST = 3  # Two greetings come before the first turn with a request.


def faults(results):
    return {(fault["faction"], fault["kind"]): fault["count"] for fault in results.faults}


def reasons(table):
    return [int(row[4]) for batch in table.batches for row in batch.results]


def on_turn(number, change):
    return lambda turn, reply: change(reply) if turn["turn"] == number else [reply]


def delay_replies(table, seconds_by_turn):
    """Make the replies to some turns take this long."""

    def delay(sent):
        message = codec.decode(sent.body)
        return seconds_by_turn.get(message["turn"], 0) if message["type"] == "reply" else 0

    table.delay = delay


def clean_digest(**fields):
    table = SimulatedBroker()
    RawMind(table, "alice")
    return table.play(duel(**fields)).digest


def test_a_mind_that_comes_long_after_the_engine_loses_no_turn():
    table = SimulatedBroker()
    table.timeline.after(500, lambda: RawMind(table, "alice"))
    results = table.play(duel())
    assert (results.digest, results.faults) == (clean_digest(), [])


def test_what_earlier_runs_left_in_the_queues_does_no_harm():
    table = SimulatedBroker()
    earlier = RawMind(table, "alice", instance="ghost")
    earlier.send({"type": "reply", "turn": 7, "orders": ["rest"]})
    earlier.send(b"junk")
    earlier.transport.close()
    table.timeline.after(100, lambda: RawMind(table, "alice"))
    results = table.play(duel())
    assert (results.digest, results.faults) == (clean_digest(), [])


def test_the_budget_grows_with_the_requests_and_the_bank_runs_down():
    table = SimulatedBroker()
    alice = RawMind(table, "alice")
    delay_replies(table, {FIRST: 1.9, FIRST + 1: 5})
    time = {"turn": 1, "request": 0.1, "bank": 4}
    assert not table.play(duel(battles=10, lanes=10, series=2, time=time)).faults
    allowed = [
        (turn["seconds"] or 0) - 0.1 * sum(len(bout["requests"]) for bout in turn["bouts"])
        for turn in alice.turns
    ]
    asked = sum(len(bout["requests"]) for bout in alice.turns[FIRST]["bouts"])
    assert allowed[FIRST - 1 : FIRST + 2] == pytest.approx([5, 5, 1 + 0.1 * asked], abs=0.01)
    second = [index for index, turn in enumerate(alice.turns) if "series" in turn][1]
    assert allowed[second + 1] == pytest.approx(5)


def test_without_a_clock_a_mind_may_take_an_hour():
    table = SimulatedBroker()
    alice = RawMind(table, "alice")
    delay_replies(table, {FIRST: 3600})
    assert not table.play(duel(time="none")).faults
    assert {turn["seconds"] for turn in alice.turns} == {None}


@pytest.mark.parametrize("late", [{"orders": ["dance"]}, {"orders": []}, b"junk"])
def test_a_late_answer_never_counts_for_the_next_request(late):
    table = SimulatedBroker()
    spoiled = late if isinstance(late, bytes) else {"type": "reply", "turn": FIRST} | late
    RawMind(table, "alice", on_turn(FIRST, lambda reply: [spoiled]))
    body = late if isinstance(late, bytes) else codec.encode(spoiled)[0][0]
    table.delay = lambda sent: 0.6 if sent.body == body else 0
    results = table.play(duel(time={"turn": 0.5, "bank": 0}))
    assert faults(results) == {("red", "late"): 1}
    assert table.errors("alice")[0]["kind"] == "late"


def test_a_slow_mind_costs_its_opponent_nothing():
    table = SimulatedBroker()
    RawMind(table, "alice")
    RawMind(table, "bob")
    table.delay = lambda sent: (
        5 if b'"turn":3,"orders' in sent.body and "alice" in sent.destination else 0.1
    )
    results = table.play(
        duel(time={"bank": 0, "misses": 50}), {"factions.blue.mind": {"remote": "bob"}}
    )
    assert faults(results).keys() == {("red", "late")}


@pytest.mark.parametrize(
    ("order", "kind", "words"),
    [
        ("dance", "illegal", "no such action (legal: wait, rest"),
        ({"verb": "guard", "target": 2**40}, "illegal", "target is not allowed"),
        ({"verb": "move", "target": [1, 1]}, "illegal", "that cell"),
        ({"verb": "wait", "ticks": 0}, "malformed", "not an order"),
        ({"verb": "wait", "ticks": "long"}, "malformed", "not an order"),
        ({"verb": "wait", "ticks": 1.5}, "malformed", '"ticks" has the wrong type'),
        ({"verb": "guard", "target": "1"}, "illegal", '"target" has the wrong type'),
        ({"verb": "guard", "target": True}, "malformed", '"target" has the wrong type'),
        ({"verb": "move", "target": ["1", "1"]}, "malformed", '"target" has the wrong type'),
        ({"verb": "move", "cells": [1, 1]}, "malformed", '"cells" has the wrong type'),
        ([{"verb": "hold", "to": "2"}], "malformed", '"to" has the wrong type'),
        ({"verb": 3}, "malformed", '"verb" has the wrong type'),
        ({"verb": "guard", "target": 1e300}, "illegal", "target is not allowed"),
        ({"target": 1}, "malformed", "not an order"),
        (["rest", "rest"], "malformed", "not an order"),
        (None, "malformed", "not an order"),
        (7.5, "malformed", "not an order"),
    ],
)
def test_a_bad_order_is_refused_and_explained(order, kind, words):
    table = SimulatedBroker()
    alice = RawMind(table, "alice", on_turn(FIRST, lambda reply: [reply | {"orders": [order]}]))
    results = table.play(duel())
    assert (results.battles, faults(results)) == (3, {("red", kind): 1})
    (error,) = table.errors("alice")
    assert (error["kind"], error["turn"]) == (kind, FIRST) and words in error["message"]
    (bout,) = alice.turns[FIRST]["bouts"]
    assert bout["tick"] == 1 and bout["events"][0]["kind"] == "refuse"


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (b"", "malformed", "not JSON"),
        (b'{"type": "reply", "turn": 3, "orders": ["re', "malformed", "not JSON"),
        (b"[" * 100_000, "malformed", "not JSON"),
        (b"\x82\xa4ty", "malformed", "not MessagePack"),
        (b"\x81\x91\x01\x01", "malformed", "not MessagePack"),
        (b'["rest"]', "malformed", '"type"'),
        (b'{"type": "reply", "orders": ["rest"]}', "malformed", '"turn"'),
        (b'{"type": "reply", "turn": 3, "orders": ["rest", "rest"]}', "malformed", "list of 1"),
        (b'{"type": "reply", "turn": 3, "orders": "r"}', "malformed", "list of 1"),
        (b" " * 200_001, "oversized", "200,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_reply_loses_its_turn_at_once(body, kind, words, monkeypatch):
    monkeypatch.setattr(codec, "MAX_REPLY_BYTES", 200_000)
    table = SimulatedBroker()
    RawMind(table, "alice", on_turn(FIRST, lambda reply: [body]))
    assert faults(table.play(duel())) == {("red", "malformed"): 1}
    (error,) = table.errors("alice")
    assert error["kind"] == kind and words in error["message"]
    assert table.timeline.time < 1


@pytest.mark.parametrize(
    ("extra", "errors"),
    [
        (lambda reply: [reply, reply | {"orders": ["rest"]}], ["duplicate"]),
        (lambda reply: [{"type": "gossip"}, reply | {"mood": "fine", "notes": None}], []),
        (lambda reply: [reply | {"turn": 10**6}, reply], ["malformed"]),
        (lambda reply: [reply | {"notes": [{"request": 5}]}], ["malformed"]),
        (lambda reply: [reply | {"notes": "hello"}], ["malformed"]),
        (lambda reply: [reply | {"store": {"k" * 191: 1}}], ["malformed"]),
        (lambda reply: [msgpack.packb(reply | {"store": {"x": float("nan")}})], ["malformed"]),
        (lambda reply: [msgpack.packb(reply | {"store": {"x": b"raw"}})], ["malformed"]),
    ],
)
def test_what_surrounds_good_orders_cannot_spoil_them(extra, errors):
    table = SimulatedBroker()
    RawMind(table, "alice", on_turn(FIRST, extra))
    results = table.play(duel())
    assert (results.digest, results.faults) == (clean_digest(), [])
    assert [error["kind"] for error in table.errors("alice")] == errors


@pytest.mark.parametrize(
    ("hello", "words"), [({"protocol": 2}, "speaks protocol 2"), ({"encoding": "xml"}, "encoding")]
)
def test_a_bad_hello_is_explained_at_both_ends(hello, words, caplog):
    table = SimulatedBroker()
    alice = RawMind(table, "alice", **hello)
    table.timeline.after(5, lambda: alice.hello.update(protocol=1, encoding="json"))
    assert not table.play(duel()).faults
    assert words in table.messages("requests", "alice", "call")[-1]["problem"]
    assert caplog.text.count("alice cannot join") == 1


def test_if_asked_a_silent_mind_forfeits_quickly_and_the_run_goes_on():
    table = SimulatedBroker()
    RawMind(table, "alice", lambda turn, reply: [] if turn["turn"] >= FIRST else [reply])
    results = table.play(duel(battles=200, series=2, time=FORFEIT))
    assert results.standing("blue")["wins"] == 400
    assert set(reasons(table)) == {codes.BY_FORFEIT}
    assert table.timeline.time == pytest.approx(OBJECTION_SECONDS + 3 * 1.01 + 10, abs=0.1)


def test_a_mind_that_has_forfeited_plays_on_when_it_is_back():
    table = SimulatedBroker()
    alice = table.serve("alice", STATELESS)
    RawMind(table, "bob")  # Its turns keep the clock going.
    table.delay = lambda sent: 0.02
    table.timeline.after(2, alice.close)
    table.timeline.after(17, lambda: table.serve("alice", STATELESS))
    table.play(duel(battles=150, time=FORFEIT), {"factions.blue.mind": {"remote": "bob"}})
    forfeited = [reason == codes.BY_FORFEIT for reason in reasons(table)]
    assert not forfeited[0] and any(forfeited) and not any(forfeited[-10:])


def test_a_restart_is_noticed_though_its_hello_is_lost_and_turns_are_shorter_than_a_call():
    table = SimulatedBroker()

    def restart(reply):
        alice.hello["instance"] = "second"
        return [reply]

    alice = RawMind(table, "alice", on_turn(FIRST, restart))
    assert not table.play(duel(time={"turn": 0.5, "bank": 0})).faults


@pytest.mark.parametrize("whose", [{"run": "earlier"}, {"instance": "earlier"}])
def test_a_reply_for_another_run_or_from_another_instance_is_ignored(whose):
    table = SimulatedBroker()
    stale = whose | {"orders": ["dance"]}
    RawMind(table, "alice", on_turn(FIRST, lambda reply: [reply | stale, reply]))
    results = table.play(duel())
    assert (results.digest, results.faults) == (clean_digest(), [])


def test_saying_hello_again_buys_no_time():
    table = SimulatedBroker()

    def stall(reply):
        for second in range(1, 30):
            hello = alice.hello | {"instance": f"again {second}"}
            table.timeline.after(second, lambda hello=hello: alice.send(hello))
        return []

    alice = RawMind(table, "alice", on_turn(FIRST, stall))
    with pytest.raises(vbattle.VBattleError, match="alice"):
        table.play(duel())
    assert table.timeline.time < 22


def test_the_clock_stops_while_the_broker_is_down():
    table = SimulatedBroker()
    table.serve("alice", "wolf")
    table.delay = lambda sent: 0.05
    for moment in (1.03, 100.11):
        table.timeline.after(moment, table.broker.kill)
        table.timeline.after(moment + 98, table.broker.start)
    results = table.play(duel(time={"bank": 0}))
    assert table.timeline.time > 198
    assert (results.digest, results.faults) == (vbattle.run(duel("wolf")).digest, [])


@pytest.mark.parametrize("seed", range(8))
def test_losses_outages_and_restarts_change_no_battle(seed, monkeypatch):
    monkeypatch.setattr(codec, "MAX_BODY_BYTES", 3000)
    table, rng = SimulatedBroker(), random.Random(seed)
    clients = [table.serve("alice", STATELESS)]
    table.delay = lambda sent: None if rng.random() < 0.03 else rng.random() * 0.1

    def restart():
        clients[-1].close()
        clients.append(table.serve("alice", STATELESS, encoding=rng.choice(["json", "msgpack"])))

    def inject_fault():
        fail, repair = rng.choice(
            [
                (table.broker.kill, table.broker.start),
                (clients[-1].disconnect, clients[-1].reconnect),
                (clients[-1].close, restart),
            ]
        )
        fail()
        table.timeline.after(rng.random() * 2, repair)
        table.timeline.after(2 + rng.random() * 4, inject_fault)

    table.timeline.after(1, inject_fault)
    fields = {"battles": 3, "lanes": 1 + seed % 3, "series": 2, "time": "none"}
    blue = {"use": "random", "weights": {"smoke": 5, "open": 5, "move": 1}}
    changes = {"factions.red.commander": "random", "factions.red.units.0.commander": "random"}
    remote = table.play(full_scenario(ALICE, blue, **fields), changes)
    local = vbattle.run(full_scenario(STATELESS, blue, **fields), set=changes)
    assert len(clients) > 2
    assert (remote.digest, remote.faults) == (local.digest, local.faults)


@pytest.mark.parametrize("battles", [1, 3])
def test_every_bout_starts_and_ends_once_with_a_reward_for_the_dead_too(battles):
    table = SimulatedBroker()
    alice = RawMind(table, "alice")
    table.play(duel(battles=battles), {"factions.blue.mind": ALICE})
    bouts = bouts_in(alice.turns)
    ids = list(range(2 * battles))
    assert sorted(bout["id"] for bout in bouts if "start" in bout) == ids
    assert sorted(bout["id"] for bout in bouts if "end" in bout) == ids
    ends = [bout["end"] for bout in bouts if "end" in bout]
    rewards = {(end["result"], end["reason"], end["rewards"][0]["reward"]) for end in ends}
    assert rewards >= {("win", "death", 1), ("loss", "death", -1)}
