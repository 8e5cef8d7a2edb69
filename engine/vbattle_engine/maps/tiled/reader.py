"""The reader of a Tiled map, which stacks its layers into one terrain for each cell."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vbattle_engine.maps.builder import MapBuilder, check_size
from vbattle_engine.maps.errors import MapError, map_errors
from vbattle_engine.maps.tiled.files import parse
from vbattle_engine.maps.tiled.geometry import Geometry
from vbattle_engine.maps.tiled.layers import Gids, decode, flattened
from vbattle_engine.maps.tiled.model import Layer, TiledMap
from vbattle_engine.maps.tiled.objects import ObjectReader
from vbattle_engine.maps.tiled.tiles import TerrainResolver, Tilesets
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import Stagger, Terrain

MAX_POSITIONS = 32_000_000
"""In all the layers together, as a few compressed bytes can stand for a whole layer."""

_STAGGERS: dict[tuple[str, str], Stagger] = {
    ("y", "odd"): "odd-r",
    ("y", "even"): "even-r",
    ("x", "odd"): "odd-q",
    ("x", "even"): "even-q",
}


@dataclass(frozen=True)
class _Patch:
    """A layer or a chunk, without its empty margins."""

    layer: Layer
    left: int
    top: int
    gids: Gids


def builder_from_tiled(
    path: Path, text: str, terrains: dict[str, Terrain], table: Mapping[str, str]
) -> MapBuilder:
    """Read a Tiled map. `table` is the scenario's `tiles`. Raises MapError."""
    tiled = _hexagonal(parse(text))
    tilesets = Tilesets(tiled.tilesets, path.parent)
    layers = list(flattened(tiled.layers))
    patches = _patches(tiled, layers)
    if not patches:
        raise MapError("the map has no tiles: paint its cells on a tile layer")
    if not tilesets.names:
        raise MapError("the map has tiles but no tileset")
    first = min(p.left for p in patches), min(p.top for p in patches)
    last = (
        max(p.left + p.gids.shape[1] - 1 for p in patches),
        max(p.top + p.gids.shape[0] - 1 for p in patches),
    )
    check_size(last[0] - first[0] + 1, last[1] - first[1] + 1)
    resolver = TerrainResolver(tilesets, terrains, table)
    cells, notices = _stack(patches, first, last, resolver)
    stagger = _STAGGERS[tiled.staggeraxis, tiled.staggerindex]
    builder = MapBuilder(path.stem[:100], stagger, resolver.terrains, cells, notices=notices)
    ObjectReader(builder, Geometry(tiled, first, last), tilesets, path.parent).add_places(layers)
    return builder


def _hexagonal(data: dict[str, Any]) -> TiledMap:
    if "orientation" not in data:
        what = "a tileset" if data.get("type") == "tileset" else "a file with no orientation"
        raise MapError(f"not a Tiled map, but {what}")
    if data["orientation"] != "hexagonal":
        raise MapError(f"the map's orientation is {data['orientation']!r:.40}, not hexagonal")
    with map_errors():
        tiled = TiledMap.model_validate(data)
    if not tiled.infinite:
        check_size(tiled.width, tiled.height)
    return tiled


def _patches(tiled: TiledMap, layers: list[Layer]) -> list[_Patch]:
    patches, positions = [], 0
    for layer in layers:
        for chunk in layer.chunks or [layer]:
            if not chunk.data or (isinstance(chunk.data, str) and chunk.data.isspace()):
                continue
            width, height = chunk.width or tiled.width, chunk.height or tiled.height
            where = f", chunk ({chunk.x}, {chunk.y})" if layer.chunks else ""
            with map_errors(f"layer {layer.name!r}{where}: "):
                check_size(width, height)
                if (positions := positions + width * height) > MAX_POSITIONS:
                    raise MapError(f"the layers pass the limit of {MAX_POSITIONS:,} positions")
                gids = decode(layer, chunk.data, width, height)
            rows, columns = (np.flatnonzero(gids.any(axis=axis)).tolist() for axis in (1, 0))
            if rows:
                used = gids[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
                patches.append(_Patch(layer, chunk.x + columns[0], chunk.y + rows[0], used))
    return patches


def _stack(
    patches: list[_Patch], first: Cell, last: Cell, resolver: TerrainResolver
) -> tuple[dict[Cell, str], list[str]]:
    """Each cell's terrain, which is that of its highest tile that has one, and the notices."""
    shape = last[1] - first[1] + 1, last[0] - first[0] + 1
    highest = np.zeros(shape, dtype=np.uint32)
    terrain = np.zeros(shape, dtype=np.int16)
    numbers: dict[str | None, int] = {None: 0}
    for patch in patches:
        fallback = resolver.of_layer(patch.layer)
        gids, positions = np.unique(patch.gids, return_inverse=True)
        names = [(resolver.of_tile(gid) or fallback) if gid else None for gid in gids.tolist()]
        lookup = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int16)
        painted = lookup[positions].reshape(patch.gids.shape)
        top, left = patch.top - first[1], patch.left - first[0]
        height, width = patch.gids.shape
        window = np.s_[top : top + height, left : left + width]
        np.copyto(highest[window], patch.gids, where=patch.gids != 0)
        np.copyto(terrain[window], painted, where=painted != 0)
    by_number = [name or "plain" for name in numbers]
    rows, columns = np.nonzero(highest)
    cells = zip((columns + first[0]).tolist(), (rows + first[1]).tolist(), strict=True)
    found = (by_number[number] for number in terrain[rows, columns].tolist())
    bare = highest[(highest != 0) & (terrain == 0)]
    notices = resolver.notices(len(bare), np.unique(bare).tolist())
    return dict(zip(cells, found, strict=True)), notices
