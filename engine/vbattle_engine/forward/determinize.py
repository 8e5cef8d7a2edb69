# build: core
"""Determinisation (determinization): a full battle state, made from what one faction knows."""

from vbattle_core.language import Bits
from vbattle_engine.perception.visibility import clear_moves
from vbattle_engine.rules.flood import flood_from, start_flood
from vbattle_engine.rules.referee import review_battle
from vbattle_engine.rules.reinforcements import drawn_stats
from vbattle_engine.rules.rewards import collect_reward
from vbattle_engine.rules.terrain_effects import schedule_terrain
from vbattle_engine.rules.warriors import count_death, enter, keep_busy, release, start_recovery
from vbattle_engine.state import BattleRecord, WarriorState
from vbattle_engine.tick import advance, ask_for_orders, conclude, move_clock, start_battle
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import copied_terrain
from vbattle_world.rng import mix
from vbattle_world.setup.warrior_stats import WarriorStats
from vbattle_world.views.knowledge import FighterRecord, Knowledge, can_enter, copy_fighter
from vbattle_world.views.records import ViewRecord, open_bout


def determinize(model: BattleRecord, view: ViewRecord, seed: Bits) -> None:
    """Turn a blank battle into the one that a view knows of, and play on to its first requests.

    An enemy out of sight is where it was last seen, or else in the middle of its side's zone.
    """
    start_battle(model, seed, False)
    for bout in model.viewpoints.bouts:
        open_bout(model.viewpoints, bout, view.bout.number, mix(seed, bout.index), False)
    _copy_field(model, view.knowledge)
    model.sides[view.bout.side.side].held_since = view.bout.held_since
    for warrior in model.warriors:
        collect_reward(model, warrior)  # Rewards count from now.
    _resume(model)
    if not len(model.asked):
        advance(model, codes.NEVER)


def _copy_field(model: BattleRecord, knowledge: Knowledge) -> None:
    truth = model.truth
    model.tick = knowledge.tick
    if truth.has_map:
        truth.terrain = copied_terrain(truth.own_terrain, knowledge.terrain)
        model.terrain_changed = True
    # Those in sight go first, since only their cells are certain.
    for fighter in knowledge.fighters:
        if fighter.seen:
            _copy_warrior(model, model.warriors[fighter.id], fighter)
    for fighter in knowledge.fighters:
        warrior = model.warriors[fighter.id]
        if fighter.known and fighter.hp <= 0:
            _add_dead(model, warrior, fighter)
        elif fighter.known and not fighter.seen:
            _copy_warrior(model, warrior, fighter)
        elif not fighter.known and not knowledge.scenario.actors[fighter.id].reserve:
            home = warrior.side.info.home
            spot = model.rules.middle if truth.has_map and home == codes.NO_CELL else home
            _enter_near(model, warrior, drawn_stats(model, warrior), spot)


def _resume(model: BattleRecord) -> None:
    """Go on from a state that was set directly. Nothing in it wakes anyone."""
    model.has_begun = True
    move_clock(model, model.tick)
    for seat in model.freed:
        release(model, model.warriors[seat])
    schedule_terrain(model)
    clear_moves(model)
    review_battle(model)
    if model.over:
        conclude(model)
    else:
        ask_for_orders(model)


def _copy_warrior(model: BattleRecord, warrior: WarriorState, known: FighterRecord) -> None:
    if not _enter_near(model, warrior, known.stats, known.spot):
        return
    me = warrior.fighter
    me.hp, me.ep, me.states = known.hp, known.ep, known.states
    me.modifier, me.modifier_until = known.modifier, known.modifier_until
    if known.due <= model.tick or me.spot != known.spot:
        return
    verb = known.verb
    if verb == codes.RECOVERING:
        start_recovery(model, warrior, me.stats.actions[known.last_verb], known.since)
        return
    aim = me.stats.actions[max(verb, codes.WAIT)].aim
    if known.target == codes.NOBODY and aim in (codes.AT_ENEMY, codes.AT_ALLY):
        verb = codes.WAIT  # Its target is hidden, so all that is known is that it is busy.
    me.target, me.aim = known.target, known.aim
    keep_busy(model, warrior, verb, known.due)
    me.since = known.since


def _add_dead(model: BattleRecord, warrior: WarriorState, known: FighterRecord) -> None:
    copy_fighter(warrior.fighter, known)
    warrior.entered_at, warrior.seen_by = model.tick, model.rules.everyone
    count_death(model, warrior)


def _enter_near(model: BattleRecord, warrior: WarriorState, stats: WarriorStats, spot: int) -> bool:
    """Put a warrior on a spot, or on the nearest that is free. With none, it stays out."""
    if model.truth.has_map and not can_enter(model.truth, stats, spot):
        spot = _nearest_free(model, stats, spot)
        if spot == codes.NO_CELL:
            return False
    enter(model, warrior, stats, spot, model.tick)
    return True


def _nearest_free(model: BattleRecord, stats: WarriorStats, start: int) -> int:
    rules, index = model.rules, 0
    start_flood(rules, start)
    while index < len(rules.queue):
        if can_enter(model.truth, stats, rules.queue[index]):
            return rules.queue[index]
        flood_from(rules, rules.queue[index])
        index += 1
    return codes.NO_CELL
