# build: core
"""The referee: objectives and stop criteria, which say whether the battle is over and who won."""

from vbattle_engine.event_log import add_side_event, update_digest
from vbattle_engine.rules.warriors import remove
from vbattle_engine.state import BattleRecord, SideState, WarriorState
from vbattle_schemas import codes, columns
from vbattle_world.views.knowledge import occupant


def check_stop_action(battle: BattleRecord, warrior: WarriorState) -> None:
    """Note whether a warrior's due action is the one that stops the battle."""
    me = warrior.fighter
    if me.verb >= 0 and me.verb == battle.rules.seats[me.id].stop_verbs[me.stats.profile]:
        battle.stop_action_sides |= warrior.side.info.teammates


def review_battle(battle: BattleRecord) -> None:
    """Find who is defeated and who has met an objective, and end the battle if that ends it."""
    has_objectives = battle.rules.has_objectives
    battle.needs_referee = False
    achievers = _review_objectives(battle) if has_objectives else 0
    newly_defeated = 0
    for side in battle.sides:
        if not side.defeated and (side.living == 0 or side.forfeits):
            newly_defeated |= _defeat(
                battle, side, codes.BY_FORFEIT if side.forfeits else codes.BY_DEATH
            )
        elif not side.defeated and has_objectives and _has_failed(battle, side):
            newly_defeated |= _defeat(battle, side, codes.BY_OBJECTIVE)
    if (
        newly_defeated
        or achievers
        or battle.stop_action_sides
        or battle.tick >= battle.scenario.last_tick
    ):
        _decide(battle, newly_defeated, achievers)


def call_draw(battle: BattleRecord, reason: int) -> None:
    """End in a draw among the alliances that still stand."""
    _end(battle, reason, 0, battle.rules.everyone & ~_standing(battle))


def score_of(battle: BattleRecord, side: int) -> int:
    """1 for a win, -1 for a loss, and otherwise 0."""
    return (battle.winners >> side & 1) - (battle.losers >> side & 1)


def report_holding(battle: BattleRecord, side: SideState) -> None:
    if battle.logging:
        row = add_side_event(battle, codes.HOLD, side.info.teammates)
        row[columns.HOLD_SIDE], row[columns.HOLD_SINCE] = side.info.side, side.held_since


def report_defeat(battle: BattleRecord, side: SideState) -> None:
    if battle.logging:
        row = add_side_event(battle, codes.DEFEAT, battle.rules.everyone)
        row[columns.DEFEAT_SIDE], row[columns.DEFEAT_REASON] = side.info.side, side.defeated_by


def report_end(battle: BattleRecord) -> None:
    if battle.logging:
        row = add_side_event(battle, codes.END, battle.rules.everyone)
        row[columns.END_REASON] = battle.reason
        row[columns.END_WINNERS], row[columns.END_LOSERS] = battle.winners, battle.losers


def _decide(battle: BattleRecord, newly_defeated: int, achievers: int) -> None:
    rules, standing = battle.rules, _standing(battle)
    if not standing:
        _end(battle, battle.reason, 0, rules.everyone & ~newly_defeated)
    elif _is_one_team(battle, standing):
        _end(battle, battle.reason, standing, rules.everyone & ~standing)
    elif achievers & standing:
        _award(battle, codes.BY_OBJECTIVE, achievers & standing)
    elif battle.stop_action_sides & standing and rules.stop_action_wins:
        _award(battle, codes.BY_ACTION, battle.stop_action_sides & standing)
    elif battle.stop_action_sides:
        call_draw(battle, codes.BY_ACTION)
    elif newly_defeated and rules.first_defeat:
        call_draw(battle, battle.reason)
    elif battle.tick >= battle.scenario.last_tick:
        call_draw(battle, codes.BY_TICKS)
    else:
        for warrior in battle.warriors:
            if warrior.fighter.hp > 0 and warrior.side.defeated:
                remove(battle, warrior, codes.NOBODY)
        review_battle(battle)  # Their leaving may have given someone else a place.


def _award(battle: BattleRecord, reason: int, sides: int) -> None:
    """End in a win for some sides. Rivals who win on the same tick draw with each other."""
    _end(
        battle, reason, sides if _is_one_team(battle, sides) else 0, battle.rules.everyone & ~sides
    )


def _end(battle: BattleRecord, reason: int, winners: int, losers: int) -> None:
    battle.over = True
    battle.reason, battle.winners, battle.losers = reason, winners, losers
    update_digest(battle, battle.tick, reason)
    update_digest(battle, winners, losers)
    report_end(battle)


def _defeat(battle: BattleRecord, side: SideState, reason: int) -> int:
    """Mark a side as defeated, and return a bit for each side of its team."""
    side.defeated = True
    battle.reason = side.defeated_by = reason
    _track_holding(battle, side, False)
    report_defeat(battle, side)
    return side.info.teammates


def _standing(battle: BattleRecord) -> int:
    """A bit for each side whose alliance is still in the battle."""
    sides = 0
    for side in battle.sides:
        if not side.defeated:
            sides |= side.info.teammates
    return sides


def _is_one_team(battle: BattleRecord, sides: int) -> bool:
    for side in battle.sides:
        if side.info.teammates == sides:
            return True
    return False


def _review_objectives(battle: BattleRecord) -> int:
    """The sides whose alliance has met an objective. Also finds when one next may."""
    achievers = 0
    battle.referee_due = battle.scenario.last_tick
    for side in battle.sides:
        if side.defeated or not side.living or _has_failed(battle, side):
            continue
        due = _wins_at(battle, side)
        if due <= battle.tick:
            achievers |= side.info.teammates
        else:
            battle.referee_due = min(battle.referee_due, due)
    return achievers


def _wins_at(battle: BattleRecord, side: SideState) -> int:
    """The tick on which a side wins if nothing changes."""
    info = side.info
    if info.objective == codes.GOAL_HOLD:
        holds = (
            _count_in_place(battle, side, True) > 0 and _count_in_place(battle, side, False) == 0
        )
        _track_holding(battle, side, holds)
        return codes.NEVER if side.held_since == codes.NO_TICK else side.held_since + info.ticks
    if info.objective == codes.GOAL_REACH:
        return 0 if _count_in_place(battle, side, True) >= info.count else codes.NEVER
    if info.objective == codes.GOAL_ESCORT:
        for spot in info.place:
            if spot == battle.truth.fighters[info.leader].spot:
                return 0
        return codes.NEVER
    return codes.NEVER if info.objective == codes.GOAL_KILL else info.ticks


def _has_failed(battle: BattleRecord, side: SideState) -> bool:
    if side.info.objective == codes.GOAL_DEFEND:
        return _count_in_place(battle, side, False) > 0 and _count_in_place(battle, side, True) == 0
    guards = side.info.objective in (codes.GOAL_ESCORT, codes.GOAL_PROTECT)
    return guards and side.leader_died_at != codes.NEVER


def _track_holding(battle: BattleRecord, side: SideState, holds: bool) -> None:
    if holds != (side.held_since != codes.NO_TICK):
        side.held_before += 0 if holds else battle.tick - side.held_since
        side.held_since = battle.tick if holds else codes.NO_TICK
        report_holding(battle, side)


def _count_in_place(battle: BattleRecord, side: SideState, allies: bool) -> int:
    count = 0
    for spot in side.info.place:
        seat = occupant(battle.truth, spot)
        if seat != codes.NOBODY and (battle.truth.fighters[seat].team == side.info.team) == allies:
            count += 1
    return count
