"""The built-in generators."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from vbattle_engine.maps.generators.board import MapBoard
from vbattle_schemas.fields import Cell, Share

Patch = tuple[str, str]
"""The terrain of a patch, and of the centre of a large one."""

_WOOD, _HILLS, _MARSH = ("forest", "forest"), ("hill", "hill"), ("swamp", "water")
_COUNTRY = (_WOOD, _HILLS, ("forest", "thicket"), _MARSH, _WOOD, ("hill", "mountain"))


def field(board: MapBoard, density: Share = 0.3) -> None:
    """Open country with woods, hills and swamps."""
    scatter(board, density, _COUNTRY)
    _lay_road(board)
    board.paint(board.flag, "hill")


def river(
    board: MapBoard,
    density: Share = 0.2,
    breadth: Annotated[int, Field(ge=1, le=20)] | None = None,
    spacing: Annotated[int, Field(ge=3)] = 6,
) -> None:
    """A river between the sides, with a bridge or a ford every `spacing` cells."""
    scatter(board, density, (_WOOD, _HILLS, _WOOD, ("swamp", "swamp")))
    breadth = breadth or min(4, 1 + board.width // 20)
    for mouth in board.borders():
        # Between mirrored corners, a bend would split the river in two.
        sway = {2: board.width // 8, 4: 0}.get(board.sides, 1)
        course = board.trail(board.centre, mouth, sway)
        is_upright = abs(mouth[1] - board.centre[1]) > abs(mouth[0] - board.centre[0])
        for step in range(-(breadth // 2), breadth - breadth // 2):
            dx, dy = (step, 0) if is_upright else (0, step)
            board.paint([(x + dx, y + dy) for x, y in course], "water")
        first = min(spacing, max(0, len(course) - 2))
        for number, index in enumerate(range(first, len(course) - 1, spacing)):
            terrain, length = ("bridge", 1) if number % 2 else ("ford", 2)
            for cell in course[index : index + length]:
                board.paint(_across(board, cell, is_upright), terrain)
    _lay_road(board)
    board.paint(board.flag, "bridge", over=["water", "ford"])
    board.paint(board.flag, "road", over=["plain", "forest", "hill", "swamp"])


def ruins(board: MapBoard, density: Share = 0.5, decay: Share = 0.25) -> None:
    """Roofless halls, with doors, fallen walls and fires."""
    scatter(board, density / 5, (_WOOD, ("rubble", "rock")))
    taken = {*board.flag, *(cell for zone in board.starts for cell in zone)}
    wanted, built = density * (len(board.cells) - len(taken)), 0
    for _ in range(50 + len(board.cells) // 4):
        if built >= wanted:
            break
        centre = board.anywhere()
        if centre in taken:
            continue
        rings = board.rings(centre, board.pick((3, 3, 4) if board.height > 12 else (2, 3)))
        hall = [cell for ring in rings[:-1] for cell in ring]
        if taken.isdisjoint(hall):
            images = [image for cell in hall for image in board.images(cell)]
            if len(set(images)) == len(images):
                _build_hall(board, rings[:-1], decay)
                taken.update(images, *map(board.images, rings[-1]))
                built += len(images)
    board.paint(board.flag, "road")


def _build_hall(board: MapBoard, rings: list[list[Cell]], decay: float) -> None:
    *inside, walls = rings
    board.paint([cell for ring in inside for cell in ring], "road")
    board.paint(walls, "wall")
    board.paint([cell for cell in walls if board.below(1000) < decay * 1000], "rubble")
    board.paint([board.pick(walls), board.pick(walls)], "door")
    if len(inside) > 1:
        board.paint(inside[0], board.pick(("fire", "rock", "rubble", "road")))


def scatter(board: MapBoard, density: float, patches: Sequence[Patch]) -> None:
    """Cover about the fraction `density` of the ground between the start zones with patches."""
    zones = {cell for zone in board.starts for cell in zone}
    left = int(density * (len(board.cells) - len(zones)) / len(board.images(board.centre)))
    largest = min(40, 6 + len(board.cells) // 80)
    number = 0
    for _ in range(len(board.cells)):
        centre = board.anywhere()
        if left <= 0:
            break
        if centre in zones or board.cells[centre] != "plain":
            continue
        terrain, centre_terrain = patches[number % len(patches)]
        number += 1
        blob = board.blob(centre, min(left, 3 + board.below(largest)))
        patch = [cell for cell in blob if board.cells[cell] == "plain" and cell not in zones]
        board.paint(patch, terrain)
        board.paint(patch[: len(patch) // 5], centre_terrain)
        left -= len(patch)


def _across(board: MapBoard, cell: Cell, is_upright: bool) -> list[Cell]:
    """The water from bank to bank, through this cell."""
    run = [cell]
    for sign in (-1, 1):
        dx, dy = (sign, 0) if is_upright else (0, sign)
        x, y = cell
        while board.cells.get((x := x + dx, y := y + dy)) == "water":
            run.append((x, y))
    return run


def _lay_road(board: MapBoard) -> None:
    home = board.starts[0]
    road = board.trail(board.centre, home[len(home) // 2], sway=board.height // 10)
    board.paint(road, "bridge", over=["water", "ford"])
    board.paint([cell for cell in road if board.cells[cell] != "bridge"], "road")
