"""Distances between many cells at once."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas.fields import Cell
from vbattle_schemas.hexmap import HexMap, to_axial
from vbattle_world.fighter import Fighter


def cells_of(fighters: Iterable[Fighter]) -> list[Cell]:
    return [cell for each in fighters if (cell := each.cell) is not None]


def gaps(ground: HexMap, ones: Sequence[Cell], others: Sequence[Cell]) -> NDArray[np.int64]:
    """`ground.distance`, with a row for each of some cells and a column for each of others."""
    columns_and_rows: Any = np.array([*ones, *others], np.int64).reshape(-1, 2).T
    q, r = map(np.asarray, to_axial(ground.stagger, columns_and_rows))
    count = len(ones)
    dq, dr = q[:count, None] - q[count:], r[:count, None] - r[count:]
    steps: NDArray[np.int64] = (abs(dq) + abs(dr) + abs(dq + dr)) // 2
    return steps


def middle_of(ground: HexMap, cells: Sequence[Cell]) -> Cell:
    """The one that is nearest to the rest."""
    return cells[int(gaps(ground, cells, cells).sum(1).argmin())]
