# build: core
"""The record of a task: a commander's order, as those who carry it out hold it."""

from vbattle_core.language import Array, Long, Pool, Record
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import TerrainGrid, is_clearable, terrain_at


class TaskRecord(Record):
    """One task. Each warrior or unit that is given it holds a copy."""

    serial: Long  # The same in every copy. 0 stands for no task.
    kind: int
    target: int
    tick: int  # When it was given.
    spread: int  # How near to a waypoint counts as reaching it. A larger unit needs more.
    route: int  # The index of its first waypoint in the battle's RouteStore.
    waypoints: int  # How many it has.
    last: int  # The last waypoint, or NO_CELL.


class RouteStore(Record):
    """The waypoints of a battle's tasks, end to end."""

    pool: Pool
    spots: Array[int]


def route_of(store: RouteStore, task: TaskRecord) -> Array[int]:
    """A task's waypoints, valid until the store next grows."""
    return store.spots[task.route : task.route + task.waypoints]


def set_route(store: RouteStore, task: TaskRecord, spots: Array[int]) -> None:
    """Store a task's waypoints. Without memory it gets none, and the pool is exhausted."""
    task.route, task.waypoints, task.last = len(store.spots), 0, codes.NO_CELL
    if len(spots) and store.spots.make_room(store.pool, len(spots)):
        store.spots.extend(spots)
        task.waypoints, task.last = len(spots), spots[len(spots) - 1]


def has_work_at(task: TaskRecord, terrain: TerrainGrid, spot: int) -> bool:
    """Whether a task's waypoint is yet to be cleared by `breach`, or screened by `smoke`."""
    if task.kind == codes.TASK_BREACH:
        return is_clearable(terrain_at(terrain, spot))
    if task.kind != codes.TASK_SMOKE or spot != task.last or terrain.smoky[spot]:
        return False
    for step in terrain.grid.steps:  # The edge of a cloud can hide its middle.
        if terrain.smoky[spot + step]:
            return False
    return True
