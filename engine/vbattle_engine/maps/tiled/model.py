"""The parts of Tiled's JSON format that matter here. Its XML is put in the same shape."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field

from vbattle_schemas.fields import LazyModel

Item = TypeVar("Item")
Many = Annotated[list[Item], Field(fail_fast=True)]
"""Only the first mistake is reported, so millions need not be gathered."""
Pixels = Annotated[float, Field(ge=-1e9, le=1e9)]
Count = Annotated[int, Field(ge=0, lt=2**32)]


def _by_name(value: Any) -> Any:
    """Properties are a list since Tiled 1.2, and were a table before."""
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        value = {str(item.get("name")): item.get("value") for item in value}
    if isinstance(value, dict):
        return {str(name).strip().lower(): item for name, item in value.items()}
    return value


def _as_tile_list(value: Any) -> Any:
    """A tileset's tiles are also a list since Tiled 1.2, and were a table before."""
    if isinstance(value, dict) and all(isinstance(tile, dict) for tile in value.values()):
        return [tile | {"id": number} for number, tile in value.items()]
    return value


Properties = Annotated[dict[str, Any], BeforeValidator(_by_name)]


class TiledModel(LazyModel):
    """The base of every part of a Tiled file."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    name: str = ""
    properties: Properties = {}


class Classed(TiledModel):
    """A part that the author may give a class."""

    kind: str = Field("", validation_alias=AliasChoices("class", "type"))
    """Tiled 1.9 saved this as `class`, and all other versions as `type`."""


def _as_numbers(value: Any) -> Any:
    """XML has them between commas, and before Tiled 1.5 as the digits of one number."""
    if not isinstance(value, str):
        return value
    if value.startswith("0x"):
        return [int(digit, 16) for digit in value[2:].zfill(8)[::-1]]
    return [number.strip() or -1 for number in value.split(",")]


Numbers = Annotated[Many[int], BeforeValidator(_as_numbers)]


class Tile(Classed):
    """A tile that its tileset says something about."""

    id: Count
    terrain: Numbers = []
    """For each corner, an index into the tileset's `terrains`, or -1."""


class WangTile(TiledModel):
    """The colours of one tile in a Terrain Set."""

    tileid: Count
    wangid: Numbers = []
    """For each edge and corner, one more than an index into the set's `colors`, or 0."""


class WangSet(TiledModel):
    """A Terrain Set, which labels the edges and corners of tiles with colours."""

    colors: Many[Classed] = Field([], validation_alias=AliasChoices("colors", "cornercolors"))
    wangtiles: Many[WangTile] = []


class Tileset(TiledModel):
    """A tileset, or a reference to one in the file `source`."""

    firstgid: Count = 1
    source: str | None = None
    tilecount: Count | None = None
    objectalignment: str = "unspecified"
    tiles: Annotated[Many[Tile], BeforeValidator(_as_tile_list)] = []
    tileproperties: dict[int, Properties] = {}
    terrains: Many[Classed] = []
    wangsets: Many[WangSet] = []


class Point(TiledModel):
    """A position in pixels."""

    x: Pixels = 0
    y: Pixels = 0


class Shape(Classed, Point):
    """An object: a point, rectangle, ellipse, capsule, polygon, polyline or tile."""

    id: int = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Count = 0
    template: str | None = None
    ellipse: bool = False
    capsule: bool = False
    polygon: Many[Point] = []
    polyline: Many[Point] = []
    objectalignment: str = "unspecified"
    """Not in the file: a tile object inherits it from its tileset."""


class Template(TiledModel):
    """An object that is kept in a file of its own, for others to inherit from."""

    object: Shape
    tileset: Tileset | None = None


class Chunk(TiledModel):
    """A rectangle of tiles. An infinite map has several in each layer."""

    x: Annotated[int, Field(ge=-(2**31), le=2**31)] = 0
    y: Annotated[int, Field(ge=-(2**31), le=2**31)] = 0
    width: Count | None = None
    height: Count | None = None
    data: str | Many[int] | None = None


class Layer(Chunk):
    """A layer of tiles, of objects or of other layers."""

    kind: str = Field("", validation_alias="class")
    encoding: str | None = None
    compression: str | None = None
    chunks: Many[Chunk] = []
    offsetx: Pixels = 0
    offsety: Pixels = 0
    objects: Many[Shape] = []
    layers: "Many[Layer]" = []


class TiledMap(TiledModel):
    """A hexagonal map."""

    width: Count = 0
    height: Count = 0
    infinite: bool = False
    tilewidth: Annotated[int, Field(ge=1, le=10**6)]
    tileheight: Annotated[int, Field(ge=1, le=10**6)]
    hexsidelength: Annotated[int, Field(ge=-(10**6), le=10**6)] = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    tilesets: Many[Tileset] = []
    layers: Many[Layer] = []
