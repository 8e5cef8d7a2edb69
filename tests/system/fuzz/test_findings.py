"""Each input that once got past a reader, made small."""

import json
from random import Random
from types import SimpleNamespace

import msgpack
import pytest
import zstandard

import vbattle
from tests.support.sample_records import event, make_batch, make_replay
from tests.system.fuzz import endpoint, seeds
from tests.system.fuzz.erratic_mind import HUGE
from tests.system.fuzz.extremes import Extremes
from tests.system.fuzz.short_battle import play_briefly
from tests.system.fuzz.targets import TARGETS, duel, reply, saved, skirmish
from vbattle_broker import limits
from vbattle_minds.neat.outputs import OutputMap
from vbattle_minds.tabular.learners import QLearner
from vbattle_recorder import record_codec
from vbattle_recorder.replay_files import read_replay, replay_to_json
from vbattle_runner.tournament.loader import load_map
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import TASKS
from vbattle_schemas.files.warrior import Warrior


def played_by(decide, folder):
    mind = type("Odd", (vbattle.Mind,), {"decide": lambda _, view: decide(view)})
    [batch] = play_briefly(
        duel({"warriors": [{"warrior": "knight", "count": 2}]}), folder, {"red": mind}
    )
    return batch


@pytest.mark.parametrize("answer", [HUGE, ("slash", HUGE)], ids=["alone", "as a target"])
def test_an_answer_that_python_cannot_print_is_only_a_fault(answer, tmp_path):
    assert "was refused" in played_by(lambda _: answer, tmp_path).faults[0].message


def test_an_error_that_is_not_valid_unicode_can_be_sent_to_a_recorder(tmp_path):
    def decide(_):
        raise OSError("no file \udcff")

    assert (
        "no file ?"
        in record_codec.unpack(record_codec.pack(played_by(decide, tmp_path))).faults[0].message
    )


def test_numbers_that_json_lacks_are_left_out_of_notes(tmp_path):
    def decide(view):
        mark = {"cells": [(0, 0)], "values": [float("nan")]}
        view.note(values={"masked": float("-inf"), "rest": 1}, marks=[mark])
        return "rest"

    assert not played_by(decide, tmp_path).faults
    note = read_replay(tmp_path / "fought.vbr").notes[0]
    assert (note.values, note.marks[0].values) == ({"rest": 1}, [0])


def test_a_mark_far_off_any_map_is_named_in_its_note(tmp_path):
    batch = played_by(lambda view: view.note(marks=[{"cells": [(2**64, 0)]}]) or "rest", tmp_path)
    assert "must fit in 32 bits" in batch.replays[0].notes[0].text


@pytest.mark.parametrize(
    "row",
    [
        event(3, 99, 0),
        event(3, codes.DEATH, 4),
        event(3, codes.ENTER, 0, 1),
        event(3, codes.DECLARE, 0, verb=5),
        event(3, codes.ORDER, 2, verb=len(TASKS)),
        event(3, codes.REFUSE, 0, 0),
        event(3, codes.DEFEAT, -1, 0, 6),
    ],
    ids=["kind", "actor", "profile", "verb", "task", "refusal", "reason"],
)
def test_an_event_that_means_nothing_is_refused_in_a_file_and_in_a_batch(row, tmp_path):
    replay = make_replay()
    replay.events[6] = row
    with pytest.raises(InputError, match="event 6 "):
        TARGETS["replay"].read(json.dumps(replay_to_json(replay)).encode(), tmp_path)
    with pytest.raises(InputError, match="event 6 "):
        record_codec.unpack(record_codec.pack(make_batch(replays=[replay])))


def test_a_learner_at_the_lowest_ep_sees_itself_as_spent():
    """Four times its EP wrapped round, and the state that it ended in was that of a rested one."""
    tournament = Extremes(Random(1)).mass_attack("fencer", "q", has_map=False)
    learner = QLearner()
    vbattle.run(tournament, minds={"victim": learner})
    [table] = learner.save()["tables"].values()
    assert [row["state"] % 4 for row in table["rows"]] == [3, 0]


def test_ragged_actions_are_refused():
    env = vbattle.vector_env("duel-v1", 2)
    env.reset(seed=1)
    with pytest.raises(InputError, match="should be whole numbers of shape"):
        env.step([[0], [0, 1]])


def test_a_result_with_an_unknown_reason_is_refused():
    batch = make_batch()
    batch.results[3, 4] = 6
    with pytest.raises(InputError, match="unknown reason"):
        record_codec.unpack(record_codec.pack(batch))


def test_a_number_that_no_column_holds_is_refused():
    with pytest.raises(InputError, match="too large to store"):
        record_codec.unpack(record_codec.pack(make_batch(sitting=2**63)))


def test_a_batch_that_stops_short_is_refused():
    with pytest.raises(InputError, match="cannot read a record"):
        record_codec.unpack(zstandard.compress(seeds.batches()[0][:-9]))


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("replay", b'"side":1', b'"side":2', "a side that it lacks"),
        ("replay", b'"events":[0', b'"events":[4294967296', "32-bit"),
        ("replay", b'"events":[0', b'"events":[99999999999999999999', "32-bit"),
        ("replay", b'"events":[0,', b'"events":[,', "32-bit"),
        ("replay", b'"events":[0,0', b'"events":[0 0', "32-bit"),
        ("replay", b"]}", b"],}", "trailing comma"),
        ("json-map", b"{", b"{// mine\n", "JSON has no comments"),
        ("learner", b"{", b"```json\n{", "Markdown fence"),
    ],
)
def test_a_damaged_seed_is_refused_with_its_cause(name, old, new, words, tmp_path):
    target = TARGETS[name]
    with pytest.raises(InputError, match=words):
        target.read(target.seeds()[0].replace(old, new, 1), tmp_path)


def test_an_entrant_s_notes_cannot_swell_a_replay(tmp_path, monkeypatch):
    def texts():
        assert reply(seeds.replies()[0], tmp_path), "its orders stand"
        return {note.text for bout in skirmish().bouts for note in bout.notes}

    assert "why" in texts()
    monkeypatch.setattr(limits, "NOTES_BYTES", 20)
    assert "why" not in texts()


def test_a_tiled_property_whose_name_is_a_list_is_ignored(tmp_path):
    tiled = json.loads(seeds.json_maps()[0])
    clean = vbattle.load_map(saved(json.dumps(tiled).encode(), tmp_path / "map.json"))
    tiled["tilesets"][0]["tiles"][1]["properties"].append({"name": ["odd"], "value": 1})
    spoiled = vbattle.load_map(saved(json.dumps(tiled).encode(), tmp_path / "map.json"))
    assert spoiled.cells == clean.cells


@pytest.mark.parametrize("effect", ["opens", "breaches"])
def test_a_tactical_mind_does_not_heal_itself_with_an_action_that_needs_a_cell(effect):
    jab = {"kind": "offensive", "ap": 3, "hit": 1, "damage": {"hp": 10}}
    actions = {"jab": jab, "pry": {"kind": "misc", "ap": 1, "heal": 20, effect: True}}
    warrior = {"name": "w", "hp": 60, "ep": 9, "rest": {"ap": 1, "recover": 1}, "actions": actions}
    side = {"warriors": [warrior], "mind": "novice"}
    assert vbattle.run({"map": "glade", "factions": {"red": side, "blue": side}}).faults == []


@pytest.mark.parametrize("name", ["\0", "\ud800"])
@pytest.mark.parametrize("place", ["choice", "table", "encoding"])
def test_a_saved_learner_s_names_cannot_garble_an_error(name, place, tmp_path):
    table = {"choices": [name if place == "choice" else "wait"], "rows": []}
    saved = {"version": 1, "tables": {name if place == "table" else "knight": table}}
    saved["encoding"] = name if place == "encoding" else None
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    mind = {"use": "q", "load": str(tmp_path / "saved.json"), "frozen": True}
    with pytest.raises(InputError) as refusal:
        play_briefly(duel({"mind": mind}), tmp_path)
    assert name not in str(refusal.value)


@pytest.mark.parametrize("change", [{"lineups": [[]] * 9}, {"setups": []}])
def test_a_batch_whose_parts_do_not_match_is_refused(change):
    packed = record_codec.pack(make_batch(replays=[make_replay()]))
    version, kind, batch = msgpack.unpackb(zstandard.decompress(packed))
    with pytest.raises(InputError, match="empty, or a replay names a setup"):
        record_codec.unpack(zstandard.compress(msgpack.packb([version, kind, batch | change])))


def test_a_legend_cannot_put_a_control_code_into_an_error():
    with pytest.raises(InputError, match="not in the legend") as refusal:
        load_map({"grid": "1 b 2", "legend": {"\0": "water"}})
    assert "\0" not in str(refusal.value)


def test_neat_does_not_aid_or_prepare_with_an_action_that_needs_a_cell():
    veil = {"kind": "misc", "ap": 1, "heal": 1, "grants": ["veiled"], "smoke": {"ticks": 2}}
    smoker = {"name": "smoker", "hp": 5, "ep": 5, "rest": {"ap": 1, "recover": 1}}
    outputs = OutputMap(Warrior.model_validate(smoker | {"actions": {"veil": veil}}))
    view = SimpleNamespace(me=SimpleNamespace(states=frozenset()))
    assert [outputs.order(move, view, ["veil"], None) for move in ("aid", "prepare")] == [None] * 2


def test_an_error_does_not_carry_the_receipt_of_an_earlier_frame(tmp_path):
    stomp, _ = endpoint.streams()
    assert not endpoint.read(stomp.replace(b"length:3", b"length:3999999999"), tmp_path)


@pytest.mark.parametrize("after", [b"", b"\xff\xff"])
def test_frames_that_come_with_a_refused_upgrade_are_dropped(after, tmp_path):
    _, upgrade = endpoint.streams()
    assert endpoint.read(upgrade, tmp_path)
    foreign = upgrade.replace(b"http://localhost", b"http://127.0.0.2")
    assert not endpoint.read(foreign + after, tmp_path)
