"""The rendering of a battle's true state, as text or as a picture."""

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.battle import Battle
from vbattle_schemas.files.hexmap import Terrain, to_axial

Colour = tuple[int, int, int]

_BACKGROUND = (24, 26, 30)
_SIDES = ((220, 60, 50), (50, 110, 230), (245, 160, 30), (150, 70, 200), (0, 190, 190))
_EMPTY, _PLACE = (20, 20, 20), (240, 220, 110)
_COLOURS: dict[str, Colour] = {
    "#": (75, 75, 80),
    "!": (235, 140, 100),
    "T": (70, 125, 75),
    "n": (190, 170, 125),
    "%": (120, 155, 150),
    ".": (175, 200, 150),
    "*": (215, 215, 215),
}
_MOST_PIXELS = 900
_MOST_LISTED = 40


def as_text(battle: Battle) -> str:
    """The tick, the map and a list of warriors. On the map a warrior is the number of its side."""
    living = [warrior for warrior in battle.truth.fighters if warrior.alive]
    lines = [f"tick {battle.tick}"]
    if battle.setup.map:
        marks = _symbols(battle) | {
            warrior.cell: str((warrior.side + 1) % 10) for warrior in living
        }
        points = {_point(battle, cell): mark for cell, mark in marks.items() if cell is not None}
        left, top = (min(each) for each in zip(*points, strict=True))
        right, bottom = (max(each) for each in zip(*points, strict=True))
        for y in range(top, bottom + 1):
            lines.append("".join(points.get((x, y), " ") for x in range(left, right + 1)).rstrip())
    for warrior in living if len(living) <= _MOST_LISTED else []:
        doing = f"{warrior.doing} until {warrior.due}" if warrior.doing else "deciding"
        lines.append(
            f"{warrior.side + 1} {warrior.faction} {warrior.name}: "
            f"{warrior.hp} HP, {warrior.ep} EP, {doing}"
        )
    return "\n".join(lines) + "\n"


def as_picture(battle: Battle) -> NDArray[np.uint8]:
    """An RGB image, in which a warrior is a disc in its side's colour, filled as far as its HP."""
    ground: dict[tuple[int, int], Colour] = {}
    if battle.setup.map:
        ground = {_point(battle, cell): _COLOURS[mark] for cell, mark in _symbols(battle).items()}
        for side in battle.setup.sides:
            for cell in battle.setup.map.places.get(side.objective.place, ()):
                ground[_point(battle, cell)] = _PLACE
        points = {
            warrior.id: _point(battle, warrior.cell)
            for warrior in battle.truth.fighters
            if warrior.alive
        }
    else:  # Ten to a line, in the order of their seats.
        points = {
            warrior.id: (warrior.id % 10 * 2, warrior.id // 10) for warrior in battle.truth.fighters
        }
    xs, ys = zip(*(ground or points.values()), strict=True)
    left, top, columns, rows = min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 1
    half = max(2, min(16 if battle.setup.map else 48, _MOST_PIXELS // max(columns, 2 * rows)))
    pitch = round(1.75 * half) if battle.setup.map else 2 * half
    picture = np.full(((rows - 1) * pitch + 3 * half, columns * half, 3), _BACKGROUND, np.uint8)
    down, across = np.mgrid[: 3 * half, : 2 * half] + 0.5
    down, across = down / half - 1.5, np.abs(across / half - 1)
    hexagon = (across < 0.96) & (across / 2 + np.abs(down) * 0.866 < 0.96)
    disc = np.hypot(down, across) < 0.8
    inside = np.hypot(down, across) < 0.6

    def paint(point: tuple[int, int], shape: NDArray[np.bool_], colour: Colour) -> None:
        x, y = (point[0] - left) * half, (point[1] - top) * pitch
        picture[y : y + 3 * half, x : x + 2 * half][shape] = colour

    for point, colour in ground.items():
        paint(point, hexagon, colour)
    for warrior in (warrior for warrior in battle.truth.fighters if warrior.alive):
        paint(points[warrior.id], disc, _SIDES[warrior.side % len(_SIDES)])
        paint(points[warrior.id], inside & (down < 0.6 - 1.2 * warrior.hp / warrior.max_hp), _EMPTY)
    return picture


def _point(battle: Battle, cell: tuple[int, int] | None) -> tuple[int, int]:
    """A cell's position in half cells across, and rows down. Flat-topped maps are turned."""
    assert battle.setup.map is not None and cell is not None
    q, r = to_axial(battle.setup.map.stagger, cell)
    return (2 * q + r, r) if battle.setup.map.stagger.endswith("r") else (2 * r + q, -q)


def _symbols(battle: Battle) -> dict[tuple[int, int] | None, str]:
    assert battle.setup.map is not None
    truth, grid = battle.truth, battle.truth.map
    symbols = [_symbol(terrain) for terrain in grid.terrains]
    return {
        grid.cell(spot): "*" if truth.is_smoky(spot) else symbols[truth.terrain_kind(spot)]
        for spot in grid.spots
    }


def _symbol(terrain: Terrain) -> str:
    traits = terrain.blocks_movement, terrain.hazard, terrain.cover, terrain.height > 0
    symbols = zip("#!Tn%", (*traits, terrain.mobility > 1), strict=True)
    return next((symbol for symbol, applies in symbols if applies), ".")
