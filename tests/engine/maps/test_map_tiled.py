"""Tiled maps: their encodings, tilesets and objects, and the faults that they may have."""

import hashlib
import json

import pytest

from tests.support.map_geometry import edges, read, touching
from tests.support.tiled_maps import (
    COMPRESSORS,
    REAL_MAPS,
    STAGGERS,
    TILESET,
    TRUTH,
    layer,
    needs_real_maps,
    packed,
    packed_layer,
    tmx,
)
from vbattle_schemas.errors import InputError


@pytest.fixture
def load(tmp_path):
    def load(text, file="map.tmx", **table):
        (tmp_path / file).write_text(text)
        return read({"file": file, **table}, tmp_path)

    return load


def terrains(hexmap):
    return list(hexmap.cells.values())


@needs_real_maps
@pytest.mark.parametrize("file", TRUTH)
def test_real_maps_give_their_true_cells_and_edges(file):
    truth = TRUTH[file]
    if not truth["cells"]:
        with pytest.raises(InputError, match="has no tiles"):
            read(file, REAL_MAPS)
        return
    hexmap = read(file, REAL_MAPS)
    lines = [f"{a[0]},{a[1]},{b[0]},{b[1]}\n" for a, b in sorted(edges(hexmap))]
    assert (len(hexmap.cells), len(lines)) == (truth["cells"], truth["edges"])
    assert hashlib.sha256("".join(lines).encode()).hexdigest() == truth["edges_sha256"]
    assert len(hexmap.starts) == 2


@needs_real_maps
def test_every_rotated_tile_is_found_in_its_tileset():
    file = "tiled-rotated/test_hexagonal_tile_60x60x30.tmx"
    assert terrains(read({"file": file, "tiles": {0: "forest"}}, REAL_MAPS)) == ["forest"] * 14


@pytest.mark.parametrize("stagger", STAGGERS)
def test_each_stagger_gives_its_own_edges_at_negative_cells_too(load, stagger):
    chunk = f'<chunk x="-3" y="-1" width="5" height="4">{",".join("1" * 20)}</chunk>'
    hexmap = load(
        tmx(
            f'<layer><data encoding="csv">{chunk}</data></layer>',
            stagger=stagger,
            more='infinite="1"',
        )
    )
    assert set(hexmap.cells) == {(x, y) for x in range(-3, 2) for y in range(-1, 3)}
    assert edges(hexmap) == touching(stagger, hexmap.cells)


FLIPPED = [1, 2 | 0xF000_0000, 0, 3 | 0x8000_0000]


@pytest.mark.parametrize(
    "body",
    [
        layer(FLIPPED),
        "<layer><data>"
        + "".join(f'<tile gid="{g}"/>' if g else "<tile/>" for g in FLIPPED)
        + "</data></layer>",
        *(packed_layer(FLIPPED, compression) for compression in COMPRESSORS),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_every_encoding(load, body):
    assert load(tmx(body)).cells == {(0, 0): "plain", (1, 0): "forest", (3, 0): "water"}


@pytest.mark.parametrize(
    "data",
    [
        {"data": FLIPPED},
        {"data": packed(FLIPPED, "zstd"), "encoding": "base64", "compression": "zstd"},
    ],
)
def test_json_with_an_external_tileset(load, tmp_path, data):
    water = {"id": 2, "properties": [{"name": "terrain", "type": "string", "value": "water"}]}
    tileset = {"type": "tileset", "tiles": [{"id": 1, "type": "forest"}, water]}
    (tmp_path / "land.tsj").write_text(json.dumps(tileset))
    marks = {"type": "objectgroup", "objects": [{"name": "flag", "x": 60, "y": 20, "point": True}]}
    tiled = {
        **{"orientation": "hexagonal", "width": 4, "height": 1, "tilewidth": 40, "tileheight": 40},
        "tilesets": [{"firstgid": 1, "source": "land.tsj"}],
        "layers": [{"type": "group", "layers": [{"type": "tilelayer", **data}, marks]}],
    }
    hexmap = load(json.dumps(tiled), "map.json")
    assert terrains(hexmap) == ["plain", "forest", "water"]
    assert hexmap.places["flag"] == [(1, 0)]


def test_the_highest_tile_with_a_terrain_wins_even_if_hidden(load):
    hidden = layer([3, 1, 0, 0], 'visible="0"')
    hills = layer([0, 0, 0, 4], 'class="hill"')
    hexmap = load(tmx(f"{layer([2, 2, 4, 0])}<group>{hidden}</group>{hills}"))
    assert terrains(hexmap) == ["water", "forest", "plain", "hill"]
    assert "tiles with no terrain are plain (cells: 1; tiles: 3 'sand')" in hexmap.notices[0]


def test_the_scenarios_table_comes_first(load):
    table = {0: "road", "forest": "hill", "land:2": "ford", "sand": "dune", "snow": "hill"}
    hexmap = load(tmx(layer([1, 2, 3, 4])), tiles=table, terrains={"dune": {"mobility": 2}})
    assert terrains(hexmap) == ["road", "hill", "ford", "dune"]
    assert hexmap.notices[0] == "tiles: nothing on the map is snow"


def test_properties_make_terrains_in_a_collection_of_images(load):
    def tile(number, kind, name, value):
        properties = f'<properties><property name="{name}" value="{value}"/></properties>'
        return f'<tile id="{number}" type="{kind}">{properties}</tile>'

    tiles = (
        tile(5, "hill", "height", 2) + tile(9, "acid", "hazard_hp", 4) + tile(11, "", "height", 64)
    )
    tileset = f'<tileset firstgid="1" tilecount="3" columns="0">{tiles}</tileset>'
    hexmap = load(tmx(layer([6, 10, 12, 99]), tileset=tileset))
    assert terrains(hexmap) == ["hill-2", "acid", "plain", "plain"]
    assert (hexmap.terrain((0, 0)).height, hexmap.terrain((1, 0)).hazard.hp) == (2, 4)
    assert "tile 11's properties are ignored" in hexmap.notices[0]
    assert "gid 99, which is in no tileset" in hexmap.notices[1]


def field(objects, stagger="odd-r"):
    group = f'<group offsetx="100"><objectgroup offsety="-50">{objects}</objectgroup></group>'
    return tmx(layer([1] * 36) + group, 6, 6, stagger)


def mark(name, x, y, more="", shape=""):
    return f'<object id="7" name="{name}" x="{x - 100}" y="{y + 50}" {more}>{shape}</object>'


@pytest.mark.parametrize("stagger", STAGGERS)
def test_points_fall_in_the_cell_that_tiled_draws_there(load, stagger):
    pushed = 1 if stagger.startswith("odd") else 0
    objects, expected = "", {}
    for line in range(4):
        for place in range(3):
            for nudge, (dx, dy) in enumerate([(-18, 0), (18, 0), (0, -17), (0, 17)]):
                across, along = (
                    20 + 40 * place + 20 * (line % 2 == pushed) + dx,
                    20 + 30 * line + dy,
                )
                name, order = f"p{line}{place}{nudge}", 1 if stagger.endswith("r") else -1
                objects += mark(name, *(across, along)[::order], shape="<point/>")
                expected[name] = [(place, line)[::order]]
    assert load(field(objects, stagger)).places.items() >= expected.items()


@pytest.mark.parametrize(
    ("marker", "cells"),
    [
        (mark("x", 0, 0, 'width="70" height="60"'), [(0, 0), (1, 0), (0, 1)]),
        (mark("x", 30, 0, 'width="60" height="20" rotation="90"'), [(0, 0)]),
        (mark("x", 88, 68, 'width="4" height="4"'), [(2, 2)]),
        (
            mark("x", 55, 25, 'width="90" height="110"', "<ellipse/>"),
            [(1, 1), (2, 1), (1, 2), (2, 2), (3, 2), (1, 3), (2, 3)],
        ),
        (
            mark("x", 0, 0, shape='<polygon points="0,0 130,0 0,90"/>'),
            [(0, 0), (1, 0), (2, 0), (0, 1)],
        ),
        (mark("x", 20, 20, shape='<polyline points="0,0 80,0"/>'), [(0, 0), (1, 0), (2, 0)]),
        (mark("x", 80, 100, 'gid="2147483649" width="40" height="40"'), [(2, 2)]),
    ],
    ids=["rectangle", "turned", "small", "ellipse", "polygon", "polyline", "tile"],
)
def test_shapes_cover_cells(load, marker, cells):
    assert load(field(marker)).places["x"] == cells


def test_starts_are_ordered_by_side_and_templates_are_inherited(load, tmp_path):
    (tmp_path / "zone.tx").write_text(
        '<template><object type="start" width="80" height="40"/></template>'
    )
    side = '<properties><property name="side" type="int" value="2"/></properties>'
    objects = (
        mark("Start 3", 20, 80)
        + mark("blue", 0, 0, 'template="zone.tx"', side)
        + mark("", 100, 80, 'class="start"')
    )
    hexmap = load(field(objects + mark("", 140, 80, 'type="flag"') + mark("far away", 900, 900)))
    assert hexmap.starts == ["start1", "blue", "start3"]
    assert hexmap.places == {
        "blue": [(0, 0), (1, 0)],
        "flag": [(3, 2)],
        "start1": [(2, 2)],
        "start3": [(0, 2)],
    }


def island(name):
    return tmx(
        f'{layer([1, 1, 3, 1])}<objectgroup><object name="{name}" x="140" y="20"/></objectgroup>'
    )


def test_an_unreachable_object_that_is_not_a_goal_is_only_noted(load):
    assert load(island("tower")).notices[-1] == "'tower' is unreachable, so it is not a place"


FAR_CHUNKS = "".join(f'<chunk x="{x}" y="0" width="1" height="1">1</chunk>' for x in (0, 10**9))
FAULTS = {
    "orientation is 'isometric', not hexagonal": tmx(layer([1] * 4)).replace(
        "hexagonal", "isometric"
    ),
    "has no tiles": tmx(layer([0] * 4)),
    "cannot read the tileset 'gone.tsx'.*no such file": tmx(
        "", tileset='<tileset firstgid="1" source="gone.tsx"/>'
    ),
    "no tileset": tmx(layer([1] * 4), tileset=""),
    "50000×50000 cells; the limit": tmx(layer([1]), 50_000, 50_000),
    "1000000001×1 cells; the limit": tmx(
        f'<layer><data encoding="csv">{FAR_CHUNKS}</data></layer>', more='infinite="1"'
    ),
    "layer 'ground': it holds 3 tiles, but 4×1 needs 4": tmx(layer([1] * 3)),
    "layer 'ground': a tile is not a 32-bit number": tmx(layer([1, 1, "x", 1])),
    "layer 'ground': its data is damaged": tmx(
        packed_layer([1] * 4, "").replace('n=""', 'n="zlib"')
    ),
    "line 2, column 3: not valid XML": "<map>\n</mop>",
    "line 1: XML entity": '<!DOCTYPE map [<!ENTITY a "b">]>' + tmx(layer([1] * 4)),
    "nested over 64": tmx("<group>" * 100 + "</group>" * 100),
    "not a Tiled map, but a tileset": TILESET,
    "Git LFS pointer": "version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
    "tilewidth": tmx(layer([1] * 4)).replace('"40"', '"wide"'),
    r"object 7 \('flag'\) is off the map": field(mark("flag", 900, 900)),
    r"'flag', at \(3, 0\) on plain, is unreachable": island("flag"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_map_that_cannot_work_is_refused(load, message):
    with pytest.raises(InputError, match=f"map.tmx: .*{message}"):
        load(FAULTS[message])


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_data_is_not_inflated_past_the_size_of_its_layer(load, compression):
    with pytest.raises(InputError, match="more than the 4 tiles"):
        load(tmx(packed_layer([1] * 100_000, compression)))


def test_an_old_doctype_is_ignored(load):
    assert len(load('<!DOCTYPE map SYSTEM "map.dtd">' + tmx(layer([1] * 4))).cells) == 4
