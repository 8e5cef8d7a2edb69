"""The generator of fortified maps."""

import hashlib
import json

import pytest

from vbattle import InputError, load_map
from vbattle_engine.maps.reachability import reachable
from vbattle_engine.maps.text import write_text


def fort(seed=1, **options):
    return load_map({"generate": "fort", "seed": seed, **options})


def ways(hexmap):
    return [cells for name, cells in hexmap.places.items() if name.startswith("way")]


def walk(hexmap, start, closed):
    reached = {start}
    queue = [start]
    for cell in queue:
        for step in hexmap.neighbours(cell):
            if step not in reached and step not in closed and hexmap.cells[step] != "rock":
                reached.add(step)
                queue.append(step)
    return reached


@pytest.mark.parametrize(
    "options",
    [
        *({"seed": seed} for seed in range(8)),
        {"radius": 5, "ways": 6, "width": 27, "height": 21, "density": 1},
        {"radius": 12, "ways": 1, "width": 60, "height": 40},
    ],
    ids=str,
)
def test_each_way_leads_in_and_nothing_else_does(options):
    hexmap = fort(**options)
    camp, keep = hexmap.places["start1"][0], set(hexmap.places["keep"])
    every = {cell for way in ways(hexmap) for cell in way}
    assert len(ways(hexmap)) == options.get("ways", 5)
    assert walk(hexmap, camp, every).isdisjoint(hexmap.places["start2"])
    for way in ways(hexmap):
        assert keep <= walk(hexmap, camp, every - set(way))
    assert keep <= reachable(hexmap, [camp], opening=False, breaching=False)


def test_twenty_seeds_are_twenty_problems_with_room_for_two_companies():
    forts = [fort(seed) for seed in range(20)]
    assert len({str(ways(hexmap)) for hexmap in forts}) == 20
    nearest = set()
    for hexmap in forts:
        assert len(hexmap.places["start1"]) >= 140 and len(hexmap.places["start2"]) >= 150
        walls = [cell for cell, name in hexmap.cells.items() if name in ("rock", "wall", "door")]
        assert min(column for column, _ in walls) - 4 > 8  # The camp is out of sight.
        way = min(ways(hexmap), key=lambda cells: hexmap.distance((2, 14), cells[0]))
        nearest.add(hexmap.cells[way[0]])
    assert nearest == {"road", "doorway", "door", "wall"}


def test_a_seed_gives_the_same_fort_everywhere_and_it_reads_back(tmp_path):
    hexmap = fort(7)
    assert hashlib.sha256(json.dumps(hexmap.rows).encode()).hexdigest()[:12] == "1cdc3934c6cc"
    (tmp_path / "fort.yaml").write_text(write_text(hexmap))
    assert load_map(tmp_path / "fort.yaml") == hexmap


@pytest.mark.parametrize(
    ("options", "message"),
    [({"width": 25}, "at least 33×27"), ({"sides": 4}, "2 sides"), ({"ways": 7}, "ways")],
)
def test_a_fort_that_cannot_be_built_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        fort(**options)
