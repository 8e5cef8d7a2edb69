"""Geometry on many cells at once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import AXIAL_STEPS, HexMap, from_axial, to_axial
from vbattle_world.views.fighter import Fighter

_FALLOFF = 0.75


def cells_of(fighters: Iterable[Fighter]) -> list[Cell]:
    """The cells of the fighters that are on a map."""
    return [cell for each in fighters if (cell := each.cell) is not None]


def distances(hexmap: HexMap, ones: Sequence[Cell], others: Sequence[Cell]) -> NDArray[np.int64]:
    """A matrix of `hexmap.distance`, with a row for each of `ones` and a column for `others`."""
    q, r = _axial(hexmap, [*ones, *others])
    count = len(ones)
    dq, dr = q[:count, None] - q[count:], r[:count, None] - r[count:]
    steps: NDArray[np.int64] = (abs(dq) + abs(dr) + abs(dq + dr)) // 2
    return steps


def middle_of(hexmap: HexMap, cells: Sequence[Cell]) -> Cell:
    """The cell with the least total distance to the rest."""
    return cells[int(distances(hexmap, cells, cells).sum(1).argmin())]


def dilate(hexmap: HexMap, values: Mapping[Cell, float], steps: int) -> dict[Cell, float]:
    """For each cell, the greatest value within some steps, less a share for each step."""
    if not values:
        return {}
    q, r = _axial(hexmap, list(values))
    left, top = q.min() - steps, r.min() - steps
    grid = np.zeros((q.max() + steps + 1 - left, r.max() + steps + 1 - top))
    grid[q - left, r - top] = list(values.values())
    for _ in range(steps):
        around = [np.roll(grid, step, (0, 1)) for step in AXIAL_STEPS]
        grid = np.maximum(grid, _FALLOFF * np.max(around, 0))
    q, r = grid.nonzero()
    axial: Any = (q + left, r + top)
    cells = zip(*np.array(from_axial(hexmap.stagger, axial)).tolist(), strict=True)
    spread = zip(cells, grid[q, r].tolist(), strict=True)
    return {cell: value for cell, value in spread if cell in hexmap.cells}


def _axial(hexmap: HexMap, cells: Sequence[Cell]) -> Any:
    columns_and_rows: Any = np.array(cells, np.int64).reshape(-1, 2).T
    return to_axial(hexmap.stagger, columns_and_rows)
