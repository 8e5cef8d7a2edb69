"""The built-in map generators, plug-ins, and the `map` command."""

import hashlib
import json
import subprocess
import sys

import pytest

from tests.support.map_geometry import is_fair, read
from vbattle_engine.maps.generators.registry import generator_names
from vbattle_engine.maps.reachability import reachable
from vbattle_engine.maps.text import write_text
from vbattle_schemas.errors import InputError

NAMES = ["field", "river", "ruins"]
BOARDS = [
    {"width": 5, "height": 5},
    {"width": 6, "height": 6},
    {"width": 20, "height": 13},
    {"width": 21, "height": 14, "density": 1},
    {"width": 7, "sides": 4},
    {"width": 22, "height": 17, "sides": 4, "density": 0.9},
    {"width": 9, "sides": 3},
    {"width": 19, "sides": 3, "density": 0.8},
    {"width": 9, "sides": 6},
    {"width": 23, "sides": 6},
]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("board", BOARDS, ids=str)
def test_maps_are_symmetric_connected_and_read_back(name, board, tmp_path):
    for seed in range(4):
        hexmap = read({"generate": name, "seed": seed, **board})
        assert len(hexmap.starts) == board.get("sides", 2)
        assert is_fair(hexmap)
        ground = {cell for cell in hexmap.cells if not hexmap.terrain(cell).blocks_movement}
        assert (
            reachable(hexmap, hexmap.places["start1"][:1], opening=False, breaching=False) == ground
        )
        assert {hexmap.cells[cell] for cell in hexmap.places["start1"]} == {"plain"}
        assert set(hexmap.places["flag"]) <= ground
        (tmp_path / "map.yaml").write_text(write_text(hexmap))
        assert read("map.yaml", tmp_path) == hexmap


def test_the_fairness_check_notices_one_odd_cell():
    dumped = read({"generate": "field"}).model_dump()
    dumped["rows"][0][8] = list(dumped["terrains"]).index("fire")
    assert not is_fair(read(dumped))


@pytest.mark.parametrize(
    ("name", "digest"),
    [("field", "b7987a07e039"), ("river", "cd2d4ec0a4c5"), ("ruins", "791f5ea44e37")],
)
def test_a_seed_gives_the_same_map_everywhere(name, digest):
    spec = {"generate": name, "seed": 7, "width": 40, "height": 30}
    rows = read(spec).rows
    assert hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:12] == digest
    assert read(spec | {"seed": 8}).rows != rows


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("field", {"forest", "hill", "swamp"}),
        ("river", {"water", "bridge", "ford"}),
        ("ruins", {"wall", "door", "rubble"}),
    ],
)
def test_a_large_map_has_its_terrains_and_room_for_500(name, expected):
    hexmap = read({"generate": name, "width": 70, "height": 50})
    assert expected <= set(hexmap.cells.values())
    assert len(hexmap.places["start1"]) >= 500


@pytest.mark.parametrize("seed", range(10))
def test_the_river_parts_the_sides_but_for_its_crossings(seed):
    closed = {name: {"blocks_movement": True} for name in ("bridge", "ford")}
    dumped = read({"generate": "river", "seed": seed, "flag": 0, "height": 21}).model_dump()
    dumped["terrains"] |= closed
    del dumped["places"]["flag"]
    assert read(dumped).notices == ["no route joins 'start2' to 'start1'"]


def test_density_and_depth():
    hexmap = read({"generate": "field", "width": 60, "height": 40, "density": 0.5, "depth": 5})
    assert len(hexmap.places["start1"]) == 5 * 40
    covered = sum(name not in ("plain", "road") for name in hexmap.cells.values())
    assert covered / (50 * 40) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"generate": "rivr"}, "Did you mean 'river'"),
        ({"densty": 0.1}, "Did you mean 'density'"),
        ({"density": 3}, "density: .* less than or equal to 1"),
        ({"width": 1001}, "width: should be at most 1,000"),
        ({"width": 3}, "at least 5×5"),
        ({"sides": 5}, "2, 3, 4 or 6"),
        ({"sides": 4, "height": 20}, "height is odd"),
        ({"sides": 6, "width": 20}, "odd width"),
        ({"depth": 13}, "smaller depth"),
    ],
)
def test_bad_options(change, message):
    with pytest.raises(InputError, match=message):
        read({"generate": "field"} | change)


PLUG_IN = """
def moat(board, radius: int = 3):
    board.define("acid", blocks_movement=True)
    board.paint(board.rings(board.centre, radius)[-1], "acid")
"""


def test_a_plug_in_is_found_and_its_map_is_joined_up(tmp_path, monkeypatch):
    (tmp_path / "moats.py").write_text(PLUG_IN)
    info = tmp_path / "moats-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: moats\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[vbattle.maps]\nmoat = moats:moat\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "moat" in generator_names()
    hexmap = read({"generate": "moat", "radius": 4})
    assert list(hexmap.cells.values()).count("acid") == 6 * 4 - 2
    assert is_fair(hexmap)


def vbattle_map(*arguments):
    command = [sys.executable, "-m", "vbattle", "map", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("file", ["out.yaml", "out.json"])
def test_the_command_writes_a_map_that_reads_back(file, tmp_path):
    done = vbattle_map(
        "ruins", "--seed", 3, "--width", 19, "--set", "decay=0.5", "-o", tmp_path / file
    )
    assert done.returncode == 0, done.stderr
    assert read(tmp_path / file) == read(
        {"generate": "ruins", "seed": 3, "width": 19, "decay": 0.5}
    )


def test_the_command_names_a_misspelt_generator():
    done = vbattle_map("feild")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean 'field'" in done.stderr
