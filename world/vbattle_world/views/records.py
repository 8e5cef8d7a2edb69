# build: core
"""The records behind bouts and views, and their layout in a battle's block."""

from vbattle_core.language import (
    Array,
    Bits,
    Block,
    Embedded,
    Long,
    Pool,
    Record,
    copy_record,
    inline,
    new,
)
from vbattle_schemas import codes
from vbattle_world.hexgrid.occupancy import Occupancy, build_occupancy
from vbattle_world.hexgrid.terrain import TerrainGrid, prepare_own_terrain
from vbattle_world.rng import RandomStream, mix, seed_stream
from vbattle_world.setup.scenario import Scenario, SideInfo, next_serial
from vbattle_world.views.knowledge import FighterRecord, Knowledge, clear_fighter
from vbattle_world.views.statuses import StatusSlot
from vbattle_world.views.tasks import RouteStore, TaskRecord

NOT_OVER = -1
"""The `ending` of a bout whose battle goes on."""


class PackedOrder(Record):
    """A warrior's order in integers."""

    verb: int
    target: int  # A seat, or NOBODY.
    spot: int  # Or NO_CELL.
    ticks: int  # The length of a wait.
    refusal: int  # The code of a mistake in the way that it was written, or 0.


class BoutRecord(Record):
    """The record behind a Bout: one mind's part in one battle."""

    knowledge: Knowledge
    side: SideInfo
    serial: Long  # New in each battle.
    seed: Bits
    index: int  # Among the bouts of its battle.
    number: int  # Of the battle.
    held_since: int
    ending: int  # Why the battle ended, as a BY_ code, or NOT_OVER.
    score: int  # -1, 0 or 1.
    quota_index: int  # What a learner is trying out in this battle.
    noting: bool  # Whether notes are kept.


class ViewRecord(Record):
    """The record behind a view, and what a built-in mind remembers of that actor."""

    knowledge: Knowledge
    bout: BoutRecord
    me: FighterRecord  # Only in a warrior's view.
    task: TaskRecord | None
    reward: float
    seed: Bits
    dice: Embedded[RandomStream]
    id: int
    waypoint: int
    choice: Embedded[PackedOrder]  # Where a built-in mind leaves its order.
    steps: int  # Of a script, or spent waiting for the rest of the army.
    last_table: Bits  # The serial of the table of a learner's last decision, or 0.
    last_legal: Bits
    last_row: int
    last_choice: int
    task_done: bool


class UnitReport(Record):
    """The report on its unit that a commander gets with each request."""

    alerts: int
    points: int  # 0 for all but a faction's top unit, as is `reserves`.
    reserves: int
    done: bool  # Most of the unit has carried out its last order.


class KnownMap(Record):
    """The arrays of one Knowledge that are as large as the map, and so lie outside the block."""

    occupancy: Embedded[Occupancy]
    own_terrain: Embedded[TerrainGrid]


class Viewpoints(Record):
    """The records of all that the minds of one battle can be shown."""

    scenario: Scenario
    # The first is the truth. Teams that may not see all of it as it happens have one more to
    # share, or one each.
    knowledge: Array[Knowledge]
    fighters: Array[FighterRecord]  # The fighters of each Knowledge in turn.
    counters: Array[int]  # Those of each fighter in turn, as are `statuses`.
    statuses: Array[StatusSlot]
    bouts: Array[BoutRecord]
    views: Array[ViewRecord]  # By actor. A unit has one only if some unit has a commander.
    tasks: Array[TaskRecord]  # What each view's `task` points to.
    reports: Array[UnitReport]
    maps: Array[KnownMap]
    routes: RouteStore


def carve_viewpoints(viewpoints: Viewpoints, scenario: Scenario, copies: int, block: Block) -> None:
    """Lay the arrays out in a block, for the truth and this many `copies` of it."""
    actors = len(scenario.actors) if scenario.has_commanders else scenario.seats
    viewpoints.scenario = scenario
    viewpoints.knowledge.carve(block, 1 + copies)
    viewpoints.fighters.carve(block, (1 + copies) * scenario.seats)
    viewpoints.counters.carve(block, len(viewpoints.fighters) * scenario.counters)
    viewpoints.statuses.carve(block, len(viewpoints.fighters) * scenario.status_slots)
    viewpoints.bouts.carve(block, len(scenario.bouts))
    viewpoints.views.carve(block, actors)
    viewpoints.tasks.carve(block, actors if scenario.has_commanders else 0)
    viewpoints.reports.carve(block, actors - scenario.seats)


def allocate_maps(viewpoints: Viewpoints, pool: Pool) -> None:
    """Allocate the routes and the map-sized arrays, which lie outside the block."""
    scenario = viewpoints.scenario
    viewpoints.routes = new(pool, RouteStore)
    viewpoints.routes.pool = pool
    viewpoints.maps.allocate(pool, len(viewpoints.knowledge) if scenario.has_map else 0)
    for known in viewpoints.maps:
        build_occupancy(known.occupancy, scenario.grid, scenario.teams, pool)
        prepare_own_terrain(known.own_terrain, scenario.terrain, pool)


def link_viewpoints(viewpoints: Viewpoints) -> None:
    """Point the records at each other. Call it whenever the block has been made or copied."""
    scenario, seats = viewpoints.scenario, viewpoints.scenario.seats
    for index in range(len(viewpoints.knowledge)):
        knowledge = viewpoints.knowledge[index]
        knowledge.scenario, knowledge.has_map = scenario, scenario.has_map
        knowledge.team = index - 1 if len(viewpoints.knowledge) > 2 else codes.NOBODY
        knowledge.fighters = viewpoints.fighters[index * seats : (index + 1) * seats]
        if scenario.has_map:
            knowledge.grid, knowledge.terrain = scenario.grid, scenario.terrain
            knowledge.own_terrain = viewpoints.maps[index].own_terrain
            copy_record(knowledge.occupancy, viewpoints.maps[index].occupancy)
    if scenario.counters or scenario.status_slots:
        _link_effects(viewpoints)
    for index in range(len(viewpoints.bouts)):
        bout = viewpoints.bouts[index]
        bout.index, bout.side = index, scenario.sides[scenario.bouts[index].side]
        bout.knowledge = viewpoints.knowledge[
            min(1 + bout.side.team, len(viewpoints.knowledge) - 1)
        ]
        for actor in scenario.bouts[index].actors:
            view = viewpoints.views[actor]
            view.id, view.bout, view.knowledge = actor, bout, bout.knowledge
            if actor < seats:
                view.me = bout.knowledge.fighters[actor]


def clear_viewpoints(viewpoints: Viewpoints) -> None:
    """Reset linked records to their state before a battle. Nobody may be on the map."""
    for knowledge in viewpoints.knowledge:
        knowledge.tick = 0
        for seat in range(len(knowledge.fighters)):
            clear_fighter(knowledge.fighters[seat], viewpoints.scenario, seat)
    for view in viewpoints.views:
        view.waypoint, view.task_done = codes.NO_CELL, False
    for bout in viewpoints.bouts:
        open_bout(viewpoints, bout, 0, 0, False)


def open_bout(
    viewpoints: Viewpoints, bout: BoutRecord, number: int, seed: Bits, noting: bool
) -> None:
    """Start a bout of battle `number`, and seed the random stream of each of its views."""
    bout.serial = next_serial(viewpoints.scenario)
    bout.number, bout.seed, bout.noting = number, seed, noting
    bout.held_since, bout.ending = codes.NO_TICK, NOT_OVER
    bout.score = bout.quota_index = 0
    for actor in viewpoints.scenario.bouts[bout.index].actors:
        view = viewpoints.views[actor]
        view.seed = mix(seed, actor)
        seed_stream(view.dice, view.seed)
        view.reward, view.steps = 0, 0
        view.task = None
        view.last_table = 0


def show_task(viewpoints: Viewpoints, view: ViewRecord, task: TaskRecord) -> None:
    """Copy a task into a view. A task with no serial shows as None."""
    copy_record(viewpoints.tasks[view.id], task)
    view.task = viewpoints.tasks[view.id] if task.serial else None


@inline
def tie_break(view: ViewRecord) -> Bits:
    """A key for breaking ties that favours no seat, and draws nothing from the mind's stream."""
    return view.seed ^ view.knowledge.tick


@inline
def set_order(order: PackedOrder, verb: int, target: int, spot: int) -> None:
    """Fill in an order that has no mistake, and no length of wait."""
    order.verb, order.target, order.spot, order.ticks, order.refusal = verb, target, spot, 1, 0


def _link_effects(viewpoints: Viewpoints) -> None:
    counters, slots = viewpoints.scenario.counters, viewpoints.scenario.status_slots
    for index in range(len(viewpoints.fighters)):
        fighter = viewpoints.fighters[index]
        fighter.holds_effects = True
        fighter.counters = viewpoints.counters[index * counters : (index + 1) * counters]
        fighter.statuses = viewpoints.statuses[index * slots : (index + 1) * slots]
