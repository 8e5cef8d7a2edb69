"""What the messages hold, and that the schemas and the manual tell the truth about them."""

import json
import os
import re

import jsonschema
import pytest
from pydantic import TypeAdapter
from ruamel.yaml import YAML

from tests.support.paths import ROOT
from tests.support.protocol_minds import COUNTING, RECORDING
from tests.support.simulated_run import ALICE, RawMind, SimulatedBroker, duel, full_scenario
from vbattle_broker.protocol import codec
from vbattle_recorder.store import Store
from vbattle_schemas.errors import InputError
from vbattle_schemas.messages import protocol


def test_every_message_fits_its_schema_and_has_no_field_beyond_it():
    table = SimulatedBroker()
    table.serve("alice", RECORDING, legal=True)
    table.serve("bob", COUNTING)
    changes = {"factions.blue.units.0.commander": "random"}
    table.play(full_scenario(ALICE, {"remote": "bob", "step": 2}, battles=1), changes)
    for direction, name, model in (
        ("requests", "from-engine", protocol.FromEngine),
        ("replies", "from-mind", protocol.FromMind),
    ):
        schema = json.loads((ROOT / f"schemas/json/{name}.schema.json").read_text())
        validator, adapter = jsonschema.Draft202012Validator(schema), TypeAdapter(model)
        messages = table.messages(direction, "alice") + table.messages(direction, "bob")
        assert len({message["type"] for message in messages}) == (3 if name == "from-engine" else 2)
        for message in messages:
            validator.validate(message)
            read = adapter.validate_python(message)
            assert adapter.dump_python(read, mode="json", exclude_unset=True) == message


def test_the_manual_has_a_true_transcript():
    """Set VBATTLE_REWRITE=1 to write it anew."""
    jab = {"kind": "offensive", "ap": 2, "hit": 1, "damage": {"hp": 6}}
    page = {"name": "page", "hp": 10, "ep": 5, "rest": {"ap": 3, "recover": 5}}
    pages = [page | {"actions": {"jab": jab}}]
    blue = {"warriors": pages, "mind": {"use": "script", "actions": ["rest"]}}
    table = SimulatedBroker()
    RawMind(table, "alice", stateless=True)
    table.play(duel(battles=1, factions={"red": {"warriors": pages, "mind": ALICE}, "blue": blue}))
    said = [
        f"{'>' if 'requests' in sent.destination else '<'} {sent.body.decode()}\n"
        for sent in table.traffic
        if sent.destination.endswith(".alice")
    ]
    path = ROOT / "docs/reference/protocol.md"
    text = path.read_text(encoding="utf-8")
    shown = re.search(r"<!-- transcript -->\n```text\n(.*?)```", text, re.DOTALL)
    if os.environ.get("VBATTLE_REWRITE"):
        path.write_text(text[: shown.start(1)] + "".join(said) + text[shown.end(1) :], "utf-8")
    assert shown[1] == "".join(said)


def test_the_manuals_examples_fit_the_models():
    text = (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8")
    examples = map(json.loads, re.findall(r"```json\n(.*?)```", text, re.DOTALL))
    hello, _map, _setup, request, *replies = examples
    orders = [json.loads(order) for order in re.findall(r'^\| `([{"].*?)` \|', text, re.MULTILINE)]
    assert len(orders) == 6
    protocol.Hello.model_validate(hello, extra="forbid")
    protocol.Request.model_validate(request, extra="forbid")
    for reply in replies:
        protocol.Reply.model_validate(reply | {"orders": orders}, extra="forbid")


def is_excerpt(part, whole):
    if isinstance(part, dict):
        return all(key in whole and is_excerpt(part[key], whole[key]) for key in part)
    if isinstance(part, list) and isinstance(part[0], dict):
        return all(is_excerpt(*pair) for pair in zip(part, whole, strict=True))
    return part == whole


def test_the_manuals_map_is_what_a_mind_is_sent_and_its_code_finds_the_enemy():
    text = (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8")
    section = text.partition("### Maps")[2].partition("### Events")[0]
    tournament, shown_map, shown_setup, code, _ = re.findall(
        r"```\w+\n(.*?)```", section, re.DOTALL
    )
    table = SimulatedBroker()
    alice = RawMind(table, "alice")
    table.play(YAML(typ="safe").load(tournament) | {"battles": 1, "stop": {"ticks": 5}})
    hexmap, (setup,) = alice.turns[0]["map"], alice.turns[2]["setups"]
    shown_map = json.loads(shown_map)
    assert shown_map.pop("legend") == hexmap["legend"][:3]
    assert is_excerpt(shown_map, hexmap) and is_excerpt(json.loads(shown_setup), setup)
    exec(code, functions := {})
    assert functions["terrain_at"](hexmap, [2, 0]) is hexmap["terrains"]["forest"]
    zone = functions["enemy_zone"](hexmap, setup, alice.turns[2]["bouts"][0]["start"])
    assert zone == [[4, 0], [4, 1]] and f"`{zone}`" in section


def play_counting_mind(db=None, *settings, **spec):
    table = SimulatedBroker()
    table.serve("alice", COUNTING, *settings)
    table.play(duel(ALICE | spec, series=2), db=db)
    return table


def test_memory_is_stored_and_fetched_in_the_next_run(tmp_path):
    db, table = tmp_path / "results.db", SimulatedBroker()
    RawMind(table, "alice", lambda turn, reply: [reply | {"store": {"obsolete": [1], "é": 2}}])
    table.key = "first"
    table.play(duel(), db=db)
    turns = play_counting_mind(db).messages("requests", "alice", "turn")
    memories = [turn["series"]["memory"] for turn in turns if "series" in turn]
    assert memories == [{"obsolete": [1], "é": 2}] * 2
    with Store(db).open() as store:
        assert store.recall("alice") == {"battles": 3, "é": 2}


def test_options_and_learned_parameters_cross_the_broker(tmp_path):
    start, end, own = (tmp_path / name for name in ("start.json", "end.json", "own.json"))
    start.write_text('{"count": 100}')
    table = play_counting_mind(None, f"save={own}", load=str(start), save=str(end), step=2)
    assert json.loads(end.read_text()) == json.loads(own.read_text()) == {"count": 106}
    learned = [each.parameters for batch in table.batches for each in batch.learned]
    assert learned == [{"count": 106}] * 2


def test_notes_and_thinking_time_reach_the_replay():
    table = SimulatedBroker()
    table.serve("alice", COUNTING)
    table.delay = lambda sent: 0.1
    table.play(duel(battles=1))
    note = table.batches.replays[0].notes[0]
    assert (note.tick, note.actor, note.text) == (0, 0, "thinking")
    assert note.marks[0].cells == [(0, 0), (1, 0)] and note.values["hp"] > 0
    assert note.seconds == pytest.approx(0.2)


def test_one_remote_name_has_one_memory():
    with pytest.raises(InputError, match="alice has one memory"):
        SimulatedBroker().play(duel(), {"factions.blue.mind": ALICE | {"memory": "other"}})


def test_a_message_that_has_lost_a_part_is_dropped(monkeypatch):
    monkeypatch.setattr(codec, "MAX_BODY_BYTES", 10)
    message = {"type": "turn", "text": "é" * 20}
    frames, assembler = codec.encode(message), codec.Assembler()
    stream = [*frames[2:], frames[0], *frames[2:], *frames[:2], *frames]
    assert [each for frame in stream if (each := assembler.take(*frame))] == [message]


def test_a_repeated_part_or_one_of_another_message_is_ignored(monkeypatch):
    monkeypatch.setattr(codec, "MAX_BODY_BYTES", 10)
    old, new = ({"type": "reply", "turn": turn, "orders": [turn]} for turn in (1, 2))
    late, frames, assembler = codec.encode(old), codec.encode(new), codec.Assembler()
    stream = [*frames[:2], *frames[1:-1], late[-1], frames[-1]]
    assert [each for frame in stream if (each := assembler.take(*frame))] == [new]
