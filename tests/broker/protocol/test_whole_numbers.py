"""A whole number means the same whether it is written as 1 or as 1.0."""

import json
from dataclasses import replace

import pytest

from tests.support.protocol_minds import RECORDING, take_calls
from tests.support.simulated_run import ALICE, RawMind, SimulatedBroker, duel, full_scenario
from vbattle_broker.live import read_request
from vbattle_broker.protocol import codec


def as_floats(message):
    return json.loads(json.dumps(message), parse_int=float)


def serve_with_floats(table, serialize):
    carry = table.broker.carry

    def rewrite(sent):
        if ".replies." in sent.destination:
            sent = replace(sent, body=serialize(as_floats(codec.decode(sent.body))))
        carry(sent)

    table.broker.carry = rewrite
    table.serve("alice", RECORDING)


@pytest.mark.parametrize("serialize", codec.SERIALIZERS.values(), ids=codec.SERIALIZERS)
def test_warriors_and_commanders_play_the_same_battles_with_floats(serialize):
    plain, floating = SimulatedBroker(), SimulatedBroker()
    plain.serve("alice", RECORDING)
    serve_with_floats(floating, serialize)
    scenario = full_scenario(ALICE, ALICE, battles=2)
    expected, results = plain.play(scenario), floating.play(scenario)
    take_calls()
    assert (results.digest, results.faults) == (expected.digest, expected.faults)
    assert type(floating.messages("replies", "alice", "reply")[0]["turn"]) is float


def test_the_rest_of_a_reply_may_have_floats():
    plan = {"made": 0, "phases": [{"name": "go", "tasks": [{"unit": 2, "verb": "hold"}]}]}
    extras = {
        "orders": [{"verb": "wait", "ticks": 500, "to": 0}],
        "notes": [{"request": 0, "marks": [{"cells": [[1, 2]]}], "plan": plan}],
        "faults": [{"role": 0, "battle": 0, "tick": 4, "error": "tripped"}],
    }
    table = SimulatedBroker()
    RawMind(
        table, "alice", lambda _, reply: [as_floats(reply | (extras if reply["orders"] else {}))]
    )
    (fault,) = table.play(duel(battles=1)).faults
    assert (fault["kind"], fault["tick"], table.errors("alice")) == ("raised", 4, [])
    note = table.batches.replays[0].notes[0]
    assert repr((note.marks[0].cells, note.plan.phases[0].tasks[0].unit)) == "([(1, 2)], 2)"


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "ask_snapshot", "number": 3},
        {
            "type": "answer",
            "prompt": 7,
            "orders": [{"verb": "attack", "target": 1, "cells": [[2, 3]], "ticks": 4, "to": 5}],
        },
    ],
)
def test_a_viewer_may_send_floats(fields):
    message = fields | {"viewer": "ann"}
    expected = read_request(json.dumps(message))
    assert expected and repr(read_request(json.dumps(as_floats(message)))) == repr(expected)
