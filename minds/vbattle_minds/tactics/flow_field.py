# build: core
"""The way to the nearest enemy from everywhere at once, which a whole army can share."""

from vbattle_core.language import Array, Byte, Long, Pool, Record, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import step_in
from vbattle_world.hexgrid.terrain import TerrainGrid
from vbattle_world.setup.warrior_stats import WarriorStats
from vbattle_world.views.knowledge import Knowledge

STEP = 2
"""What a step over plain ground adds to a trail."""
DEAREST = 28
_CROWDING = 3  # Added where someone stands, so that those behind go round.
_RING = 32  # More than any one cell can add, and a power of two.
_OURS = 64  # Marks the entry of a spot where one of the team stands.
_BEYOND = 0  # A spot that is no cell, and that no trail reaches.


class FlowField(Record):
    """The cost of walking from each spot to the nearest source, entering that spot included.

    It spreads only as far as it is asked to, over the field as that stood when it was laid.
    """

    knowledge: Knowledge
    tolls: Array[Byte]  # By terrain. 0 is impassable.
    costs: Array[int]
    entries: Array[Byte]  # What each spot adds, until the trail has reached it. Then 0.
    starting_entries: Array[Byte]  # Those of the starting terrain with nobody on it,
    has_starting_entries: bool  # once they have been worked out for these tolls.
    # Spots wait in one linked list for each cost, and the lists are reused in a ring.
    heads: Array[int]
    links: Array[int]
    edition: int  # Which of its team's surveys it was laid from.
    queued: int
    front: int
    last: int  # The cost at which it ends.
    walkers: int  # The team's warriors,
    reached: int  # those that it has come to,
    total: Long  # and the sum of their costs.


def allocate_trail(trail: FlowField, knowledge: Knowledge, pool: Pool) -> bool:
    size = knowledge.grid.size
    trail.knowledge = knowledge
    return (
        trail.tolls.try_allocate(pool, len(knowledge.terrain.stats))
        and trail.entries.try_allocate(pool, size)
        and trail.starting_entries.try_allocate(pool, size)
        and trail.heads.try_allocate(pool, _RING)
        and trail.links.try_allocate(pool, size)
        and trail.costs.try_allocate(pool, size)
    )


def find_tolls(
    tolls: Array[Byte], plain: Array[int], stats: WarriorStats, terrain: TerrainGrid
) -> None:
    """What each terrain adds for a walker. Speed is left out, so that more walkers share.

    So are terrains that are not on the map, and that nothing on it can be turned into.
    """
    tolls.zero()
    for kind in range(len(tolls)):
        if terrain.counts[kind]:
            _mark_with_successors(tolls, terrain, kind)
    for kind in range(len(tolls)):
        toll = plain[kind]
        if not terrain.stats[kind].hazard_every and not stats.moves.ticks[kind]:
            toll = 5 * STEP  # It must be opened or breached.
        tolls[kind] = toll if tolls[kind] and stats.moves.costs[kind] else 0


@inline
def steps_at(trail: FlowField, spot: int) -> float:
    """The cost of a spot, in steps over plain ground."""
    return trail.costs[spot] * 0.5


def mean_steps(trail: FlowField) -> float:
    """The mean of `steps_at` over the team's warriors."""
    spread_to(trail, _BEYOND)
    return trail.total / max(trail.reached, 1) / STEP


def lay_trail(trail: FlowField, sources: Array[int], team: int, walkers: int) -> None:
    """Start from some sources, to end a little past the last of a team's warriors."""
    _fill_entries(trail)
    for fighter in trail.knowledge.fighters:
        if fighter.seen and trail.entries[fighter.spot]:
            trail.entries[fighter.spot] += _CROWDING + (_OURS if fighter.team == team else 0)
    trail.costs.fill(codes.NEVER)
    trail.heads.fill(codes.NO_CELL)
    trail.queued = trail.front = trail.reached = trail.total = 0
    trail.walkers, trail.last = walkers, codes.NEVER
    for spot in sources:
        if trail.costs[spot]:
            trail.costs[spot] = trail.entries[spot] = 0
            trail.links[spot], trail.heads[0] = trail.heads[0], spot
            trail.queued += 1


@inline
def spread_to(trail: FlowField, goal: int) -> None:
    """Settle the cost of a spot, and of all that are cheaper."""
    while trail.queued and trail.front <= trail.last and trail.front < trail.costs[goal]:
        _spread_front(trail)


def _spread_front(trail: FlowField) -> None:
    """A cost belongs to a cell and not to an edge, so the first that a cell gets is final."""
    costs, heads, links, front = trail.costs, trail.heads, trail.links, trail.front
    trail.front += 1
    if heads[front & (_RING - 1)] == codes.NO_CELL:
        return
    reached = _enter_neighbours(trail, heads[front & (_RING - 1)])
    heads[front & (_RING - 1)] = codes.NO_CELL
    for both in reached:
        spot, cost = both >> 8, front + (both & (_OURS - 1))
        costs[spot], links[spot] = cost, heads[cost & (_RING - 1)]
        heads[cost & (_RING - 1)] = spot
        if both & _OURS:
            _reach_walker(trail, cost)
    trail.queued += len(reached)


@inline
def _enter_neighbours(trail: FlowField, spot: int) -> Array[int]:
    """The new neighbours of a list of spots: each one's spot, with its entry in the low byte."""
    entries, links, reached = trail.entries, trail.links, trail.knowledge.terrain.reached
    stride = trail.knowledge.grid.stride
    count: int = 0
    left: int = 0
    while spot != codes.NO_CELL:
        for direction in range(6):  # Listing every one, and keeping some, spares a branch.
            beside = spot + step_in(direction, stride)
            entry = entries[beside]
            reached[count], entries[beside] = (beside << 8) + entry, 0
            count += entry != 0
        spot = links[spot]
        left += 1
    trail.queued -= left
    return reached[:count]


@inline
def _reach_walker(trail: FlowField, cost: int) -> None:
    trail.reached += 1
    trail.total += cost
    if trail.reached == trail.walkers:
        trail.last = cost + 3 * STEP


def _fill_entries(trail: FlowField) -> None:
    terrain = trail.knowledge.terrain
    if not trail.has_starting_entries:
        trail.has_starting_entries = True
        entries, tolls, kinds = trail.starting_entries, trail.tolls, terrain.start.kinds
        for spot in range(len(entries)):
            entries[spot] = tolls[kinds[spot]]
    trail.entries.copy_from(trail.starting_entries)
    for changed in terrain.changed:
        trail.entries[changed] = trail.tolls[terrain.kinds[changed]]


def _mark_with_successors(marks: Array[Byte], terrain: TerrainGrid, kind: int) -> None:
    if kind != codes.NO_TERRAIN and not marks[kind]:
        marks[kind] = 1
        _mark_with_successors(marks, terrain, terrain.stats[kind].opens_to)
        _mark_with_successors(marks, terrain, terrain.stats[kind].breaches_to)
