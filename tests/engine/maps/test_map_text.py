"""Maps that are typed as text, their overrides, and the bundled maps."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.support.map_geometry import is_fair, read
from tests.support.paths import ROOT
from vbattle_engine.maps.reachability import reachable
from vbattle_engine.maps.terrains import STANDARD_TERRAINS
from vbattle_engine.maps.text import write_text
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.hexmap import HexMap

GRID = "1 . T 2\n 1 F 2\n"
BUNDLED = ROOT / "vbattle" / "bundled" / "maps"


def test_a_grid_gives_terrain_starts_and_flag():
    hexmap = read(GRID)
    assert (hexmap.stagger, len(hexmap.cells), hexmap.cells[2, 0]) == ("odd-r", 7, "forest")
    assert hexmap.starts == ["start1", "start2"]
    assert hexmap.places == {
        "flag": [(1, 1)],
        "start1": [(0, 0), (0, 1)],
        "start2": [(3, 0), (2, 1)],
    }
    assert hexmap.notices == []


@pytest.mark.parametrize(
    "grid",
    [
        "1 . T 2\n1 F 2",
        "1.T2\n1F2",
        "1.T2\n 1F2",
        "\n\n   1 . T 2  \n    1 F 2 _\n\n",
        ["1 . T 2", " 1 F 2"],
    ],
)
def test_other_ways_to_type_it(grid):
    assert read({"grid": grid}) == read(GRID)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bare_text_file(tmp_path, encoding):
    (tmp_path / "map.txt").write_text(GRID, encoding=encoding, newline="\r\n")
    assert read("map.txt", tmp_path) == read(GRID)


def test_an_indented_first_row_is_even_r_and_a_gap_is_no_cell():
    hexmap = read(" 1 . 2\n1   . 2\n")
    assert hexmap.stagger == "even-r"
    assert set(hexmap.neighbours((1, 0))) == {(0, 0), (2, 0), (2, 1)}


def test_legend_terrains_and_places():
    hexmap = read(
        {
            "grid": "1 x T . 2\n . E . .",
            "legend": {"x": "ice", "E": {"terrain": "road", "place": "exit"}},
            "terrains": {"ice": {"penalty": 0.5}, "forest": {"cover": 0.6}},
            "places": {
                "one": [1, 0],
                "box": {"from": [2, 0], "to": [3, 1]},
                "disc": {"around": [0, 0]},
            },
            "starts": ["box", "start1"],
        }
    )
    assert hexmap.terrain((1, 0)).penalty == 0.5
    assert hexmap.terrain((2, 0)) == STANDARD_TERRAINS["forest"].model_copy(update={"cover": 0.6})
    assert (hexmap.places["exit"], hexmap.cells[1, 1]) == ([(1, 1)], "road")
    assert hexmap.places["one"] == [(1, 0)]
    assert hexmap.places["box"] == [(2, 0), (3, 0), (2, 1), (3, 1)]
    assert hexmap.places["disc"] == [(0, 0), (1, 0), (0, 1)]
    assert hexmap.starts == ["box", "start1"]


def test_a_scenario_amends_a_file(tmp_path):
    (tmp_path / "a.yaml").write_text("terrains: {forest: {cover: 0.6}}\ngrid: 1 T 2")
    hexmap = read(
        {"file": "a.yaml", "terrains": {"forest": {"height": 2}}, "places": {"x": [1, 0]}}, tmp_path
    )
    assert (hexmap.terrain((1, 0)).cover, hexmap.terrain((1, 0)).height) == (0.6, 2)
    assert (hexmap.name, hexmap.places["x"]) == ("a", [(1, 0)])


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (
            "a.yaml",
            "# A map\ngrid: |\n  1 . 2\n   . ? .\n",
            r"a.yaml:4:6: '\?' is not in the legend",
        ),
        ("a.txt", "1 . 2\n .  .\n", r"a.txt:2:5: '.' is between two cells"),
        ("a.json", '{"grid": [\n "1 . 2",\n " . x"\n]}', r"a.json:3:6: 'x'"),
        ("a.json", '{"grid": "1 . 2\\n . x"}', r"a.json: line 2, column 4 of the grid: 'x'"),
        ("a.yaml", "grid: 1 x 2\nlegend: {x: forrest}", "Did you mean 'forest'"),
        ("a.yaml", "grid: 1 2\nlegends: {}", "a.yaml:2: legends: unknown key"),
        (
            "a.yaml",
            "grid: 1 2\nplaces: {p: [5, 5]}",
            r"a.yaml: the place 'p' is off the map at \(5, 5\)",
        ),
        ("a.yaml", "grid: 1 2\nstarts: [west]", "the start 'west' is not a place"),
        ("a.yaml", "grid: 1 2\nterrains: {door: {opens_to: hall}}", "'door' opens to 'hall'"),
        (
            "a.yaml",
            "grid: 1 ~ 2\nplaces: {start1: [1, 0]}",
            "nobody can stand in the start 'start1'",
        ),
        ("a.yaml", "file: a.yaml", "leads back to itself"),
        ("a.yaml", "name: x", "one of the keys file, grid or generate"),
        ("a.txt", "1 2 @ F", r"a.txt: the place 'flag', at \(3, 0\) on plain, is unreachable"),
        ("a.txt", "", "the grid has no cells"),
        pytest.param("a.txt", ". " * 1001, "1001×1 cells; the limit is 1000×1000", id="wide"),
    ],
)
def test_errors_name_the_place_and_the_cause(tmp_path, file, text, message):
    (tmp_path / file).write_text(text)
    with pytest.raises(InputError, match=message):
        read(file, tmp_path)


def test_reachable_goes_through_what_it_is_allowed_to():
    hexmap = read({"grid": "1 2 & + # F ~ ."})

    def furthest(**means):
        return max(reachable(hexmap, [(0, 0)], **means))[0]

    assert furthest() == 5
    assert furthest(breaching=False) == furthest(breaching=False, tags=["foot"]) == 3
    assert furthest(opening=False, breaching=False) == 2
    assert furthest(tags=["horse"]) == 1


def test_automatic_starts_are_at_the_ends_of_the_largest_region():
    hexmap = read({"grid": ". . ~ ! . . . . . . ."})
    assert [hexmap.places[name] for name in hexmap.starts] == [[(4, 0), (5, 0)], [(9, 0), (10, 0)]]
    assert "no start zones are marked" in hexmap.notices[0]
    assert is_fair(read(". . T . . . T . .\n . . . n n . . .\n. . . . . . . . ."))


def test_a_lone_start_gets_an_opponent():
    hexmap = read({"grid": ". . . . . 1"})
    assert hexmap.places["start2"] == [(0, 0), (1, 0)]
    assert "only one start zone" in hexmap.notices[0]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    rows=st.lists(st.text("___.T#12F", min_size=1, max_size=5), min_size=1, max_size=5),
    stagger=st.sampled_from(["odd-r", "even-r", "odd-q", "even-q"]),
    origin=st.tuples(st.integers(-3, 3), st.integers(-3, 3)),
)
def test_any_map_reads_back_from_its_text(tmp_path_factory, rows, stagger, origin):
    spec = {"grid": [" ".join(row) for row in rows], "stagger": stagger, "origin": origin}
    try:
        hexmap = read(spec | {"terrains": {"forest": {"hazard": {"hp": 1}}, "ice": {}}})
    except InputError as error:
        assert re.search("no cells|unreachable", str(error))
        return
    path = tmp_path_factory.getbasetemp() / "written.yaml"
    path.write_text(write_text(hexmap))
    assert read(path).model_dump(exclude={"notices"}) == hexmap.model_dump(exclude={"notices"})


def test_cached_cells_change_neither_equality_nor_dumps():
    hexmap = read(GRID)
    fresh = HexMap.model_validate_json(hexmap.model_dump_json())
    assert hexmap.cells and "cells" not in vars(fresh)
    assert hexmap == fresh == read(json.loads(hexmap.model_dump_json()))
    assert hexmap.model_dump() == fresh.model_dump()
    assert hexmap.model_copy(update={"rows": [[0]]}).cells == {(0, 0): "plain"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 1]], "outside -1 to 0"),
        ([[0, 0], [0]], "not 2"),
        ([[-1]], "no cells"),
        ([], "no cells"),
        ([[0]] * 1001, "limit"),
    ],
)
def test_a_hexmap_checks_its_rows(rows, message):
    with pytest.raises(ValidationError, match=message):
        HexMap(terrains={"plain": {}}, rows=rows)


@pytest.mark.parametrize("name", ["bridge", "glade", "hill", "crossroads"])
def test_bundled_maps_for_equal_sides_are_symmetric(name):
    hexmap = read(f"{name}.yaml", BUNDLED)
    assert is_fair(hexmap)
    assert hexmap.notices == []


def test_the_keep_is_sealed_until_a_door_is_opened():
    keep = read("keep.yaml", BUNDLED)
    outside = reachable(keep, keep.places["start1"], opening=False, breaching=False)
    assert outside.isdisjoint(keep.places["keep"] + keep.places["start2"])
    assert reachable(keep, keep.places["start1"], breaching=False) >= set(keep.places["keep"])


def test_anyone_can_ride_through_the_pass():
    hexmap = read("pass.yaml", BUNDLED)
    ridden = reachable(hexmap, hexmap.places["start1"], tags=[])
    assert ridden >= set(hexmap.places["exit"] + hexmap.places["start2"])
