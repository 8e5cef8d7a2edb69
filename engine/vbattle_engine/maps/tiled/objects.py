"""The reading of a Tiled map's objects as start zones and other places."""

import re
from pathlib import Path

from vbattle_engine.maps.builder import MapBuilder
from vbattle_engine.maps.errors import MapError
from vbattle_engine.maps.tiled.files import linked_path, read_linked
from vbattle_engine.maps.tiled.geometry import Geometry, middle_of_tile
from vbattle_engine.maps.tiled.layers import GID_MASK
from vbattle_engine.maps.tiled.model import Layer, Shape, Template
from vbattle_engine.maps.tiled.tiles import Tilesets

MAX_LANDMARKS = 100
_START = re.compile(r"(?:start|deploy(?:ment)?)(?:[ _-]?zone)?s?[ _-]?([0-9]{0,9})", re.IGNORECASE)
_GOALS = ("flag", "place")


class ObjectReader:
    """A reader of objects, which adds the places that they mark to a MapBuilder."""

    def __init__(
        self, builder: MapBuilder, geometry: Geometry, tilesets: Tilesets, folder: Path
    ) -> None:
        self._builder, self._geometry = builder, geometry
        self._tilesets, self._folder = tilesets, folder
        self._templates: dict[str, tuple[Shape, Tilesets]] = {}
        self._starts: dict[str, int] = {}

    def add_places(self, layers: list[Layer]) -> None:
        """Add the places of these layers. Raises MapError if a start or a goal is off the map."""
        shapes = [self._inherit(shape, layer) for layer in layers for shape in layer.objects]
        numbers = {_side(shape) for shape in shapes if _is_start(shape)}
        spare = (number for number in range(1, len(shapes) + 2) if number not in numbers)
        for shape in shapes:
            name = str(shape.properties.get("place") or shape.name).strip()[:100]
            if _is_start(shape):
                is_unnamed = not name or _START.fullmatch(name)
                side = _side(shape)
                if side is None:
                    side = self._starts.get(name) or next(spare)
                name = f"start{side}" if is_unnamed else name
                self._starts.setdefault(name, side)
                self._add(name, shape, is_required=True)
            elif "place" in shape.properties or shape.kind.lower() in _GOALS:
                self._add(_flag_or(name or shape.kind.lower()), shape, is_required=True)
            elif name:
                self._add(_flag_or(name), shape, is_required=name.lower() == "flag")
        if self._starts:
            self._builder.starts = sorted(self._starts, key=self._starts.__getitem__)

    def _inherit(self, shape: Shape, layer: Layer) -> Shape:
        """An object, with what it inherits from its template, its tile and its layer."""
        tilesets = self._tilesets
        if shape.template:
            base, template_tilesets = self._template(shape.template)
            tilesets = tilesets if shape.gid else template_tilesets
            given = {field: getattr(shape, field) for field in shape.model_fields_set}
            shape = base.model_copy(
                update=given | {"properties": base.properties | shape.properties}
            )
        found = tilesets.find(shape.gid & GID_MASK) if shape.gid else None
        inherited = {
            "x": shape.x + layer.offsetx,
            "y": shape.y + layer.offsety,
            "kind": (shape.kind or (found.tile.kind if found else "") or layer.kind).strip(),
            "properties": (found.tile.properties if found else {}) | shape.properties,
            "objectalignment": found.tileset.objectalignment if found else "unspecified",
        }
        return shape.model_copy(update=inherited)

    def _template(self, source: str) -> tuple[Shape, Tilesets]:
        if source not in self._templates:
            template = read_linked(Template, self._folder, source)
            references = [template.tileset] if template.tileset else []
            tilesets = Tilesets(references, linked_path(self._folder, source).parent)
            self._templates[source] = template.object, tilesets
        return self._templates[source]

    def _add(self, name: str, shape: Shape, is_required: bool) -> None:
        builder = self._builder
        is_new = name not in builder.places
        if is_new and not is_required and len(builder.landmarks) >= MAX_LANDMARKS:
            notice = f"only the first {MAX_LANDMARKS} named objects are places"
            builder.notices += [notice] * (notice not in builder.notices)
            return
        if shape.gid:
            under = [self._geometry.cell_at(middle_of_tile(shape))]
        else:
            under = self._geometry.cells_under(shape)
        cells = [cell for cell in under if cell in builder.cells]
        if cells:
            builder.places.setdefault(name, []).extend(cells)
        if is_required:
            builder.landmarks.discard(name)
            if not cells:
                raise MapError(f"object {shape.id} ({name!r}) is off the map, at cell {under[0]}")
        elif cells and is_new:
            builder.landmarks.add(name)


def _flag_or(name: str) -> str:
    return "flag" if name.lower() == "flag" else name


def _is_start(shape: Shape) -> bool:
    return any(_START.fullmatch(word.strip()) for word in (shape.kind, shape.name))


def _side(shape: Shape) -> int | None:
    """The number of a start zone's side, from its `side` property, its name or its class."""
    matches = (_START.fullmatch(word.strip()) for word in (shape.name, shape.kind))
    numbers = [str(shape.properties.get("side")), *(match[1] for match in matches if match)]
    return next((int(text) for text in numbers if re.fullmatch("[0-9]{1,9}", text)), None)
