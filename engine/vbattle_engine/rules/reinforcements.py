# build: core
"""The entry of warriors onto the field: at the start, and when they are recruited."""

from vbattle_core.language import on_stack
from vbattle_engine.event_log import add_side_event
from vbattle_engine.rules.rewards import collect_reward
from vbattle_engine.rules.warriors import enter, roll_for
from vbattle_engine.state import BattleRecord, SideState, WarriorState
from vbattle_schemas import codes, columns
from vbattle_world.rng import RandomStream, draw_below, seed_stream
from vbattle_world.setup.warrior_stats import WarriorStats
from vbattle_world.views.knowledge import can_enter, occupant

_MOST_POINTS = 1_000_000_000


def deploy(battle: BattleRecord) -> None:
    """Put each warrior that is not a reserve on the field, and give each side its points."""
    rules, has_map = battle.rules, battle.truth.has_map
    for side in battle.sides[: len(battle.sides) if has_map else 0]:
        rolling_side = 0 if rules.one_layout else side.info.side
        side.layout = roll_for(battle, rolling_side, codes.ROLL_DEPLOY) & 1
    for seat in range(len(battle.warriors)):
        warrior = battle.warriors[seat]
        if not battle.scenario.actors[seat].reserve:
            spot = _start_of(battle, warrior) if has_map else codes.NO_CELL
            enter(battle, warrior, drawn_stats(battle, warrior), spot, 0)
    for side in battle.sides:
        side.points = rules.shops[side.info.side].starting_points
        report_points(battle, side)


def drawn_stats(battle: BattleRecord, warrior: WarriorState) -> WarriorStats:
    """The stats of the profile that a seat draws from its pool."""
    seat = warrior.fighter.id
    pool = battle.scenario.actors[seat].profiles
    roller = battle.rules.seats[seat].pool_roller
    draw = roll_for(battle, roller, codes.ROLL_POOL) % len(pool) if len(pool) > 1 else 0
    return warrior.side.info.stats[pool[draw]]


def reserves_of(battle: BattleRecord, side: SideState) -> int:
    """How many more reinforcements a side has seats for."""
    return len(battle.rules.shops[side.info.side].seats) - side.bought


def next_income_tick(battle: BattleRecord) -> int:
    due = codes.NEVER
    for side in battle.sides:
        shop = battle.rules.shops[side.info.side]
        if shop.income and reserves_of(battle, side):
            due = min(due, battle.tick - battle.tick % shop.every + shop.every)
    return due


def pay_income(battle: BattleRecord, side: SideState) -> bool:
    """Pay a side any income that is due. Returns whether some came, and it can now buy."""
    shop = battle.rules.shops[side.info.side]
    if not (battle.tick and shop.income and reserves_of(battle, side)) or battle.tick % shop.every:
        return False
    side.points = min(side.points + shop.income, _MOST_POINTS)
    report_points(battle, side)
    return side.points >= shop.cheapest


def recruit(battle: BattleRecord, side: SideState, stats: WarriorStats) -> WarriorState | None:
    """Buy a warrior, who decides on the next tick. Returns None if it has no free entrance."""
    spot = _entrance(battle, side, stats) if battle.truth.has_map else codes.NO_CELL
    if battle.truth.has_map and spot == codes.NO_CELL:
        return None
    warrior = battle.warriors[battle.rules.shops[side.info.side].seats[side.bought]]
    side.bought += 1
    side.points -= stats.price
    report_points(battle, side)
    enter(battle, warrior, stats, spot, battle.tick + 1)
    collect_reward(battle, warrior)  # It earns nothing for what came before.
    return warrior


def report_points(battle: BattleRecord, side: SideState) -> None:
    if battle.logging and battle.rules.shops[side.info.side].exists:
        row = add_side_event(battle, codes.POINTS, 1 << side.info.side)
        row[columns.POINTS_SIDE], row[columns.POINTS_POINTS] = side.info.side, side.points


def _start_of(battle: BattleRecord, warrior: WarriorState) -> int:
    seat = battle.rules.seats[warrior.fighter.id]
    if not len(seat.scatter):
        return seat.starts[warrior.side.layout]
    stream = on_stack(RandomStream)
    seed_stream(stream, roll_for(battle, warrior.fighter.id, codes.ROLL_SCATTER))
    while True:  # Deployment has made sure that some spot is free.
        spot = seat.scatter[draw_below(stream, len(seat.scatter))]
        if occupant(battle.truth, spot) == codes.NOBODY:
            return spot


def _entrance(battle: BattleRecord, side: SideState, stats: WarriorStats) -> int:
    for spot in battle.rules.shops[side.info.side].entrances[side.layout]:
        if can_enter(battle.truth, stats, spot):
            return spot
    return codes.NO_CELL
