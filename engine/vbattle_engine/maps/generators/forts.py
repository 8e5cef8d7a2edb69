"""The generator of fortified maps, on which the first side attacks and the second defends."""

from typing import Annotated

from pydantic import Field

from vbattle_engine.maps.errors import MapError
from vbattle_engine.maps.generators.board import STAGGER, MapBoard
from vbattle_engine.maps.generators.builtin import scatter
from vbattle_schemas.fields import Cell, Share
from vbattle_schemas.files.hexmap import AXIAL_STEPS, from_axial, to_axial

SHAPE = {"width": 41, "height": 29, "depth": 5}
"""What replaces the usual defaults of a generator's spec."""

_GATE, _DOORWAY, _DOOR, _WALL = ("road", 3), ("doorway", 2), ("door", 2), ("wall", 3)
_COUNTRY = (("forest", "forest"), ("hill", "hill"), ("forest", "thicket"), ("swamp", "swamp"))
_MARGIN = 4  # The least room between the walls and the edge of the map.


def fort(
    board: MapBoard,
    density: Share = 0.2,
    radius: Annotated[int, Field(ge=5, le=100)] = 8,
    ways: Annotated[int, Field(ge=1, le=6)] = 5,
) -> None:
    """A six-sided fort in open country, with a way in through each of several sides."""
    if board.sides != 2:
        raise MapError("sides: a fort has 2 sides, its attackers and its garrison")
    attackers_zone, reach = board.starts[0], radius + 1 + _MARGIN
    width, height = max(column for column, _ in attackers_zone) + 2 * reach + 3, 2 * reach + 1
    if board.width < width or board.height < height:
        raise MapError(f"a fort of radius {radius} needs a board of at least {width}×{height}")
    board.break_symmetry()
    scatter(board, density, _COUNTRY)

    row = reach + board.below(board.height - 2 * reach)
    centre = (board.width - 1 - reach - board.below(min(2, board.width - width + 1)), row)
    depths = [radius - board.below(2) for _ in AXIAL_STEPS]
    beyond = {cell: _beyond(cell, centre, depths) for cell in board.cells}
    yard = [cell for cell in board.cells if max(beyond[cell]) <= 0]
    board.paint(yard, "plain")
    board.paint([cell for cell in board.cells if max(beyond[cell]) == 1], "rock")
    middle = board.pick([cell for ring in board.rings(centre, 1) for cell in ring])
    keep = [cell for ring in board.rings(middle, radius // 4) for cell in ring]
    _furnish(board, [cell for cell in yard if max(beyond[cell]) <= -2 and cell not in keep])

    kinds = [_GATE, _WALL, _DOORWAY, _DOOR, board.pick((_GATE, _WALL, _WALL)), _DOOR]
    wall_numbers = list(range(6))
    board.places = {"keep": keep}
    for number, (terrain, breadth) in enumerate(kinds[:ways], 1):
        wall_number = wall_numbers.pop(board.below(len(wall_numbers)))
        # Its corners are left standing.
        wall = [c for c in board.cells if beyond[c][wall_number] == 1 and sorted(beyond[c])[-2] < 0]
        first = board.below(max(1, len(wall) - breadth + 1))
        way = wall[first : first + breadth]
        _shape_approach(board, way, wall_number, set(yard))
        board.paint(way, terrain)
        board.places[f"way{number}"] = way
    board.paint(keep, board.pick(("hill", "road")))
    board.starts = [attackers_zone, [cell for cell in yard if board.cells[cell] != "rock"]]


def _beyond(cell: Cell, centre: Cell, depths: list[int]) -> list[int]:
    """How many steps a cell lies outside each wall of the yard."""
    (q, r), (centre_q, centre_r) = to_axial(STAGGER, cell), to_axial(STAGGER, centre)
    q, r = q - centre_q, r - centre_r
    offsets = (q + r, r, -q, -q - r, -r, q)  # Each of AXIAL_STEPS leads out through its own.
    return [offset - depth for offset, depth in zip(offsets, depths, strict=True)]


def _outwards(cell: Cell, wall_number: int, steps: int) -> Cell:
    """The cell some steps straight out from a wall, or in from it if they are negative."""
    q, r = to_axial(STAGGER, cell)
    (dq, dr), (next_q, next_r) = AXIAL_STEPS[wall_number], AXIAL_STEPS[(wall_number + 1) % 6]
    one, other = steps // 2, steps - steps // 2
    return from_axial(STAGGER, (q + one * dq + other * next_q, r + one * dr + other * next_r))


def _furnish(board: MapBoard, room: list[Cell]) -> None:
    """Scatter buildings, rubble and trees over the yard."""
    for _ in range(len(room) // 16):
        terrain = board.pick(("rock", "rubble", "rubble", "forest"))
        patch = board.blob(board.pick(room), 2 + board.below(2))
        board.paint([cell for cell in patch if cell in room], terrain)


def _shape_approach(board: MapBoard, way: list[Cell], wall_number: int, yard: set[Cell]) -> None:
    """Make the ground outside a way bare, wooded, boggy or high, and perhaps add a mound inside."""
    middle = way[len(way) // 2]
    outside = _outwards(middle, wall_number, 3)
    terrain = board.pick(("plain", "plain", "forest", "swamp", "hill"))
    patch = board.blob(outside, 40 if terrain == "plain" else 14 + board.below(10))
    country = [name for names in _COUNTRY for name in names]
    board.paint([cell for cell in patch if cell not in yard], terrain, over=["plain", *country])
    nearby = [cell for ring in board.rings(middle, 5) for cell in ring]
    board.paint([cell for cell in nearby if cell in yard], "rubble", over=["rock"])
    if board.below(2):
        mound = board.blob(_outwards(middle, wall_number, -3), 5)
        board.paint([cell for cell in mound if cell in yard], "hill")
