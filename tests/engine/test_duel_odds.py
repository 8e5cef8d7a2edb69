"""Duels whose exact odds were computed from the rules alone, without this engine."""

import json
import math
from pathlib import Path

import pytest

import vbattle

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
BATTLES = 200_000
# Over all 21 shares, a correct engine passes on more than 99.98% of seeds.
STANDARD_ERRORS = 4.5


@pytest.mark.parametrize("name", EXPECTED)
def test_a_duel_ends_each_way_as_often_as_it_should(name):
    results = vbattle.run(CASES / f"{name}.json", battles=BATTLES, strict=True)
    standings = {row["faction"]: row for row in results.standings}
    counts = {
        "red": standings["red"]["wins"],
        "blue": standings["blue"]["wins"],
        "draw": standings["red"]["draws"],
    }
    assert sum(counts.values()) == BATTLES
    for outcome, chance in EXPECTED[name].items():
        error = math.sqrt(chance * (1 - chance) / BATTLES)
        assert counts[outcome] / BATTLES == pytest.approx(chance, abs=STANDARD_ERRORS * error)
