"""The examples and tables of docs/reference/maps.md are true."""

import re

import pytest

from tests.engine.maps.shapes import is_fair, read
from tests.support.paths import ROOT
from vbattle_engine.maps import STANDARD_TERRAINS
from vbattle_engine.maps.generators import registry
from vbattle_runner.tournament.loader import bundled, load_map
from vbattle_schemas.files.hexmap import Terrain
from vbattle_schemas.reading import read_document

PAGE = (ROOT / "docs/reference/maps.md").read_text(encoding="utf-8")
VALLEY = """
<map orientation="hexagonal" width="3" height="1" tilewidth="32" tileheight="32">
 <tileset firstgid="1" name="land"><tile id="1" type="sand"/></tileset>
 <layer><data encoding="csv">1,2,3</data></layer>
</map>
"""


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", examples("yaml"), ids=lambda text: text.split()[0])
def test_examples_load(example, tmp_path):
    (tmp_path / "valley.tmx").write_text(VALLEY)
    (tmp_path / "example.yaml").write_text(example)
    hexmap = load_map(read_document(tmp_path / "example.yaml").data, folder=tmp_path)
    assert len(hexmap.starts) == 2
    assert all("start zones" in notice for notice in hexmap.notices)


def test_the_example_generator_runs(monkeypatch):
    module = {}
    exec(examples("python")[0], module)
    monkeypatch.setitem(registry._BUILT_IN, "lakes", module["lakes"])
    hexmap = read({"generate": "lakes", "count": 4})
    assert {"reeds", "water"} <= set(hexmap.cells.values())
    assert is_fair(hexmap)


@pytest.mark.parametrize("name", STANDARD_TERRAINS)
def test_the_terrain_table(name):
    row = re.search(rf"^\| {name} \| `(.)` \|(.*)", PAGE, re.MULTILINE)
    assert read({"grid": f"1 2 {row[1]}"}).cells[2, 0] == name
    fields = ("mobility", "penalty", "cover", "exhaustion")
    for field, text in zip(fields, row[2].split("|"), strict=False):
        stated = float(text) if text.strip() else getattr(Terrain(), field)
        assert stated == getattr(STANDARD_TERRAINS[name], field)


@pytest.mark.parametrize("name", bundled("maps"))
def test_the_table_of_bundled_maps(name):
    hexmap = load_map(name)
    room = ", ".join(str(len(hexmap.places[start])) for start in hexmap.starts)
    assert f"| `{name}` | {len(hexmap.rows[0])}×{len(hexmap.rows)} | {room} |" in PAGE
