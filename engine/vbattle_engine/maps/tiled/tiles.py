"""The tilesets of a Tiled map, and the terrain that each tile stands for."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vbattle_engine.maps.errors import MapError, first_problem, unknown_name
from vbattle_engine.maps.terrains import merged_terrains
from vbattle_engine.maps.tiled.files import read_linked
from vbattle_engine.maps.tiled.model import Classed, Layer, Tile, Tileset
from vbattle_schemas.files.hexmap import MAX_TERRAINS, Terrain

_NAMING_PROPERTIES = ("terrain", "type", "class", "biome")
_SYNONYMS = {
    "plain": ("grass", "grassland", "meadow"),
    "forest": ("wood", "tree", "jungle"),
    "water": ("sea", "ocean", "lake", "river"),
    "swamp": ("marsh", "bog"),
    "road": ("path",),
    "door": ("gate",),
    "fire": ("lava",),
}
_MEANINGS = {word: terrain for terrain, words in _SYNONYMS.items() for word in words}
_MAX_LISTED = 8


@dataclass
class TileInfo:
    """A tile, with all that its tileset says of it."""

    tileset: Tileset
    tile: Tile
    labels: list[str] = field(default_factory=list)
    """The names of the terrain types and Terrain Set colours that are painted with it."""

    @property
    def names(self) -> list[str]:
        """The words that may name its terrain, best first."""
        return _names_of(self.tile) + self.labels


class Tilesets:
    """A map's tilesets, with the external ones read."""

    def __init__(self, references: list[Tileset], folder: Path) -> None:
        references = sorted(references, key=lambda reference: reference.firstgid)
        self._firsts = [reference.firstgid for reference in references]
        sources = dict.fromkeys(reference.source for reference in references)
        read = {source: read_linked(Tileset, folder, source) for source in sources if source}
        self._tilesets = [read.get(each.source or "", each) for each in references]
        self._tiles = [_described_tiles(tileset) for tileset in self._tilesets]
        self.names = [tileset.name for tileset in self._tilesets]

    def find(self, gid: int) -> TileInfo | None:
        """The tile with a global id, or None if no tileset has it."""
        index = bisect_right(self._firsts, gid) - 1
        if index < 0:
            return None
        tileset, number = self._tilesets[index], gid - self._firsts[index]
        # In a collection of images, ids have gaps and can pass the count.
        if number in self._tiles[index]:
            return self._tiles[index][number]
        is_past_the_end = tileset.tilecount and number >= tileset.tilecount
        return None if is_past_the_end else TileInfo(tileset, Tile(id=number))


def _described_tiles(tileset: Tileset) -> dict[int, TileInfo]:
    """The tiles that have a class, properties or labels, by their ids."""
    tiles = {tile.id: TileInfo(tileset, tile) for tile in tileset.tiles}
    for number, properties in tileset.tileproperties.items():
        info = tiles.setdefault(number, TileInfo(tileset, Tile.model_construct(id=number)))
        info.tile = info.tile.model_copy(update={"properties": properties})
    for number, label in _labels(tileset):
        info = tiles.setdefault(number, TileInfo(tileset, Tile.model_construct(id=number)))
        info.labels += [*_words(label.name), *_names_of(label)]
    return tiles


def _labels(tileset: Tileset) -> Iterator[tuple[int, Classed]]:
    """Each tile with its commonest terrain type, and its commonest colour in each Terrain Set."""
    shown = [(tile.id, tile.terrain, tileset.terrains) for tile in tileset.tiles]
    for each in tileset.wangsets:
        shown += [(t.tileid, [n - 1 for n in t.wangid], each.colors) for t in each.wangtiles]
    for number, indexes, labels in shown:
        for index, _ in Counter(i for i in indexes if 0 <= i < len(labels)).most_common(1):
            yield number, labels[index]


def _words(value: Any) -> Iterator[str]:
    """The text in a property, which may be of a custom class."""
    if isinstance(value, str) and value.strip():
        yield value.strip()
    elif isinstance(value, dict):
        for member in value.values():
            yield from _words(member)


def _names_of(tile: Classed) -> list[str]:
    values = [tile.properties.get(key) for key in _NAMING_PROPERTIES]
    values.insert(1, tile.kind)
    return [word for value in values for word in _words(value)]


def _terrain_fields(properties: Mapping[str, Any]) -> dict[str, Any]:
    fields = {key: value for key, value in properties.items() if key in Terrain.model_fields}
    if isinstance(fields.get("only"), str):
        fields["only"] = fields["only"].replace(",", " ").split()
    hazard = {
        key.removeprefix("hazard_"): value
        for key, value in properties.items()
        if key.startswith("hazard_")
    }
    return fields | {"hazard": hazard} if hazard else fields


class TerrainResolver:
    """A lookup of each tile's terrain: by the scenario's table, then by what Tiled says of it."""

    def __init__(
        self, tilesets: Tilesets, terrains: dict[str, Terrain], table: Mapping[str, str]
    ) -> None:
        for key, name in table.items():
            if name not in terrains:
                raise MapError(f"tiles: {key}: {unknown_name('terrain', name, terrains)}")
            if key.isdigit() and len(tilesets.names) > 1:
                options = " or ".join(repr(f"{name}:{key}") for name in tilesets.names)
                raise MapError(f"tiles: {key}: the map has several tilesets, so write {options}")
        self.terrains = dict(terrains)
        self._tilesets = tilesets
        self._table = {key.lower(): name for key, name in table.items()}
        self._unused = set(self._table)
        self._names = {name.lower(): name for name in terrains}
        self._found: dict[int, str | None] = {}
        self._notices: list[str] = []

    def of_layer(self, layer: Layer) -> str | None:
        """The terrain of those tiles of a layer that have none of their own."""
        return self._first_named([*_words(layer.properties.get("terrain")), layer.kind])

    def of_tile(self, gid: int) -> str | None:
        """The name of a tile's terrain, or None if nothing gives it one."""
        if gid not in self._found:
            found = self._tilesets.find(gid)
            try:
                self._found[gid] = self._decide(found) if found else None
            except MapError as error:
                raise MapError(f"tile {self._describe(gid)}: {error}") from None
        return self._found[gid]

    def notices(self, bare_cells: int, bare_gids: list[int]) -> list[str]:
        """The warnings for the author, given the cells and tiles that have no terrain."""
        notices = list(dict.fromkeys(self._notices))[:_MAX_LISTED]
        if bare_cells:
            labels = [self._describe(gid) for gid in bare_gids[:_MAX_LISTED]]
            more = f" and {len(bare_gids) - _MAX_LISTED} more" * (len(bare_gids) > _MAX_LISTED)
            notices.append(
                f"tiles with no terrain are plain (cells: {bare_cells}; tiles: {', '.join(labels)}"
                f"{more}). Give them a class in Tiled, or list them under `tiles`"
            )
        if self._unused:
            notices.append(f"tiles: nothing on the map is {', '.join(sorted(self._unused))}")
        return notices

    def _describe(self, gid: int) -> str:
        if not (found := self._tilesets.find(gid)):
            return f"gid {gid}, which is in no tileset"
        tileset, tile = found.tileset, found.tile
        number = f"{tileset.name}:{tile.id}" if len(self._tilesets.names) > 1 else str(tile.id)
        word = next(iter(found.names), None)
        return f"{number} {word[:100]!r}" if word else number

    def _decide(self, info: TileInfo) -> str | None:
        tileset, tile, words = info.tileset, info.tile, info.names
        keys = [key.lower() for key in (f"{tileset.name}:{tile.id}", str(tile.id), *words)]
        if listed := [key for key in keys if key in self._table]:
            self._unused.difference_update(listed)
            return self._table[listed[0]]
        name = self._first_named(words)
        if name is None and any(tile.properties.get(k) is False for k in ("walkable", "passable")):
            name = "rock"
        if fields := _terrain_fields(tile.properties):
            try:
                return self._variant(name, tile.kind, Terrain.model_validate(fields))
            except ValidationError as error:
                # In a tileset made for another game, `height` may well mean something else.
                problem = first_problem(error)
                self._notices.append(f"tile {tile.id}'s properties are ignored: {problem}")
        return name

    def _first_named(self, words: list[str]) -> str | None:
        return next(filter(None, map(self._named, words)), None)

    def _named(self, word: str) -> str | None:
        word = word.strip().lower()
        forms = (word, word.removesuffix("s"))
        known = [*map(self._names.get, forms), *map(_MEANINGS.get, forms)]
        return next(filter(None, known), None)

    def _variant(self, base: str | None, kind: str, change: Terrain) -> str:
        """The name of a terrain that is `base` with some fields changed, added if it is new."""
        terrain = merged_terrains({"": self.terrains[base or "plain"]}, {"": change})[""]
        stem = name = base or kind[:90] or "plain"
        number = 1
        while self.terrains.setdefault(name, terrain) != terrain:
            number += 1
            name = f"{stem}-{number}"
        if len(self.terrains) > MAX_TERRAINS:
            raise MapError(f"the map has more than {MAX_TERRAINS} terrains")
        return name
