# build: core
"""How a tactical mind decides for a warrior.

It gets out of danger, or else acts on what is in reach, or else moves, or else rests. Each
function that returns a truth value says whether it has left an order in the view.
"""

from typing import cast

from vbattle_core.language import Text, inline, on_stack
from vbattle_minds.tactics.action_choice import find_action
from vbattle_minds.tactics.assignment import read_duty
from vbattle_minds.tactics.flow_field import FlowField, mean_steps, steps_at
from vbattle_minds.tactics.movement import (
    close_in,
    follow_trail,
    give_ground,
    is_hazard,
    step_anywhere,
    step_towards,
    take_better_ground,
)
from vbattle_minds.tactics.state import (
    Decision,
    Duty,
    Tactician,
    foes_near,
    has_foes_near,
)
from vbattle_minds.tactics.team_cache import (
    catch_up,
    kit_of,
    search_around,
    tally_attacks,
    trail_for,
)
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance, distance_squared
from vbattle_world.hexgrid.terrain import terrain_at
from vbattle_world.policy import Policy, choose, choose_wait
from vbattle_world.rng import draw_below, draw_fraction, mix
from vbattle_world.setup.warrior_stats import Action, way_through
from vbattle_world.views.knowledge import (
    distance_between,
    has_states_for,
    in_sight_of,
    next_step,
    step_ticks,
)
from vbattle_world.views.legality import refusal, targets
from vbattle_world.views.records import ViewRecord, tie_break
from vbattle_world.views.tasks import TaskRecord, has_work_at

_STANDOFF = 2  # How near healers and leaders let the enemy come.
_PATIENT_RANGE = 6
_MOST_HALTS = 4


def decide_tactically(policy: Policy, view: ViewRecord) -> bool:
    mind = cast(Tactician, policy.state)
    if catch_up(mind.cache) and (mind.foresight or mind.caution > 0):
        tally_attacks(mind.cache, mind.foresight)
    turn = on_stack(Decision)
    duty = on_stack(Duty)
    turn.mind, turn.cache, turn.duty, turn.lot = mind, mind.cache, duty, tie_break(view)
    turn.view, turn.knowledge, turn.me = view, view.knowledge, view.me
    turn.kit = kit_of(mind.cache, view.me)
    if not view.knowledge.has_map:
        return _act(turn) if find_action(turn) else _idle(turn)
    read_duty(turn)
    if _get_clear(turn):
        return True
    burning = is_hazard(turn, view.me.spot)
    if find_action(turn):
        if burning and _step(turn, close_in(turn, turn.kit.reach), b"leaving a hazard"):
            return True
        return _act(turn)
    if _manoeuvre(turn):
        return True
    must_leave = burning and not turn.cache.in_place[view.me.spot]
    return (must_leave and _step(turn, step_anywhere(turn), b"leaving a hazard")) or _idle(turn)


@inline
def _get_clear(turn: Decision) -> bool:
    """The moves that come before fighting."""
    task, duty = turn.view.task, turn.duty
    if (
        task is not None
        and task.kind in (codes.TASK_BREACH, codes.TASK_SMOKE)
        and _work(turn, task)
    ):
        return True
    if duty.hurries and _march(turn):
        return True
    if duty.precious:
        return _step(turn, give_ground(turn, _STANDOFF), b"keeping safe")
    if turn.mind.spacing and (turn.kit.shoots or turn.kit.nurses) and _can_slip_away(turn):
        return _step(turn, give_ground(turn, 1), b"keeping its distance")
    return False


def _work(turn: Decision, task: TaskRecord) -> bool:
    """Breach or lay smoke as ordered, or step towards doing so, if it has the means."""
    me, knowledge, spot, tool = turn.me, turn.knowledge, turn.view.waypoint, turn.kit.smoke
    if spot == codes.NO_CELL:
        return False
    if task.kind == codes.TASK_BREACH:
        tool = way_through(me.stats, terrain_at(knowledge.terrain, spot))
    if (
        tool is None
        or not has_states_for(me, tool)
        or not has_work_at(task, knowledge.terrain, spot)
    ):
        return False
    if refusal(knowledge, me, tool, codes.NOBODY, spot):
        step = next_step(knowledge, me, spot, mix(turn.lot, 0))
        return _step(turn, step, b"going to its work, as ordered")
    return _use(turn, tool, spot, b"at work, as ordered")


def _can_slip_away(turn: Decision) -> bool:
    """Whether it is beside enemies, and none would gain by following it."""
    me, foes = turn.me, foes_near(turn, turn.me.spot, 1)
    for seat in foes:
        foe = turn.knowledge.fighters[seat]
        quick = foe.stats.actions[codes.MOVE].ap <= me.stats.actions[codes.MOVE].ap
        if quick and foe.target in (me.id, codes.NOBODY):
            return False
    return len(foes) > 0


def _manoeuvre(turn: Decision) -> bool:
    me, cache, duty, kit = turn.me, turn.cache, turn.duty, turn.kit
    if kit.nurses and duty.leash:
        spot = _towards_patient(turn)
        if spot != codes.NO_CELL and _is_on_leash(turn, spot):
            return _step(turn, spot, b"going to the wounded")
    if duty.anchor == codes.NO_CELL:
        trail = trail_for(cache, me)
        return trail is not None and _hunt(turn, trail)
    steps = distance(turn.knowledge.grid, me.spot, duty.anchor)
    trail = trail_for(cache, me) if cache.contact and duty.leash else None
    if (
        trail is not None
        and steps <= duty.leash
        and steps_at(trail, me.spot) <= turn.mind.alert + kit.reach + 2
    ):
        return _hunt(turn, trail)
    if steps > duty.spread:
        return _march(turn)
    if turn.view.bout.side.objective == codes.GOAL_ESCORT and cache.in_place[me.spot]:
        return _step(turn, step_anywhere(turn), b"making way")
    if duty.hides or turn.mind.ground:
        return _step(
            turn, take_better_ground(turn, duty.anchor, duty.spread), b"taking better ground"
        )
    return False


def _hunt(turn: Decision, trail: FlowField) -> bool:
    me, cache, kit = turn.me, turn.cache, turn.kit
    close = steps_at(trail, me.spot) <= 8
    if close and not cache.contact:
        search_around(cache, me)
    if trail.costs[me.spot] == codes.NEVER:
        return _cast_about(turn)
    if kit.smoke is not None and turn.mind.ground and _lay_smoke(turn, kit.smoke):
        return True
    hangs_back = turn.mind.spacing and kit.nurses and cache.escorts > 0
    spot = codes.NO_CELL
    if cache.contact and not kit.shoots and not hangs_back and close:
        spot = close_in(turn, kit.reach)
    if spot == codes.NO_CELL:
        if turn.mind.cohesion and _is_ahead(turn, trail):
            return False
        spot = follow_trail(turn, trail)
    if spot == codes.NO_CELL and kit.shoots:
        spot = give_ground(turn, kit.near - 1)
    if spot == codes.NO_CELL or not _is_on_leash(turn, spot):
        return False
    if hangs_back and has_foes_near(turn, spot, _STANDOFF):
        return False
    return _step(turn, spot, b"closing in" if cache.contact else b"searching")


def _is_ahead(turn: Decision, trail: FlowField) -> bool:
    """Whether it should let the rest catch up, which it will not do under attack."""
    view, steps = turn.view, steps_at(trail, turn.me.spot)
    if steps <= 4 or turn.cache.doom[view.id] > 0 or turn.duty.anchor != codes.NO_CELL:
        return False
    ahead = steps < mean_steps(trail) - (0 if turn.kit.shoots else 2)
    # It counts its halts from 2, since the rest may have orders that keep them from ever coming.
    view.steps = view.steps + 1 if ahead and view.steps <= _MOST_HALTS else 1
    return view.steps > 1


def _cast_about(turn: Decision) -> bool:
    """No trail reaches it, so it gets as near as it can to an enemy, or wanders."""
    if not turn.cache.contact:  # All that can be reached has been searched, so it starts afresh.
        turn.cache.search_began = turn.knowledge.tick
    foes = foes_near(turn, turn.me.spot, turn.knowledge.scenario.sight)
    if not len(foes):
        return _step(turn, step_anywhere(turn), b"looking for a way")
    return _step(turn, step_towards(turn, turn.knowledge.fighters[foes[0]].spot), b"closing in")


def _towards_patient(turn: Decision) -> int:
    me, knowledge = turn.me, turn.knowledge
    far = min(_PATIENT_RANGE, knowledge.scenario.radius)
    spot, worst = codes.NO_CELL, 0.25
    friends = in_sight_of(knowledge, me.spot, codes.AT_ALLY, me.team, 2, far)
    for seat in friends:
        friend = knowledge.fighters[seat]
        if friend.hp < friend.stats.hp:
            lot: int = mix(turn.lot, seat) & 1023
            wound = 1 - friend.hp / friend.stats.hp + lot * 1e-9
            if wound > worst:
                spot, worst = friend.spot, wound
    if spot == codes.NO_CELL or not turn.cache.escorts:
        return codes.NO_CELL
    spot = step_towards(turn, spot)
    return codes.NO_CELL if spot == codes.NO_CELL or has_foes_near(turn, spot, 1) else spot


def _lay_smoke(turn: Decision, smoke: Action) -> bool:
    """Blind a shooter that is aiming at a friend from beyond the smoke's own reach."""
    me, knowledge, dice = turn.me, turn.knowledge, turn.view.dice
    if me.ep < 2 * smoke.cost or not has_states_for(me, smoke):
        return False
    shooters, shooter = 0, codes.NO_CELL
    foes = foes_near(turn, me.spot, knowledge.scenario.sight)
    for seat in foes:
        foe = knowledge.fighters[seat]
        if distance_between(knowledge, me, foe) <= 2:
            return False
        if kit_of(turn.cache, foe).shoots and foe.verb >= codes.FIRST_ACTION:
            shooters += 1
            if draw_below(dice, shooters) == 0:
                shooter = foe.spot
    if not shooters:
        return False
    best, least = codes.NO_CELL, 0.0
    spots = targets(knowledge, me, smoke)
    for spot in spots:
        squared = distance_squared(knowledge.grid, spot, shooter) + draw_fraction(dice)
        if best == codes.NO_CELL or squared < least:
            best, least = spot, squared
    if best == codes.NO_CELL or knowledge.terrain.smoky[best]:
        return False
    return _use(turn, smoke, best, b"laying smoke against shooters")


def _is_on_leash(turn: Decision, spot: int) -> bool:
    anchor = turn.duty.anchor
    return anchor == codes.NO_CELL or distance(turn.knowledge.grid, spot, anchor) <= turn.duty.leash


def _march(turn: Decision) -> bool:
    """A step of the way to its anchor, if there is one to take."""
    duty = turn.duty
    spot = next_step(turn.knowledge, turn.me, duty.anchor, mix(turn.lot, 0))
    is_wary = spot != codes.NO_CELL and duty.precious and not duty.hurries
    if is_wary and has_foes_near(turn, spot, _STANDOFF + 3):
        return False
    return _step(turn, spot, duty.reason)


def _step(turn: Decision, spot: int, reason: Text) -> bool:
    if spot == codes.NO_CELL:
        return False
    stats, knowledge = turn.me.stats, turn.knowledge
    ticks = step_ticks(knowledge, stats, spot)
    if ticks:
        turn.cache.claims[spot] = knowledge.tick + ticks
        return _use(turn, stats.actions[codes.MOVE], spot, reason)
    tool = way_through(stats, terrain_at(knowledge.terrain, spot))
    return tool is not None and _use(turn, tool, spot, b"clearing the way")


@inline
def _use(turn: Decision, action: Action, spot: int, reason: Text) -> bool:
    turn.mind.reason = reason
    return choose(turn.view, action.verb, codes.NOBODY, spot)


def _act(turn: Decision) -> bool:
    turn.mind.reason = b""
    return choose(turn.view, turn.action.verb, turn.target, codes.NO_CELL)


def _idle(turn: Decision) -> bool:
    stats = turn.me.stats
    if turn.me.ep <= stats.ep - stats.recover:
        return _use(turn, stats.actions[codes.REST], codes.NO_CELL, b"resting while it can")
    turn.mind.reason = b"standing its ground"
    return choose_wait(turn.view, stats.actions[codes.MOVE].ap)
