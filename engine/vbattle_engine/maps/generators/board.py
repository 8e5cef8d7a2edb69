"""A symmetric board for generators to paint on."""

import random
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from vbattle_engine.maps.errors import MapError
from vbattle_engine.maps.specs import GeneratorSpec
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import AXIAL_STEPS, Stagger, Terrain, from_axial, to_axial
from vbattle_world.hexgrid.grid import hex_distance

T = TypeVar("T")

STAGGER: Stagger = "odd-r"
_STEPS = [
    [
        (column, row - parity)
        for column, row in (from_axial(STAGGER, (q, r + parity)) for q, r in AXIAL_STEPS)
    ]
    for parity in (0, 1)
]
"""The offsets to a cell's neighbours, in an even row and in an odd one."""
_SMALLEST = {2: 5, 4: 7, 3: 9, 6: 9}
_BEND = 4


class MapBoard:
    """A generator's canvas, on which whatever is painted for one side appears for every side.

    Two sides face each other across a rectangle, related by a half turn. Four take its corners,
    related by mirrors. Three or six stand round a hexagon, related by turns.
    """

    def __init__(self, spec: GeneratorSpec, terrains: dict[str, Terrain]) -> None:
        self.sides, self.width, self.height = spec.sides, spec.width, _height(spec)
        self.terrains = terrains
        self._random = random.Random(spec.seed).random
        self._is_hexagon = self.sides in (3, 6)
        self._is_symmetric = True
        # Positions across the board are counted in half cells, as odd rows are pushed on by one.
        self._span = 2 * self.width - 1 - self.height % 2
        self._radius = self.width // 2
        self._centre_axial = to_axial(STAGGER, (self._radius, self._radius))
        columns = list(range(self.width))  # So that the cells share these numbers.
        self._cell_list = [(column, row) for row in range(self.height) for column in columns]
        self._cell_list = list(filter(self._holds, self._cell_list))
        self.cells = dict.fromkeys(self._cell_list, "plain")
        """Each cell's terrain. Change it only through `paint`."""
        middle = [
            cell for cell in self.cells if abs(2 * cell[1] - self.height) <= 5 * spec.flag + 5
        ]
        self.centre = min(middle, key=self._squared_distance_out)
        limit = max(self._squared_distance_out(self.centre), (4 * spec.flag + 1) ** 2)
        self.flag = [cell for cell in middle if self._squared_distance_out(cell) <= limit]
        self.places = {"flag": self.flag}
        """The map's places, beside its start zones."""
        home = self._first_start_zone(spec.depth)
        self.starts = [list(zone) for zone in zip(*map(self.images, home), strict=True)]
        self._reserved = {cell for zone in self.starts for cell in zone}
        if len(self._reserved) != len(home) * self.sides or self._reserved.intersection(self.flag):
            raise MapError(
                "the start zones overlap each other or the flag: "
                "give a smaller depth or flag, or a larger board"
            )

    def _holds(self, cell: Cell) -> bool:
        if self._is_hexagon:
            return hex_distance(*self._cube(cell)[:2]) <= self._radius
        return 2 * cell[0] + cell[1] % 2 <= self._span

    def _cube(self, cell: Cell) -> tuple[int, int, int]:
        q, r = to_axial(STAGGER, cell)
        q, r = q - self._centre_axial[0], r - self._centre_axial[1]
        return q, r, -q - r

    def _cell_at(self, q: int, r: int) -> Cell:
        return from_axial(STAGGER, (q + self._centre_axial[0], r + self._centre_axial[1]))

    def _squared_distance_out(self, cell: Cell) -> int:
        """The square of the distance from the middle of the board, in quarter cells."""
        column, row = cell
        span = self._span + 2 * (self._radius % 2) if self._is_hexagon else self._span
        return (4 * column + 2 * (row % 2) - span) ** 2 + 3 * (2 * row - self.height + 1) ** 2

    def _first_start_zone(self, depth: int | None) -> list[Cell]:
        """The first side's start zone."""
        if self.sides == 2:
            depth = depth or max(1, self.width // 6)
            return [cell for cell in self.cells if cell[0] < depth]
        if self.sides == 4:
            depth = depth or self.width // 4
            rows = max(1, depth * self.height // self.width)
            return [cell for cell in self.cells if cell[0] < depth and cell[1] < rows]
        depth = depth or self._radius // 4
        gap = 0 if self.sides == 3 else 1 + self._radius // 8
        return [
            cell for cell in self.cells if cell[1] < depth and min(self._cube(cell)[::2]) >= gap
        ]

    def break_symmetry(self) -> None:
        """From now on no stroke is repeated, and only the first side has a start zone."""
        self._is_symmetric = False
        self.starts = self.starts[:1]
        self._reserved = set(self.starts[0])

    def images(self, cell: Cell) -> list[Cell]:
        """The cell, then its counterpart for the second side, the third and so on."""
        if not self._is_symmetric:
            return [cell]
        if self._is_hexagon:
            q, r, s = self._cube(cell)
            turns = [(q, r), (-r, -s), (s, q), (-q, -r), (r, s), (-s, -q)][:: 6 // self.sides]
            return [self._cell_at(q, r) for q, r in turns]
        column, row = cell
        across, down = (self._span - 2 * column - row % 2) // 2, self.height - 1 - row
        return [cell, (across, down), (across, row), (column, down)][: self.sides]

    def borders(self) -> list[Cell]:
        """Cells on the rim, between neighbouring sides: their images give all the others."""
        if self._is_hexagon:
            radius = self._radius
            q, r = (radius, -radius) if self.sides == 6 else (radius, -(radius // 2))
            return [self._cell_at(q, r)]
        return [(self.width // 2, 0), (0, self.height // 2)][: self.sides // 2]

    def paint(self, cells: Iterable[Cell], terrain: str, over: Sequence[str] | None = None) -> None:
        """Set the cells and their images, if they are now one of `over`. Start zones stay plain."""
        for cell in cells:
            is_open = cell in self.cells and cell not in self._reserved
            if is_open and (over is None or self.cells[cell] in over):
                for image in self.images(cell):
                    self.cells[image] = terrain

    def define(self, name: str, **fields: Any) -> None:
        """Add a terrain, unless the map already has one of that name."""
        self.terrains.setdefault(name, Terrain(**fields))

    def below(self, limit: int) -> int:
        """A random whole number from 0 to `limit` - 1."""
        # Of the random module, only random() promises the same sequence in every Python.
        return int(self._random() * limit)

    def pick(self, options: Sequence[T]) -> T:
        """One of the options, at random."""
        return options[self.below(len(options))]

    def anywhere(self) -> Cell:
        """A cell of the board, at random."""
        return self.pick(self._cell_list)

    def neighbours(self, cell: Cell) -> list[Cell]:
        column, row = cell
        around = [(column + dx, row + dy) for dx, dy in _STEPS[row & 1]]
        return [other for other in around if other in self.cells]

    def rings(self, centre: Cell, radius: int) -> list[list[Cell]]:
        """The cells at each distance from 0 to `radius`."""
        rings, seen = [[centre]], {centre}
        for _ in range(radius):
            around = dict.fromkeys(other for cell in rings[-1] for other in self.neighbours(cell))
            rings.append([cell for cell in around if cell not in seen])
            seen.update(rings[-1])
        return rings

    def blob(self, centre: Cell, size: int) -> list[Cell]:
        """A random patch, listed from the inside outwards."""
        patch, fringe = {centre: None}, self.neighbours(centre)
        while len(patch) < size and fringe:
            cell = fringe.pop(self.below(len(fringe)))
            if cell not in patch:
                patch[cell] = None
                fringe += [other for other in self.neighbours(cell) if other not in patch]
        return list(patch)

    def trail(self, start: Cell, end: Cell, sway: int = 0) -> list[Cell]:
        """An unbroken line of cells, which strays about `sway` cells at most from the straight."""
        straight = self._line(start, end)
        is_upright = abs(end[1] - start[1]) > abs(end[0] - start[0])
        trail, drift = [start], 0
        for index in range(_BEND, len(straight) - 2, _BEND):
            room = min(sway, (len(straight) - index) // 2)
            drift = max(-room, min(room, drift + self.pick((-2, -1, 1, 2))))
            column, row = straight[index]
            bend = (column + drift, row) if is_upright else (column, row + drift)
            if bend in self.cells:
                trail += self._line(trail[-1], bend)[1:]
        return trail + self._line(trail[-1], end)[1:]

    def _line(self, start: Cell, end: Cell) -> list[Cell]:
        def offset(cell: Cell) -> tuple[int, int]:
            return 2 * (cell[0] - end[0]) + cell[1] % 2 - end[1] % 2, cell[1] - end[1]

        def steps_left(cell: Cell) -> int:
            across, down = map(abs, offset(cell))
            return down + max(0, (across - down) // 2)

        x, y = offset(start)
        line = [start]
        while line[-1] != end:
            ranked = [
                (steps_left(cell), abs(offset(cell)[0] * y - offset(cell)[1] * x), cell)
                for cell in self.neighbours(line[-1])
            ]
            line.append(min(ranked)[2])
        return line


def _height(spec: GeneratorSpec) -> int:
    """The board's height, once the shape is known to allow the symmetry."""
    if spec.sides not in _SMALLEST:
        raise MapError(f"sides: a symmetric map has 2, 3, 4 or 6 sides, not {spec.sides}")
    if spec.sides in (3, 6):
        height = spec.width
        if spec.width % 2 == 0 or spec.height not in (None, height):
            raise MapError(f"{spec.sides} sides stand on a hexagon: give an odd width, no height")
    else:
        height = spec.height or max(_SMALLEST[spec.sides], spec.width * 2 // 3 | 1)
        if spec.sides == 4 and height % 2 == 0:
            raise MapError("height: a map for 4 sides is symmetric only if its height is odd")
    if min(spec.width, height) < (smallest := _SMALLEST[spec.sides]):
        raise MapError(f"a map for {spec.sides} sides is at least {smallest}×{smallest} cells")
    return height
