"""A served mind plays with all of a tournament's options, or not at all."""

import pytest

import vbattle
from tests.support.simulated_run import ALICE, Table, duel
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
    refusing, serving = Table(), Table()
    refusing.host("alice", "q")
    with pytest.raises(vbattle.VBattleError, match=f"give it where .* with --set {key}="):
        refusing.play(duel(ALICE | option, battles=20))
    assert not refusing.batches

    serving.host("alice", "q", f"{key}={option[key]}")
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
