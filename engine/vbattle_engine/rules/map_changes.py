# build: core
"""Decides when a scenario's changes to the map come."""

from vbattle_core.language import Array
from vbattle_engine.rule_tables import ScheduledChange
from vbattle_engine.state import BattleRecord
from vbattle_schemas import codes
from vbattle_world.views.knowledge import occupant


def next_change_tick(battle: BattleRecord) -> int:
    """While a change watches for warriors to come or go, that is every tick."""
    soonest = 0 if len(battle.extras.owed) else codes.NEVER
    for index in range(len(battle.rules.changes)):
        if not battle.extras.has_come[index]:
            soonest = min(soonest, battle.rules.changes[index].tick)
    return max(soonest, battle.tick + 1)


def owe_due_changes(battle: BattleRecord) -> None:
    """List in `owed` the spots of each change that comes on this tick."""
    for index in range(len(battle.rules.changes)):
        change = battle.rules.changes[index]
        if not battle.extras.has_come[index] and battle.tick >= change.tick:
            battle.extras.has_come[index] = _try_change(battle, change)


def is_allowed(battle: BattleRecord, spot: int, kind: int) -> bool:
    """No cell changes so as to bury a warrior."""
    seat = occupant(battle.truth, spot)
    return seat == codes.NOBODY or battle.truth.fighters[seat].stats.moves.ticks[kind] > 0


def _try_change(battle: BattleRecord, change: ScheduledChange) -> bool:
    if change.side == codes.NOBODY:
        for area in change.areas:
            _owe(battle, area, change.terrain)
        return True
    busiest, most = 0, 0
    for index in range(len(change.areas)):
        count = _count_warriors(battle, change.approaches[index], change.side)
        if count > most:
            busiest, most = index, count
    if most >= change.count:
        _owe(battle, change.areas[busiest], change.terrain)
    return most >= change.count


def _count_warriors(battle: BattleRecord, spots: Array[int], side: int) -> int:
    count = 0
    for spot in spots:
        seat = occupant(battle.truth, spot)
        count += seat != codes.NOBODY and battle.truth.fighters[seat].side == side
    return count


def _owe(battle: BattleRecord, spots: Array[int], kind: int) -> None:
    for spot in spots:
        if not battle.extras.owed_kinds[spot]:
            battle.extras.owed.append(spot)
        battle.extras.owed_kinds[spot] = kind + 1
