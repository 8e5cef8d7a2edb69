# build: face
"""The division of a map into regions, and the passages between them.

Wide ground is found first. It then spreads over narrower ground, and where two spreads meet there
is a gap. Large regions are halved until they are small enough to say where something is.
"""

from typing import cast

from vbattle_core.language import Array, Face, internal
from vbattle_core.memory import Memory
from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_world.hexgrid.compiled_map import CompiledMap
from vbattle_world.hexgrid.grid import Grid, is_cell
from vbattle_world.hexgrid.pathfinding import MoveCosts
from vbattle_world.hexgrid.terrain import TerrainGrid, terrain_at
from vbattle_world.survey.results import Passage, PassageKind, Region

_WIDE_CLEARANCE = 3  # Steps from any obstacle. No cell in a gap up to 4 wide has as many.
_LEAST_CORE = 4  # Fewer cells than this, with room around them, are only a widening.
_LARGEST_REGION = 160
_LONGEST_WALL = 6
_MOST_CACHED = 128

# The labels of spots that are in no region.
_SOLID = -1
_UNCLAIMED = -2
_QUEUED = -3
_GAP = -4


class RegionMap(Face):
    """The regions and passages of one state of the terrain, for one kind of walker."""

    regions: tuple[Region, ...]
    passages: tuple[Passage, ...]
    labels: Array[int]  # The region of each spot.
    _map: CompiledMap
    _grid: Grid
    _memory: Memory
    _selections: Array[int]
    _labels_before_halving: Array[int]
    _selection: int
    _region_count: int

    def __init__(self, compiled: CompiledMap) -> None:
        self._map, self._grid, self._memory = compiled, compiled.grid, Memory()
        self.labels.allocate(self._memory.pool, self._grid.size)
        self._selections.allocate(self._memory.pool, self._grid.size)
        self._labels_before_halving.allocate(self._memory.pool, self._grid.size)
        self.labels.fill(_SOLID)

    def survey(self, terrain: TerrainGrid, walker: MoveCosts) -> None:
        """Fill in `labels`, `regions` and `passages`. Call it once."""
        self._divide(terrain, walker)
        self._labels_before_halving.copy_from(self.labels)
        self.regions = self._list_regions()
        self.passages = self._list_passages(terrain, walker)

    def _divide(self, terrain: TerrainGrid, walker: MoveCosts) -> None:
        spots = []
        for spot in range(self._grid.size):
            if walker.ticks[terrain.kinds[spot]]:
                self.labels[spot] = _UNCLAIMED
                spots.append(spot)
        rings = self._by_clearance(spots)
        for clearance in range(_WIDE_CLEARANCE, 0, -1):
            waiting = self._unclaimed([spot for ring in rings[clearance - 1 :] for spot in ring])
            widths = [self._width(spot) for spot in waiting]
            # The narrowest ground goes last, so that gaps fall there.
            for least in range(2 * _WIDE_CLEARANCE - 1, 2 * clearance - 2, -1):
                wide = [spot for spot, width in zip(waiting, widths, strict=True) if width >= least]
                self._flood(self._unclaimed(wide))
                for core in self._groups(self._unclaimed(wide), codes.NEVER):
                    if least == 1 or (clearance > 1 and len(core) >= _LEAST_CORE):
                        self._claim(core)

    def _width(self, spot: int) -> int:
        """The shortest straight run of open ground through a spot, if that is short."""
        least = codes.NEVER
        for axis in range(3):
            run = 1
            for sign in range(-1, 2, 2):
                step = spot + sign * self._grid.steps[axis]
                while run < 2 * _WIDE_CLEARANCE and self.labels[step] != _SOLID:
                    run += 1
                    step += sign * self._grid.steps[axis]
            least = min(least, run)
        return least

    def _by_clearance(self, spots: list[int]) -> list[list[int]]:
        """The spots 1 step from an obstacle, those 2 steps from one, and the rest."""
        rings = []
        for _ in range(_WIDE_CLEARANCE - 1):
            self._select(spots)
            rim, inner = [], []
            for spot in spots:
                enclosed = True
                for direction in range(6):
                    if self._selections[spot + self._grid.steps[direction]] != self._selection:
                        enclosed = False
                if enclosed:
                    inner.append(spot)
                else:
                    rim.append(spot)
            rings.append(rim)
            spots = inner
        return [*rings, spots]

    def _flood(self, spots: list[int]) -> None:
        """Spread the regions over these spots at an even pace, leaving gaps where they meet."""
        self._select(spots)
        queue = [spot for spot in spots if self._owner(spot) != _UNCLAIMED]
        for spot in queue:
            self.labels[spot] = _QUEUED
        for spot in queue:
            self.labels[spot] = self._owner(spot)
            for direction in range(0 if self.labels[spot] == _GAP else 6):
                step = spot + self._grid.steps[direction]
                if self._selections[step] == self._selection and self.labels[step] == _UNCLAIMED:
                    self.labels[step] = _QUEUED
                    queue.append(step)

    def _owner(self, spot: int) -> int:
        """The one region beside a spot; or _GAP if there are more, or _UNCLAIMED if none."""
        owner = _UNCLAIMED
        for direction in range(6):
            label = self.labels[spot + self._grid.steps[direction]]
            if label >= 0 and label != owner:
                owner = label if owner == _UNCLAIMED else _GAP
        return owner

    def _list_regions(self) -> tuple[Region, ...]:
        whole: list[list[int]] = [[] for _ in range(self._region_count)]
        for spot in range(self._grid.size):
            if self.labels[spot] >= 0:
                whole[self.labels[spot]].append(spot)
        parts = []
        while whole:
            spots = whole.pop()
            if len(spots) > _LARGEST_REGION:
                whole += self._halves(spots)
            else:
                parts.append(sorted(spots))
        self._region_count = 0
        regions: list[Region] = []
        for spots in sorted(parts):
            self._claim(spots)
            middle = self._cell(self._map.middle(spots))
            cells = frozenset([self._cell(spot) for spot in spots])
            regions.append(Region(len(regions), middle, cells))
        return tuple(regions)

    def _halves(self, spots: list[int]) -> list[list[int]]:
        """Cut a region across its length. Fragments that the cut leaves join a part beside them."""
        grid = self._grid
        across = sorted([(grid.names[spot].column, spot) for spot in spots])
        down = sorted([(grid.names[spot].row, spot) for spot in spots])
        last, half = len(spots) - 1, len(spots) // 2
        is_wide = across[last][0] - across[0][0] >= down[last][0] - down[0][0]
        ranked = [each[1] for each in (across if is_wide else down)]
        parts = self._groups(ranked[:half], codes.NEVER) + self._groups(ranked[half:], codes.NEVER)
        parts.sort(key=len, reverse=True)
        fragments = []
        while len(parts) > 2 and len(parts[len(parts) - 1]) < _LARGEST_REGION // 4:
            fragments += parts.pop()
        self._select(fragments)
        for part in parts:
            for spot in part:
                self._reach_from(spot, part, codes.NEVER)
        return parts

    def _list_passages(self, terrain: TerrainGrid, walker: MoveCosts) -> tuple[Passage, ...]:
        found: dict[tuple[int, int, PassageKind], list[int]] = {}
        for spot in range(self._grid.size):
            kind = self._kind(spot, terrain, walker) if is_cell(self._grid, spot) else None
            if kind is None:
                continue
            for one, other in self._pairs(spot, kind):
                found.setdefault((one, other, kind), []).append(spot)
        passages = []
        for one, other, kind in sorted(found):
            longest = _LONGEST_WALL if kind == "wall" else codes.NEVER
            for group in self._groups(found[one, other, kind], longest):
                middle = self._map.middle(group)
                ends = self._cell_beside(middle, one), self._cell_beside(middle, other)
                cells = tuple([self._cell(spot) for spot in sorted(group)])
                passages.append(Passage(kind, (one, other), self._cell(middle), ends, cells))
        return tuple(passages)

    def _kind(self, spot: int, terrain: TerrainGrid, walker: MoveCosts) -> PassageKind | None:
        """What kind of passage a spot is part of, if it lies between regions."""
        owner = self._owner(spot)
        if owner != _GAP and (self.labels[spot] < 0 or owner == self.labels[spot]):
            return None
        if self.labels[spot] != _SOLID:
            return "gap" if self.labels[spot] == _GAP else "open"
        stats = terrain_at(terrain, spot)
        if stats.opens_to != codes.NO_TERRAIN and walker.ticks[stats.opens_to]:
            return "door"
        return (
            "wall"
            if stats.breaches_to != codes.NO_TERRAIN and walker.ticks[stats.breaches_to]
            else None
        )

    def _pairs(self, spot: int, kind: PassageKind) -> set[tuple[int, int]]:
        """The pairs of regions that a spot joins, each with the lesser first."""
        around = [spot + self._grid.steps[direction] for direction in range(6)]
        labels = [self.labels[step] for step in around]
        if kind == "open":
            return {(self.labels[spot], other) for other in labels if self.labels[spot] < other}
        # Regions on one side of it, such as the halves of one that was cut, do not need it.
        if kind == "gap":
            sides = [self._labels_before_halving[step] for step in around]
        else:
            walls = labels.count(_SOLID) or 1
            sides = [labels[:direction].count(_SOLID) % walls for direction in range(6)]
        return {
            (labels[one], labels[other])
            for one in range(6)
            for other in range(6)
            if 0 <= labels[one] < labels[other] and sides[one] != sides[other]
        }

    def _cell_beside(self, spot: int, region: int) -> Cell:
        end = spot
        for direction in range(6):
            if self.labels[end] != region:
                end = spot + self._grid.steps[direction]
        return self._cell(end)

    def _groups(self, spots: list[int], largest: int) -> list[list[int]]:
        """The connected groups of these spots, with any that is larger cut up."""
        self._select(spots)
        groups = []
        for spot in spots:
            if self._selections[spot] == self._selection:
                self._selections[spot] = 0
                group = [spot]
                for member in group:
                    self._reach_from(member, group, largest)
                groups.append(group)
        return groups

    def _reach_from(self, spot: int, group: list[int], most: int) -> None:
        for direction in range(6):
            step = spot + self._grid.steps[direction]
            if self._selections[step] == self._selection and len(group) < most:
                self._selections[step] = 0
                group.append(step)

    def _select(self, spots: list[int]) -> None:
        """Make these the selected spots: those whose entry in `_selections` is `_selection`."""
        self._selection += 1
        for spot in spots:
            self._selections[spot] = self._selection

    def _unclaimed(self, spots: list[int]) -> list[int]:
        return [spot for spot in spots if self.labels[spot] == _UNCLAIMED]

    def _claim(self, spots: list[int]) -> None:
        for spot in spots:
            self.labels[spot] = self._region_count
        self._region_count += 1

    def _cell(self, spot: int) -> Cell:
        return cast(Cell, self._map.cell_at(spot))


@internal
def region_map_of(compiled: CompiledMap, terrain: TerrainGrid, walker: MoveCosts) -> RegionMap:
    """The regions of a terrain, cached for all battles and walkers that enter the same kinds."""
    recent = compiled.attachments.setdefault(RegionMap, {})
    key = terrain.kinds.to_bytes(), bytes([ticks > 0 for ticks in walker.ticks])
    regions: RegionMap = recent.pop(key, None)
    if regions is None:
        regions = RegionMap(compiled)
        regions.survey(terrain, walker)
    recent[key] = regions
    if len(recent) > _MOST_CACHED:
        del recent[next(iter(recent))]
    return regions
