# build: core
"""Passing commanders' orders down, and following how far warriors have got with them."""

from vbattle_core.language import Array, copy_record, empty_array, on_stack
from vbattle_engine.event_log import add_event, update_digest
from vbattle_engine.rules.reinforcements import next_income_tick, pay_income, recruit
from vbattle_engine.rules.units import (
    alert_above,
    count_progress,
    has_commander,
    side_of,
    unit_at,
    waking_tick,
)
from vbattle_engine.rules.warriors import wake
from vbattle_engine.state import BattleRecord, TaskAssignment, UnitOrder, UnitState, WarriorState
from vbattle_schemas import codes, columns
from vbattle_world.hexgrid.grid import distance
from vbattle_world.setup.scenario import next_serial
from vbattle_world.views.tasks import TaskRecord, has_work_at, route_of, set_route

_FEWEST_TO_COMPACT = 4096  # Waypoints in the store.


def next_command_tick(battle: BattleRecord) -> int:
    tick = battle.tick + 1
    due = tick if len(battle.roused) else next_income_tick(battle)
    for unit in battle.units:
        due = min(due, waking_tick(battle, unit, tick))
    return due


def hear_of_blow(battle: BattleRecord, warrior: WarriorState) -> None:
    """Told of each commanded warrior that was struck, once the damage has landed."""
    me, assignment = warrior.fighter, battle.assignments[warrior.fighter.id]
    alert_above(battle, me.id, codes.ALERT_UNDER_FIRE if me.hp > 0 else codes.ALERT_LOSSES)
    if me.hp <= 0 and assignment.task.serial:
        count_progress(battle, me.id, -1, -1 if assignment.done else 0)
        assignment.task.serial = 0


def gather_news(battle: BattleRecord) -> None:
    """Find what this tick has for commanders, and how far their warriors have got."""
    for seat in battle.roused:
        battle.assignments[seat].roused = False
        wake(battle, battle.warriors[seat])
    battle.roused.clear()
    for seat in battle.freed:
        _follow_route(battle, battle.warriors[seat], battle.assignments[seat])
    for seat in range(len(battle.warriors)):
        warrior = battle.warriors[seat]
        if warrior.spotted:
            warrior.spotted = False
            alert_above(battle, seat, codes.ALERT_SPOTTED)
        if battle.assignments[seat].wanted and warrior.fighter.hp <= 0:
            _close_tasks_about(battle, warrior)
    for index in range(len(battle.units)):
        unit = battle.units[index]
        if battle.rules.units[index].has_shop and pay_income(battle, side_of(battle, unit)):
            unit.alerts |= codes.ALERT_FUNDS


def obey(battle: BattleRecord, unit: UnitState) -> None:
    """Carry out the legal orders that a commander has given."""
    unit.is_asked = False
    if side_of(battle, unit).defeated:  # The answer came too late.
        return
    answer = battle.extras.answers[unit.id - battle.scenario.seats]
    if len(battle.points.routes.spots) > _FEWEST_TO_COMPACT + 2 * len(battle.extras.spare_routes):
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
    if not battle.logging:
        return
    seen_by = 1 << battle.scenario.actors[unit].side
    row = add_event(battle, codes.ORDER, seen_by, unit, task.target, task.kind, task.last)
    row[columns.ORDER_TO], row[columns.ORDER_WAYPOINTS] = to, task.waypoints
    row[columns.ORDER_TICKS], row[columns.ORDER_PROFILE] = ticks, profile
    route = route_of(battle.points.routes, task)
    for spot in route:
        add_event(battle, codes.WAYPOINT, seen_by, unit, codes.NOBODY, codes.FREE, spot)


def _start_task(
    battle: BattleRecord, task: TaskRecord, kind: int, target: int, route: Array[int]
) -> None:
    task.serial = next_serial(battle.scenario)
    task.kind, task.target, task.tick, task.spread = kind, target, battle.tick, 1
    set_route(battle.points.routes, task, route)


def _give_task(battle: BattleRecord, unit: UnitState, order: UnitOrder, route: Array[int]) -> None:
    task = on_stack(TaskRecord)
    _start_task(battle, task, order.kind, order.target, route)
    report_task(battle, unit.id, task, order.to, order.ticks, codes.NOBODY)
    update_digest(battle, unit.id, order.kind)
    if order.kind == codes.TASK_WAIT:
        unit.timer = battle.tick + order.ticks if order.ticks else codes.NEVER
    elif order.to == codes.NOBODY:
        _pass_down(battle, unit, task)
    elif order.to < battle.scenario.seats:
        _charge(battle, battle.warriors[order.to], task)
    else:
        _hand_over(battle, unit_at(battle, order.to), task)


def _recruit(battle: BattleRecord, unit: UnitState, order: UnitOrder) -> None:
    side = side_of(battle, unit)
    task = on_stack(TaskRecord)
    _start_task(battle, task, codes.TASK_RECRUIT, codes.NOBODY, empty_array())
    report_task(battle, unit.id, task, codes.NOBODY, 1, order.profile)
    warrior = recruit(battle, side, side.info.stats[order.profile])
    if warrior is not None and unit.standing.serial:
        _charge(battle, warrior, unit.standing)


def _hand_over(battle: BattleRecord, unit: UnitState, task: TaskRecord) -> None:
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
        _charge(battle, battle.warriors[seat], task)
    for actor in below.units:
        _hand_over(battle, unit_at(battle, actor), task)


def _charge(battle: BattleRecord, warrior: WarriorState, task: TaskRecord) -> None:
    me, assignment = warrior.fighter, battle.assignments[warrior.fighter.id]
    if me.hp <= 0:
        return
    count_progress(battle, me.id, 0 if assignment.task.serial else 1, -1 if assignment.done else 0)
    copy_record(assignment.task, task)
    assignment.done, assignment.leg, assignment.waypoint = False, 0, codes.NO_CELL
    if task.waypoints:
        assignment.waypoint = battle.points.routes.spots[task.route]
    elif task.kind in (codes.TASK_HOLD, codes.TASK_COVER):
        assignment.waypoint = me.spot
    elif task.kind == codes.TASK_WITHDRAW:
        assignment.waypoint = warrior.side.info.home
    if task.target != codes.NOBODY:
        battle.assignments[task.target].wanted = True
    if me.verb in (codes.WAIT, codes.FREE) and not assignment.roused:
        assignment.roused = True
        battle.roused.append(me.id)


def _follow_route(battle: BattleRecord, warrior: WarriorState, assignment: TaskAssignment) -> None:
    task = assignment.task
    if not task.serial or assignment.done or assignment.waypoint == codes.NO_CELL:
        return
    while _has_passed(battle, warrior, assignment):
        if assignment.leg + 1 >= task.waypoints:
            if task.target == codes.NOBODY:
                _finish(battle, warrior.fighter.id)
            return
        assignment.leg += 1
        assignment.waypoint = battle.points.routes.spots[task.route + assignment.leg]


def _has_passed(battle: BattleRecord, warrior: WarriorState, assignment: TaskAssignment) -> bool:
    """Whether a warrior is done with its waypoint, as far as its side knows."""
    task = assignment.task
    if task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE):
        knowledge = warrior.view.knowledge if battle.rules.fog else battle.truth
        if has_work_at(task, knowledge.terrain, assignment.waypoint):
            return False
        if assignment.leg + 1 == task.waypoints:
            return True
    return distance(battle.truth.grid, warrior.fighter.spot, assignment.waypoint) <= task.spread


def _close_tasks_about(battle: BattleRecord, fallen: WarriorState) -> None:
    """An order about a warrior is done when that warrior is seen to fall."""
    is_too_soon = battle.tick - battle.rules.delay < fallen.fell_at  # For its enemies to see.
    battle.assignments[fallen.fighter.id].wanted = is_too_soon
    for warrior in battle.warriors:
        me, task = warrior.fighter, battle.assignments[warrior.fighter.id].task
        if is_too_soon and me.team != fallen.fighter.team:
            continue
        knows = fallen.seen_by & warrior.side.info.teammates
        if task.serial and task.target == fallen.fighter.id and knows:
            _finish(battle, me.id)


def _finish(battle: BattleRecord, seat: int) -> None:
    if not battle.assignments[seat].done:
        battle.assignments[seat].done = True
        count_progress(battle, seat, 0, 1)


def _compact_routes(battle: BattleRecord) -> None:
    """Drop the waypoints of tasks that nobody holds, so that a long battle does not grow."""
    extras, store = battle.extras, battle.points.routes
    extras.spare_routes.clear()
    if not extras.spare_routes.make_room(extras.pool, len(store.spots)):
        return
    for assignment in battle.assignments:
        _keep_route(battle, assignment.task)
    for unit in battle.units:
        _keep_route(battle, unit.task)
        _keep_route(battle, unit.standing)
    for task in battle.points.tasks:
        _keep_route(battle, task)
    store.spots.clear()
    store.spots.extend(extras.spare_routes)


def _keep_route(battle: BattleRecord, task: TaskRecord) -> None:
    """Move a route to the spare store once, and leave its new place where it began."""
    if not task.serial or not task.waypoints:
        task.route = 0
        return
    route = route_of(battle.points.routes, task)
    if route[0] >= 0:
        place = len(battle.extras.spare_routes)
        battle.extras.spare_routes.extend(route)
        route[0] = ~place
    task.route = ~route[0]
