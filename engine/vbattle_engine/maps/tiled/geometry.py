"""The conversion from Tiled's pixels to cells."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.maps.errors import MapError
from vbattle_engine.maps.tiled.model import Shape, TiledMap
from vbattle_schemas.fields import Cell

Pixel = tuple[float, float]
Floats = NDArray[np.float64]

MAX_WORK = 300_000_000
"""Over all objects, in tests of a cell against an edge: a few seconds."""
_WORK_PER_CELL = 30
_WORK_PER_STEP = 3000


class Geometry:
    """The position at which Tiled draws each cell of one map, with its rounding to whole pixels.

    Its methods raise MapError once they have done MAX_WORK in all.
    """

    def __init__(self, tiled: TiledMap, first: Cell, last: Cell) -> None:
        self._first, self._last = first, last
        self._is_flat = tiled.staggeraxis == "x"
        self._pushed = 1 if tiled.staggerindex == "odd" else 0
        along, across = tiled.tileheight, tiled.tilewidth
        if self._is_flat:
            along, across = across, along
        tip = int((along - tiled.hexsidelength) / 2)
        self._half = max(1, across // 2)
        self._pitch = max(1, tip + tiled.hexsidelength)
        self._middle = (self._pitch + tip) / 2
        self._work = 0

    def _count_work(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise MapError("its named objects are too many, too large or too intricate")

    def _centres(self, columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
        lines, places = (columns, rows) if self._is_flat else (rows, columns)
        along = lines * self._pitch + self._middle
        across = (2 * places + 1 + (lines % 2 == self._pushed)) * self._half
        return (along, across) if self._is_flat else (across, along)

    def _nearby_cell(self, pixel: Pixel) -> Cell:
        steps = (self._pitch, 2 * self._half) if self._is_flat else (2 * self._half, self._pitch)
        return math.floor(pixel[0] / steps[0]), math.floor(pixel[1] / steps[1])

    def cell_at(self, pixel: Pixel) -> Cell:
        """The cell whose centre is nearest to a pixel, on the map or not."""
        self._count_work(_WORK_PER_STEP)
        column, row = self._nearby_cell(pixel)
        columns, rows = _block((column - 1, row - 1), (column + 1, row + 1))
        xs, ys = self._centres(columns, rows)
        nearest = np.argmin((xs - pixel[0]) ** 2 + (ys - pixel[1]) ** 2)
        return int(columns[nearest]), int(rows[nearest])

    def cells_under(self, shape: Shape) -> list[Cell]:
        """The cells whose centres a shape covers, or else the one under its middle."""
        if shape.polyline:
            return list(
                dict.fromkeys(self._along([_placed(shape, p.x, p.y) for p in shape.polyline]))
            )
        width, height = shape.width, shape.height
        rectangle: list[Pixel] = [(0, 0), (width, 0), (width, height), (0, height)]
        outline = [(p.x, p.y) for p in shape.polygon] or rectangle
        corners = [_placed(shape, x, y) for x, y in outline]
        xs, ys = zip(*corners, strict=True)
        low, high = self._nearby_cell((min(xs), min(ys))), self._nearby_cell((max(xs), max(ys)))
        columns, rows = _block(
            (max(low[0] - 1, self._first[0]), max(low[1] - 1, self._first[1])),
            (min(high[0] + 1, self._last[0]), min(high[1] + 1, self._last[1])),
        )
        self._count_work(len(columns) * (_WORK_PER_CELL + len(outline)))
        covered = _covers(shape, outline, *self._centres(columns, rows))
        cells = zip(
            columns[covered].astype(int).tolist(), rows[covered].astype(int).tolist(), strict=True
        )
        return list(cells) or [self.cell_at((sum(xs) / len(xs), sum(ys) / len(ys)))]

    def _along(self, points: list[Pixel]) -> Iterator[Cell]:
        yield self.cell_at(points[0])
        longest = 4 * (self._last[0] - self._first[0] + self._last[1] - self._first[1] + 2)
        for (x, y), (end_x, end_y) in pairwise(points):
            length = math.hypot(end_x - x, end_y - y)
            count = min(longest, 1 + int(2 * length / min(self._half, self._pitch)))
            for step in range(1, count + 1):
                fraction = step / count
                yield self.cell_at((x + (end_x - x) * fraction, y + (end_y - y) * fraction))


def _block(first: Cell, last: Cell) -> tuple[Floats, Floats]:
    columns, rows = np.meshgrid(
        np.arange(first[0], last[0] + 1.0), np.arange(first[1], last[1] + 1.0)
    )
    return columns.ravel(), rows.ravel()


def _cos_and_sin(shape: Shape) -> tuple[float, float]:
    # Rounded so that right angles are exact, whatever the platform's trigonometry.
    angle = math.radians(shape.rotation)
    return round(math.cos(angle), 12), round(math.sin(angle), 12)


def _placed(shape: Shape, x: float, y: float) -> Pixel:
    cos, sin = _cos_and_sin(shape)
    return shape.x + x * cos - y * sin, shape.y + x * sin + y * cos


def middle_of_tile(shape: Shape) -> Pixel:
    """The middle of a tile object, which by default hangs from its bottom left."""
    alignment = "bottomleft" if shape.objectalignment == "unspecified" else shape.objectalignment
    x = ("left" in alignment) - ("right" in alignment)
    y = ("top" in alignment) - ("bottom" in alignment)
    return _placed(shape, x * shape.width / 2, y * shape.height / 2)


def _covers(shape: Shape, outline: list[Pixel], xs: Floats, ys: Floats) -> NDArray[np.bool_]:
    cos, sin = _cos_and_sin(shape)
    xs, ys = xs - shape.x, ys - shape.y
    xs, ys = xs * cos + ys * sin, ys * cos - xs * sin
    if shape.polygon:
        inside = np.zeros(len(xs), dtype=np.bool_)
        for (x, y), (next_x, next_y) in pairwise([*outline, outline[0]]):
            if y != next_y:
                crossing = x + (ys - y) * (next_x - x) / (next_y - y)
                inside ^= ((y > ys) != (next_y > ys)) & (xs < crossing)
        return inside
    half_width, half_height = abs(shape.width) / 2, abs(shape.height) / 2
    across, down = abs(xs - shape.width / 2), abs(ys - shape.height / 2)
    if shape.ellipse and half_width and half_height:
        return (across / half_width) ** 2 + (down / half_height) ** 2 <= 1
    radius = min(half_width, half_height) if shape.capsule else 0
    across = np.maximum(across - half_width + radius, 0)
    down = np.maximum(down - half_height + radius, 0)
    return across**2 + down**2 <= radius**2
