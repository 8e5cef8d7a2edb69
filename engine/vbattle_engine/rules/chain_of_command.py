# build: core
"""The chain of command: orders passed down as tasks, and each warrior's progress with its task."""

from vbattle_core.language import Array, copy_record, empty_array, on_stack
from vbattle_engine.event_log import add_event, update_digest
from vbattle_engine.rules.reinforcements import next_income_tick, pay_income, recruit
from vbattle_engine.rules.units import (
    alert_above,
    count_progress,
    has_commander,
    next_request_tick_of,
    side_of,
    unit_at,
)
from vbattle_engine.rules.warriors import wake
from vbattle_engine.state import BattleRecord, TaskProgress, UnitOrder, UnitState, WarriorState
from vbattle_schemas import codes, columns
from vbattle_world.hexgrid.grid import distance
from vbattle_world.setup.scenario import next_serial
from vbattle_world.views.tasks import TaskRecord, has_work_at, route_of, set_route

NO_PROFILE = -1
"""The profile in the event of an order that recruits nobody."""
_FEWEST_TO_COMPACT = 4096  # Waypoints in the store.


def next_command_tick(battle: BattleRecord) -> int:
    """The next tick on which a commander is asked, an order wakes a warrior or income is paid."""
    tick = battle.tick + 1
    due = tick if len(battle.to_wake) else next_income_tick(battle)
    for unit in battle.units:
        due = min(due, next_request_tick_of(battle, unit, tick))
    return due


def alert_units_of_hit(battle: BattleRecord, warrior: WarriorState) -> None:
    """Alert the units above a warrior that was struck. Call it once the damage has landed."""
    me, progress = warrior.fighter, battle.task_progress[warrior.fighter.id]
    alert_above(battle, me.id, codes.ALERT_UNDER_FIRE if me.hp > 0 else codes.ALERT_LOSSES)
    if me.hp <= 0 and progress.task.serial:
        count_progress(battle, me.id, -1, -1 if progress.done else 0)
        progress.task.serial = 0


def update_units(battle: BattleRecord) -> None:
    """Follow each warrior's progress with its task, pay income, and raise this tick's alerts."""
    for seat in battle.to_wake:
        battle.task_progress[seat].to_wake = False
        wake(battle, battle.warriors[seat])
    battle.to_wake.clear()
    for seat in battle.freed:
        _follow_route(battle, battle.warriors[seat], battle.task_progress[seat])
    for seat in range(len(battle.warriors)):
        warrior = battle.warriors[seat]
        if warrior.spotted:
            warrior.spotted = False
            alert_above(battle, seat, codes.ALERT_SPOTTED)
        if battle.task_progress[seat].is_targeted and warrior.fighter.hp <= 0:
            _close_tasks_about(battle, warrior)
    for index in range(len(battle.units)):
        unit = battle.units[index]
        if battle.rules.units[index].has_shop and pay_income(battle, side_of(battle, unit)):
            unit.alerts |= codes.ALERT_FUNDS


def carry_out_orders(battle: BattleRecord, unit: UnitState) -> None:
    """Carry out the legal orders that a commander has given."""
    unit.is_asked = False
    if side_of(battle, unit).defeated:  # The answer came too late.
        return
    answer = battle.buffers.answers[unit.id - battle.scenario.seats]
    if len(battle.viewpoints.routes.spots) > _FEWEST_TO_COMPACT + 2 * len(
        battle.buffers.spare_routes
    ):
        _compact_routes(battle)
    for order in answer.orders:
        if order.kind == codes.TASK_RECRUIT:
            _recruit(battle, unit, order)
        else:
            _give_task(
                battle, unit, order, answer.spots[order.route : order.route + order.waypoints]
            )


def report_task(
    battle: BattleRecord, unit: int, task: TaskRecord, to: int, ticks: int, profile: int
) -> None:
    """Log a unit's order, and an event for each of its waypoints."""
    if not battle.logging:
        return
    seen_by = 1 << battle.scenario.actors[unit].side
    row = add_event(battle, codes.ORDER, seen_by, unit, task.target, task.kind, task.last)
    row[columns.ORDER_TO], row[columns.ORDER_WAYPOINTS] = to, task.waypoints
    row[columns.ORDER_TICKS], row[columns.ORDER_PROFILE] = ticks, profile
    route = route_of(battle.viewpoints.routes, task)
    for spot in route:
        add_event(battle, codes.WAYPOINT, seen_by, unit, codes.NOBODY, codes.NO_VERB, spot)


def _start_task(
    battle: BattleRecord, task: TaskRecord, kind: int, target: int, route: Array[int]
) -> None:
    task.serial = next_serial(battle.scenario)
    task.kind, task.target, task.tick, task.spread = kind, target, battle.tick, 1
    set_route(battle.viewpoints.routes, task, route)


def _give_task(battle: BattleRecord, unit: UnitState, order: UnitOrder, route: Array[int]) -> None:
    task = on_stack(TaskRecord)
    _start_task(battle, task, order.kind, order.target, route)
    report_task(battle, unit.id, task, order.to, order.ticks, NO_PROFILE)
    update_digest(battle, unit.id, order.kind)
    if order.kind == codes.TASK_WAIT:
        unit.timer = battle.tick + order.ticks if order.ticks else codes.NEVER
    elif order.to == codes.NOBODY:
        _pass_down(battle, unit, task)
    elif order.to < battle.scenario.seats:
        _assign(battle, battle.warriors[order.to], task)
    else:
        _give_to_unit(battle, unit_at(battle, order.to), task)


def _recruit(battle: BattleRecord, unit: UnitState, order: UnitOrder) -> None:
    side = side_of(battle, unit)
    task = on_stack(TaskRecord)
    _start_task(battle, task, codes.TASK_RECRUIT, codes.NOBODY, empty_array())
    report_task(battle, unit.id, task, codes.NOBODY, 1, order.profile)
    warrior = recruit(battle, side, side.info.stats[order.profile])
    if warrior is not None and unit.standing.serial:
        _assign(battle, warrior, unit.standing)


def _give_to_unit(battle: BattleRecord, unit: UnitState, task: TaskRecord) -> None:
    copy_record(unit.task, task)
    if has_commander(battle, unit):
        unit.alerts |= codes.ALERT_ORDERS
    else:
        _pass_down(battle, unit, task)


def _pass_down(battle: BattleRecord, unit: UnitState, task: TaskRecord) -> None:
    below = battle.rules.units[unit.id - battle.scenario.seats]
    task.spread = max(task.spread, below.spread)
    copy_record(unit.standing, task)
    for seat in below.warriors:
        _assign(battle, battle.warriors[seat], task)
    for actor in below.units:
        _give_to_unit(battle, unit_at(battle, actor), task)


def _assign(battle: BattleRecord, warrior: WarriorState, task: TaskRecord) -> None:
    me, progress = warrior.fighter, battle.task_progress[warrior.fighter.id]
    if me.hp <= 0:
        return
    count_progress(battle, me.id, 0 if progress.task.serial else 1, -1 if progress.done else 0)
    copy_record(progress.task, task)
    progress.done, progress.waypoint_index, progress.waypoint = False, 0, codes.NO_CELL
    if task.waypoints:
        progress.waypoint = battle.viewpoints.routes.spots[task.route]
    elif task.kind in (codes.TASK_HOLD, codes.TASK_COVER):
        progress.waypoint = me.spot
    elif task.kind == codes.TASK_WITHDRAW:
        progress.waypoint = warrior.side.info.home
    if task.target != codes.NOBODY:
        battle.task_progress[task.target].is_targeted = True
    if me.verb in (codes.WAIT, codes.FREE) and not progress.to_wake:
        progress.to_wake = True
        battle.to_wake.append(me.id)


def _follow_route(battle: BattleRecord, warrior: WarriorState, progress: TaskProgress) -> None:
    task = progress.task
    if not task.serial or progress.done or progress.waypoint == codes.NO_CELL:
        return
    while _has_passed(battle, warrior, progress):
        if progress.waypoint_index + 1 >= task.waypoints:
            if task.target == codes.NOBODY:
                _finish(battle, warrior.fighter.id)
            return
        progress.waypoint_index += 1
        progress.waypoint = battle.viewpoints.routes.spots[task.route + progress.waypoint_index]


def _has_passed(battle: BattleRecord, warrior: WarriorState, progress: TaskProgress) -> bool:
    """Whether a warrior is done with its waypoint, as far as its side knows."""
    task = progress.task
    if task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE):
        knowledge = warrior.view.knowledge if battle.rules.fog else battle.truth
        if has_work_at(task, knowledge.terrain, progress.waypoint):
            return False
        if progress.waypoint_index + 1 == task.waypoints:
            return True
    return distance(battle.truth.grid, warrior.fighter.spot, progress.waypoint) <= task.spread


def _close_tasks_about(battle: BattleRecord, dead: WarriorState) -> None:
    """Finish the tasks about a dead warrior, for those who have seen it die."""
    is_too_soon = battle.tick - battle.rules.delay < dead.fell_at  # For its enemies to see.
    battle.task_progress[dead.fighter.id].is_targeted = is_too_soon
    for warrior in battle.warriors:
        me, task = warrior.fighter, battle.task_progress[warrior.fighter.id].task
        if is_too_soon and me.team != dead.fighter.team:
            continue
        knows = dead.seen_by & warrior.side.info.teammates
        if task.serial and task.target == dead.fighter.id and knows:
            _finish(battle, me.id)


def _finish(battle: BattleRecord, seat: int) -> None:
    if not battle.task_progress[seat].done:
        battle.task_progress[seat].done = True
        count_progress(battle, seat, 0, 1)


def _compact_routes(battle: BattleRecord) -> None:
    """Drop the waypoints of tasks that nobody holds, so that a long battle does not grow."""
    buffers, store = battle.buffers, battle.viewpoints.routes
    buffers.spare_routes.clear()
    if not buffers.spare_routes.make_room(buffers.pool, len(store.spots)):
        return
    for progress in battle.task_progress:
        _keep_route(battle, progress.task)
    for unit in battle.units:
        _keep_route(battle, unit.task)
        _keep_route(battle, unit.standing)
    for task in battle.viewpoints.tasks:
        _keep_route(battle, task)
    store.spots.clear()
    store.spots.extend(buffers.spare_routes)


def _keep_route(battle: BattleRecord, task: TaskRecord) -> None:
    """Move a route to the spare store once, and leave ~(its new index) as its first waypoint."""
    if not task.serial or not task.waypoints:
        task.route = 0
        return
    route = route_of(battle.viewpoints.routes, task)
    if route[0] >= 0:
        place = len(battle.buffers.spare_routes)
        battle.buffers.spare_routes.extend(route)
        route[0] = ~place
    task.route = ~route[0]
