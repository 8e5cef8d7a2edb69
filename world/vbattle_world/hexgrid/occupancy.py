# build: core
"""The spatial index: who stands where, and quick searches for all that a spot has in sight.

Each search lists what it finds, from the lowest spot up, in the array `found` that the caller
provides, and returns that array.
"""

from vbattle_core.language import Array, Bits, Pool, Record, inline, lowest_bit, on_stack
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import Grid, distance
from vbattle_world.hexgrid.line_of_sight import ONE, sight_from
from vbattle_world.hexgrid.terrain import TerrainGrid


class Occupancy(Record):
    """The seat at each spot, and planes of bits: the members of each team, and its enemies.

    Word i of a plane holds the 64 spots from i << grain. The words overlap by so much that any
    strip of sight lies within one of them.
    """

    occupants: Array[int]
    words: Array[Bits]
    plane_words: int  # How many words each plane has.
    grain: int
    row_words: int  # How many words lie between one row and the next.
    teams: int


class SightScan(Record):
    """The rows of one plane around a spot, during one search."""

    corner: int  # The spot of the first bit of its first row.
    stride: int
    rows: int
    first_strip: int
    words: Array[Bits]
    word_stride: int
    shift: int
    masks: Array[Bits]  # By row: the cells to which there is a clear line.
    disc: Array[Bits]  # By row: the cells that are near enough.
    kept_bits: Array[Bits]  # The rows in which someone has been found.
    kept_starts: Array[int]
    kept: int


def build_occupancy(occupancy: Occupancy, grid: Grid, teams: int, pool: Pool) -> None:
    """Allocate an empty index for a grid, or raise MemoryError."""
    grain = 5
    while 1 << grain > 64 - 2 * grid.margin:
        grain -= 1
    occupancy.grain, occupancy.teams = grain, teams
    occupancy.plane_words = (grid.size >> grain) + 1
    occupancy.row_words = grid.stride >> grain
    occupancy.occupants.allocate(pool, grid.size)
    occupancy.occupants.fill(codes.NOBODY)
    occupancy.words.allocate(pool, (2 if teams == 2 else 2 * teams) * occupancy.plane_words)


def occupy(occupancy: Occupancy, seat: int, team: int, spot: int) -> None:
    occupancy.occupants[spot] = seat
    _flip(occupancy, team, spot)


def vacate(occupancy: Occupancy, seat: int, team: int, spot: int) -> None:
    """Take a warrior off a spot. Another may be there already, so copies update in any order."""
    if occupancy.occupants[spot] == seat:
        occupancy.occupants[spot] = codes.NOBODY
    _flip(occupancy, team, spot)


@inline
def plane_of(occupancy: Occupancy, team: int, aim: int) -> int:
    """The plane of a team's enemies if `aim` is AT_ENEMY, and otherwise of its members."""
    if aim != codes.AT_ENEMY:
        return team
    return 1 - team if occupancy.teams == 2 else occupancy.teams + team


def spots_in_plane(occupancy: Occupancy, plane: int, found: Array[int]) -> Array[int]:
    """The spots of all the warriors of a plane."""
    found.clear()
    for start in range(0, occupancy.plane_words << occupancy.grain, 64):
        bits = _strip(occupancy, plane, start)
        while bits:
            found.append(start + lowest_bit(bits))
            bits &= bits - 1
    return found


def warriors_in_sight(
    occupancy: Occupancy,
    terrain: TerrainGrid,
    spot: int,
    plane: int,
    near: int,
    far: int,
    found: Array[int],
) -> Array[int]:
    """The seats of a plane that are in sight, from `near` to `far` steps away."""
    found.clear()
    if not _is_anyone_near(occupancy, terrain.grid, spot, plane, far):
        return found
    scan = on_stack(SightScan)
    _start_scan(scan, occupancy, terrain, spot, plane, far)
    inner = terrain.shape.discs[max(near - 1, 0) * terrain.shape.strips + scan.first_strip :]
    for row in range(scan.rows):
        _keep_row(scan, row, _visible_in(scan, row) & ~inner[row])
    return _list_kept(scan, occupancy, found)


def cells_in_sight(
    terrain: TerrainGrid, spot: int, near: int, far: int, found: Array[int]
) -> Array[int]:
    """The spots that are in sight, from `near` to `far` steps away, but not the spot itself."""
    found.clear()
    shape, masks = terrain.shape, sight_from(terrain, spot)
    outer, inner = far * shape.strips, max(near - 1, 0) * shape.strips
    for strip in range(shape.radius - far, shape.radius + far + 1):
        start = spot + (strip - shape.radius) * terrain.grid.stride - shape.radius
        bits = masks[strip] & shape.discs[outer + strip] & ~shape.discs[inner + strip]
        while bits:
            found.append(start + lowest_bit(bits))
            bits &= bits - 1
    return found


def warriors_only_in_sight_of(
    occupancy: Occupancy,
    terrain: TerrainGrid,
    spot: int,
    other_terrain: TerrainGrid,
    other: int,
    plane: int,
    far: int,
    found: Array[int],
) -> Array[int]:
    """The seats of a plane that are in sight of `spot` but not of `other`.

    `other` may be NO_CELL. It has a terrain of its own, as the terrain may have changed.
    """
    grid = terrain.grid
    if other == codes.NO_CELL or distance(grid, spot, other) > far:
        return warriors_in_sight(occupancy, terrain, spot, plane, 1, far, found)
    scan = on_stack(SightScan)
    _start_scan(scan, occupancy, terrain, spot, plane, far)
    other_masks = sight_from(other_terrain, other)[scan.first_strip :]
    dq, dr = grid.axial[spot].q - grid.axial[other].q, grid.axial[spot].r - grid.axial[other].r
    left, right = max(-dq, 0), max(dq, 0)
    for row in range(scan.rows):
        known: Bits = (
            other_masks[row + dr] & scan.disc[row + dr] if 0 <= row + dr < scan.rows else 0
        )
        _keep_row(scan, row, _visible_in(scan, row) & ~(known << left >> right))
    return _list_kept(scan, occupancy, found)


def anyone_in_sight(
    occupancy: Occupancy, terrain: TerrainGrid, spot: int, plane: int, far: int
) -> int:
    """The first seat of a plane that is in sight, or NOBODY."""
    if not _is_anyone_near(occupancy, terrain.grid, spot, plane, far):
        return codes.NOBODY
    scan = on_stack(SightScan)
    _start_scan(scan, occupancy, terrain, spot, plane, far)
    for row in range(scan.rows):
        bits = _visible_in(scan, row)
        if bits:
            return occupancy.occupants[scan.corner + row * scan.stride + lowest_bit(bits)]
    return codes.NOBODY


def team_sees(occupancy: Occupancy, terrain: TerrainGrid, spot: int, team: int, far: int) -> bool:
    """Whether a member of a team stands on a spot, or has it in sight."""
    if _strip(occupancy, team, spot) & 1:
        return True
    return anyone_in_sight(occupancy, terrain, spot, team, far) != codes.NOBODY


@inline
def _start_scan(
    scan: SightScan, occupancy: Occupancy, terrain: TerrainGrid, spot: int, plane: int, far: int
) -> None:
    shape, masks = terrain.shape, sight_from(terrain, spot)
    scan.first_strip, scan.rows, scan.stride = shape.radius - far, 2 * far + 1, terrain.grid.stride
    scan.corner = spot - far * scan.stride - shape.radius
    scan.words = occupancy.words[plane * occupancy.plane_words + (scan.corner >> occupancy.grain) :]
    scan.word_stride, scan.shift = occupancy.row_words, scan.corner & ((1 << occupancy.grain) - 1)
    scan.masks = masks[scan.first_strip :]
    scan.disc = shape.discs[far * shape.strips + scan.first_strip :]
    scan.kept_bits, scan.kept_starts, scan.kept = shape.kept_bits, shape.kept_starts, 0


@inline
def _visible_in(scan: SightScan, row: int) -> Bits:
    return scan.words[row * scan.word_stride] >> scan.shift & scan.disc[row] & scan.masks[row]


@inline
def _keep_row(scan: SightScan, row: int, bits: Bits) -> None:
    """Keep a row if it has any bits. Writing every row spares an unpredictable branch."""
    scan.kept_bits[scan.kept], scan.kept_starts[scan.kept] = bits, scan.corner + row * scan.stride
    scan.kept += bits != 0


@inline
def _list_kept(scan: SightScan, occupancy: Occupancy, found: Array[int]) -> Array[int]:
    found.clear()
    row: int = 0
    while row < scan.kept:
        bits = scan.kept_bits[row]
        found.append(occupancy.occupants[scan.kept_starts[row] + lowest_bit(bits)])
        scan.kept_bits[row] = bits & (bits - 1)
        row += bits & (bits - 1) == 0
    return found


@inline
def _is_anyone_near(occupancy: Occupancy, grid: Grid, spot: int, plane: int, far: int) -> bool:
    """Whether a plane has anyone within `far` rows and columns of a spot. Most often, not."""
    corner = spot - far * grid.stride - far
    word = plane * occupancy.plane_words + (corner >> occupancy.grain)
    words, row = occupancy.words[word:], occupancy.row_words
    bits: Bits = words[0]
    for _ in range(far):
        bits |= words[row] | words[2 * row]
        words = words[2 * row :]
    shift = corner & ((1 << occupancy.grain) - 1)  # The stride makes it the same in every row.
    return bits >> shift & ((ONE << (2 * far + 1)) - 1) != 0


@inline
def _strip(occupancy: Occupancy, plane: int, start: int) -> Bits:
    """A plane's bits from a spot on."""
    word = plane * occupancy.plane_words + (start >> occupancy.grain)
    return occupancy.words[word] >> (start & ((1 << occupancy.grain) - 1))


def _flip(occupancy: Occupancy, team: int, spot: int) -> None:
    _flip_in(occupancy, team, spot)
    for other in range(occupancy.teams if occupancy.teams > 2 else 0):
        if other != team:
            _flip_in(occupancy, occupancy.teams + other, spot)


@inline
def _flip_in(occupancy: Occupancy, plane: int, spot: int) -> None:
    word, span = plane * occupancy.plane_words + (spot >> occupancy.grain), 1 << occupancy.grain
    bit: Bits = ONE << (spot & (span - 1))
    while bit:  # A spot lies in an even number of words.
        occupancy.words[word] ^= bit
        occupancy.words[word - 1] ^= bit << span
        word, bit = word - 2, bit << span << span
