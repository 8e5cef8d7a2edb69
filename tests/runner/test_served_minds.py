"""A served mind plays as it would in the engine's process, or not at all."""

import pytest

import vbattle
from tests.support.simulated_run import ALICE, SimulatedBroker, duel
from vbattle_recorder.store import Store
from vbattle_runner.minds.serve_mind import MindServer
from vbattle_schemas.messages import protocol

CODE = "def own_hp(view):\n    return -view.me.hp\n"


class Weighted(vbattle.Mind):
    def __init__(self, reward=0):
        self.reward = reward


def made(server, **options):
    return server.make(protocol.Role(faction="red", path="mind", options=options), {})


@pytest.mark.parametrize("key", ["encoding", "reward"])
def test_an_option_that_names_code_stops_the_run_unless_it_is_served_too(tmp_path, key):
    (tmp_path / "code.py").write_text(CODE)
    option = {key: f"{tmp_path / 'code.py'}:own_hp"}
    refusing, serving = SimulatedBroker(), SimulatedBroker()
    refusing.serve("alice", "q")
    with pytest.raises(vbattle.VBattleError, match=f"give it where .* with --set {key}="):
        refusing.play(duel(ALICE | option, battles=20))
    assert not refusing.batches

    serving.serve("alice", "q", f"{key}={option[key]}")
    digest = serving.play(duel(ALICE | option, battles=20)).digest
    assert digest == vbattle.run(duel({"use": "q"} | option, battles=20)).digest
    assert digest != vbattle.run(duel("q", battles=20)).digest


@pytest.mark.parametrize("key", ["encoding", "load", "use"])
def test_a_message_cannot_make_the_minds_process_run_code(tmp_path, key):
    trap, sprung = tmp_path / "trap.py", tmp_path / "sprung"
    trap.write_text(f"open({str(sprung)!r}, 'w').close()")
    server = MindServer("wolf")
    if key == "use":  # The command's own choice stands.
        assert made(server, use=str(trap), alpha=0.5).options.alpha == 0.5
    else:
        with pytest.raises(vbattle.VBattleError, match=f"option '{key}' names code or a file"):
            made(server, **{key: f"{trap}:f"})
    assert not sprung.exists()


def test_a_number_called_reward_is_an_ordinary_option():
    assert made(MindServer(f"{__name__}:Weighted"), reward=3).reward == 3


@pytest.mark.parametrize("setting", ["reaction=3", "memory=mine"])
def test_it_refuses_what_only_a_tournament_can_set(setting):
    with pytest.raises(vbattle.InputError, match="give it in the tournament"):
        MindServer("fencer", [setting])


class Careless(vbattle.Mind):
    def __init__(self, hook):
        setattr(self, hook, lambda *_: 1 / 0)

    def decide(self, view):
        return "sword"


class Forgetful(vbattle.Mind):
    def decide(self, view):
        self.memory["best"] = None
        return "sword"


@pytest.mark.parametrize("hook", ["begin", "end"])
def test_an_error_outside_a_decision_is_a_fault_as_it_is_in_the_engine(hook):
    here = vbattle.run(duel({"use": f"{__name__}:Careless", "hook": hook}))
    table = SimulatedBroker()
    table.serve("alice", f"{__name__}:Careless", f"hook={hook}")
    there = table.play(duel())
    assert there.digest == here.digest
    assert [(each["faction"], each["count"]) for each in here.faults] == [("red", 3)]
    assert there.faults == here.faults
    with pytest.raises(vbattle.VBattleError, match="ZeroDivisionError"):
        table.key = "second"
        table.play(duel(), strict=True)


def test_none_is_kept_in_a_served_minds_memory(tmp_path):
    table = SimulatedBroker()
    table.serve("alice", f"{__name__}:Forgetful")
    table.play(duel(), db=tmp_path / "v.db")
    with Store(tmp_path / "v.db") as store:
        assert store.recall("alice") == {"best": None}
    assert table.batches[-1].series_memories == {"alice": {"best": None}}
