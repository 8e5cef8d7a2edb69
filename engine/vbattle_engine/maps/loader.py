"""Tells the forms of map apart, and sends each to its reader."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vbattle_engine.maps.builder import MapBuilder
from vbattle_engine.maps.errors import MapError, within
from vbattle_engine.maps.generators.registry import draft_generated
from vbattle_engine.maps.specs import FileSpec, GeneratorSpec, TextSpec
from vbattle_engine.maps.terrains import STANDARD_TERRAINS, amended
from vbattle_engine.maps.text import draft_text, locator
from vbattle_engine.maps.tiled import draft_tiled, is_tiled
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
    with within(folder / file if isinstance(file, str) else document.name):
        return _draft_document(document, folder, None, FileSpec(file=""), ()).finish()


def _draft_document(
    document: Document, folder: Path, path: Path | None, outer: FileSpec, trail: tuple[Path, ...]
) -> MapBuilder:
    """`outer` is the table that named this file; its terrains win over the file's own."""
    keys = document.data.keys()
    if "file" in keys:
        table = document.validate(FileSpec)
        merged = {"terrains": amended(table.terrains, outer.terrains)}
        merged_table = table.model_copy(update=merged | {"tiles": table.tiles | outer.tiles})
        draft = _draft_file(folder / table.file.replace("\\", "/"), merged_table, trail)
        draft.amend(table)
        return draft
    if outer.tiles:
        raise MapError("tiles: only a Tiled map has tiles; a grid has a legend")
    if "rows" in keys:
        return _draft_dumped(document.validate(HexMap), outer)
    if "generate" not in keys and "grid" not in keys:
        raise MapError(
            f"a map needs one of the keys file, grid or generate; found {', '.join(map(str, keys))}"
        )
    spec = document.validate(GeneratorSpec) if "generate" in keys else document.validate(TextSpec)
    terrains = amended(amended(STANDARD_TERRAINS, spec.terrains), outer.terrains)
    if isinstance(spec, GeneratorSpec):
        draft = draft_generated(spec, terrains)
    else:
        name = path.stem[:100] if path else "map"
        locate = locator(document.name, read_text(path) if path else "", spec.grid)
        draft = draft_text(spec, name, terrains, locate)
    draft.amend(spec)
    return draft


def _draft_file(path: Path, table: FileSpec, trail: tuple[Path, ...]) -> MapBuilder:
    text = read_text(path)
    if path.resolve() in trail:
        raise MapError(f"file: {path.name} leads back to itself")
    if is_tiled(path, text):
        return draft_tiled(path, text, amended(STANDARD_TERRAINS, table.terrains), table.tiles)
    if path.suffix.lower() in _DOCUMENT_SUFFIXES or "grid:" in text:
        document = read_document(path)
    else:
        document = Document({"grid": text}, printable(str(path)))
    return _draft_document(document, path.parent, path, table, (*trail, path.resolve()))


def _draft_dumped(hexmap: HexMap, outer: FileSpec) -> MapBuilder:
    return MapBuilder(
        hexmap.name,
        hexmap.stagger,
        amended(hexmap.terrains, outer.terrains),
        hexmap.cells,
        dict(hexmap.places),
        hexmap.starts or None,
        notices=hexmap.notices,
    )
