# build: core
"""The triggers of a scenario's scheduled changes to its map."""

from vbattle_core.language import Array
from vbattle_engine.rule_tables import ScheduledChange
from vbattle_engine.state import BattleRecord
from vbattle_schemas import codes
from vbattle_world.views.knowledge import occupant


def next_change_tick(battle: BattleRecord) -> int:
    """The next tick on which a change may come: every tick, while one waits on warriors."""
    soonest = 0 if len(battle.buffers.pending_spots) else codes.NEVER
    for index in range(len(battle.rules.changes)):
        if not battle.buffers.has_fired[index]:
            soonest = min(soonest, battle.rules.changes[index].tick)
    return max(soonest, battle.tick + 1)


def fire_due_changes(battle: BattleRecord) -> None:
    """Add to `pending_spots` the spots of each change that fires on this tick."""
    for index in range(len(battle.rules.changes)):
        change = battle.rules.changes[index]
        if not battle.buffers.has_fired[index] and battle.tick >= change.tick:
            battle.buffers.has_fired[index] = _try_change(battle, change)


def can_change(battle: BattleRecord, spot: int, kind: int) -> bool:
    """Whether a spot may become a kind of terrain: not if its occupant could not stand in that."""
    seat = occupant(battle.truth, spot)
    return seat == codes.NOBODY or battle.truth.fighters[seat].stats.moves.ticks[kind] > 0


def _try_change(battle: BattleRecord, change: ScheduledChange) -> bool:
    if change.side == codes.NOBODY:
        for area in change.areas:
            _add_pending(battle, area, change.terrain)
        return True
    busiest, most = 0, 0
    for index in range(len(change.areas)):
        count = _count_warriors(battle, change.approaches[index], change.side)
        if count > most:
            busiest, most = index, count
    if most >= change.count:
        _add_pending(battle, change.areas[busiest], change.terrain)
    return most >= change.count


def _count_warriors(battle: BattleRecord, spots: Array[int], side: int) -> int:
    count = 0
    for spot in spots:
        seat = occupant(battle.truth, spot)
        count += seat != codes.NOBODY and battle.truth.fighters[seat].side == side
    return count


def _add_pending(battle: BattleRecord, spots: Array[int], kind: int) -> None:
    for spot in spots:
        if not battle.buffers.pending_kinds[spot]:
            battle.buffers.pending_spots.append(spot)
        battle.buffers.pending_kinds[spot] = kind + 1
