"""What a map's author meant by its tiles and marks is not silently lost."""

import json

import pytest

from vbattle_engine.maps.text import write_text
from vbattle_runner.tournament.loader import load_map
from vbattle_schemas.errors import InputError

NAMES = ("Grass", "Water", "Forest")
SIZES = {"width": 4, "height": 1, "tilewidth": 28, "tileheight": 32, "hexsidelength": 16}
CORNERS = ["0,0,0,0", "1,1,0,1", "2,,2,"]
WANG_IDS = [[0, 1] * 4, [0, 2, 0, 2, 0, 1, 0, 2], [0, 3] * 4]


def wang_set(colour, ids):
    colours = "".join(f'<{colour} name="{name}"/>' for name in NAMES)
    tiles = "".join(f'<wangtile tileid="{n}" wangid="{each}"/>' for n, each in enumerate(ids))
    return f"<wangsets><wangset>{colours}{tiles}</wangset></wangsets>"


XML = [
    wang_set("wangcolor", [",".join(map(str, each)) for each in WANG_IDS]),
    wang_set("wangcornercolor", ["0x10101010", "0x20102020", "0x30303030"]),
    "<terraintypes>{}</terraintypes>{}".format(
        "".join(f'<terrain name="{name}"/>' for name in NAMES),
        "".join(f'<tile id="{n}" terrain="{each}"/>' for n, each in enumerate(CORNERS)),
    ),
]
LABELS = [{"name": name} for name in NAMES]
WANG_TILES = [{"tileid": n, "wangid": each} for n, each in enumerate(WANG_IDS)]
JSON = [
    {"wangsets": [{"colors": LABELS, "wangtiles": WANG_TILES}]},
    {"terrains": LABELS, "tiles": [{"id": n, "terrain": [n, n, -1, n]} for n in range(3)]},
]
TERRAINS = ["plain", "water", "forest", "water"]


@pytest.mark.parametrize("labels", XML, ids=range(3))
def test_tiles_take_the_terrain_that_tiled_paints_with_them(labels, tmp_path):
    sizes = " ".join(f'{key}="{value}"' for key, value in SIZES.items())
    (tmp_path / "m.tmx").write_text(
        f'<map orientation="hexagonal" {sizes}><tileset firstgid="1">{labels}</tileset>'
        '<layer width="4" height="1"><data encoding="csv">1,2,3,2</data></layer></map>'
    )
    assert list(load_map(tmp_path / "m.tmx").cells.values()) == TERRAINS


@pytest.mark.parametrize("labels", JSON, ids=range(2))
def test_tiles_in_json_take_the_terrain_that_tiled_paints_with_them(labels, tmp_path):
    layer = {"width": 4, "height": 1, "data": [1, 2, 3, 2]}
    hexmap = SIZES | {"orientation": "hexagonal", "tilesets": [labels], "layers": [layer]}
    (tmp_path / "m.tmj").write_text(json.dumps(hexmap))
    assert list(load_map(tmp_path / "m.tmj").cells.values()) == TERRAINS


@pytest.mark.parametrize("between", [",", ", ", " , ", ";"])
def test_a_mark_between_every_two_cells_is_not_taken_for_terrain(between):
    grid = "\n".join(between.join(row) for row in ("1.T2", "1~.2"))
    with pytest.raises(InputError, match=f"has '{between.strip()}' between its cells"):
        load_map({"grid": grid})


def test_fords_that_only_look_so_can_be_meant(tmp_path):
    fords = load_map({"grid": "1 , . , 2\n 1 , . , 2", "legend": {",": "ford"}})
    (tmp_path / "m.yaml").write_text(write_text(fords))
    assert load_map(tmp_path / "m.yaml").cells == fords.cells
    assert "ford" in load_map({"grid": "1,2\n1,2"}).cells.values()


def test_a_label_ranks_below_a_tiles_class_and_comes_from_no_property(tmp_path):
    tiles = [
        {"id": 0, "type": "swamp", "terrain": [1] * 4},
        {"id": 1, "type": "unheard of", "terrain": [1] * 4},
        {"id": 2, "labels": ["Water"], "properties": {"Painted": "Water", "labels": "Water"}},
    ]
    tileset = {"terrains": LABELS, "tiles": tiles}
    layer = {"width": 4, "height": 1, "data": [1, 2, 3, 3]}
    hexmap = SIZES | {"orientation": "hexagonal", "tilesets": [tileset], "layers": [layer]}
    (tmp_path / "m.tmj").write_text(json.dumps(hexmap))
    assert list(load_map(tmp_path / "m.tmj").cells.values()) == ["swamp", "water", "plain", "plain"]
