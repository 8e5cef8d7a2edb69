"""What a survey gives: regions, passages and routes."""

from dataclasses import dataclass, field
from typing import Literal

from vbattle_schemas.fields import Cell

PassageKind = Literal["open", "gap", "door", "wall"]


@dataclass(frozen=True)
class Region:
    """A connected area with no chokepoint in it."""

    id: int
    """Its index in the survey's `regions`."""
    middle: Cell
    cells: frozenset[Cell] = field(repr=False)


@dataclass(frozen=True)
class Passage:
    """A way between two regions."""

    kind: PassageKind
    regions: tuple[int, int]
    middle: Cell
    ends: tuple[Cell, Cell]
    """A cell of each region, beside the passage and near its middle."""
    cells: tuple[Cell, ...] = field(repr=False)


@dataclass(frozen=True)
class Route:
    """A way from one cell to another."""

    cells: tuple[Cell, ...]
    """Each step of the way, so without the start."""
    ticks: int
    danger: float
    """The HP that one who walked it alone would expect to lose."""
