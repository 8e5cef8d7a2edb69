# build: core
"""A warrior's assignment, as it follows from its task or else from its side's objective."""

from vbattle_core.language import Text, inline
from vbattle_minds.tactics.state import Decision, WarriorAssignment, tie_rank
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance, distance_squared, tie_break_number
from vbattle_world.hexgrid.pathfinding import route_cost
from vbattle_world.views.knowledge import can_enter, distance_between, occupant
from vbattle_world.views.tasks import TaskRecord, has_work_at

_GARRISON_LEASH = 4  # How far defenders go from what they guard.
_VANGUARD_STEPS = 4  # How many steps an escort walks ahead of its leader.


@inline
def read_assignment(decision: Decision) -> None:
    """Fill in the decision's assignment. A warrior that is only to kill has no anchor."""
    assignment, objective = decision.assignment, decision.view.bout.side.objective
    task = decision.view.task
    _assign(assignment, codes.NO_CELL, 0, codes.NEVER, b"advancing")
    assignment.hurries = assignment.seeks_cover = False
    guarded = objective in (codes.GOAL_ESCORT, codes.GOAL_PROTECT)
    assignment.is_vital = guarded and decision.me.leader and decision.cache.combatants > 0
    ordered = task is not None and _read_task(decision, task)
    if not ordered and objective != codes.GOAL_KILL:
        _read_objective(decision)


@inline
def _assign(
    assignment: WarriorAssignment, anchor: int, spread: int, leash: int, reason: Text
) -> None:
    assignment.anchor, assignment.spread = anchor, spread
    assignment.leash, assignment.reason = leash, reason


def _read_task(decision: Decision, task: TaskRecord) -> bool:
    """Assign the warrior by its task. Returns False if that leaves it to its own judgement."""
    assignment, waypoint = decision.assignment, decision.view.waypoint
    done = decision.view.task_done
    # A route comes before a target, up to its last waypoint.
    if task.target != codes.NOBODY and waypoint == task.last:
        return _read_target(decision, task)
    if waypoint == codes.NO_CELL:
        return False
    if task.kind in (codes.TASK_ATTACK, codes.TASK_SUPPORT):
        if not done:
            _assign(assignment, waypoint, task.spread, codes.NEVER, b"attacking, as ordered")
        return not done
    if task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE):
        _stand_by(decision, task)
        return True
    if task.kind == codes.TASK_HOLD:
        _assign(assignment, waypoint, task.spread, task.spread + 1, b"holding, as ordered")
    elif task.kind == codes.TASK_COVER:
        _assign(assignment, waypoint, task.spread + 1, 0, b"taking cover, as ordered")
        assignment.seeks_cover = True
    else:
        reason: Text = b"moving, as ordered" if task.kind == codes.TASK_MOVE else b"withdrawing"
        _assign(assignment, waypoint, task.spread, task.spread, reason)
        assignment.hurries = not done
    if not done:
        assignment.spread = task.spread
    return True


def _read_target(decision: Decision, task: TaskRecord) -> bool:
    """Assign a warrior to support or attack another. Returns False if that one is out of sight."""
    assignment, other = decision.assignment, decision.knowledge.fighters[task.target]
    if task.kind == codes.TASK_SUPPORT and other.seen:
        _assign(assignment, other.spot, task.spread + 1, task.spread + 3, b"supporting, as ordered")
    elif other.seen:
        _assign(assignment, other.spot, 1, 0, b"going for its target, as ordered")
        steps = distance_between(decision.knowledge, decision.me, other)
        assignment.hurries = steps > decision.knowledge.scenario.radius
    return other.seen


def _stand_by(decision: Decision, task: TaskRecord) -> None:
    """Follow the route of a breach or a screen, but leave room for those who do the work."""
    waypoint = decision.view.waypoint
    at_work = waypoint == task.last or has_work_at(task, decision.knowledge.terrain, waypoint)
    spread = task.spread + (2 if at_work else 0)
    _assign(decision.assignment, waypoint, spread, spread + 1, b"standing by, as ordered")
    decision.assignment.hurries = not at_work


def _read_objective(decision: Decision) -> None:
    assignment, side = decision.assignment, decision.view.bout.side
    if side.objective == codes.GOAL_REACH:
        assignment.hurries = not decision.cache.in_place[decision.me.spot]
        goal = _goal_spot(decision) if assignment.hurries else side.goal
        _assign(assignment, goal, 0, 0, b"making for its goal")
    elif side.objective in (codes.GOAL_HOLD, codes.GOAL_DEFEND):
        _read_garrison(decision)
    elif side.objective == codes.GOAL_ESCORT:
        _read_escort(decision)
    elif side.objective == codes.GOAL_SURVIVE or assignment.is_vital:
        leash = 0 if assignment.is_vital else _GARRISON_LEASH
        _assign(assignment, side.home, 2, leash, b"keeping safe")
        assignment.seeks_cover = True
    elif side.ticks != codes.NEVER:
        leader = decision.knowledge.fighters[side.leader]
        _assign(assignment, leader.spot, 2, _GARRISON_LEASH, b"guarding its leader")


def _read_garrison(decision: Decision) -> None:
    """Assign one warrior to stand on the objective, and the rest to fight around it."""
    me, knowledge, side = decision.me, decision.knowledge, decision.view.bout.side
    holder = occupant(knowledge, side.goal)
    vacant = holder == codes.NOBODY and distance(knowledge.grid, me.spot, side.goal) <= 2
    if holder == me.id or vacant:
        _assign(decision.assignment, side.goal, 0, 0, b"standing on its objective")
    else:
        is_held = holder != codes.NOBODY and knowledge.fighters[holder].team == me.team
        leash = _GARRISON_LEASH if side.objective == codes.GOAL_DEFEND else codes.NEVER
        spread = 2 if is_held else 0
        _assign(decision.assignment, side.goal, spread, leash, b"playing its objective")


def _read_escort(decision: Decision) -> None:
    me, knowledge = decision.me, decision.knowledge
    assignment, goal = decision.assignment, decision.view.bout.side.goal
    leader = knowledge.fighters[decision.view.bout.side.leader]
    if me is leader or not leader.known:
        _assign(assignment, _goal_spot(decision), 0, 0, b"making for its goal")
        assignment.hurries = not assignment.is_vital or distance(knowledge.grid, me.spot, goal) <= 3
        return
    lead_ticks = route_cost(knowledge.terrain, leader.stats.moves, leader.spot, goal)
    lead_ticks -= route_cost(knowledge.terrain, leader.stats.moves, me.spot, goal)
    ahead = lead_ticks > _VANGUARD_STEPS * leader.stats.actions[codes.MOVE].ap
    _assign(assignment, me.spot if ahead else goal, 0, codes.NEVER, b"escorting its leader")


def _goal_spot(decision: Decision) -> int:
    """The middle of the objective's place or, if that is blocked, the nearest free spot in it."""
    me, knowledge, side = decision.me, decision.knowledge, decision.view.bout.side
    best, least = side.goal, 1e18
    if can_enter(knowledge, me.stats, best):
        return best
    for spot in side.place:
        rank = tie_rank(decision.view.seed, tie_break_number(knowledge.grid, spot))
        squared = distance_squared(knowledge.grid, me.spot, spot) + rank * 1e-6
        if squared < least and can_enter(knowledge, me.stats, spot):
            best, least = spot, squared
    return best
