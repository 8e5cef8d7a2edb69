"""Geometry worked out from where cells are drawn, to check the maps against."""

import math
from itertools import combinations
from pathlib import Path

from vbattle_engine.maps.loader import read_map


def read(spec, folder=Path()):
    return read_map(spec, folder)


def centre(stagger, cell):
    """In units of the distance between neighbours."""
    column, row = cell
    pushed = 1 if stagger.startswith("odd") else 0
    if stagger.endswith("r"):
        return complex(column + (row % 2 == pushed) / 2, row * math.sqrt(3) / 2)
    return complex(column * math.sqrt(3) / 2, row + (column % 2 == pushed) / 2)


def edges(hexmap):
    return {
        (cell, other) for cell in hexmap.cells for other in hexmap.neighbours(cell) if cell < other
    }


def touching(stagger, cells):
    pairs = combinations(sorted(cells), 2)
    return {(a, b) for a, b in pairs if abs(centre(stagger, a) - centre(stagger, b)) < 1.01}


def symmetries(hexmap):
    """Each turn or mirror of the plane that keeps the terrain, as a map from cell to cell."""
    points = {cell: centre(hexmap.stagger, cell) for cell in hexmap.cells}
    middle = sum(points.values()) / len(points)

    def key(point):
        return round(point.real * 1000), round(point.imag * 1000)

    cells = {key(point - middle): cell for cell, point in points.items()}
    for sixth in range(6):
        turn = complex(math.cos(sixth * math.pi / 3), math.sin(sixth * math.pi / 3))
        for flip in (complex, complex.conjugate):
            image = {c: cells.get(key(flip(p - middle) * turn)) for c, p in points.items()}
            if all(hexmap.cells.get(image[cell]) == name for cell, name in hexmap.cells.items()):
                yield image


def is_fair(hexmap):
    """Whether a symmetry of terrain and places carries the first start to each of the others."""
    zones = [set(hexmap.places[name]) for name in hexmap.starts]
    goals = [set(cells) for name, cells in hexmap.places.items() if name not in hexmap.starts]
    reached = set()
    for image in symmetries(hexmap):
        moved = [{image[cell] for cell in cells} for cells in zones + goals]
        if all(zone in zones for zone in moved[: len(zones)]) and moved[len(zones) :] == goals:
            reached.add(zones.index(moved[0]))
    return len(reached) == len(zones)
