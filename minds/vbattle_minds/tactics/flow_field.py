# build: core
"""A flow field: the way to the nearest enemy from everywhere at once, which an army can share."""

from vbattle_core.language import Array, Byte, Long, Pool, Record, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import step_in
from vbattle_world.hexgrid.terrain import TerrainGrid
from vbattle_world.setup.warrior_stats import WarriorStats
from vbattle_world.views.knowledge import Knowledge

PLAIN_STEP_COST = 2
"""The cost of a step over plain ground."""
MAX_STEP_COST = 28
_CROWDING = 3  # Added where someone stands, so that those behind go round.
_BUCKETS = 32  # More than any one cell can add, and a power of two.
_OWN_TEAM = 64  # Marks the entry of a spot where one of the team stands.
_UNREACHABLE = 0  # A spot that is no cell, so that a field never reaches it.


class FlowField(Record):
    """The cost of walking from each spot to the nearest source, entering that spot included.

    This is Dijkstra's algorithm with a bucket queue. The field expands only as far as it is asked
    to, over the battlefield as that stood at the last `restart_flow`.
    """

    knowledge: Knowledge
    step_costs: Array[Byte]  # By terrain. 0 is impassable.
    costs: Array[int]  # By spot. NEVER until the field has reached it.
    entries: Array[Byte]  # The cost of entering each spot, or 0 once the field has reached it.
    starting_entries: Array[Byte]  # Those of the starting terrain with nobody on it,
    has_starting_entries: bool  # once they have been worked out for these step costs.
    # The bucket queue: a linked list of spots for each cost, modulo _BUCKETS.
    heads: Array[int]
    links: Array[int]
    version: int  # The team cache's, when the field was last restarted.
    queued: int
    front: int  # The cost of the next bucket to expand.
    last_cost: int  # The cost at which the field stops.
    walkers: int  # The team's warriors,
    reached: int  # those that the field has reached,
    total_cost: Long  # and the sum of their costs.


def allocate_flow(flow: FlowField, knowledge: Knowledge, pool: Pool) -> bool:
    """Allocate a field's arrays. Returns False if there is no memory for them."""
    size = knowledge.grid.size
    flow.knowledge = knowledge
    return (
        flow.step_costs.try_allocate(pool, len(knowledge.terrain.stats))
        and flow.entries.try_allocate(pool, size)
        and flow.starting_entries.try_allocate(pool, size)
        and flow.heads.try_allocate(pool, _BUCKETS)
        and flow.links.try_allocate(pool, size)
        and flow.costs.try_allocate(pool, size)
    )


def find_step_costs(
    step_costs: Array[Byte], plain: Array[int], stats: WarriorStats, terrain: TerrainGrid
) -> None:
    """Fill in the cost of each terrain for a walker, from the `plain` costs.

    Speed is left out, so that more walkers share a field. So are terrains that are not on the map,
    and that nothing on it can be turned into.
    """
    step_costs.zero()
    for kind in range(len(step_costs)):
        if terrain.counts[kind]:
            _mark_with_successors(step_costs, terrain, kind)
    for kind in range(len(step_costs)):
        cost = plain[kind]
        if not terrain.stats[kind].hazard_every and not stats.moves.ticks[kind]:
            cost = 5 * PLAIN_STEP_COST  # It must be opened or breached.
        step_costs[kind] = cost if step_costs[kind] and stats.moves.costs[kind] else 0


@inline
def steps_at(flow: FlowField, spot: int) -> float:
    """The cost of a spot, in steps over plain ground."""
    return flow.costs[spot] * 0.5


def mean_steps(flow: FlowField) -> float:
    """The mean of `steps_at` over the team's warriors."""
    expand_to(flow, _UNREACHABLE)
    return flow.total_cost / max(flow.reached, 1) / PLAIN_STEP_COST


def restart_flow(flow: FlowField, sources: Array[int], team: int, walkers: int) -> None:
    """Start a field from some sources, to end a little past the last of a team's warriors."""
    _fill_entries(flow)
    for fighter in flow.knowledge.fighters:
        if fighter.seen and flow.entries[fighter.spot]:
            flow.entries[fighter.spot] += _CROWDING + (_OWN_TEAM if fighter.team == team else 0)
    flow.costs.fill(codes.NEVER)
    flow.heads.fill(codes.NO_CELL)
    flow.queued = flow.front = flow.reached = flow.total_cost = 0
    flow.walkers, flow.last_cost = walkers, codes.NEVER
    for spot in sources:
        if flow.costs[spot]:
            flow.costs[spot] = flow.entries[spot] = 0
            flow.links[spot], flow.heads[0] = flow.heads[0], spot
            flow.queued += 1


@inline
def expand_to(flow: FlowField, goal: int) -> None:
    """Settle the cost of a spot, and of all that are cheaper."""
    while flow.queued and flow.front <= flow.last_cost and flow.front < flow.costs[goal]:
        _expand_front(flow)


def _expand_front(flow: FlowField) -> None:
    """Expand one bucket. A cost belongs to a cell and not to an edge, so its first is final."""
    costs, heads, links, front = flow.costs, flow.heads, flow.links, flow.front
    flow.front += 1
    if heads[front & (_BUCKETS - 1)] == codes.NO_CELL:
        return
    reached = _enter_neighbours(flow, heads[front & (_BUCKETS - 1)])
    heads[front & (_BUCKETS - 1)] = codes.NO_CELL
    for packed in reached:
        spot, cost = packed >> 8, front + (packed & (_OWN_TEAM - 1))
        costs[spot], links[spot] = cost, heads[cost & (_BUCKETS - 1)]
        heads[cost & (_BUCKETS - 1)] = spot
        if packed & _OWN_TEAM:
            _reach_walker(flow, cost)
    flow.queued += len(reached)


@inline
def _enter_neighbours(flow: FlowField, spot: int) -> Array[int]:
    """The new neighbours of a list of spots: each one's spot, with its entry in the low byte."""
    entries, links, reached = flow.entries, flow.links, flow.knowledge.terrain.reached
    stride = flow.knowledge.grid.stride
    count: int = 0
    expanded: int = 0
    while spot != codes.NO_CELL:
        for direction in range(6):  # Listing every one, and keeping some, spares a branch.
            beside = spot + step_in(direction, stride)
            entry = entries[beside]
            reached[count], entries[beside] = (beside << 8) + entry, 0
            count += entry != 0
        spot = links[spot]
        expanded += 1
    flow.queued -= expanded
    return reached[:count]


@inline
def _reach_walker(flow: FlowField, cost: int) -> None:
    flow.reached += 1
    flow.total_cost += cost
    if flow.reached == flow.walkers:
        flow.last_cost = cost + 3 * PLAIN_STEP_COST


def _fill_entries(flow: FlowField) -> None:
    terrain = flow.knowledge.terrain
    if not flow.has_starting_entries:
        flow.has_starting_entries = True
        entries, step_costs, kinds = flow.starting_entries, flow.step_costs, terrain.start.kinds
        for spot in range(len(entries)):
            entries[spot] = step_costs[kinds[spot]]
    flow.entries.copy_from(flow.starting_entries)
    for changed in terrain.changed:
        flow.entries[changed] = flow.step_costs[terrain.kinds[changed]]


def _mark_with_successors(marks: Array[Byte], terrain: TerrainGrid, kind: int) -> None:
    if kind != codes.NO_TERRAIN and not marks[kind]:
        marks[kind] = 1
        _mark_with_successors(marks, terrain, terrain.stats[kind].opens_to)
        _mark_with_successors(marks, terrain, terrain.stats[kind].breaches_to)
