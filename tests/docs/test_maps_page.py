"""The examples and tables of docs/reference/maps.md are true."""

import pytest

from tests.support.manual import Page, run_example
from tests.support.map_geometry import is_fair, read
from vbattle_engine.maps.generators import registry
from vbattle_engine.maps.terrains import STANDARD_TERRAINS
from vbattle_runner.tournament.loader import bundled, load_map
from vbattle_schemas.files.hexmap import Terrain
from vbattle_schemas.reading import read_document

PAGE = Page("docs/reference/maps.md")
VALLEY = """
<map orientation="hexagonal" width="3" height="1" tilewidth="32" tileheight="32">
 <tileset firstgid="1" name="land"><tile id="1" type="sand"/></tileset>
 <layer><data encoding="csv">1,2,3</data></layer>
</map>
"""


@pytest.mark.parametrize("example", PAGE.blocks("yaml"), ids=lambda text: text.split()[0])
def test_examples_load(example, tmp_path):
    (tmp_path / "valley.tmx").write_text(VALLEY)
    (tmp_path / "example.yaml").write_text(example)
    hexmap = load_map(read_document(tmp_path / "example.yaml").data, folder=tmp_path)
    assert len(hexmap.starts) == 2
    assert all("start zones" in notice for notice in hexmap.notices)


def test_the_example_generator_runs(monkeypatch):
    [generator] = PAGE.blocks("python")
    monkeypatch.setitem(registry._BUILT_IN, "lakes", run_example(generator)["lakes"])
    hexmap = read({"generate": "lakes", "count": 4})
    assert {"reeds", "water"} <= set(hexmap.cells.values())
    assert is_fair(hexmap)


@pytest.mark.parametrize("name", STANDARD_TERRAINS)
def test_the_terrain_table(name):
    [(character, *cells)] = [row[1:] for row in PAGE.rows("Name") if row[0] == name]
    assert read({"grid": f"1 2 {character.strip('`')}"}).cells[2, 0] == name
    fields = ("mobility", "penalty", "cover", "exhaustion")
    for field, text in zip(fields, cells, strict=False):
        stated = float(text) if text else getattr(Terrain(), field)
        assert stated == getattr(STANDARD_TERRAINS[name], field)


@pytest.mark.parametrize("name", bundled("maps"))
def test_the_table_of_bundled_maps(name):
    hexmap = load_map(name)
    room = ", ".join(str(len(hexmap.places[start])) for start in hexmap.starts)
    size = f"{len(hexmap.rows[0])}×{len(hexmap.rows)}"
    assert [f"`{name}`", size, room] in [row[:3] for row in PAGE.rows("Name")]
