"""Reachability: which cells can be walked to from which."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from typing import Any, Self

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import HexMap, Stagger, Terrain

_RUN = re.compile(b"\1+")


class Ground:
    """The cells that can be walked on, divided into connected regions.

    A *run* is an unbroken stretch of them along one line of hexagons. Joining runs, and not cells,
    takes a fraction of the time on a large map.
    """

    def __init__(self, stagger: Stagger, origin: Cell, rows: Iterable[bytes]) -> None:
        """`rows` have a 1 for each cell of the ground."""
        self._order = 1 if stagger.endswith("r") else -1  # Turns a cell into (along, line).
        self._first, self._top = origin[:: self._order]
        self._runs = [(0, 0, 0)]  # Each one's line, start and stop. Run 0 stands for no ground.
        self._parents = [0]
        self._runs_at: list[list[int]] = []
        lines = rows if self._order == 1 else map(bytes, zip(*rows, strict=True))
        for line, cells in enumerate(lines, self._top):
            self._add_line(line, cells, is_pushed=line % 2 == stagger.startswith("odd"))
        self._roots = [self._root(run) for run in range(len(self._runs))]
        self._members: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
        for root, run in zip(self._roots[1:], self._runs[1:], strict=True):
            self._members[root].append(run)

    @classmethod
    def of(cls, hexmap: HexMap, terrains: Collection[str]) -> Self:
        """The cells of a map that have one of these terrains."""
        is_ground = [name in terrains for name in hexmap.terrains] + [False]
        rows = (bytes(map(is_ground.__getitem__, row)) for row in hexmap.rows)
        return cls(hexmap.stagger, hexmap.origin, rows)

    def __contains__(self, cell: Cell) -> bool:
        return self.region_of(cell) != 0

    def regions(self) -> list["Regions"]:
        """Each region by itself, in the order of their least cells."""

        def least_cell(region: int) -> tuple[int, ...]:
            return min((start, line)[:: self._order] for line, start, _ in self._members[region])

        return [Regions(self, {region}) for region in sorted(self._members, key=least_cell)]

    def around(self, cells: Iterable[Cell]) -> "Regions":
        """The ground that is connected to any of these cells."""
        return Regions(self, set(map(self.region_of, cells)) - {0})

    def region_of(self, cell: Cell) -> int:
        """The number of a cell's region, or 0 if the cell is not ground."""
        along, line = cell[:: self._order]
        along, line = along - self._first, line - self._top
        is_inside = 0 <= line < len(self._runs_at) and 0 <= along < len(self._runs_at[line])
        return self._roots[self._runs_at[line][along]] if is_inside else 0

    def size_of(self, region: int) -> int:
        return sum(stop - start for _, start, stop in self._members[region])

    def cells_of(self, region: int) -> Iterator[Cell]:
        for line, start, stop in self._members[region]:
            for along in range(start, stop):
                yield (along, line) if self._order == 1 else (line, along)

    def _add_line(self, line: int, cells: bytes, is_pushed: bool) -> None:
        above, here = self._runs_at[-1] if self._runs_at else [], [0] * len(cells)
        for match in _RUN.finditer(cells):
            (start, stop), run = match.span(), len(self._runs)
            here[start:stop] = [run] * (stop - start)
            self._runs.append((line, self._first + start, self._first + stop))
            self._parents.append(run)
            touching = above[start : stop + 1] if is_pushed else above[max(start - 1, 0) : stop]
            for other in set(touching) - {0}:
                self._parents[self._root(other)] = run
        self._runs_at.append(here)

    def _root(self, run: int) -> int:
        parents = self._parents
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run


class Regions(Set[Cell]):
    """The cells of some regions of a Ground, as a set that does not list them."""

    def __init__(self, ground: Ground, regions: set[int]) -> None:
        self._ground, self._regions = ground, regions

    def __contains__(self, cell: Any) -> bool:
        return self._ground.region_of(cell) in self._regions

    def __iter__(self) -> Iterator[Cell]:
        return (cell for region in self._regions for cell in self._ground.cells_of(region))

    def __len__(self) -> int:
        return sum(map(self._ground.size_of, self._regions))

    @classmethod
    def _from_iterable(cls, cells: Iterable[Any]) -> set[Any]:
        """The result of an operation such as `-` is a plain set."""
        return set(cells)


def _can_enter(
    terrains: Mapping[str, Terrain], name: str, doors: bool, walls: bool, tags: set[str] | None
) -> bool:
    forms = [name]
    for form in forms:
        terrain = terrains[form]
        is_allowed = tags is None or not terrain.only or not tags.isdisjoint(terrain.only)
        if is_allowed and not terrain.blocks_movement:
            return True
        for can, result in (doors, terrain.opens_to), (walls, terrain.breaches_to):
            if can and result is not None and result not in forms:
                forms.append(result)
    return False


def ground_of(
    hexmap: HexMap,
    *,
    opening: bool = True,
    breaching: bool = True,
    tags: Iterable[str] | None = None,
) -> Ground:
    """The cells that a warrior could enter.

    `tags` are its name, tags and faction; with None, no restricted terrain keeps it out.
    """
    known = None if tags is None else set(tags)
    terrains = hexmap.terrains
    open_ = {name for name in terrains if _can_enter(terrains, name, opening, breaching, known)}
    return Ground.of(hexmap, open_)


def reachable(hexmap: HexMap, start_cells: Iterable[Cell], **means: Any) -> Regions:
    """The cells that a warrior could get to from any of these. `means` are as for `ground_of`."""
    return ground_of(hexmap, **means).around(start_cells)
