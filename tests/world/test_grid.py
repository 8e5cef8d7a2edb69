"""The packing of a map's cells into spots."""

import pytest

from tests.support.manual_battles import DUMMY, begin, setup_of

SIGHT = 8


def grid_of(width, height, stagger):
    hexmap = {"grid": ["1" + "." * (width - 2) + "2"] * height, "stagger": stagger}
    factions = {"red": {"warriors": [DUMMY]}, "blue": {"warriors": [DUMMY]}}
    battle = begin(setup_of({"map": hexmap, "sight": SIGHT, "factions": factions}))
    return battle.compiled.map


def test_a_tall_map_takes_room_in_line_with_its_height():
    assert grid_of(20, 500, "odd-r").size < 10 * grid_of(20, 50, "odd-r").size


@pytest.mark.parametrize("stagger", ["odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize("width", range(18, 25))  # Somewhere here, the stride has nothing to spare.
def test_no_offset_within_sight_runs_into_another_row(stagger, width):
    grid = grid_of(width, 60, stagger)
    places = {spot: grid.axial(spot) for spot in range(grid.size) if grid.cell(spot)}
    assert len(places) == width * 60
    for spot, (q, r) in places.items():
        for dq in (-SIGHT, SIGHT):
            for dr in (-SIGHT, 0, SIGHT):
                other = spot + dq + dr * grid.stride
                assert 0 <= other < grid.size
                assert places.get(other, (q + dq, r + dr)) == (q + dq, r + dr)
