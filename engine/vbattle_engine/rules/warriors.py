# build: core
"""The few changes to a warrior that several rules make."""

from vbattle_core.language import inline
from vbattle_engine.event_log import (
    digest_cell,
    report_completion,
    report_death,
    report_presence,
    report_recovery,
    update_digest,
)
from vbattle_engine.state import BattleRecord, WarriorState
from vbattle_schemas import codes
from vbattle_world.hexgrid.occupancy import occupy, vacate
from vbattle_world.rng import roll
from vbattle_world.setup.warrior_stats import Action, WarriorStats


@inline
def roll_for(battle: BattleRecord, seat: int, purpose: int) -> int:
    return roll(battle.dice, battle.tick, seat, purpose)


@inline
def touch(battle: BattleRecord, warrior: WarriorState) -> None:
    """Note that it has changed, if there are copies of it to bring up to date."""
    if battle.rules.copies and not warrior.changed:
        warrior.changed = True
        battle.changed.append(warrior.fighter.id)


@inline
def keep_busy(battle: BattleRecord, warrior: WarriorState, verb: int, due: int) -> None:
    """With an action, or stunned or recovering, until a tick."""
    me = warrior.fighter
    me.verb, me.since, me.due = verb, battle.tick, due
    battle.dues[me.id] = due
    battle.waits_until = max(battle.waits_until, due if verb == codes.WAIT else 0)
    touch(battle, warrior)


@inline
def release(battle: BattleRecord, warrior: WarriorState) -> None:
    me = warrior.fighter
    me.target = codes.NOBODY
    me.aim = warrior.goal = codes.NO_CELL
    me.verb = codes.FREE
    me.since = me.due = battle.tick
    battle.dues[me.id] = codes.NEVER
    touch(battle, warrior)


def start_recovery(battle: BattleRecord, warrior: WarriorState, action: Action, since: int) -> None:
    """Keep a warrior from starting anything, after an action that it completed on a tick."""
    keep_busy(battle, warrior, codes.RECOVERING, since + action.recovery)
    warrior.fighter.last_verb, warrior.fighter.since = action.verb, since
    in_time = len(action.cancel_into) > 0 and battle.tick <= since + action.window_end
    warrior.next_request_tick = since + action.window_start if in_time else codes.NEVER
    report_recovery(battle, warrior)


@inline
def is_waiting(battle: BattleRecord, warrior: WarriorState) -> bool:
    return warrior.fighter.verb == codes.WAIT and warrior.fighter.due > battle.tick


def wake(battle: BattleRecord, warrior: WarriorState) -> None:
    """Cut a wait short, so that the warrior decides on this tick."""
    if is_waiting(battle, warrior):
        report_completion(battle, warrior, codes.INTERRUPTED)
        release(battle, warrior)
        battle.freed.append(warrior.fighter.id)


@inline
def strike(battle: BattleRecord, warrior: WarriorState) -> None:
    if not warrior.struck:
        warrior.struck = True
        battle.struck.append(warrior.fighter.id)


def note_move(battle: BattleRecord, warrior: WarriorState) -> None:
    """It has moved, come or gone, so what it sees and who sees it must be worked out again."""
    battle.needs_sight_update = True
    if not warrior.moved:
        warrior.moved = True
        battle.moved.append(warrior.fighter.id)


def move_to(battle: BattleRecord, warrior: WarriorState, spot: int) -> None:
    me = warrior.fighter
    vacate(battle.truth.occupancy, me.id, me.team, me.spot)
    occupy(battle.truth.occupancy, me.id, me.team, spot)
    me.spot = spot
    note_move(battle, warrior)


def enter(
    battle: BattleRecord, warrior: WarriorState, stats: WarriorStats, spot: int, due: int
) -> None:
    """Put a warrior on the field, to make its first decision at tick `due`."""
    me = warrior.fighter
    me.stats, me.hp, me.ep, me.states, me.spot = stats, stats.hp, stats.ep, stats.states, spot
    me.known = me.seen = True
    warrior.entered_at = battle.tick
    warrior.seen_by = warrior.side.info.teammates if battle.rules.fog else battle.rules.everyone
    warrior.side.living += 1
    keep_busy(battle, warrior, codes.FREE, due)
    update_digest(battle, me.id, stats.hp)
    if battle.truth.has_map:
        occupy(battle.truth.occupancy, me.id, me.team, spot)
        note_move(battle, warrior)
        digest_cell(battle, spot)
    report_presence(battle, warrior)


def remove(battle: BattleRecord, warrior: WarriorState, killer: int) -> None:
    """Take a warrior off the field, dead."""
    me = warrior.fighter
    me.hp, me.seen = 0, False
    warrior.side.living -= 1
    count_death(battle, warrior)
    battle.needs_referee = True
    release(battle, warrior)
    if battle.truth.has_map:
        vacate(battle.truth.occupancy, me.id, me.team, me.spot)
        note_move(battle, warrior)
    report_death(battle, warrior, killer)


def count_death(battle: BattleRecord, warrior: WarriorState) -> None:
    warrior.fell_at = battle.tick
    warrior.side.deaths += 1
    if warrior.fighter.leader:
        warrior.side.leader_fell_at = battle.tick
