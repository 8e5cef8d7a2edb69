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
from vbattle_world.rng import DiceRecord, mix, seed_dice
from vbattle_world.setup.scenario import Scenario, SideInfo, next_serial
from vbattle_world.views.knowledge import FighterRecord, Knowledge, clear_fighter
from vbattle_world.views.tasks import RouteStore, TaskRecord


class PackedOrder(Record):
    """A warrior's order in integers."""

    verb: int
    target: int  # A seat, or NOBODY.
    spot: int  # Or NO_CELL.
    ticks: int  # The length of a wait.
    flaw: int  # A refusal that was plain from the way it was written, or 0.


class BoutRecord(Record):
    """One mind's part in one battle."""

    knowledge: Knowledge
    side: SideInfo
    serial: Long  # It is new in each battle.
    seed: Bits
    index: int  # Its place among the bouts of its battle.
    number: int  # The battle's.
    held_since: int
    ending: int  # Why the battle ended, or NOBODY.
    score: int  # -1, 0 or 1.
    trial: int  # What a learner is trying out in this battle.
    noting: bool


class ViewRecord(Record):
    """What one actor's mind is shown, and what a built-in mind remembers of that actor."""

    knowledge: Knowledge
    bout: BoutRecord
    me: FighterRecord  # Only a warrior's.
    task: TaskRecord | None
    reward: float
    seed: Bits
    dice: Embedded[DiceRecord]
    id: int
    waypoint: int
    choice: Embedded[PackedOrder]  # How a built-in mind answers.
    steps: int  # Of a script, or spent waiting for the rest of the army.
    last_table: Bits  # The serial of the table of a learner's last decision, or 0.
    last_legal: Bits
    last_row: int
    last_choice: int
    task_done: bool


class UnitReport(Record):
    """What a commander is told of its unit, when it is asked."""

    alerts: int
    points: int  # These two are 0 for all but a faction's top unit.
    reserves: int
    done: bool  # Most of it has carried out its last order.


class KnownMap(Record):
    """The arrays of one Knowledge that are as large as the map, and so lie outside the block."""

    occupancy: Embedded[Occupancy]
    own_terrain: Embedded[TerrainGrid]


class Viewpoints(Record):
    """All that the minds of one battle can be shown."""

    scenario: Scenario
    # The first is the truth. Teams that may not see all of it as it happens have one more to
    # share, or one each.
    knowledge: Array[Knowledge]
    fighters: Array[FighterRecord]  # Those of each Knowledge in turn.
    bouts: Array[BoutRecord]
    views: Array[ViewRecord]  # By actor. A unit has one only if some unit has a commander.
    tasks: Array[TaskRecord]  # What each view's `task` points to.
    reports: Array[UnitReport]
    maps: Array[KnownMap]
    routes: RouteStore


def carve_viewpoints(points: Viewpoints, scenario: Scenario, copies: int, block: Block) -> None:
    """Give its arrays their places in a block. It has the truth and this many `copies`."""
    actors = len(scenario.actors) if scenario.has_commanders else scenario.seats
    points.scenario = scenario
    points.knowledge.carve(block, 1 + copies)
    points.fighters.carve(block, (1 + copies) * scenario.seats)
    points.bouts.carve(block, len(scenario.bouts))
    points.views.carve(block, actors)
    points.tasks.carve(block, actors if scenario.has_commanders else 0)
    points.reports.carve(block, actors - scenario.seats)


def allocate_maps(points: Viewpoints, pool: Pool) -> None:
    """Make what lies outside the block."""
    scenario = points.scenario
    points.routes = new(pool, RouteStore)
    points.routes.pool = pool
    points.maps.allocate(pool, len(points.knowledge) if scenario.has_map else 0)
    for known in points.maps:
        build_occupancy(known.occupancy, scenario.grid, scenario.teams, pool)
        prepare_own_terrain(known.own_terrain, scenario.terrain, pool)


def link_viewpoints(points: Viewpoints) -> None:
    """Point its records at each other, as they must be after the block is made or copied."""
    scenario, seats = points.scenario, points.scenario.seats
    for index in range(len(points.knowledge)):
        knowledge = points.knowledge[index]
        knowledge.scenario, knowledge.has_map = scenario, scenario.has_map
        knowledge.fighters = points.fighters[index * seats : (index + 1) * seats]
        if scenario.has_map:
            knowledge.grid, knowledge.terrain = scenario.grid, scenario.terrain
            knowledge.own_terrain = points.maps[index].own_terrain
            copy_record(knowledge.occupancy, points.maps[index].occupancy)
    for index in range(len(points.bouts)):
        bout = points.bouts[index]
        bout.index, bout.side = index, scenario.sides[scenario.bouts[index].side]
        bout.knowledge = points.knowledge[min(1 + bout.side.team, len(points.knowledge) - 1)]
        for actor in scenario.bouts[index].actors:
            view = points.views[actor]
            view.id, view.bout, view.knowledge = actor, bout, bout.knowledge
            if actor < seats:
                view.me = bout.knowledge.fighters[actor]


def clear_viewpoints(points: Viewpoints) -> None:
    """Set linked records as they are before a battle. Nobody may be on the map."""
    for knowledge in points.knowledge:
        knowledge.tick = 0
        for seat in range(len(knowledge.fighters)):
            clear_fighter(knowledge.fighters[seat], points.scenario, seat)
    for view in points.views:
        view.waypoint, view.task_done = codes.NO_CELL, False
    for bout in points.bouts:
        open_bout(points, bout, 0, 0, False)


def open_bout(points: Viewpoints, bout: BoutRecord, number: int, seed: Bits, noting: bool) -> None:
    bout.serial = next_serial(points.scenario)
    bout.number, bout.seed, bout.noting = number, seed, noting
    bout.held_since, bout.ending = codes.NO_TICK, codes.NOBODY
    bout.score = bout.trial = 0
    for actor in points.scenario.bouts[bout.index].actors:
        view = points.views[actor]
        view.seed = mix(seed, actor)
        seed_dice(view.dice, view.seed)
        view.reward, view.steps = 0, 0
        view.task = None
        view.last_table = 0


def show_task(points: Viewpoints, view: ViewRecord, task: TaskRecord) -> None:
    copy_record(points.tasks[view.id], task)
    view.task = points.tasks[view.id] if task.serial else None


@inline
def tie_break(view: ViewRecord) -> Bits:
    """A lot that favours no seat, and does not use up the mind's dice."""
    return view.seed ^ view.knowledge.tick


@inline
def set_order(order: PackedOrder, verb: int, target: int, spot: int) -> None:
    order.verb, order.target, order.spot, order.ticks, order.flaw = verb, target, spot, 1, 0
