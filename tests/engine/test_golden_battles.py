"""One small battle for each rule. tests/support/golden_battles.py says how they are written."""

import pytest

from tests.support.golden_battles import GOLDEN, GoldenBattle, read
from tests.support.manual_battles import replay_of
from vbattle_runner.verify_replay import first_difference


@pytest.mark.parametrize("path", sorted(GOLDEN.glob("*.txt")), ids=lambda path: path.stem)
def test_a_golden_battle_goes_as_it_is_written(path):
    scenario, transcript = read(path)
    golden = GoldenBattle(scenario)
    assert golden.play().splitlines() == transcript.splitlines()
    assert first_difference(replay_of(golden.battle, golden.seed)) is None
