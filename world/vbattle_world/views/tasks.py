# build: core
"""A commander's order, as those who carry it out hold it."""

from vbattle_core.language import Array, Long, Pool, Record
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import TerrainGrid, terrain_at


class TaskRecord(Record):
    """One order. It is copied to each who is given it."""

    serial: Long  # The same in every copy. 0 stands for no task.
    kind: int
    target: int
    tick: int  # When it was given.
    spread: int  # How near to a waypoint counts as reaching it. A larger unit needs more.
    route: int  # Where its waypoints begin in the battle's store,
    waypoints: int  # how many there are,
    last: int  # and the last of them, or NO_CELL.


class RouteStore(Record):
    """The waypoints of a battle's tasks, end to end."""

    pool: Pool
    spots: Array[int]


def route_of(store: RouteStore, task: TaskRecord) -> Array[int]:
    return store.spots[task.route : task.route + task.waypoints]


def set_route(store: RouteStore, task: TaskRecord, spots: Array[int]) -> None:
    task.route, task.waypoints, task.last = len(store.spots), 0, codes.NO_CELL
    if len(spots) and store.spots.make_room(store.pool, len(spots)):
        store.spots.extend(spots)
        task.waypoints, task.last = len(spots), spots[len(spots) - 1]


def has_work_at(task: TaskRecord, terrain: TerrainGrid, spot: int) -> bool:
    """Whether one of its spots is yet to be cleared by `breach`, or screened by `smoke`."""
    if task.kind == codes.TASK_BREACH:
        stats = terrain_at(terrain, spot)
        return max(stats.opens_to, stats.breaches_to) != codes.NO_TERRAIN
    if task.kind != codes.TASK_SMOKE or spot != task.last or terrain.smoky[spot]:
        return False
    for step in terrain.grid.steps:  # The edge of a cloud can hide its middle.
        if terrain.smoky[spot + step]:
            return False
    return True
