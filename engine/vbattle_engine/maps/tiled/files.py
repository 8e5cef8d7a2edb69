"""The reading of Tiled's maps, tilesets and templates, whether they are XML or JSON."""

import json
import re
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from vbattle_engine.maps.errors import MapError, map_errors
from vbattle_engine.maps.tiled.model import TiledModel
from vbattle_schemas.reading import read_text
from vbattle_schemas.reading.json_format import cause_of

PartT = TypeVar("PartT", bound=TiledModel)

MAX_DEPTH = 64
MAX_PARTS = 250_000
"""Layers, objects, their points and so on: all but the tiles that are painted."""

_TOO_MANY = f"it has more than the limit of {MAX_PARTS:,} layers, objects and other parts"
_LISTS = {
    "tileset": "tilesets",
    "layer": "layers",
    "objectgroup": "layers",
    "group": "layers",
    "object": "objects",
    "tile": "tiles",
    "wangcolor": "colors",
    "wangcornercolor": "colors",
    "wangtile": "wangtiles",
}


def is_tiled(path: Path, text: str) -> bool:
    """Whether a file is Tiled's, by its suffix or by how its text begins."""
    if path.suffix.lower() in (".tmx", ".tmj", ".tsx", ".tsj", ".xml"):
        return True
    is_json_map = re.match(r"\s*\{", text) and re.search(r'"(orientation|tilewidth)"\s*:', text)
    return bool(is_json_map or re.match(r"\s*<(\?xml|map\s)", text))


def parse(text: str) -> dict[str, Any]:
    """The data of a file in either format, in the shape of Tiled's JSON. Raises MapError."""
    if text.lstrip().startswith("<"):
        root = _parse_xml(text)
        return _as_json(root) | {"type": root.tag}
    if not text.strip():
        raise MapError("the file is empty")
    if text.startswith("version https://git-lfs"):
        raise MapError("this is only a Git LFS pointer to the file; run `git lfs pull`")
    if text.count("{") + text.count("[") > MAX_PARTS:
        raise MapError(_TOO_MANY)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise MapError(f"line {error.lineno}: not valid JSON: {cause_of(error)}") from None
    except (RecursionError, ValueError):
        raise MapError("nested too deeply, or a number has too many digits") from None
    if not isinstance(data, dict):
        raise MapError("not a Tiled file")
    return data


def read_linked(model: type[PartT], folder: Path, source: str) -> PartT:
    """The tileset or template that another file names, or MapError."""
    what = model.__name__.lower()
    with map_errors(f"cannot read the {what} {source!r}: "):
        data = parse(read_text(linked_path(folder, source)))
        if data.get("type", what) != what:
            raise MapError(f"it is not a {what}")
        return model.model_validate(data)


def linked_path(folder: Path, source: str) -> Path:
    return folder / source.replace("\\", "/")


def _parse_xml(text: str) -> Element:
    builder, parser, parts = TreeBuilder(), expat.ParserCreate(), 0
    path: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal parts
        if tag != "tile" or path[-1:] not in (["data"], ["chunk"]):
            parts += 1 + len(attributes.get("points", "").split(maxsplit=MAX_PARTS))
        if parts > MAX_PARTS:
            raise MapError(_TOO_MANY)
        path.append(tag)
        if len(path) > MAX_DEPTH:
            raise MapError(f"line {parser.CurrentLineNumber}: nested over {MAX_DEPTH} deep")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        path.pop()
        builder.end(tag)

    def refuse_declaration(*_: object) -> None:
        raise MapError(
            f"line {parser.CurrentLineNumber}: XML entity and attribute declarations are not read"
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declaration
    parser.CharacterDataHandler = builder.data
    parser.buffer_text = True
    body = text.lstrip()
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(body))
        cause = expat.ErrorString(error.code)
        raise MapError(f"line {line}, column {error.offset + 1}: not valid XML: {cause}") from None
    return builder.close()


def _as_json(element: Element) -> dict[str, Any]:
    data: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[dict[str, Any]]] = {}
    for child in element:
        if element.tag == "template":
            data[child.tag] = _as_json(child)
        elif child.tag in _LISTS:
            lists.setdefault(_LISTS[child.tag], []).append(_as_json(child))
        elif child.tag in ("terraintypes", "wangsets"):
            data["terrains" if child.tag == "terraintypes" else child.tag] = [*map(_as_json, child)]
        elif child.tag == "properties":
            data["properties"] = _properties(child)
        elif child.tag == "data":
            data |= child.attrib
            data["chunks"] = [c.attrib | {"data": _payload(c)} for c in child.findall("chunk")]
            data["data"] = None if data["chunks"] else _payload(child)
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            data[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag in ("ellipse", "capsule"):
            data[child.tag] = True
    return data | lists


def _payload(element: Element) -> str:
    if tiles := element.findall("tile"):
        return ",".join(tile.get("gid", "0") for tile in tiles)
    return element.text or ""


def _properties(element: Element) -> dict[str, Any]:
    return {item.get("name", ""): _value(item) for item in element.findall("property")}


def _value(item: Element) -> Any:
    if (members := item.find("properties")) is not None:
        return _properties(members)
    if item.get("type") == "list":
        return [_value(member) for member in item.findall("item")]
    value = item.get("value", item.text or "")
    return value == "true" if item.get("type") == "bool" else value
