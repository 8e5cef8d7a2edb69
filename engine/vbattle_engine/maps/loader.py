"""The map loader, which tells the forms of map apart and sends each to its reader."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from vbattle_engine.maps.builder import MapBuilder
from vbattle_engine.maps.errors import MapError, errors_naming
from vbattle_engine.maps.generators.registry import builder_from_generator
from vbattle_engine.maps.specs import FileSpec, GeneratorSpec, TextSpec
from vbattle_engine.maps.terrains import STANDARD_TERRAINS, merged_terrains
from vbattle_engine.maps.text import builder_from_grid, position_of
from vbattle_engine.maps.tiled.files import is_tiled
from vbattle_schemas.files.hexmap import HexMap
from vbattle_schemas.reading import Document, printable, read_document, read_text

_DOCUMENT_SUFFIXES = (".yaml", ".yml", ".json")


def read_map(spec: str | Path | Mapping[str, Any], folder: Path) -> HexMap:
    """The map that a path, a grid or a table describes. Paths start from `folder`.

    Raises an InputError, with the place and the cause, for a map that cannot work.
    """
    if isinstance(spec, Mapping):
        document = Document(dict(spec), "map")
    elif isinstance(spec, str) and "\n" in spec:
        document = Document({"grid": spec}, "map")
    else:
        document = Document({"file": str(spec)}, "map")
    file = document.data.get("file")
    with errors_naming(folder / file if isinstance(file, str) else document.name):
        return _load_document(document, folder, None, FileSpec(file=""), ()).finish()


def _load_document(
    document: Document, folder: Path, path: Path | None, outer: FileSpec, chain: tuple[Path, ...]
) -> MapBuilder:
    """Read a document. The terrains of `outer`, the table that named its file, win over its own."""
    keys = document.data.keys()
    if "file" in keys:
        table = document.validate(FileSpec)
        merged = {"terrains": merged_terrains(table.terrains, outer.terrains)}
        merged_table = table.model_copy(update=merged | {"tiles": table.tiles | outer.tiles})
        builder = _load_file(folder / table.file.replace("\\", "/"), merged_table, chain)
        builder.apply_overrides(table)
        return builder
    if outer.tiles:
        raise MapError("tiles: only a Tiled map has tiles; a grid has a legend")
    if "rows" in keys:
        return _load_dump(document.validate(HexMap), outer)
    if "generate" not in keys and "grid" not in keys:
        raise MapError(
            f"a map needs one of the keys file, grid or generate; found {', '.join(map(str, keys))}"
        )
    spec = document.validate(GeneratorSpec) if "generate" in keys else document.validate(TextSpec)
    terrains = merged_terrains(merged_terrains(STANDARD_TERRAINS, spec.terrains), outer.terrains)
    if isinstance(spec, GeneratorSpec):
        builder = builder_from_generator(spec, terrains)
    else:
        name = path.stem[:100] if path else "map"
        locate = partial(position_of, document.name, read_text(path) if path else "", spec.grid)
        builder = builder_from_grid(spec, name, terrains, locate)
    builder.apply_overrides(spec)
    return builder


def _load_file(path: Path, table: FileSpec, chain: tuple[Path, ...]) -> MapBuilder:
    """Read a file. `chain` has the files that led to it."""
    text = read_text(path)
    if path.resolve() in chain:
        raise MapError(f"file: {path.name} leads back to itself")
    if is_tiled(path, text):
        from vbattle_engine.maps.tiled.reader import builder_from_tiled  # It imports numpy.

        terrains = merged_terrains(STANDARD_TERRAINS, table.terrains)
        return builder_from_tiled(path, text, terrains, table.tiles)
    if path.suffix.lower() in _DOCUMENT_SUFFIXES or "grid:" in text:
        document = read_document(path)
    else:
        document = Document({"grid": text}, printable(str(path)))
    return _load_document(document, path.parent, path, table, (*chain, path.resolve()))


def _load_dump(hexmap: HexMap, outer: FileSpec) -> MapBuilder:
    return MapBuilder(
        hexmap.name,
        hexmap.stagger,
        merged_terrains(hexmap.terrains, outer.terrains),
        hexmap.cells,
        dict(hexmap.places),
        hexmap.starts or None,
        notices=hexmap.notices,
    )
