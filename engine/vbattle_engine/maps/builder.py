"""The map builder, and the checks that a map must pass to become a HexMap."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter

from vbattle_engine.maps.errors import MapError, map_errors, unknown_name
from vbattle_engine.maps.reachability import ground_of
from vbattle_engine.maps.specs import Area, MapOverrides
from vbattle_engine.maps.zones import opposite_zones
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import (
    MAX_MAP_SIDE,
    NO_TERRAIN,
    HexMap,
    Stagger,
    Terrain,
    to_axial,
)
from vbattle_world.hexgrid.grid import hex_distance


def check_size(width: int, height: int) -> None:
    """Raise MapError if a map of this many cells across and down is too large."""
    if max(width, height) > MAX_MAP_SIDE:
        raise MapError(
            f"the map is {width}×{height} cells; the limit is {MAX_MAP_SIDE}×{MAX_MAP_SIDE}"
        )


def numbered_starts(places: Iterable[str]) -> list[str]:
    """Those of the places that are called start1, start2 and so on, in that order."""
    names = [name for name in places if re.fullmatch(r"start[0-9]{1,9}", name)]
    return sorted(names, key=lambda name: int(name.removeprefix("start")))


def _in_reading_order(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(dict.fromkeys(cells), key=itemgetter(1, 0))


@dataclass
class MapBuilder:
    """A map that a reader or a generator is filling in."""

    name: str
    stagger: Stagger
    terrains: dict[str, Terrain]
    cells: dict[Cell, str] = field(default_factory=dict)
    places: dict[str, list[Cell]] = field(default_factory=dict)
    starts: list[str] | None = None
    """By default, the places called start1, start2 and so on."""
    landmarks: set[str] = field(default_factory=set)
    """Places that may have been named for another purpose, so need not be reachable."""
    notices: list[str] = field(default_factory=list)

    def apply_overrides(self, spec: MapOverrides) -> None:
        """Take a spec's name, places and starts. A reader needs its terrains beforehand."""
        self.name = spec.name or self.name
        for name, area in spec.places.items():
            self.places[name] = self._cells_of(area)
            self.landmarks.discard(name)
        if spec.starts is not None:
            self.starts = spec.starts

    def _cells_of(self, area: Area) -> list[Cell]:
        if area.first and area.last:
            (left, right), (top, bottom) = map(sorted, zip(area.first, area.last, strict=True))
            return [(x, y) for x, y in self.cells if left <= x <= right and top <= y <= bottom]
        if area.around:
            q, r = to_axial(self.stagger, area.around)
            return [
                cell
                for cell in self.cells
                for cell_q, cell_r in [to_axial(self.stagger, cell)]
                if hex_distance(cell_q - q, cell_r - r) <= area.radius
            ]
        return area.cells or []

    def finish(self) -> HexMap:
        """The map, with two start zones if they fit. Raises MapError if it cannot work."""
        hexmap = _with_two_starts(self._build())
        return _with_reachable_places(hexmap, self.landmarks) if hexmap.starts else hexmap

    def _build(self) -> HexMap:
        if not self.cells:
            raise MapError("the map has no cells")
        xs, ys = (set(map(itemgetter(axis), self.cells)) for axis in (0, 1))
        left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
        check_size(right - left + 1, bottom - top + 1)
        index = {name: number for number, name in enumerate(self.terrains)}
        rows = [[NO_TERRAIN] * (right - left + 1) for _ in range(top, bottom + 1)]
        for (column, row), name in self.cells.items():
            if name not in index:
                raise MapError(f"cell ({column}, {row}): {unknown_name('terrain', name, index)}")
            rows[row - top][column - left] = index[name]
        with map_errors():
            return HexMap(
                name=self.name,
                stagger=self.stagger,
                origin=(left, top),
                terrains=self.terrains,
                rows=rows,
                places={name: _in_reading_order(self.places[name]) for name in sorted(self.places)},
                starts=numbered_starts(self.places) if self.starts is None else self.starts,
                notices=self.notices,
            )


def _noted(hexmap: HexMap, notice: str, **changes: object) -> HexMap:
    notices = list(dict.fromkeys([*hexmap.notices, notice]))
    return hexmap.model_copy(update={"notices": notices, **changes})


def _with_two_starts(hexmap: HexMap) -> HexMap:
    if len(hexmap.starts) >= 2:
        return hexmap
    zones = opposite_zones(hexmap)
    if hexmap.starts and zones:
        marked = hexmap.places[hexmap.starts[0]]
        middle = marked[len(marked) // 2]
        far = max(zones, key=lambda zone: sum(hexmap.distance(middle, cell) for cell in zone))
        zones = [list(set(far) - set(marked))]
    if not zones or not zones[0]:
        return _noted(hexmap, "there is no room for two start zones")
    spare = (f"start{n}" for n in range(len(hexmap.starts) + 1, len(hexmap.places) + 4))
    names = [name for name in spare if name not in hexmap.places][: len(zones)]
    added = {name: _in_reading_order(zone) for name, zone in zip(names, zones, strict=True)}
    notice = (
        f"only one start zone is marked, so {names[0]} was put on the far side"
        if hexmap.starts
        else f"no start zones are marked, so {' and '.join(names)} were put on opposite sides"
    )
    return _noted(
        hexmap,
        f"{notice} (room for {len(zones[0])} a zone)",
        places=hexmap.places | added,
        starts=[*hexmap.starts, *names],
    )


def _with_reachable_places(hexmap: HexMap, landmarks: set[str]) -> HexMap:
    ground, entered = ground_of(hexmap), list[Cell]()
    reached = ground.around(entered)
    blocks = [terrain.blocks_movement for terrain in hexmap.terrains.values()]
    for name in hexmap.starts:
        zone = hexmap.places[name]
        standing = [cell for cell in zone if not blocks[hexmap.kind_at(cell)]]
        if not standing:
            raise MapError(f"nobody can stand in the start {name!r}, at {_where(hexmap, zone)}")
        if reached and reached.isdisjoint(standing):
            hexmap = _noted(hexmap, f"no route joins {name!r} to {hexmap.starts[0]!r}")
        entered += [cell for cell in standing if cell not in reached]
        reached = ground.around(entered)
    for name, cells in hexmap.places.items():
        if not reached.isdisjoint(cells):
            continue
        if name not in landmarks:
            raise MapError(
                f"the place {name!r}, at {_where(hexmap, cells)}, is unreachable: "
                "no start has a route to it, even through doors and breachable walls"
            )
        others = {other: area for other, area in hexmap.places.items() if other != name}
        hexmap = _noted(hexmap, f"{name!r} is unreachable, so it is not a place", places=others)
    return hexmap


def _where(hexmap: HexMap, cells: list[Cell]) -> str:
    return f"{cells[0]} on {hexmap.cells[cells[0]]}"
