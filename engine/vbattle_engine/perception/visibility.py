# build: core
"""Visibility: who sees whom, updated incrementally from the warriors that have moved.

Sight is symmetric, so the enemies that a mover newly sees, or no longer sees, are the only ones
for whom anything differs. The rest need not look.
"""

from vbattle_core.language import inline, lowest_bit
from vbattle_engine.event_log import add_warrior_event, report_terrain
from vbattle_engine.perception.delay import set_alarm
from vbattle_engine.rules.warriors import mark_changed, mark_moved, wake
from vbattle_engine.state import BattleRecord, WarriorState, knowledge_of
from vbattle_schemas import codes
from vbattle_world.hexgrid.line_of_sight import ONE, sees
from vbattle_world.hexgrid.occupancy import (
    anyone_in_sight,
    plane_of,
    team_sees,
    warriors_only_in_sight_of,
)
from vbattle_world.hexgrid.terrain import TerrainGrid, changed_terrain, copied_terrain, differs_at


def update_sight(battle: BattleRecord) -> None:
    """After any move or change of terrain, find who is in sight and wake those who wait for it."""
    before = battle.former_terrain if battle.terrain_changed else battle.truth.terrain
    battle.aims_stale = False
    if battle.rules.tracks_contact or battle.waits_until > battle.tick:
        _follow_moves(battle, before)
    clear_moves(battle)
    for word in range(len(battle.affected)):
        bits = battle.affected[word]
        battle.affected[word] = 0
        while bits:
            _update_contact(battle, battle.warriors[(word << 6) + lowest_bit(bits)])
            bits &= bits - 1
    if battle.rules.fog:
        if battle.aims_stale:
            _review_aims(battle)
        for spot in battle.truth.terrain.changed:
            _reveal_cell(battle, spot)


def clear_moves(battle: BattleRecord) -> None:
    """Take the field as it stands for what everyone last saw."""
    for seat in battle.moved:
        warrior = battle.warriors[seat]
        warrior.former_spot = warrior.fighter.spot if warrior.fighter.seen else codes.NO_CELL
        warrior.moved = False
    battle.moved.clear()
    if battle.terrain_changed:
        battle.former_terrain = copied_terrain(battle.buffers.former_terrain, battle.truth.terrain)
    battle.needs_sight_update = battle.terrain_changed = False


def _follow_moves(battle: BattleRecord, before: TerrainGrid) -> None:
    for warrior in battle.warriors[: len(battle.warriors) if battle.terrain_changed else 0]:
        if warrior.fighter.seen:
            mark_moved(battle, warrior)
    for seat in battle.moved:
        battle.warriors[seat].had_contact = battle.warriors[seat].seen_enemy != codes.NOBODY
    for seat in battle.moved:
        warrior = battle.warriors[seat]
        # Of two teams, only its watchers can be left with no enemy in sight.
        is_missed: bool = warrior.had_contact if battle.scenario.teams > 2 else warrior.watchers > 0
        if battle.rules.tracks_contact and is_missed and warrior.former_spot != codes.NO_CELL:
            _update_lost_sight(battle, warrior, before)
        if warrior.fighter.seen:
            _update_gained_sight(battle, warrior, before)


def _update_lost_sight(battle: BattleRecord, warrior: WarriorState, before: TerrainGrid) -> None:
    """Update the enemies who have lost sight of a warrior that has moved or died."""
    truth, me, scenario = battle.truth, warrior.fighter, battle.scenario
    spot = me.spot if me.seen else codes.NO_CELL
    plane = plane_of(truth.occupancy, me.team, codes.AT_ENEMY)
    found = warriors_only_in_sight_of(
        truth.occupancy,
        before,
        warrior.former_spot,
        truth.terrain,
        spot,
        plane,
        scenario.sight,
        scenario.found,
    )
    for seat in found:
        _mark_affected(battle, seat)
        if battle.warriors[seat].seen_enemy == me.id:
            _find_seen_enemy(battle, battle.warriors[seat])


def _update_gained_sight(battle: BattleRecord, warrior: WarriorState, before: TerrainGrid) -> None:
    """Update the enemies into whose sight a warrior has come."""
    truth, me, scenario = battle.truth, warrior.fighter, battle.scenario
    if battle.rules.tracks_contact:
        _mark_affected(battle, me.id)
        _find_seen_enemy(battle, warrior)
        if warrior.seen_enemy == codes.NOBODY:
            return
    plane = plane_of(truth.occupancy, me.team, codes.AT_ENEMY)
    found = warriors_only_in_sight_of(
        truth.occupancy,
        truth.terrain,
        me.spot,
        before,
        warrior.former_spot,
        plane,
        scenario.sight,
        scenario.found,
    )
    for seat in found:
        other = battle.warriors[seat]
        _mark_affected(battle, seat)
        other.alerted = True
        if other.seen_enemy == codes.NOBODY:
            _set_seen_enemy(battle, other, me.id)


def _find_seen_enemy(battle: BattleRecord, warrior: WarriorState) -> None:
    """Find any enemy that a warrior sees. Most often it still sees the last one."""
    truth, me, sight = battle.truth, warrior.fighter, battle.scenario.sight
    if warrior.seen_enemy != codes.NOBODY:
        last = truth.fighters[warrior.seen_enemy]
        if last.seen and sees(truth.terrain, me.spot, last.spot, sight):
            return
    plane = plane_of(truth.occupancy, me.team, codes.AT_ENEMY)
    seat = anyone_in_sight(truth.occupancy, truth.terrain, me.spot, plane, sight)
    _set_seen_enemy(battle, warrior, seat)


@inline
def _set_seen_enemy(battle: BattleRecord, warrior: WarriorState, seat: int) -> None:
    if warrior.seen_enemy != codes.NOBODY:
        battle.warriors[warrior.seen_enemy].watchers -= 1
    if seat != codes.NOBODY:
        battle.warriors[seat].watchers += 1
    warrior.seen_enemy = seat


@inline
def _mark_affected(battle: BattleRecord, seat: int) -> None:
    battle.affected[seat >> 6] |= ONE << (seat & 63)


@inline
def _update_contact(battle: BattleRecord, warrior: WarriorState) -> None:
    rules, contact, alerted = battle.rules, warrior.seen_enemy != codes.NOBODY, warrior.alerted
    changed = contact != warrior.in_contact
    warrior.in_contact, warrior.alerted = contact, False
    if rules.fog and (changed or battle.scenario.teams > 2):
        _update_seen_by(battle, warrior)
    spotted = contact and changed
    if rules.delay and battle.tick:
        if spotted or alerted:
            set_alarm(battle, warrior, codes.ALERT_SPOTTED if spotted else 0, alerted)
        return
    warrior.spotted = warrior.spotted or spotted
    if alerted:
        wake(battle, warrior)


def _update_seen_by(battle: BattleRecord, warrior: WarriorState) -> None:
    """Find the sides that see a warrior: sight is symmetric, so just the teams that it sees."""
    seen_by = warrior.side.info.teammates
    if warrior.in_contact and battle.scenario.teams == 2:
        seen_by = battle.rules.everyone
    elif warrior.in_contact:
        for team in range(battle.scenario.teams):
            if _sees(battle, team, warrior.fighter.spot):
                seen_by |= battle.rules.team_sides[team]
    if seen_by != warrior.seen_by:
        warrior.seen_by, warrior.seen_by_changed_at = seen_by, battle.tick
        battle.aims_stale = battle.aims_stale or warrior.aimed_at_until > battle.tick
        mark_changed(battle, warrior)
        if battle.logging:
            add_warrior_event(battle, codes.SIGHT, warrior)


def _review_aims(battle: BattleRecord) -> None:
    """Republish each warrior whose target has come into an enemy's sight, or gone out of it."""
    for me in battle.truth.fighters:
        if (
            me.target != codes.NOBODY
            and battle.warriors[me.target].seen_by_changed_at == battle.tick
        ):
            mark_changed(battle, battle.warriors[me.id])


def _reveal_cell(battle: BattleRecord, spot: int) -> None:
    """Show a changed cell to each team that sees it, and did not know."""
    truth = battle.truth.terrain
    for team in range(battle.scenario.teams):
        known = knowledge_of(battle, team)
        if differs_at(known.terrain, truth, spot) and _sees(battle, team, spot):
            kind, smoky = truth.kinds[spot], truth.smoky[spot]
            known.terrain = changed_terrain(known.terrain, known.own_terrain, spot, kind, smoky)
            report_terrain(battle, spot, battle.rules.team_sides[team])


def _sees(battle: BattleRecord, team: int, spot: int) -> bool:
    return team_sees(
        battle.truth.occupancy, battle.truth.terrain, spot, team, battle.scenario.sight
    )
