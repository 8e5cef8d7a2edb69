"""The rules of time as users meet them: in a file, in an environment and in the experiment."""

import json
import subprocess
import sys

import pytest
from pydantic import ValidationError

import vbattle
from tests.support.hash_policy import episode
from tests.support.manual_battles import DUMMY
from tests.support.paths import ROOT
from vbattle_runner.tournament.warnings import warrior_warnings
from vbattle_schemas.files.warrior import Warrior


def with_jab(**keys):
    return Warrior(**DUMMY | {"actions": {"jab": DUMMY["actions"]["jab"] | keys}})


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"cancel_into": "jab"}, "needs a recovery"),
        ({"recovery": 5, "cancel_window": [0, 2]}, "needs cancel_into"),
        ({"recovery": 5, "cancel_into": "jab", "cancel_window": [1, 5]}, "from 0 to 4"),
        ({"recovery": 5, "cancel_into": "jab", "cancel_window": [3, 2]}, "from 0 to 4"),
        ({"recovery": 5, "cancel_into": "rest"}, "'rest', which is none of its actions"),
    ],
)
def test_a_recovery_that_makes_no_sense_is_refused(keys, words):
    with pytest.raises(ValidationError, match=words):
        with_jab(**keys)


@pytest.mark.parametrize("name", ["stunned", "recovering"])
def test_an_action_cannot_be_named_as_a_condition_is(name):
    with pytest.raises(ValidationError, match="for a condition"):
        Warrior(**DUMMY | {"actions": {name: DUMMY["actions"]["jab"]}})


def test_a_window_may_be_written_as_a_range_is():
    jab = with_jab(recovery=5, cancel_into="jab", cancel_window="1-3").actions["jab"]
    assert jab.cancel_window == (1, 3)


@pytest.mark.parametrize(
    ("keys", "locks"),
    [
        ({"recovery": 4}, False),
        ({"recovery": 3}, True),
        ({"recovery": 9, "cancel_into": "jab", "cancel_window": [3, 5]}, True),
    ],
)
def test_the_warning_of_a_stun_lock_counts_the_recovery(keys, locks):
    assert bool(list(warrior_warnings(with_jab(damage={"stun": 5}, **keys)))) == locks


@pytest.mark.parametrize("board", [{}, {"map": "glade", "fog": True}])
def test_an_environment_refuses_nothing_that_its_masks_allow(board):
    army = {"warriors": ["boxer", "kicker"], "mind": {"use": "soldier", "reaction": 2}}
    factions = {"red": army, "blue": army}
    scenario = {"delay": 15, "stop": {"ticks": 900}, "factions": factions} | board
    steps = episode(vbattle.gym_env(scenario), seed=1)
    assert len(steps) > 30
    assert not any(info["refused"].any() for *_, info in steps)


def test_a_delay_hurts_a_mind_that_only_blocks():
    script = ROOT / "experiments" / "delay.py"
    command = [sys.executable, script, "--rounds", "2", "--seed", "11", "--seeds", "3", "--json"]
    claims = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["claims"]
    assert [claim["holds"] for claim in claims] == [True] * 4
