# build: core
"""Path finding: distance fields that spread out from each goal, and are cached for reuse.

A *walker* is a way of moving: the MoveCosts that some warriors share.
"""

from vbattle_core.language import Array, Record, clear_record, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import step_in
from vbattle_world.hexgrid.radix_heap import END, clear_heap, push_spot, take_cheapest
from vbattle_world.hexgrid.terrain import DistanceField, Pathfinder, TerrainGrid

_CACHED_SPOTS = 16_000_000
"""How many spots of fields are cached for each walker: 64 MB."""


class MoveCosts(Record):
    """What entering each kind of terrain costs one walker. 0 is impassable."""

    number: int  # The same for walkers with equal costs, which share their routes.
    ticks: Array[int]
    costs: Array[int]  # For routes: these add the clearing of doors and walls, and shun hazards.


def field_towards(
    terrain: TerrainGrid, walker: MoveCosts, goal: int, start: int
) -> DistanceField | None:
    """The field of a goal, spread at least as far as `start`, or None if there is no route."""
    if not terrain.kinds_changed:
        terrain = terrain.start
    pathfinder = _pathfinder(terrain, walker)
    field = None if pathfinder is None else _field(terrain, pathfinder, goal)
    if pathfinder is None or field is None:
        return None
    if field.settled < 0:
        spread_field(terrain, field, pathfinder.entry_costs, start)
    elif field.costs[start] > field.settled:
        _spread_further(terrain, field, pathfinder.entry_costs, start)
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
    """Start a field afresh, and spread it from its goal to a little past `start`."""
    field.costs.fill(codes.NEVER)
    field.costs[field.goal] = 0
    clear_heap(terrain.heap)
    push_spot(terrain.heap, field.goal, max(entry_costs[field.goal], 1))
    _search(terrain, field, entry_costs, start)


def _spread_further(
    terrain: TerrainGrid, field: DistanceField, entry_costs: Array[int], start: int
) -> None:
    """Queue again the spots that were waiting when a field stopped, and go on from them."""
    costs, settled = field.costs, field.settled
    clear_heap(terrain.heap)
    for spot in range(len(costs)):
        cost = costs[spot]
        if cost <= settled and settled - cost < entry_costs[spot] < codes.NEVER - cost:
            push_spot(terrain.heap, spot, cost + entry_costs[spot])
    _search(terrain, field, entry_costs, start)


def _search(
    terrain: TerrainGrid, field: DistanceField, entry_costs: Array[int], start: int
) -> None:
    """Run Dijkstra's search a quarter further than `start`, to serve later calls too.

    Leaving a spot costs the same in every direction, so spots are queued by what their neighbours
    will cost, and the first cost that a spot gets is final.
    """
    costs, heap = field.costs, terrain.heap
    field.settled = codes.NEVER
    first = take_cheapest(heap)
    while first != END:
        if heap.cost - heap.cost // 5 > costs[start]:
            field.settled = heap.cost - 1
            return
        reached = _reach_neighbours(terrain, costs, first, heap.cost)
        for spot in reached:
            if 0 < entry_costs[spot] < codes.NEVER - heap.cost:
                push_spot(heap, spot, heap.cost + entry_costs[spot])
        first = take_cheapest(heap)


@inline
def _reach_neighbours(terrain: TerrainGrid, costs: Array[int], spot: int, cost: int) -> Array[int]:
    """Give a cost to the neighbours of a list of spots that have none, and list those."""
    reached, links, stride = terrain.reached, terrain.heap.links, terrain.grid.stride
    count: int = 0
    while spot != END:
        for direction in range(6):  # Listing every one, and keeping some, spares a branch.
            neighbour = spot + step_in(direction, stride)
            known = costs[neighbour]
            reached[count], costs[neighbour] = neighbour, min(known, cost)
            count += known == codes.NEVER
        spot = links[spot]
    return reached[:count]


def _pathfinder(terrain: TerrainGrid, walker: MoveCosts) -> Pathfinder | None:
    """A walker's cache, brought up to date with the terrain, or None if there is no memory."""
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
    """The cached field of a goal, or else an empty one in place of the oldest."""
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
