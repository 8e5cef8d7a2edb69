# build: core
"""Attacks, and the damage that they do."""

from vbattle_core.language import Long, Record, inline, on_stack
from vbattle_engine.event_log import (
    add_action_event,
    add_event,
    add_warrior_event,
    report_stun,
    update_digest,
)
from vbattle_engine.rules.warriors import (
    keep_busy,
    mark_changed,
    mark_struck,
    release,
    remove,
    roll_for,
    wake,
)
from vbattle_engine.state import BattleRecord, WarriorState
from vbattle_schemas import codes, columns
from vbattle_world.fixed_point import scale
from vbattle_world.hexgrid.grid import distance
from vbattle_world.hexgrid.line_of_sight import sees
from vbattle_world.hexgrid.terrain import HEIGHT_BONUS, levels_above, terrain_at
from vbattle_world.setup.warrior_stats import Action
from vbattle_world.views.knowledge import FighterRecord, declared_action, modifier_at

_LOWEST_EP = -1_000_000_000
_NOT_ROLLED = -1


class AttackResult(Record):
    """The result of one attack. A roll that was not made, and its chance, are _NOT_ROLLED."""

    outcome: int
    chance: int
    roll: int
    block_chance: int
    block_roll: int
    hp_damage: int
    ep_damage: int
    stun: int


@inline
def still_reaches(
    battle: BattleRecord, me: FighterRecord, action: Action, target: FighterRecord
) -> bool:
    """Whether an action still reaches the warrior that it was declared against."""
    if target.hp <= 0 or not battle.truth.has_map or target is me:
        return target.hp > 0
    steps = distance(battle.truth.grid, me.spot, target.spot)
    if action.kind == codes.OFFENSIVE and action.far == 1:
        return steps <= 2
    return steps >= action.near and sees(battle.truth.terrain, me.spot, target.spot, action.far)


@inline
def ep_cost(battle: BattleRecord, me: FighterRecord, action: Action) -> int:
    """The EP that an action costs where it is made, or that a move costs where it leads."""
    if not battle.truth.has_map:
        return action.cost
    spot = me.aim if action.verb == codes.MOVE else me.spot
    return scale(action.cost, terrain_at(battle.truth.terrain, spot).exhaustion)


def resolve_attack(battle: BattleRecord, warrior: WarriorState, attack: Action) -> None:
    """Roll an attack. Its damage lands later, so the state stays as the tick found it."""
    me, target = warrior.fighter, battle.warriors[warrior.fighter.target]
    result = on_stack(AttackResult)
    result.outcome = codes.OUT_OF_REACH
    result.chance = result.roll = result.block_chance = result.block_roll = _NOT_ROLLED
    result.hp_damage = result.ep_damage = result.stun = 0
    if still_reaches(battle, me, attack, target.fighter):
        result.chance = _hit_chance(battle, warrior, attack, target)
        result.roll = roll_for(battle, me.id, codes.ROLL_HIT)
        result.outcome = codes.MISSED
        if result.roll < result.chance:
            _hit(battle, me, attack, target.fighter, result)
        _add_hit(battle, warrior, target, result)
        if battle.counted_team != codes.NOBODY and result.chance > 0:
            _count_excess(battle, me, attack, target.fighter, result)
    if battle.logging:
        _report_attack(battle, warrior, target, result)


def land_damage(battle: BattleRecord, warrior: WarriorState) -> None:
    """Apply the sum of all that struck a warrior on this tick, which may kill or stun it."""
    me = warrior.fighter
    if warrior.hp_loss or warrior.ep_loss:
        lost = min(warrior.hp_loss, me.hp)
        me.hp -= lost
        me.ep = max(me.ep - warrior.ep_loss, _LOWEST_EP)
        warrior.taken += lost
        if me.leader:
            warrior.side.leader_damage += lost
        mark_changed(battle, warrior)
        update_digest(battle, me.hp, me.ep)
        if battle.logging:
            row = add_warrior_event(battle, codes.DAMAGE, warrior)
            row[columns.DAMAGE_HP], row[columns.DAMAGE_EP] = me.hp, me.ep
    if me.hp <= 0:
        _kill(battle, warrior)
    elif warrior.stun:
        _stun(battle, warrior)
    elif me.verb == codes.WAIT:
        wake(battle, warrior)
    clear_hits(warrior)


@inline
def clear_hits(warrior: WarriorState) -> None:
    """Forget what has struck a warrior on this tick."""
    warrior.struck = False
    warrior.hp_loss = warrior.ep_loss = warrior.stun = warrior.hardest_hit = 0
    warrior.attacker = codes.NOBODY


@inline
def _hit_chance(
    battle: BattleRecord, warrior: WarriorState, attack: Action, target: WarriorState
) -> int:
    me, modifier = warrior.fighter, modifier_at(warrior.fighter, battle.tick)
    modifier_factor: Long = codes.WHOLE if modifier is None else modifier.modifier_hit
    footing = cover = height = codes.WHOLE
    if battle.truth.has_map:
        here = terrain_at(battle.truth.terrain, me.spot)
        there = terrain_at(battle.truth.terrain, target.fighter.spot)
        footing, cover = here.footing, there.exposure
        height += HEIGHT_BONUS * levels_above(here, there)
    if footing == cover == height == modifier_factor == codes.WHOLE:
        return attack.chance
    if battle.logging:
        seen_by = warrior.seen_by & target.seen_by
        row = add_event(battle, codes.ODDS, seen_by, me.id, me.target, me.verb, codes.NO_CELL)
        row[columns.ODDS_BASE], row[columns.ODDS_FOOTING] = attack.chance, footing
        row[columns.ODDS_COVER], row[columns.ODDS_HEIGHT] = cover, height
        row[columns.ODDS_BOOST] = modifier_factor
    chance = scale(scale(scale(scale(attack.chance, footing), cover), height), modifier_factor)
    return min(chance, codes.WHOLE)


@inline
def _hit(
    battle: BattleRecord,
    me: FighterRecord,
    attack: Action,
    target: FighterRecord,
    result: AttackResult,
) -> None:
    """Fill in the result of an attack that has hit, unless its target blocks it."""
    result.outcome = codes.HIT
    result.hp_damage, result.ep_damage, result.stun = (
        attack.hp_damage,
        attack.ep_damage,
        attack.stun,
    )
    modifier, defence = modifier_at(me, battle.tick), declared_action(target)
    if modifier is not None:
        result.hp_damage = scale(result.hp_damage, modifier.modifier_damage)
    if defence is None or defence.kind != codes.DEFENSIVE:
        return
    result.block_chance = _block_chance(battle, target, defence)
    result.block_roll = roll_for(battle, me.id, codes.ROLL_BLOCK)
    if result.block_roll < result.block_chance:
        result.outcome = codes.BLOCKED
        result.hp_damage = scale(result.hp_damage, defence.passes)
        result.ep_damage = scale(result.ep_damage, defence.passes)
        result.stun = scale(result.stun, defence.stun_passes)


def _block_chance(battle: BattleRecord, target: FighterRecord, defence: Action) -> int:
    chance: Long = defence.chance
    if battle.truth.has_map:
        chance = scale(chance, terrain_at(battle.truth.terrain, target.spot).footing)
    modifier = modifier_at(target, battle.tick)
    return chance if modifier is None else min(scale(chance, modifier.modifier_block), codes.WHOLE)


@inline
def _add_hit(
    battle: BattleRecord, warrior: WarriorState, target: WarriorState, result: AttackResult
) -> None:
    """Add an attack to its target's losses. The hardest hit earns the kill; a roll breaks ties."""
    seat = warrior.fighter.id
    target.hp_loss += result.hp_damage
    target.ep_loss += result.ep_damage
    target.stun = max(target.stun, result.stun)
    warrior.dealt += min(result.hp_damage, target.fighter.hp)
    mark_struck(battle, target)
    is_hardest = target.attacker == codes.NOBODY or result.hp_damage > target.hardest_hit
    if not is_hardest and result.hp_damage == target.hardest_hit:
        tie_key = roll_for(battle, seat, codes.ROLL_LOT)
        is_hardest = tie_key > roll_for(battle, target.attacker, codes.ROLL_LOT)
    if is_hardest:
        target.attacker, target.hardest_hit = seat, result.hp_damage


def _count_excess(
    battle: BattleRecord,
    me: FighterRecord,
    attack: Action,
    target: FighterRecord,
    result: AttackResult,
) -> None:
    """Count the damage beyond the expected. Modifiers of damage and blocking count as excess."""
    expected = attack.hp_damage * (result.chance / codes.WHOLE)
    defence = declared_action(target)
    if defence is not None and defence.kind == codes.DEFENSIVE:
        expected *= 1 - defence.chance / codes.WHOLE * (1 - defence.passes / codes.WHOLE)
    excess = result.hp_damage - expected
    battle.excess_damage += excess if me.team == battle.counted_team else -excess


def _report_attack(
    battle: BattleRecord, warrior: WarriorState, target: WarriorState, result: AttackResult
) -> None:
    # An attack that never gets there is noticed only by those who see both ends of it.
    seen_by = target.seen_by & (warrior.seen_by if result.outcome == codes.OUT_OF_REACH else -1)
    seen_by |= warrior.side.info.teammates
    me = warrior.fighter
    row = add_event(battle, codes.ATTACK, seen_by, me.id, me.target, me.verb, target.fighter.spot)
    row[columns.ATTACK_OUTCOME], row[columns.ATTACK_STUN] = result.outcome, result.stun
    row[columns.ATTACK_CHANCE], row[columns.ATTACK_ROLL] = result.chance, result.roll
    row[columns.ATTACK_BLOCK_CHANCE] = result.block_chance
    row[columns.ATTACK_BLOCK_ROLL] = result.block_roll
    row[columns.ATTACK_HP_DAMAGE], row[columns.ATTACK_EP_DAMAGE] = (
        result.hp_damage,
        result.ep_damage,
    )


def _kill(battle: BattleRecord, warrior: WarriorState) -> None:
    killer = warrior.attacker if warrior.hardest_hit else codes.NOBODY
    if killer != codes.NOBODY:
        battle.warriors[killer].kills += 1
    remove(battle, warrior, killer)


def _stun(battle: BattleRecord, warrior: WarriorState) -> None:
    me, until = warrior.fighter, battle.tick + warrior.stun
    action = declared_action(me)
    if action is not None:
        if action.kind == codes.DEFENSIVE:
            me.ep -= ep_cost(battle, me, action)
        if battle.logging:
            row = add_action_event(battle, codes.CANCEL, warrior)
            row[columns.CANCEL_EP] = me.ep
    elif me.verb <= codes.STUNNED:  # A stun shortens neither another nor a recovery.
        until = max(until, me.due)
    release(battle, warrior)
    keep_busy(battle, warrior, codes.STUNNED, until)
    update_digest(battle, me.id, until)
    report_stun(battle, warrior)
