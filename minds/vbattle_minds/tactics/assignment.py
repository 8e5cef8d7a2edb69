# build: core
"""Reads a warrior's Duty from its task, or else from its side's objective."""

from vbattle_core.language import Text, inline
from vbattle_minds.tactics.state import Decision, Duty
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance, distance_squared, lottery_number
from vbattle_world.hexgrid.pathfinding import route_cost
from vbattle_world.rng import mix
from vbattle_world.views.knowledge import can_enter, distance_between, occupant
from vbattle_world.views.tasks import TaskRecord, has_work_at

_GARRISON = 4  # How far from what they guard its defenders go.
_VANGUARD = 4  # How many steps an escort walks ahead of its leader.


@inline
def read_duty(turn: Decision) -> None:
    duty, objective, task = turn.duty, turn.view.bout.side.objective, turn.view.task
    _post(duty, codes.NO_CELL, 0, codes.NEVER, b"advancing")
    duty.hurries = duty.hides = False
    guarded = objective in (codes.GOAL_ESCORT, codes.GOAL_PROTECT)
    duty.precious = guarded and turn.me.leader and turn.cache.escorts > 0
    ordered = task is not None and _read_task(turn, task)
    if not ordered and objective != codes.GOAL_KILL:
        _read_objective(turn)


@inline
def _post(duty: Duty, anchor: int, spread: int, leash: int, reason: Text) -> None:
    duty.anchor, duty.spread, duty.leash, duty.reason = anchor, spread, leash, reason


def _read_task(turn: Decision, task: TaskRecord) -> bool:
    """Returns False if the task leaves the warrior to its own judgement."""
    duty, waypoint, done = turn.duty, turn.view.waypoint, turn.view.task_done
    # A route comes before a target, up to its last waypoint.
    if task.target != codes.NOBODY and waypoint == task.last:
        return _read_target(turn, task)
    if waypoint == codes.NO_CELL:
        return False
    if task.kind in (codes.TASK_ATTACK, codes.TASK_SUPPORT):
        if not done:
            _post(duty, waypoint, task.spread, codes.NEVER, b"attacking, as ordered")
        return not done
    if task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE):
        _stand_by(turn, task)
        return True
    if task.kind == codes.TASK_HOLD:
        _post(duty, waypoint, task.spread, task.spread + 1, b"holding, as ordered")
    elif task.kind == codes.TASK_COVER:
        _post(duty, waypoint, task.spread + 1, 0, b"taking cover, as ordered")
        duty.hides = True
    else:
        reason: Text = b"moving, as ordered" if task.kind == codes.TASK_MOVE else b"withdrawing"
        _post(duty, waypoint, task.spread, task.spread, reason)
        duty.hurries = not done
    if not done:
        duty.spread = task.spread
    return True


def _read_target(turn: Decision, task: TaskRecord) -> bool:
    duty, other = turn.duty, turn.knowledge.fighters[task.target]
    if task.kind == codes.TASK_SUPPORT and other.seen:
        _post(duty, other.spot, task.spread + 1, task.spread + 3, b"supporting, as ordered")
    elif other.seen:
        _post(duty, other.spot, 1, 0, b"going for its target, as ordered")
        duty.hurries = (
            distance_between(turn.knowledge, turn.me, other) > turn.knowledge.scenario.radius
        )
    return other.seen


def _stand_by(turn: Decision, task: TaskRecord) -> None:
    """Follow the route of a breach or a screen, but leave room for those who do the work."""
    waypoint = turn.view.waypoint
    at_work = waypoint == task.last or has_work_at(task, turn.knowledge.terrain, waypoint)
    spread = task.spread + (2 if at_work else 0)
    _post(turn.duty, waypoint, spread, spread + 1, b"standing by, as ordered")
    turn.duty.hurries = not at_work


def _read_objective(turn: Decision) -> None:
    duty, side = turn.duty, turn.view.bout.side
    if side.objective == codes.GOAL_REACH:
        duty.hurries = not turn.cache.in_place[turn.me.spot]
        _post(duty, _berth(turn) if duty.hurries else side.goal, 0, 0, b"making for its goal")
    elif side.objective in (codes.GOAL_HOLD, codes.GOAL_DEFEND):
        _read_garrison(turn)
    elif side.objective == codes.GOAL_ESCORT:
        _read_escort(turn)
    elif side.objective == codes.GOAL_SURVIVE or duty.precious:
        _post(duty, side.home, 2, 0 if duty.precious else _GARRISON, b"keeping safe")
        duty.hides = True
    elif side.ticks != codes.NEVER:
        _post(duty, turn.knowledge.fighters[side.leader].spot, 2, _GARRISON, b"guarding its leader")


def _read_garrison(turn: Decision) -> None:
    """Someone has to stand in the middle, and the rest are free to fight around it."""
    me, knowledge, side = turn.me, turn.knowledge, turn.view.bout.side
    keeper = occupant(knowledge, side.goal)
    vacant = keeper == codes.NOBODY and distance(knowledge.grid, me.spot, side.goal) <= 2
    if keeper == me.id or vacant:
        _post(turn.duty, side.goal, 0, 0, b"standing on its objective")
    else:
        kept = keeper != codes.NOBODY and knowledge.fighters[keeper].team == me.team
        leash = _GARRISON if side.objective == codes.GOAL_DEFEND else codes.NEVER
        _post(turn.duty, side.goal, 2 if kept else 0, leash, b"playing its objective")


def _read_escort(turn: Decision) -> None:
    me, knowledge, duty, goal = turn.me, turn.knowledge, turn.duty, turn.view.bout.side.goal
    leader = knowledge.fighters[turn.view.bout.side.leader]
    if me is leader or not leader.known:
        _post(duty, _berth(turn), 0, 0, b"making for its goal")
        duty.hurries = not duty.precious or distance(knowledge.grid, me.spot, goal) <= 3
        return
    lead = route_cost(knowledge.terrain, leader.stats.moves, leader.spot, goal)
    lead -= route_cost(knowledge.terrain, leader.stats.moves, me.spot, goal)
    ahead = lead > _VANGUARD * leader.stats.actions[codes.MOVE].ap
    _post(duty, me.spot if ahead else goal, 0, codes.NEVER, b"escorting its leader")


def _berth(turn: Decision) -> int:
    """The middle of its objective's place or, if it cannot step there, the nearest spot it can."""
    me, knowledge, side = turn.me, turn.knowledge, turn.view.bout.side
    best, least = side.goal, 1e18
    if can_enter(knowledge, me.stats, best):
        return best
    for spot in side.place:
        lot: int = mix(turn.view.seed, lottery_number(knowledge.grid, spot)) & 1023
        squared = distance_squared(knowledge.grid, me.spot, spot) + lot * 1e-6
        if squared < least and can_enter(knowledge, me.stats, spot):
            best, least = spot, squared
    return best
