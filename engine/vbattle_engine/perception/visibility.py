# build: core
"""Whose view of the enemy has changed, worked out from the side of those who moved.

Sight is symmetric, so the enemies that a mover newly sees, or no longer sees, are the only ones
for whom anything differs. The rest need not look.
"""

from vbattle_core.language import inline, lowest_bit
from vbattle_engine.event_log import add_warrior_event, report_terrain
from vbattle_engine.perception.delay import set_alarm
from vbattle_engine.rules.warriors import note_move, touch, wake
from vbattle_engine.state import BattleRecord, WarriorState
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
    """After any move or change: see who is in sight, and wake those who wait for it."""
    before = battle.former_terrain if battle.terrain_changed else battle.truth.terrain
    battle.aims_stale = False
    if battle.rules.tracks_contact or battle.waits_until > battle.tick:
        _follow_moves(battle, before)
    settle_moves(battle)
    for word in range(len(battle.affected)):
        bits = battle.affected[word]
        battle.affected[word] = 0
        while bits:
            _take_notice(battle, battle.warriors[(word << 6) + lowest_bit(bits)])
            bits &= bits - 1
    if battle.rules.fog:
        if battle.aims_stale:
            _review_aims(battle)
        for spot in battle.truth.terrain.changed:
            _discover(battle, spot)


def settle_moves(battle: BattleRecord) -> None:
    """Take the field as it stands for what everyone last saw."""
    for seat in battle.moved:
        warrior = battle.warriors[seat]
        warrior.former_spot = warrior.fighter.spot if warrior.fighter.seen else codes.NO_CELL
        warrior.moved = False
    battle.moved.clear()
    if battle.terrain_changed:
        battle.former_terrain = copied_terrain(battle.extras.former_terrain, battle.truth.terrain)
    battle.needs_sight_update = battle.terrain_changed = False


def _follow_moves(battle: BattleRecord, before: TerrainGrid) -> None:
    for warrior in battle.warriors[: len(battle.warriors) if battle.terrain_changed else 0]:
        if warrior.fighter.seen:
            note_move(battle, warrior)
    for seat in battle.moved:
        battle.warriors[seat].saw_any = battle.warriors[seat].witness != codes.NOBODY
    for seat in battle.moved:
        warrior = battle.warriors[seat]
        # Of two teams, only those whose witness it is can be left with no enemy in sight.
        is_missed: bool = warrior.saw_any if battle.scenario.teams > 2 else warrior.witnessed > 0
        if battle.rules.tracks_contact and is_missed and warrior.former_spot != codes.NO_CELL:
            _leave(battle, warrior, before)
        if warrior.fighter.seen:
            _appear(battle, warrior, before)


def _leave(battle: BattleRecord, warrior: WarriorState, before: TerrainGrid) -> None:
    """Tell the enemies who have lost sight of it."""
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
        _affect(battle, seat)
        if battle.warriors[seat].witness == me.id:
            _find_witness(battle, battle.warriors[seat])


def _appear(battle: BattleRecord, warrior: WarriorState, before: TerrainGrid) -> None:
    """Tell the enemies into whose sight it has come."""
    truth, me, scenario = battle.truth, warrior.fighter, battle.scenario
    if battle.rules.tracks_contact:
        _affect(battle, me.id)
        _find_witness(battle, warrior)
        if warrior.witness == codes.NOBODY:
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
        _affect(battle, seat)
        other.alerted = True
        if other.witness == codes.NOBODY:
            _set_witness(battle, other, me.id)


def _find_witness(battle: BattleRecord, warrior: WarriorState) -> None:
    """Most often it still sees the one that it saw last."""
    truth, me, sight = battle.truth, warrior.fighter, battle.scenario.sight
    if warrior.witness != codes.NOBODY:
        last = truth.fighters[warrior.witness]
        if last.seen and sees(truth.terrain, me.spot, last.spot, sight):
            return
    plane = plane_of(truth.occupancy, me.team, codes.AT_ENEMY)
    seat = anyone_in_sight(truth.occupancy, truth.terrain, me.spot, plane, sight)
    _set_witness(battle, warrior, seat)


@inline
def _set_witness(battle: BattleRecord, warrior: WarriorState, seat: int) -> None:
    if warrior.witness != codes.NOBODY:
        battle.warriors[warrior.witness].witnessed -= 1
    if seat != codes.NOBODY:
        battle.warriors[seat].witnessed += 1
    warrior.witness = seat


@inline
def _affect(battle: BattleRecord, seat: int) -> None:
    battle.affected[seat >> 6] |= ONE << (seat & 63)


@inline
def _take_notice(battle: BattleRecord, warrior: WarriorState) -> None:
    rules, contact, alerted = battle.rules, warrior.witness != codes.NOBODY, warrior.alerted
    changed = contact != warrior.in_contact
    warrior.in_contact, warrior.alerted = contact, False
    if rules.fog and (changed or battle.scenario.teams > 2):
        _expose(battle, warrior)
    spotted = contact and changed
    if rules.delay and battle.tick:
        if spotted or alerted:
            set_alarm(battle, warrior, codes.ALERT_SPOTTED if spotted else 0, alerted)
        return
    warrior.spotted = warrior.spotted or spotted
    if alerted:
        wake(battle, warrior)


def _expose(battle: BattleRecord, warrior: WarriorState) -> None:
    """Sight is symmetric, so a warrior is seen by exactly the teams that it sees."""
    seen_by = warrior.side.info.teammates
    if warrior.in_contact and battle.scenario.teams == 2:
        seen_by = battle.rules.everyone
    elif warrior.in_contact:
        for team in range(battle.scenario.teams):
            if _sees(battle, team, warrior.fighter.spot):
                seen_by |= battle.rules.team_sides[team]
    if seen_by != warrior.seen_by:
        warrior.seen_by, warrior.exposed_at = seen_by, battle.tick
        battle.aims_stale = battle.aims_stale or warrior.aimed_at_until > battle.tick
        touch(battle, warrior)
        if battle.logging:
            add_warrior_event(battle, codes.SIGHT, warrior)


def _review_aims(battle: BattleRecord) -> None:
    """Who may know whom a warrior aims at changes with who sees that target."""
    for me in battle.truth.fighters:
        if me.target != codes.NOBODY and battle.warriors[me.target].exposed_at == battle.tick:
            touch(battle, battle.warriors[me.id])


def _discover(battle: BattleRecord, spot: int) -> None:
    """Show a changed cell to each team that sees it, and did not know."""
    truth = battle.truth.terrain
    for team in range(battle.scenario.teams):
        known = battle.points.knowledge[1 + team]
        if differs_at(known.terrain, truth, spot) and _sees(battle, team, spot):
            kind, smoky = truth.kinds[spot], truth.smoky[spot]
            known.terrain = changed_terrain(known.terrain, known.own_terrain, spot, kind, smoky)
            report_terrain(battle, spot, battle.rules.team_sides[team])


def _sees(battle: BattleRecord, team: int, spot: int) -> bool:
    return team_sees(
        battle.truth.occupancy, battle.truth.terrain, spot, team, battle.scenario.sight
    )
