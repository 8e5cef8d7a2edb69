# build: core
"""The terrain of every cell, and the sight and routes that are cached on it.

Battles share the terrain that their map starts with. The first change in a battle goes to a grid of
its own, which keeps using the shared sight and routes wherever they still hold.
"""

from vbattle_core.language import Array, Bits, Byte, Embedded, Long, Pool, Record, Short, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import Grid
from vbattle_world.hexgrid.radix_heap import RadixHeap, allocate_heap

OPAQUE = 1000
"""The obstacle height of a cell that nothing sees through."""
HEIGHT_BONUS = codes.WHOLE // 10
"""What each level above the target adds to the factor on a hit chance."""
_MOST_LEVELS = 5

# The state of a grid's cached sight from one spot.
SIGHT_SHARED = 0  # The starting terrain's still holds.
SIGHT_UNKNOWN = 1
SIGHT_KNOWN = 2


class TerrainStats(Record):
    """One terrain, in the integers that the rules use. Factors are in billionths."""

    footing: int  # 1 - penalty: multiplies the hit and block chances of whoever stands here.
    exposure: int  # 1 - cover: multiplies the chance of hitting whoever stands here.
    exhaustion: Long
    height: int
    hazard_every: int  # 0 if it does no harm.
    hazard_hp: int
    hazard_ep: int
    opens_to: int  # A kind, or NO_TERRAIN.
    breaches_to: int  # A kind, or NO_TERRAIN.
    opaque: bool


class SightShape(Record):
    """The neighbourhood of any spot, cut into *strips*: one of under 64 bits for each row."""

    radius: int
    strips: int
    discs: Array[Bits]  # Item d * strips + strip has the cells from 1 to d steps away.
    # The two lines to the cell at (strip, bit) are number 2 * (strips * strip + bit) and the next.
    line_starts: Array[int]
    line_offsets: Array[int]
    kept_bits: Array[Bits]  # Working space for one search, by strip, with `kept_starts`.
    kept_starts: Array[int]


class DistanceField(Record):
    """The cost from each spot to one goal. It is exact wherever it is at most `settled`."""

    goal: int
    settled: int
    costs: Array[int]


class Pathfinder(Record):
    """The cached distance fields of one walker, over one state of the terrain."""

    is_current: bool
    entry_costs: Array[int]  # By spot. 0 is impassable.
    field_of: Array[int]  # By goal: one more than the number of its field, or 0.
    fields: Array[DistanceField]
    next_field: int  # The field to use for the next new goal.


class TerrainGrid(Record):
    """The terrain as it stands, or as one team believes it to stand."""

    grid: Grid
    shape: SightShape
    pool: Pool
    start: "TerrainGrid"  # The terrain that the map starts with, which may be this.
    stats: Array[TerrainStats]  # The last fills the spots that are no cell.
    kinds: Array[Byte]  # By spot, an index into `stats`.
    counts: Array[int]  # How many spots have each kind.
    smoky: Array[bool]
    obstacles: Array[Short]  # By spot: the height that a line of sight must clear.
    changed: Array[int]  # Every spot that has been changed, in order.
    is_changed: Array[bool]
    edits: int  # How many changes it has had since it was last reset to the start.
    kinds_changed: int  # How many spots differ in kind from the start.
    sight_states: Array[Byte]
    sight_masks: Array[Bits]  # For each spot, a mask for each strip.
    pathfinders: Array[Pathfinder]  # By the number of a walker's MoveCosts.
    heap: Embedded[RadixHeap]  # Working space for one search, with `reached`.
    reached: Array[int]


@inline
def terrain_at(terrain: TerrainGrid, spot: int) -> TerrainStats:
    return terrain.stats[terrain.kinds[spot]]


@inline
def cleared_kind(stats: TerrainStats, effect: int) -> int:
    """The kind that a terrain becomes by an OPEN or a BREACH, or NO_TERRAIN if it cannot be."""
    return stats.opens_to if effect == codes.OPEN else stats.breaches_to


def is_clearable(stats: TerrainStats) -> bool:
    """Whether a terrain can be opened or breached."""
    return max(stats.opens_to, stats.breaches_to) != codes.NO_TERRAIN


def levels_above(attacker: TerrainStats, target: TerrainStats) -> int:
    """How many times an attack gains the HEIGHT_BONUS. Negative if the target is higher."""
    return max(-_MOST_LEVELS, min(attacker.height - target.height, _MOST_LEVELS))


def differs_at(one: TerrainGrid, other: TerrainGrid, spot: int) -> bool:
    return one.kinds[spot] != other.kinds[spot] or one.smoky[spot] != other.smoky[spot]


def allocate_terrain(terrain: TerrainGrid) -> bool:
    """Give a grid its arrays. Returns whether there was memory for them."""
    pool, size = terrain.pool, terrain.grid.size
    masks: Long = size
    return (
        terrain.counts.try_allocate(pool, len(terrain.stats))
        and allocate_heap(terrain.heap, size, pool)
        and terrain.reached.try_allocate(pool, size + 1)
        and terrain.smoky.try_allocate(pool, size)
        and terrain.obstacles.try_allocate(pool, size)
        and terrain.changed.make_room(pool, size)
        and terrain.is_changed.try_allocate(pool, size)
        and terrain.sight_states.try_allocate(pool, size)
        and terrain.sight_masks.try_allocate(pool, masks * terrain.shape.strips)
        and terrain.kinds.try_allocate(pool, size)
    )


def prepare_own_terrain(own: TerrainGrid, start: TerrainGrid, pool: Pool) -> None:
    """Set up a grid for changes to go to. It takes no memory until there is one."""
    own.grid, own.shape, own.stats = start.grid, start.shape, start.stats
    own.start, own.pool = start, pool


def changed_terrain(
    current: TerrainGrid, own: TerrainGrid, spot: int, kind: int, smoky: bool
) -> TerrainGrid:
    """Change one cell, and return the grid to use from now on. `current` is the start or `own`."""
    if current is not own and not _restart(own):
        return current
    _change(own, spot, kind, smoky)
    return own


def copied_terrain(own: TerrainGrid, source: TerrainGrid) -> TerrainGrid:
    """A grid like `source` that later changes to `source` leave alone: the start, or `own`.

    If `own` is like the source already, its cached sight and routes are kept.
    """
    if source is own.start or not (len(own.kinds) or _restart(own)):
        return own.start
    for spot in own.changed:
        if differs_at(own, source, spot):
            _change(own, spot, source.kinds[spot], source.smoky[spot])
    for spot in source.changed:
        if differs_at(own, source, spot):
            _change(own, spot, source.kinds[spot], source.smoky[spot])
    return own


def set_cell(terrain: TerrainGrid, spot: int, kind: int, smoky: bool) -> None:
    """Set a cell's terrain, without invalidating any cached sight or routes."""
    terrain.counts[terrain.kinds[spot]] -= 1
    terrain.counts[kind] += 1
    terrain.kinds[spot] = kind
    terrain.smoky[spot] = smoky
    stats = terrain.stats[kind]
    terrain.obstacles[spot] = OPAQUE if stats.opaque or smoky else stats.height


def _restart(own: TerrainGrid) -> bool:
    start = own.start
    if not len(own.kinds) and not allocate_terrain(own):
        return False
    own.kinds.copy_from(start.kinds)
    own.counts.copy_from(start.counts)
    own.obstacles.copy_from(start.obstacles)
    for spot in own.changed:
        own.is_changed[spot] = own.smoky[spot] = False
    own.changed.clear()
    own.sight_states.zero()
    own.kinds_changed = own.edits = 0
    return True


def _change(own: TerrainGrid, spot: int, kind: int, smoky: bool) -> None:
    if not own.is_changed[spot]:
        own.is_changed[spot] = True
        own.changed.append(spot)
    if kind != own.kinds[spot]:
        own.kinds_changed += kind != own.start.kinds[spot]
        own.kinds_changed -= own.kinds[spot] != own.start.kinds[spot]
        for pathfinder in own.pathfinders:
            pathfinder.is_current = False
    set_cell(own, spot, kind, smoky)
    own.edits = (own.edits + 1) % codes.NEVER
    radius = own.shape.radius
    for dr in range(-radius, radius + 1):
        centre = spot + dr * own.grid.stride
        row = own.sight_states[centre - radius : centre + radius + 1]
        row.fill(SIGHT_UNKNOWN)
