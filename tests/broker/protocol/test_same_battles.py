"""A mind fights the same battles wherever it is."""

import random

import pytest

import vbattle
from tests.support.protocol_minds import FAULTY, RECORDING, take_calls
from tests.support.simulated_run import (
    ALICE,
    RawMind,
    SimulatedBroker,
    bouts_in,
    duel,
    full_scenario,
)
from vbattle_broker.protocol import codec
from vbattle_runner.play import series


@pytest.fixture
def halving(monkeypatch):
    monkeypatch.setattr(series, "_FEWEST_TO_HALVE", 256)


@pytest.mark.parametrize("encoding", ["json", "msgpack"])
@pytest.mark.parametrize("lanes", [1, 7])
@pytest.mark.parametrize("mind", ["fencer", "wolf"])
def test_duels_are_the_same_despite_delays(mind, lanes, encoding):
    fields = {"battles": 30, "series": 2, "lanes": lanes, "swap_sides": True}
    table, rng = SimulatedBroker(), random.Random(lanes)
    table.delay = lambda sent: rng.random() * 0.4
    table.serve("alice", mind, encoding=encoding)
    remote = table.play(duel(**fields))
    assert remote.digest == vbattle.run(duel(mind, **fields)).digest
    assert not remote.faults
    assert table.frames("requests", "alice")[-1].headers["content-type"].endswith(encoding)
    assert table.batches.run.learners == (["red"] if mind == "wolf" else [])


@pytest.mark.parametrize("mind", ["fencer", "wolf"])
def test_a_wide_wave_goes_in_halves_and_changes_no_battle(mind, halving):
    table, fields = SimulatedBroker(), {"battles": 400, "lanes": 256}
    table.serve("alice", mind)
    remote = table.play(duel(**fields))
    assert (remote.digest, remote.faults) == (vbattle.run(duel(mind, **fields)).digest, [])
    turns = table.messages("requests", "alice", "turn")
    widest = max(sum(bool(bout["requests"]) for bout in turn["bouts"]) for turn in turns)
    assert widest == 128


def test_halves_change_no_battle_under_a_delay_with_reactions_recruits_and_changes(halving):
    fire = {"place": "middle", "terrain": "fire", "side": 1, "within": 2}
    fields = {"lanes": 256, "battles": 132, "delay": 3, "changes": [fire], "stop": {"ticks": 30}}
    table, slow = SimulatedBroker(), {"reaction": 2}
    table.serve("alice", "veteran")
    remote = table.play(full_scenario(ALICE | slow, "soldier", **fields))
    local = vbattle.run(full_scenario({"use": "veteran"} | slow, "soldier", **fields))
    assert (remote.digest, remote.faults) == (local.digest, [])
    assert any("recruit" in str(reply) for reply in table.messages("replies", "alice"))
    bouts = bouts_in(table.messages("requests", "alice", "turn"))
    assert any(cell["terrain"] == "fire" for bout in bouts for cell in bout.get("terrain", ()))


@pytest.mark.parametrize(
    ("lanes", "encoding", "fog"), [(1, "json", True), (2, "msgpack", True), (3, "json", False)]
)
def test_a_remote_mind_gets_every_call_and_sees_every_field(lanes, encoding, fog):
    take_calls()
    local = vbattle.run(full_scenario(RECORDING, RECORDING, lanes=lanes, fog=fog, battles=3))
    expected = take_calls()
    table = SimulatedBroker()
    table.serve("alice", RECORDING, encoding=encoding)
    remote = table.play(full_scenario(ALICE, ALICE, lanes=lanes, fog=fog, battles=3))
    recorded = take_calls()
    assert recorded.keys() == expected.keys() and len(expected) == 6
    for role, calls in expected.items():
        for remote_call, call in zip(recorded[role], calls, strict=True):
            assert remote_call == call
    assert (remote.digest, remote.faults) == (local.digest, [])

    bouts = bouts_in(table.messages("requests", "alice", "turn"))
    parts = [part for bout in bouts for part in (bout, *bout["fighters"], *bout["requests"])]
    exercised = {key for part in parts for key in part}
    assert exercised >= {"terrain", "boost", "states", "task", "waypoint", "held_since", "aim"}
    assert ("lost_at" in exercised) == fog
    assert any("recruit" in str(reply) for reply in table.messages("replies", "alice"))


def test_a_search_is_the_same_over_a_broker():
    table = SimulatedBroker()
    table.serve("alice", "mcts")
    assert table.play(duel(battles=2)).digest == vbattle.run(duel("mcts", battles=2)).digest


def test_a_search_under_fog_is_the_same_over_a_broker():
    table, options = SimulatedBroker(), {"rollouts": 8, "horizon": 12}
    table.serve("alice", "mcts")
    remote = table.play(full_scenario(ALICE | options, "random", fog=True, battles=1))
    local = vbattle.run(full_scenario({"use": "mcts"} | options, "random", fog=True, battles=1))
    assert remote.digest == local.digest
    assert not remote.faults


def test_the_built_in_commander_and_its_veterans_play_the_same():
    changes = {"factions.red.commander": "captain"}
    local = vbattle.run(full_scenario("veteran", "soldier"), set=changes)
    table = SimulatedBroker()
    table.serve("alice", "veteran")
    table.serve("bob", "captain")
    changes = {"factions.red.commander": {"remote": "bob"}}
    changes["factions.red.units.0.commander"] = "veteran"
    assert table.play(full_scenario(ALICE, "soldier"), changes).digest == local.digest


def test_a_faulty_mind_is_refused_in_the_same_way():
    table = SimulatedBroker()
    table.serve("alice", FAULTY)
    remote, local = table.play(duel()), vbattle.run(duel(FAULTY))
    assert remote.digest == local.digest
    counts = [{fault["kind"]: fault["count"] for fault in run.faults} for run in (remote, local)]
    assert counts[0] == counts[1] and counts[0].keys() == {"illegal", "malformed", "raised"}
    assert any("RuntimeError: tripped" in fault["message"] for fault in remote.faults)


def test_a_turn_too_big_for_a_frame_travels_in_parts(monkeypatch):
    monkeypatch.setattr(codec, "MAX_BODY_BYTES", 200)
    table = SimulatedBroker()
    table.serve("alice", "fencer")
    fields = {"battles": 40, "lanes": 40}
    assert table.play(duel(**fields)).digest == vbattle.run(duel("fencer", **fields)).digest
    for direction in ("requests", "replies"):
        frames = table.frames(direction, "alice")
        assert max(len(frame.body) for frame in frames) == 200
        assert any(int(frame.headers.get("part", 1)) > 2 for frame in frames)


def test_maps_and_setups_travel_once_and_a_view_once_a_tick():
    table = SimulatedBroker()
    alice = RawMind(table, "alice")
    assert not table.play(full_scenario(ALICE, "random", series=2, battles=2)).faults
    assert sum("map" in turn for turn in alice.turns) == 1
    assert sum(len(turn.get("setups", ())) for turn in alice.turns) == 1
    for turn in alice.turns:
        moments = [(bout["id"], bout["tick"]) for bout in turn["bouts"]]
        assert len(moments) == len(set(moments))


def sent_to_red(blue_changes):
    """Every byte sent to red, who stays at home while blue is busy out of its sight."""
    table = SimulatedBroker()
    RawMind(table, "alice", choose=lambda request: {"verb": "wait", "ticks": 9}, feedback="all")
    tournament = {
        "seed": 1,
        "battles": 2,
        "stop": {"ticks": 80},
        "fog": True,
        "sight": 3,
        "map": {"grid": "1 1 . . . . . . . . . . + 2 2 2 2", "places": {"camp": [[10, 0]]}},
        "factions": {
            "red": {"warriors": ["knight"], "mind": ALICE},
            "blue": {
                "warriors": [{"pool": ["sapper"], "name": "scout"}],
                "units": [{"name": "guard", "warriors": ["sapper"]}],
                "reinforcements": {"warriors": ["archer"], "limit": 1},
                "mind": {"use": "script", "actions": ["wait"]},
            },
        },
    }
    digest = table.play(
        tournament, {f"factions.blue.{k}": v for k, v in blue_changes.items()}
    ).digest
    return digest, [frame.body for frame in table.frames("requests", "alice")]


@pytest.mark.parametrize(
    "secret",
    [
        {"mind": {"use": "random", "weights": {"smoke": 1, "open": 1, "rest": 1}}},
        {"warriors.0.at": [16, 0], "mind.actions": ["rest"], "reward": {"kill": 5}},
        {"units.0.zone": "camp", "mind.actions": ["rest", "wait"]},
        {"reinforcements.points": 100, "reinforcements.income": 1},
    ],
)
def test_what_a_faction_cannot_perceive_changes_no_byte_sent_to_it(secret):
    (digest, sent), (other_digest, other_sent) = sent_to_red({}), sent_to_red(secret)
    assert digest != other_digest
    assert sent == other_sent


def test_what_a_faction_can_perceive_does_change_the_bytes():
    assert sent_to_red({})[1] != sent_to_red({"warriors.0.at": [3, 0]})[1]
