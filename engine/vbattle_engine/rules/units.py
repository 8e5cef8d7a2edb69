# build: core
"""Units: their alerts, and when their commanders are asked."""

from vbattle_engine.block import ALERT_INTERVAL
from vbattle_engine.rules.reinforcements import reserves_of
from vbattle_engine.state import BattleRecord, SideState, UnitState
from vbattle_schemas import codes
from vbattle_world.views.records import show_task


def unit_above(battle: BattleRecord, actor: int) -> UnitState | None:
    """The unit that a warrior or a unit answers to, or None."""
    above = battle.scenario.actors[actor].unit
    return None if above == codes.NOBODY else unit_at(battle, above)


def unit_at(battle: BattleRecord, actor: int) -> UnitState:
    return battle.units[actor - battle.scenario.seats]


def side_of(battle: BattleRecord, unit: UnitState) -> SideState:
    return battle.sides[battle.scenario.actors[unit.id].side]


def has_commander(battle: BattleRecord, unit: UnitState) -> bool:
    return battle.scenario.actors[unit.id].bout != codes.NOBODY


def alert_above(battle: BattleRecord, actor: int, alerts: int) -> None:
    """Raise alerts in every unit above an actor."""
    unit = unit_above(battle, actor)
    while unit is not None:
        unit.alerts |= alerts
        unit = unit_above(battle, unit.id)


def count_progress(battle: BattleRecord, seat: int, assigned: int, finished: int) -> None:
    """Add to the counts of warriors with a task, and done with it, in every unit above a seat."""
    unit = unit_above(battle, seat)
    while unit is not None:
        unit.assigned += assigned
        unit.finished += finished
        done = unit.finished > 0 and 2 * unit.finished >= unit.assigned
        if done and not unit.done:
            unit.alerts |= codes.ALERT_DONE
            alert_above(battle, unit.id, codes.ALERT_DONE)
        unit.done = done
        unit = unit_above(battle, unit.id)


def next_request_tick_of(battle: BattleRecord, unit: UnitState, tick: int) -> int:
    """When a unit's commander is next to be asked, from `tick` on, as things stand."""
    if unit.is_asked or not has_commander(battle, unit):
        return codes.NEVER
    if unit.alerts & codes.ALERT_ORDERS:
        return tick
    alert_tick = unit.asked_at + ALERT_INTERVAL if unit.alerts else codes.NEVER
    return max(tick, min(unit.timer, alert_tick))


def prepare_request(battle: BattleRecord, unit: UnitState) -> bool:
    """If a unit's commander is to be asked on this tick, fill in its view and return True."""
    if next_request_tick_of(battle, unit, battle.tick) > battle.tick:
        return False
    index, side = unit.id - battle.scenario.seats, side_of(battle, unit)
    report = battle.viewpoints.reports[index]
    report.alerts = unit.alerts | (codes.ALERT_TIMER if unit.timer <= battle.tick else 0)
    unit.alerts, unit.asked_at = 0, battle.tick
    if unit.timer <= battle.tick:
        unit.timer = codes.NEVER
    if side.defeated or not _has_anyone(battle, unit):
        return False
    show_task(battle.viewpoints, battle.viewpoints.views[unit.id], unit.task)
    _report_done(battle, index)
    if battle.rules.units[index].has_shop:
        report.points, report.reserves = side.points, reserves_of(battle, side)
    unit.is_asked = True
    return True


def _report_done(battle: BattleRecord, index: int) -> None:
    battle.viewpoints.reports[index].done = battle.units[index].done
    for below in battle.rules.units[index].units:
        _report_done(battle, below - battle.scenario.seats)


def _has_anyone(battle: BattleRecord, unit: UnitState) -> bool:
    for seat in battle.scenario.actors[unit.id].members:
        if battle.truth.fighters[seat].hp > 0:
            return True
    return False
