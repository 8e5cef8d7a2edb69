# build: core
"""A growing list of copies of fighters, which owns their counters and statuses too."""

from vbattle_core.language import Array, Pool, Record, copy_record, inline
from vbattle_world.views.knowledge import FighterRecord
from vbattle_world.views.statuses import StatusSlot


class FighterList(Record):
    """Fighters of any scenarios. The counters and statuses of each follow those of the last."""

    fighters: Array[FighterRecord]
    counters: Array[int]
    statuses: Array[StatusSlot]


@inline
def append_fighter(copies: FighterList, fighter: FighterRecord, pool: Pool) -> bool:
    """Add a copy of a fighter that is not in the list. Returns False if there was no memory."""
    if not copies.fighters.make_room(pool, 1):
        return False
    if fighter.holds_effects:
        return _append_with_effects(copies, fighter, pool)
    copy_record(copies.fighters.add(), fighter)
    return True


def clear_fighters(copies: FighterList) -> None:
    copies.fighters.clear()
    copies.counters.clear()
    copies.statuses.clear()


def drop_first_fighters(copies: FighterList, count: int) -> None:
    """Remove the first fighters of a list in which all are of one scenario."""
    counters = count * len(copies.fighters[0].counters)
    statuses = count * len(copies.fighters[0].statuses)
    copies.fighters.copy_from(copies.fighters[count:])
    copies.fighters.resize(len(copies.fighters) - count)
    if counters + statuses:
        copies.counters.copy_from(copies.counters[counters:])
        copies.counters.resize(len(copies.counters) - counters)
        copies.statuses.copy_from(copies.statuses[statuses:])
        copies.statuses.resize(len(copies.statuses) - statuses)
        _link(copies)


def _append_with_effects(copies: FighterList, fighter: FighterRecord, pool: Pool) -> bool:
    if not _make_room(copies, fighter, pool):
        return False
    copy = copies.fighters.add()
    copy_record(copy, fighter)
    copies.counters.extend(fighter.counters)
    copies.statuses.extend(fighter.statuses)
    copy.counters = copies.counters[len(copies.counters) - len(fighter.counters) :]
    copy.statuses = copies.statuses[len(copies.statuses) - len(fighter.statuses) :]
    return True


def _make_room(copies: FighterList, fighter: FighterRecord, pool: Pool) -> bool:
    counters, statuses = len(fighter.counters), len(fighter.statuses)
    if copies.counters.room() >= counters and copies.statuses.room() >= statuses:
        return True
    has_room = copies.counters.make_room(pool, counters)
    has_room = has_room and copies.statuses.make_room(pool, statuses)
    _link(copies)
    return has_room


def _link(copies: FighterList) -> None:
    """Point each fighter at its counters and statuses, which have moved."""
    counters, statuses = copies.counters, copies.statuses
    for fighter in copies.fighters:
        fighter.counters = counters[: len(fighter.counters)]
        fighter.statuses = statuses[: len(fighter.statuses)]
        counters, statuses = counters[len(fighter.counters) :], statuses[len(fighter.statuses) :]
