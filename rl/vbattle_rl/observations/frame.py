"""A map as one side sees it: turned, so that direction 0 leads towards the enemy's start."""

import math
from array import array
from typing import Any

from vbattle_schemas import codes
from vbattle_schemas.files.hexmap import AXIAL_STEPS


def _point(q: float, r: float) -> complex:
    return complex(q + r / 2, r * math.sqrt(3) / 2)


class Frame:
    """A step of (q, r) goes `q * x_q + r * x_r` ahead, and likewise y across."""

    def __init__(self, stage: Any, side: int, radius: int) -> None:
        """`radius` is that of the disc of cells to list."""
        grid, cause = stage.grid, stage.causes[side]
        rivals = [each.home for each in stage.causes if each.team != cause.team and each.home >= 0]
        spots = [grid.spot(cell) for cell in stage.setup.map.cells]
        self.centre = stage.middle(tuple(spots))
        self.goal = cause.goal
        if self.goal == codes.NOBODY:
            self.goal = rivals[0] if rivals else self.centre
        places = {spot: _point(grid.q[spot], grid.r[spot]) for spot in spots}
        self.scale = 1 / max([1.0] + [abs(each - places[self.centre]) for each in places.values()])

        ahead = 0j
        for home in rivals if cause.home != codes.NOBODY else []:
            ahead += places[home] - places[cause.home]
        aligned = [round((ahead / _point(q, r)).real, 6) for q, r in AXIAL_STEPS]
        facing = aligned.index(max(aligned))
        along_q = _point(*AXIAL_STEPS[(6 - facing) % 6])
        along_r = _point(*AXIAL_STEPS[(7 - facing) % 6])
        self.x_q, self.y_q = along_q.real, along_q.imag
        self.x_r, self.y_r = along_r.real, along_r.imag

        steps = [grid.steps[(facing + direction) % 6] for direction in range(6)]
        self.steps = array("i", steps)
        disc = [0]
        for ring in range(1, min(radius, stage.radius) + 1):  # The grid's margin is no wider.
            for direction in range(6):
                for along in range(ring):
                    disc.append(ring * steps[direction] + along * steps[(direction + 2) % 6])
        self.disc = array("i", disc)
        self.cells = len(disc)
