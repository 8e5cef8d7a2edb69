# build: core
"""Lines of sight, kept as bit masks so that a whole row of cells is tested in one step.

A cell is in the way if it is opaque, or higher than both ends of the line. A line that runs
exactly between cells is clear if either side of it is. That makes sight symmetric, and the same on
a mirrored map. What a spot sees is worked out when it is first asked for.
"""

from math import floor

from vbattle_core.language import Array, Bits, Pool, inline
from vbattle_world.hexgrid.grid import Grid, hex_distance, is_cell
from vbattle_world.hexgrid.terrain import (
    SIGHT_KNOWN,
    SIGHT_SHARED,
    SightShape,
    TerrainGrid,
    terrain_at,
)

ONE: Bits = 1


@inline
def sight_from(terrain: TerrainGrid, spot: int) -> Array[Bits]:
    """A bit mask, for each strip around a spot, of the cells to which there is a clear line."""
    if terrain.sight_states[spot] == SIGHT_SHARED:
        terrain = terrain.start
    if terrain.sight_states[spot] != SIGHT_KNOWN:
        _compute_sight(terrain, spot)
    first = spot * terrain.shape.strips
    return terrain.sight_masks[first : first + terrain.shape.strips]


@inline
def sees(terrain: TerrainGrid, one: int, other: int, limit: int) -> bool:
    """Whether there is a clear line of at most `limit` steps. `limit` must be within the radius."""
    start, end = terrain.grid.axial[one], terrain.grid.axial[other]
    dq, dr = end.q - start.q, end.r - start.r
    steps = hex_distance(dq, dr)
    if steps > limit or steps <= 1:
        return steps <= limit
    masks, radius = sight_from(terrain, one), terrain.shape.radius
    return masks[radius + dr] >> (radius + dq) & 1 == 1


def build_sight_shape(shape: SightShape, grid: Grid, pool: Pool) -> None:
    """Fill in a shape's discs and lines, out to the grid's margin."""
    radius = shape.radius = grid.margin
    strips = shape.strips = 2 * radius + 1
    shape.discs.allocate(pool, (radius + 1) * strips)
    shape.kept_bits.allocate(pool, strips)
    shape.kept_starts.allocate(pool, strips)
    shape.line_starts.allocate(pool, 2 * strips * strips + 1)
    shape.line_offsets.allocate(pool, 2 * strips * strips * radius)
    shape.line_offsets.clear()
    for strip in range(strips):
        for bit in range(strips):
            steps = hex_distance(bit - radius, strip - radius)
            for disc in range(steps if steps else radius + 1, radius + 1):
                shape.discs[disc * strips + strip] |= ONE << bit
            for side in range(2):
                if steps <= radius:
                    _add_line(shape, grid, bit - radius, strip - radius, 2 * side - 1)
                shape.line_starts[2 * (strips * strip + bit) + side + 1] = len(shape.line_offsets)


def _add_line(shape: SightShape, grid: Grid, dq: int, dr: int, lean: int) -> None:
    """List the cells strictly between (0, 0) and (dq, dr), taking the side `lean` at each tie."""
    steps = hex_distance(dq, dr)
    for step in range(1, steps):
        q, r = dq * step / steps + lean * 1e-6, dr * step / steps + lean * 2e-6
        near_q: float = floor(q + 0.5)
        near_r: float = floor(r + 0.5)
        near_s: float = floor(-q - r + 0.5)
        off_q, off_r, off_s = abs(near_q - q), abs(near_r - r), abs(near_s + q + r)
        if off_q > off_r and off_q > off_s:
            near_q = -near_r - near_s
        elif off_r > off_s:
            near_r = -near_q - near_s
        shape.line_offsets.append(int(near_q + near_r * grid.stride))


def _compute_sight(terrain: TerrainGrid, spot: int) -> None:
    shape, height = terrain.shape, terrain_at(terrain, spot).height
    for strip in range(shape.strips):
        disc = shape.discs[shape.radius * shape.strips + strip]
        first = spot + (strip - shape.radius) * terrain.grid.stride - shape.radius
        mask: Bits = 0
        for bit in range(shape.strips):
            if disc >> bit & 1 and is_cell(terrain.grid, first + bit):
                eye_height = max(height, terrain_at(terrain, first + bit).height)
                line = 2 * (shape.strips * strip + bit)
                if _is_clear(terrain, spot, line, eye_height) or _is_clear(
                    terrain, spot, line + 1, eye_height
                ):
                    mask |= ONE << bit
        terrain.sight_masks[spot * shape.strips + strip] = mask
    terrain.sight_states[spot] = SIGHT_KNOWN


def _is_clear(terrain: TerrainGrid, spot: int, line: int, eye_height: int) -> bool:
    shape = terrain.shape
    for offset in shape.line_offsets[shape.line_starts[line] : shape.line_starts[line + 1]]:
        if terrain.obstacles[spot + offset] > eye_height:
            return False
    return True
