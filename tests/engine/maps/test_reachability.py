"""Regions, against a plain flood from cell to cell."""

import random

import pytest

from vbattle_engine.maps.reachability import ground_of
from vbattle_schemas.files.hexmap import HexMap


def flooded(hexmap, start):
    found = [start]
    for cell in found:
        open_ = (each for each in hexmap.neighbours(cell) if hexmap.cells[each] == "plain")
        found += [each for each in open_ if each not in found]
    return set(found)


@pytest.mark.parametrize("stagger", ["odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize("origin", [(0, 0), (-3, 5), (1, -2)])
def test_regions_are_those_of_a_flood_in_the_order_of_their_least_cells(stagger, origin):
    dice = random.Random(f"{stagger}{origin}")
    hexmap = HexMap(
        stagger=stagger,
        origin=origin,
        terrains={"plain": {}, "rock": {"blocks_movement": True}},
        rows=[dice.choices([0, 0, 1, -1], k=17) for _ in range(12)],
    )
    expected = []
    for cell in sorted(cell for cell, name in hexmap.cells.items() if name == "plain"):
        if not any(cell in region for region in expected):
            expected.append(flooded(hexmap, cell))
    ground = ground_of(hexmap)
    assert len(expected) > 3
    assert [set(region) for region in ground.regions()] == expected
    assert ground.regions() == expected
    assert (
        ground.around([min(expected[0]), min(expected[2]), (99, 99)]) == expected[0] | expected[2]
    )
