# build: core
"""Cheapest routes, as fields of costs that spread out from each goal and are kept for reuse."""

from vbattle_core.language import Array, Long, Record, clear_record
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import DistanceField, Pathfinder, TerrainGrid

_CACHED_SPOTS = 16_000_000
"""How much is kept for each kind of walker: 64 MB."""


class MoveCosts(Record):
    """What each terrain means to one kind of walker. 0 is impassable."""

    number: int  # Walkers who move alike on a map have the same, and so share their routes.
    ticks: Array[int]
    costs: Array[int]  # For a route, which also counts opening the way, and shuns hazards.


def field_towards(
    terrain: TerrainGrid, walker: MoveCosts, goal: int, start: int
) -> DistanceField | None:
    """The field of a goal, spread at least as far as `start`, or None if there is no route."""
    if not terrain.reshaped:
        terrain = terrain.start
    pathfinder = _pathfinder(terrain, walker)
    field = None if pathfinder is None else _field(terrain, pathfinder, goal)
    if pathfinder is None or field is None:
        return None
    if field.costs[start] > field.settled:
        spread_field(terrain, field, pathfinder.entry_costs, start)
    return None if field.costs[start] == codes.NEVER else field


def route_cost(terrain: TerrainGrid, walker: MoveCosts, start: int, goal: int) -> int:
    """The cost of the cheapest route, ignoring warriors, or NEVER if there is none."""
    field = field_towards(terrain, walker, goal, start)
    return codes.NEVER if field is None else field.costs[start]


def leads_down(field: DistanceField, spot: int, step: int, entry_cost: int) -> bool:
    """Whether a step into a neighbour lies on a cheapest route."""
    return entry_cost > 0 and field.costs[step] == field.costs[spot] - entry_cost


def spread_field(
    terrain: TerrainGrid, field: DistanceField, entry_costs: Array[int], start: int
) -> None:
    """Dijkstra's search from the goal. It goes twice as far as it must, for later askers.

    Leaving a spot costs the same in every direction, so spots wait by what their neighbours will
    cost, and the first cost that a spot gets is final.
    """
    costs, outside = field.costs, len(terrain.stats) - 1
    costs.fill(codes.NEVER)
    costs[field.goal] = 0
    field.settled = codes.NEVER
    terrain.heap.clear()
    _push(terrain, max(entry_costs[field.goal], 1), field.goal)
    while len(terrain.heap):
        entry = _pop(terrain)
        cost, spot = entry >> 32, entry & 0x7FFF_FFFF
        if cost >= codes.NEVER:
            return
        if cost >> 1 > costs[start]:
            field.settled = cost - 1
            return
        for step in terrain.grid.steps:
            neighbour = spot + step
            if costs[neighbour] == codes.NEVER and terrain.kinds[neighbour] != outside:
                costs[neighbour] = cost
                if entry_costs[neighbour]:
                    _push(terrain, cost + entry_costs[neighbour], neighbour)


def _pathfinder(terrain: TerrainGrid, walker: MoveCosts) -> Pathfinder | None:
    while len(terrain.pathfinders) <= walker.number:
        if not terrain.pathfinders.make_room(terrain.pool, 1):
            return None
        clear_record(terrain.pathfinders.add())
    pathfinder, size = terrain.pathfinders[walker.number], terrain.grid.size
    if pathfinder.is_current:
        return pathfinder
    if not len(pathfinder.field_of) and not (
        pathfinder.entry_costs.try_allocate(terrain.pool, size)
        and pathfinder.field_of.try_allocate(terrain.pool, size)
    ):
        return None
    for spot in range(size):
        pathfinder.entry_costs[spot] = walker.costs[terrain.kinds[spot]]
    for field in pathfinder.fields:
        pathfinder.field_of[field.goal] = field.goal = 0
    pathfinder.next_field = 0
    pathfinder.is_current = True
    return pathfinder


def _field(terrain: TerrainGrid, pathfinder: Pathfinder, goal: int) -> DistanceField | None:
    """The one that is kept for a goal, or else an empty one in place of the oldest."""
    if pathfinder.field_of[goal]:
        return pathfinder.fields[pathfinder.field_of[goal] - 1]
    if pathfinder.next_field > _CACHED_SPOTS // terrain.grid.size:
        pathfinder.next_field = 0
    if pathfinder.next_field == len(pathfinder.fields):
        if not pathfinder.fields.make_room(terrain.pool, 1):
            return None
        field = pathfinder.fields.add()
        field.goal = 0
        if not field.costs.try_allocate(terrain.pool, terrain.grid.size):
            pathfinder.fields.resize(pathfinder.next_field)
            return None
    field = pathfinder.fields[pathfinder.next_field]
    pathfinder.field_of[field.goal] = 0  # Spot 0 is no cell, so it stands for no goal.
    field.goal, field.settled = goal, -1
    pathfinder.next_field += 1
    pathfinder.field_of[goal] = pathfinder.next_field
    return field


def _push(terrain: TerrainGrid, cost: Long, spot: int) -> None:
    if not terrain.heap.make_room(terrain.pool, 1):
        return
    entry, child = (min(cost, codes.NEVER) << 32) + spot, len(terrain.heap)
    terrain.heap.resize(child + 1)
    heap = terrain.heap
    while child and heap[(child - 1) >> 1] > entry:
        heap[child] = heap[(child - 1) >> 1]
        child = (child - 1) >> 1
    heap[child] = entry


def _pop(terrain: TerrainGrid) -> Long:
    heap = terrain.heap
    least, last, count = heap[0], terrain.heap.pop(), len(heap) - 1
    parent = 0
    while 2 * parent + 1 < count:
        child = 2 * parent + 1
        child += heap[child + 1] < heap[child]  # Past the end lies `last`, which stops the loop.
        if last <= heap[child]:
            break
        heap[parent] = heap[child]
        parent = child
    heap[parent] = last
    return least
