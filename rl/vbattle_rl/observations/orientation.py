"""A map as one side sees it: turned, so that direction 0 leads towards the enemy's start."""

import math

from vbattle_schemas import codes
from vbattle_schemas.files.hexmap import AXIAL_STEPS
from vbattle_world.float_sum import plain_sum
from vbattle_world.setup.compiled_setup import CompiledSetup


def _point(q: float, r: float) -> complex:
    return complex(q + r / 2, r * math.sqrt(3) / 2)


class SideOrientation:
    """A step along q goes `along_q.real` ahead and `along_q.imag` across, and likewise for r."""

    def __init__(self, compiled: CompiledSetup, side: int, radius: int) -> None:
        """`radius` is that of the disc of cells to list."""
        grid, sides, home = compiled.map, compiled.setup.sides, compiled.home(side)
        hostile = [index for index, other in enumerate(sides) if other.team != sides[side].team]
        rivals = [spot for spot in map(compiled.home, hostile) if spot != codes.NO_CELL]
        places = {spot: _point(*grid.axial(spot)) for spot in grid.spots}
        self.centre = grid.middle(grid.spots)
        self.goal = compiled.goal(side)
        if self.goal == codes.NO_CELL:
            self.goal = rivals[0] if rivals else self.centre
        self.scale = 1 / max([1.0] + [abs(each - places[self.centre]) for each in places.values()])
        ways = [places[each] - places[home] for each in rivals if home != codes.NO_CELL]
        ahead = complex(plain_sum(ways))
        aligned = [round((ahead / _point(q, r)).real, 6) for q, r in AXIAL_STEPS]
        facing = aligned.index(max(aligned))
        self.along_q = _point(*AXIAL_STEPS[(6 - facing) % 6])
        self.along_r = _point(*AXIAL_STEPS[(7 - facing) % 6])
        self.steps = steps = grid.steps[facing:] + grid.steps[:facing]
        self.disc = [0]
        for ring in range(1, radius + 1):
            for direction in range(6):
                corner, along = ring * steps[direction], steps[(direction + 2) % 6]
                self.disc += [corner + count * along for count in range(ring)]
