"""Wrong options and wrong learned files are refused, with the place and the cause."""

import copy
import json

import pytest

import vbattle
from tests.support.duels import attack, duel, rows, script, tournament, trained, warrior


@pytest.mark.parametrize(
    ("mind", "message"),
    [
        ("wolff", "no mind 'wolff'.*wolf"),
        ({"use": "q", "alhpa": 0.1}, "mind.alhpa.*alpha"),
        ({"use": "q", "alpha": 2}, "mind.alpha.*1"),
        ({"use": "q", "delta": 0.1}, "mind.delta"),
        ({"use": "wolf", "losing": 0.5}, "mind.losing.*1"),
        ({"use": "tersq", "quotas": []}, "mind.quotas"),
        ({"use": "tersq", "quotas": [0.5, 2]}, "mind.quotas"),
        ({"use": "q", "actions": ["jabb"]}, "action 'jabb'.*jab"),
        ({"use": "q", "actions": ["jab", "move"]}, "not by 'move'.*approach"),
        ({"use": "q", "encoding": "absent.py:state"}, "mind.encoding.*absent.py"),
        ({"use": "q", "reward": 3}, "mind.reward"),
        ({"use": "q", "load": "absent.json"}, "mind.load.*absent.json"),
        ({"use": "fencer", "caution": -1}, "mind.caution.*0"),
        ({"use": "random", "weights": {"gaurd": 1}}, "action 'gaurd'.*guard"),
        ({"use": "random", "weights": {"jab": -1}}, "mind.weights.jab.*0"),
        ("script", "actions"),
        (script("jab", "swign"), "action 'swign'.*swing"),
        (script(["wait", 0]), "mind.actions.*at least 1"),
        (script(["wait", [1, 2]]), "mind.actions.*whole number of ticks"),
    ],
)
def test_a_wrong_option_is_refused(mind, message):
    with pytest.raises(vbattle.InputError, match=message) as refusal:
        duel(mind)
    assert "raised an error" not in str(refusal.value)


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("q") / "learned.json", {"use": "q"}, battles=3)


def load(folder, parameters, use="q", warrior="duellist", **options):
    text = parameters if isinstance(parameters, str) else json.dumps(parameters)
    (folder / "learned.json").write_text(text)
    duel({"use": use, "load": str(folder / "learned.json"), **options}, warrior=warrior)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a JSON file"),
        ('{"version": 1, "tab', "not a JSON file"),
        ("[1, 2]", "not the parameters of q"),
        ('{"weights": []}', "not the parameters of q"),
        ('{"version": 2, "tables": {}}', "version"),
    ],
)
def test_a_file_of_something_else_is_refused(tmp_path, text, message):
    with pytest.raises(vbattle.InputError, match=f"mind.load.*{message}"):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"values": [1, 2]}, "a number for each choice"),
        ({"values": [float("nan")] * 7}, "rows.0.values.0"),
        ({"values": [-1e305] * 7}, "rows.0.values.0"),
        ({"policy": [-1] * 7}, "rows.0.policy.0"),
        ({"state": {"a": 1}}, "a state is a finite number"),
        ({"visits": -1}, "rows.0.visits"),
    ],
)
def test_a_damaged_row_is_refused(tmp_path, learned, damage, message):
    damaged = copy.deepcopy(learned)
    rows(damaged, "duellist")[0].update(damage)
    with pytest.raises(vbattle.InputError, match=message):
        load(tmp_path, damaged)


def test_a_file_that_would_leave_a_learner_playing_at_random_is_refused(tmp_path, learned):
    (tmp_path / "mine.py").write_text("def state(view):\n    return 0\n")
    with pytest.raises(vbattle.InputError, match="holds no policy"):
        load(tmp_path, learned, "wolf")
    with pytest.raises(vbattle.InputError, match="the default encoding, not with state"):
        load(tmp_path, learned, encoding=f"{tmp_path / 'mine.py'}:state")
    with pytest.raises(vbattle.InputError, match="with the encoding state: give it that too"):
        load(tmp_path, learned | {"encoding": "state"})
    with pytest.raises(vbattle.InputError, match="trained for duellist, not for pupil"):
        load(tmp_path, learned, warrior=warrior(), frozen=True)


def test_a_file_for_other_choices_is_refused(tmp_path, learned):
    with pytest.raises(vbattle.InputError, match=r"among jab, swing.*this duellist has jab, rest"):
        load(tmp_path, learned, actions=["jab", "rest"])


def test_a_file_for_other_quotas_is_refused(tmp_path):
    learned = trained(tmp_path / "tersq.json", {"use": "tersq", "quotas": [0.5, 1]})
    load(tmp_path, learned, "tersq")
    with pytest.raises(vbattle.InputError, match=r"trained with the quotas \[0.5, 1.0\]"):
        load(tmp_path, learned, "tersq", quotas=[0.2, 1])


def test_two_warriors_of_one_name_with_different_actions_are_refused():
    played = tournament("q")
    armed = warrior(poke=attack(1, 1), prod=attack(2, 2))
    played["factions"]["red"]["warriors"] = [armed, warrior()]
    with pytest.raises(vbattle.InputError, match="pupil"):
        vbattle.run(played)


def test_a_warrior_with_too_many_actions_is_refused():
    def with_attacks(count):
        return warrior(**{f"bite{number}": attack(1, 1) for number in range(count)})

    assert not duel("wolf", warrior=with_attacks(57), map="glade", battles=5).faults
    with pytest.raises(vbattle.InputError, match="at most 57 actions"):
        duel("wolf", warrior=with_attacks(58))
