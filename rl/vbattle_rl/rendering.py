"""A plain look at the true state of a battle, as text or as a picture."""

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.battle import Battle
from vbattle_schemas.files.hexmap import Terrain, to_axial

Colour = tuple[int, int, int]

_BACKGROUND = (24, 26, 30)
_SIDES = ((220, 60, 50), (50, 110, 230), (245, 160, 30), (150, 70, 200), (0, 190, 190))
_EMPTY, _PLACE = (20, 20, 20), (240, 220, 110)
_LOOKS: dict[str, Colour] = {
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
    """On the map, a warrior is the number of its side."""
    state = battle.state
    living = [body for body in state.bodies if body.alive]
    lines = [f"tick {state.tick}"]
    if state.has_map:
        marks = _symbols(battle) | {body.cell: str((body.side + 1) % 10) for body in living}
        places = {_place(battle, cell): mark for cell, mark in marks.items() if cell is not None}
        left, top = (min(each) for each in zip(*places, strict=True))
        right, bottom = (max(each) for each in zip(*places, strict=True))
        for y in range(top, bottom + 1):
            lines.append("".join(places.get((x, y), " ") for x in range(left, right + 1)).rstrip())
    for body in living if len(living) <= _MOST_LISTED else []:
        doing = f"{body.doing} until {body.due}" if body.doing else "deciding"
        lines.append(
            f"{body.side + 1} {body.faction} {body.name}: {body.hp} HP, {body.ep} EP, {doing}"
        )
    return "\n".join(lines) + "\n"


def as_picture(battle: Battle) -> NDArray[np.uint8]:
    """A warrior is a disc in its side's colour, filled as far as its HP."""
    state = battle.state
    ground: dict[tuple[int, int], Colour] = {}
    if state.has_map:
        ground = {_place(battle, cell): _LOOKS[mark] for cell, mark in _symbols(battle).items()}
        for spot in (spot for camp in state.camps for spot in camp.cause.place):
            ground[_place(battle, state.grid.cell(spot))] = _PLACE
        places = {body.id: _place(battle, body.cell) for body in state.bodies if body.alive}
    else:  # Ten to a line, in the order of their seats.
        places = {body.id: (body.id % 10 * 2, body.id // 10) for body in state.bodies}
    xs, ys = zip(*(ground or places.values()), strict=True)
    left, top, columns, rows = min(xs), min(ys), max(xs) - min(xs) + 2, max(ys) - min(ys) + 1
    half = max(2, min(16 if state.has_map else 48, _MOST_PIXELS // max(columns, 2 * rows)))
    pitch = round(1.75 * half) if state.has_map else 2 * half
    picture = np.full(((rows - 1) * pitch + 3 * half, columns * half, 3), _BACKGROUND, np.uint8)
    down, across = np.mgrid[: 3 * half, : 2 * half] + 0.5
    down, across = down / half - 1.5, np.abs(across / half - 1)
    hexagon = (across < 0.96) & (across / 2 + np.abs(down) * 0.866 < 0.96)
    disc = np.hypot(down, across) < 0.8
    inside = np.hypot(down, across) < 0.6

    def paint(place: tuple[int, int], shape: NDArray[np.bool_], colour: Colour) -> None:
        x, y = (place[0] - left) * half, (place[1] - top) * pitch
        picture[y : y + 3 * half, x : x + 2 * half][shape] = colour

    for place, colour in ground.items():
        paint(place, hexagon, colour)
    for body in (body for body in state.bodies if body.alive):
        paint(places[body.id], disc, _SIDES[body.side % len(_SIDES)])
        paint(places[body.id], inside & (down < 0.6 - 1.2 * body.hp / body.max_hp), _EMPTY)
    return picture


def _place(battle: Battle, cell: tuple[int, int] | None) -> tuple[int, int]:
    """In half cells across, and rows down. A map with flat tops is turned to have rows."""
    assert battle.setup.map is not None and cell is not None
    q, r = to_axial(battle.setup.map.stagger, cell)
    return (2 * q + r, r) if battle.setup.map.stagger.endswith("r") else (2 * r + q, -q)


def _symbols(battle: Battle) -> dict[tuple[int, int] | None, str]:
    assert battle.setup.map is not None
    ground = battle.state.ground
    symbols = [_symbol(soil.terrain) for soil in ground.soils]
    spots = {cell: ground.grid.spot(cell) for cell in battle.setup.map.cells}
    return {
        cell: "*" if ground.smoky[spot] else symbols[ground.terrain[spot]]
        for cell, spot in spots.items()
    }


def _symbol(terrain: Terrain) -> str:
    traits = terrain.blocks_movement, terrain.hazard, terrain.cover, terrain.height > 0
    symbols = zip("#!Tn%", (*traits, terrain.mobility > 1), strict=True)
    return next((symbol for symbol, applies in symbols if applies), ".")
