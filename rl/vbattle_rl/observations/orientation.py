"""A side's orientation: the map turned so that direction 0 leads towards the enemy's start."""

from vbattle_schemas import codes
from vbattle_schemas.files.hexmap import AXIAL_STEPS
from vbattle_world.float_sum import plain_sum
from vbattle_world.hexgrid.compiled_map import CompiledMap
from vbattle_world.hexgrid.plane import to_plane
from vbattle_world.setup.compiled_setup import CompiledSetup


class SideOrientation:
    """The axes, directions and landmarks of a map, as one side sees them.

    A step along q goes `along_q.real` ahead and `along_q.imag` across, and likewise for r.
    """

    def __init__(self, compiled: CompiledSetup, side: int, radius: int) -> None:
        """`radius` is that of the disc of cells to list."""
        grid, sides, home = compiled.map, compiled.setup.sides, compiled.home(side)
        hostile = [index for index, other in enumerate(sides) if other.team != sides[side].team]
        rivals = [spot for spot in map(compiled.home, hostile) if spot != codes.NO_CELL]
        points = {spot: to_plane(*grid.axial(spot)) for spot in grid.spots}
        self.centre = grid.middle(grid.spots)
        self.goal = compiled.goal(side)
        if self.goal == codes.NO_CELL:
            self.goal = rivals[0] if rivals else self.centre
        self.scale = 1 / max([1.0] + [abs(each - points[self.centre]) for each in points.values()])
        ways = [points[each] - points[home] for each in rivals if home != codes.NO_CELL]
        ahead = complex(plain_sum(ways))
        aligned = [round((ahead / to_plane(q, r)).real, 6) for q, r in AXIAL_STEPS]
        facing = aligned.index(max(aligned))
        self.along_q = to_plane(*AXIAL_STEPS[(6 - facing) % 6])
        self.along_r = to_plane(*AXIAL_STEPS[(7 - facing) % 6])
        self.steps = steps = grid.steps[facing:] + grid.steps[:facing]
        self.disc = [0]
        for ring in range(1, radius + 1):
            for direction in range(6):
                corner, along = ring * steps[direction], steps[(direction + 2) % 6]
                self.disc += [corner + count * along for count in range(ring)]

    def in_rows(self, grid: CompiledMap) -> list[int]:
        """The spots of all the cells, by their y and then their x."""

        def rank(spot: int) -> tuple[float, float]:
            q, r = grid.axial(spot)
            point = q * self.along_q + r * self.along_r
            return round(point.imag, 3), point.real

        return sorted(grid.spots, key=rank)
