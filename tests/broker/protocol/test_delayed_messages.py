"""No message shows a delayed mind anything newer about its opponent."""

import pytest

import vbattle
from tests.support.event_reader import EventReader
from tests.support.golden_battles import SOLDIER
from tests.support.protocol_minds import RECORDING, take_calls
from tests.support.simulated_run import ALICE, RawMind, SimulatedBroker, bouts_in, full_scenario
from vbattle_schemas import codes

DELAY = 15
FIELD = {"grid": ["1 . . . . . . 2", " . . . . . . ."]}
FEINT = {"kind": "offensive", "ap": 1, "hit": 0, "range": 8}


def sent_to_alice(tournament, **behaviour):
    table = SimulatedBroker()
    alice = RawMind(table, "alice", feedback="all", **behaviour)
    assert not table.play(tournament).faults
    return bouts_in(alice.turns), table.batches.replays[0]


@pytest.mark.parametrize("board", [{"map": None, "objective": "kill"}, {"fog": False}, {}])
def test_each_enemy_and_event_in_a_message_is_as_old_as_the_delay(board):
    bouts, replay = sent_to_alice(full_scenario(ALICE, "soldier", battles=1, delay=DELAY) | board)
    setup, events = replay.setup, replay.events
    enemies = {id for id, seat in enumerate(setup.seats) if seat.side == 1}
    known, compared, heard = {}, 0, 0
    for bout in bouts:
        then = max(bout["tick"] - DELAY, 0)
        # What was decided on that tick could not yet be seen, even with no delay.
        decided = (events[:, 0] == then) & (events[:, 1] == codes.DECLARE)
        truth = EventReader(setup, events[(events[:, 0] <= then) & ~decided]).warriors
        known |= {each["id"]: each for each in bout["fighters"] if each["id"] in enemies}
        for id, sent in known.items():
            assert max(sent["since"], sent.get("lost_at", 0)) <= then
            if sent["seen"]:
                was = truth[id]
                assert (sent["hp"], sent["ep"]) == (was["hp"], was["ep"])
                assert tuple(sent.get("cell", ())) == (was["cell"] or ())
                assert sent["doing"] == (was["doing"] and was["doing"][0])
                compared += 1
        for event in bout.get("events", ()):
            if event["kind"] == "attack" or event.get("actor") in enemies:
                assert event["tick"] <= then
                heard += 1
    assert compared > 50 and heard > 20


def scripted_duel(board, blue_does, delay):
    """Blue waits for 30 ticks, out of Alice's way, and then does something that cannot hurt her."""
    archer = SOLDIER | {"hp": 500, "ep": 500}
    archer["actions"] = SOLDIER["actions"] | {"feint": FEINT}
    archer["actions"]["dart"] = FEINT | {"ap": 3, "hit": 1, "damage": {"hp": 10}}
    script = {"use": "script", "actions": [*["wait"] * 30, *blue_does, *["wait"] * 60]}
    red = {"warriors": [archer], "mind": ALICE, "commander": ALICE}
    factions = {
        "red": red | {"reward": {"damage_dealt": 1}},
        "blue": {"warriors": [archer], "mind": script},
    }
    return {"seed": 1, "delay": delay, "stop": {"ticks": 70}, "factions": factions} | board


def dart(request):
    return None if "unit" in request else "dart" if "dart" in request["legal"] else "wait"


def wait(request):
    return None if "unit" in request else {"verb": "wait", "ticks": 9}


OPEN, FOGGY = {"map": FIELD}, {"map": FIELD, "fog": True, "sight": 6}
STEP = [["go", [1, 0]]]


@pytest.mark.parametrize("delay", [0, DELAY])
@pytest.mark.parametrize(
    ("board", "blue_does", "red_does"),
    [
        ({}, ["guard"] * 3, dart),  # A block changes her feedback and her reward.
        ({}, ["feint"], wait),  # A miss wakes her and her commander.
        (OPEN, STEP * 2, dart),
        (FOGGY, STEP * 2, wait),  # Coming into sight wakes them too.
        (FOGGY, STEP * 2, dart),  # It also changes what is legal.
    ],
)
def test_what_an_opponent_does_changes_no_message_until_the_delay_is_over(
    board, blue_does, red_does, delay
):
    quiet, _ = sent_to_alice(scripted_duel(board, [], delay), choose=red_does)
    active, _ = sent_to_alice(scripted_duel(board, blue_does, delay), choose=red_does)
    pairs = zip(quiet, active, strict=False)
    first_difference = next(min(one["tick"], other["tick"]) for one, other in pairs if one != other)
    assert 30 + delay < first_difference <= 30 + delay + 4


@pytest.mark.parametrize("fog", [False, True])
def test_a_remote_mind_sees_the_same_under_every_rule_of_time(fog):
    def scenario(mind):
        fighters = {
            "red": {"warrior": "boxer", "at": [4, 2]},
            "blue": {"warrior": "kicker", "at": [5, 2]},
        }
        tournament = full_scenario(mind | {"reaction": 2}, mind, battles=1, delay=4, fog=fog)
        for name, faction in tournament["factions"].items():
            faction["warriors"].append(fighters[name])
        return tournament

    take_calls()
    local = vbattle.run(scenario({"use": RECORDING}))
    expected, table = take_calls(), SimulatedBroker()
    table.serve("alice", RECORDING)
    remote = table.play(scenario(ALICE))
    assert take_calls() == expected
    assert (remote.digest, remote.faults) == (local.digest, [])
    bouts = bouts_in(table.messages("requests", "alice", "turn"))
    assert any("recovering_from" in each for bout in bouts for each in bout["fighters"])


def test_a_request_in_a_recovery_says_what_would_cancel_it():
    boxer = {"warriors": ["boxer"], "mind": ALICE}
    dummy = {"warriors": ["boxer"], "mind": {"use": "script", "actions": ["wait"]}}
    duel = {"seed": 1, "stop": {"ticks": 10}, "factions": {"red": boxer, "blue": dummy}}
    (first, second, *_), _ = sent_to_alice(duel, choose=lambda request: "jab")
    assert "cancels" not in first["requests"][0]
    assert second["requests"][0]["cancels"] == ["cross"]
    assert second["requests"][0]["legal"] == first["requests"][0]["legal"]
    me = second["fighters"][0]
    assert (me["doing"], me["recovering_from"], me["due"]) == ("recovering", "jab", 20)
