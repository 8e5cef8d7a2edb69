"""Lines of sight, kept as bit masks so that a whole row of cells is tested in one step.

The cells around a spot are cut into *strips*, one for each row. What a spot sees is one mask for
each strip, worked out when it is first asked for. The greatest radius leaves a strip under 64 bits.
"""

from array import array

from vbattle_world.hexgrid.grid import Grid

OPAQUE = 1000
"""The obstacle height of a cell that nothing sees through."""

_ONE = 1  # Declared with 64 bits, so that shifting it is safe in C.


def _line(dq: int, dr: int, lean: int) -> list[tuple[int, int]]:
    """The cells strictly between (0, 0) and (dq, dr), taking one side wherever it is a tie."""
    steps = (abs(dq) + abs(dr) + abs(dq + dr)) // 2
    cells = []
    for step in range(1, steps):
        q, r = dq * step / steps + lean * 1e-6, dr * step / steps + lean * 2e-6
        near_q, near_r, near_s = round(q), round(r), round(-q - r)
        off_q, off_r, off_s = abs(near_q - q), abs(near_r - r), abs(near_s + q + r)
        if off_q > off_r and off_q > off_s:
            near_q = -near_r - near_s
        elif off_r > off_s:
            near_r = -near_q - near_s
        cells.append((near_q, near_r))
    return cells


class Strips:
    """The shape of the neighbourhood, which is the same around every spot."""

    def __init__(self, grid: Grid, radius: int) -> None:
        self.radius = radius
        self.count = 2 * radius + 1
        around = range(-radius, radius + 1)
        self.offsets = array("i", [dr * grid.stride - radius for dr in around])
        # discs[d * count + strip] has the cells from 1 to d steps away.
        discs = [0] * ((radius + 1) * self.count)
        # Lines to the cell at (strip, bit) are numbered 2 * (count * strip + bit), and that plus 1.
        lines: list[list[int]] = []
        for strip, dr in enumerate(around):
            for bit, dq in enumerate(around):
                distance = (abs(dq) + abs(dr) + abs(dq + dr)) // 2
                for disc in range(distance or radius + 1, radius + 1):
                    discs[disc * self.count + strip] |= _ONE << bit
                for lean in (-1, 1):
                    cells = _line(dq, dr, lean) if distance <= radius else []
                    lines.append([q + r * grid.stride for q, r in cells])
        self.discs = array("Q", discs)
        self.line_spots = array("i", [0, *(offset for line in lines for offset in line)])
        self.line_starts = array("i", [1]) * (len(lines) + 1)
        for number, line in enumerate(lines):
            self.line_starts[number + 1] = self.line_starts[number] + len(line)


class Sight:
    """Who sees what. A cell is in the way if it is opaque, or higher than both ends of the line.

    A line that runs exactly between cells is clear if either side of it is. That makes sight
    symmetric, and the same on a mirrored map.
    """

    def __init__(self, grid: Grid, strips: Strips) -> None:
        self.grid = grid
        self.strips = strips
        self.heights = array("h", [0]) * grid.size
        self.obstacles = array("h", [-OPAQUE]) * grid.size
        self.masks = array("Q", [0]) * (grid.size * strips.count)
        self.known = array("b", [0]) * grid.size

    def copy(self) -> "Sight":
        twin = Sight(self.grid, self.strips)
        twin.heights[:] = self.heights
        twin.obstacles[:] = self.obstacles
        twin.masks[:] = self.masks
        twin.known[:] = self.known
        return twin

    def shape(self, spot: int, height: int, opaque: bool) -> None:
        self.heights[spot] = height
        self.obstacles[spot] = OPAQUE if opaque else height

    def forget_around(self, spot: int) -> None:
        radius = self.strips.radius
        for dr in range(-radius, radius + 1):
            for dq in range(-radius, radius + 1):
                self.known[spot + dr * self.grid.stride + dq] = False

    def look(self, spot: int) -> int:
        """Where this spot's masks start in `masks`."""
        if not self.known[spot]:
            self._survey(spot)
        return spot * self.strips.count

    def sees(self, one: int, other: int, limit: int) -> bool:
        """Whether there is a clear line of at most `limit` steps, which is within the radius."""
        dq, dr = self.grid.q[other] - self.grid.q[one], self.grid.r[other] - self.grid.r[one]
        distance = (abs(dq) + abs(dr) + abs(dq + dr)) >> 1
        if distance > limit or distance <= 1:
            return distance <= limit
        radius = self.strips.radius
        return self.masks[self.look(one) + radius + dr] >> (radius + dq) & 1 == 1

    def _survey(self, spot: int) -> None:
        strips = self.strips
        for strip in range(strips.count):
            disc = strips.discs[strips.radius * strips.count + strip]
            mask = 0
            for bit in range(strips.count - 1, -1, -1):
                mask <<= 1
                other = spot + strips.offsets[strip] + bit
                if disc >> bit & 1 and self.grid.holds(other):
                    eye = max(self.heights[spot], self.heights[other])
                    line = 2 * (strips.count * strip + bit)
                    if self._is_clear(spot, line, eye) or self._is_clear(spot, line + 1, eye):
                        mask |= 1
            self.masks[spot * strips.count + strip] = mask
        self.known[spot] = True

    def _is_clear(self, spot: int, line: int, eye: int) -> bool:
        strips = self.strips
        for index in range(strips.line_starts[line], strips.line_starts[line + 1]):
            if self.obstacles[spot + strips.line_spots[index]] > eye:
                return False
        return True
