# build: core
"""A battle's block of memory: making it, and copying one into another."""

from typing import cast

from vbattle_core.language import (
    Address,
    Array,
    Block,
    Byte,
    Pool,
    bytes_of,
    empty_array,
    new,
    on_stack,
    size_of,
    start_of,
)
from vbattle_engine.rule_tables import RuleTables
from vbattle_engine.state import BattleRecord, Extras
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import prepare_own_terrain
from vbattle_world.views.knowledge import lift
from vbattle_world.views.records import (
    allocate_maps,
    carve_viewpoints,
    clear_viewpoints,
    link_viewpoints,
)

COMMAND_PACE = 10
"""News wakes a commander at most once in this many ticks. Orders and timers do not wait."""


def new_battle(rules: RuleTables, pool: Pool) -> BattleRecord:
    """A blank battle, with nobody deployed."""
    block = on_stack(Block)
    sample = on_stack(BattleRecord)
    block.start, block.used = None, size_of(BattleRecord)
    _carve(sample, rules, block)
    memory: Array[Byte] = empty_array()
    memory.allocate(pool, block.used)
    battle = cast(BattleRecord, start_of(memory))
    _carve_own_block(battle, rules)
    _link(battle, rules, _new_extras(battle, rules, pool))
    _clear(battle)
    return battle


def block_of(battle: BattleRecord) -> Array[Byte]:
    """Its bytes."""
    return bytes_of(battle, battle.size)


def load_block(battle: BattleRecord, block: Array[Byte]) -> None:
    """Take the state of a battle of the same setup, on the starting terrain and an empty map."""
    rules, extras = battle.rules, battle.extras
    for knowledge in battle.points.knowledge[: len(extras.maps)]:
        for fighter in knowledge.fighters:
            lift(knowledge, fighter)
    own = block_of(battle)
    own.copy_from(block)
    _carve_own_block(battle, rules)
    _link(battle, rules, extras)
    _clear_extras(extras)


def _carve_own_block(battle: BattleRecord, rules: RuleTables) -> None:
    block = on_stack(Block)
    block.start, block.used = cast(Address, battle), size_of(BattleRecord)
    _carve(battle, rules, block)
    battle.size = block.used


def _carve(battle: BattleRecord, rules: RuleTables, block: Block) -> None:
    """What a scenario does not use takes no room."""
    scenario = rules.scenario
    seats, commanded = scenario.seats, scenario.seats if scenario.has_commanders else 0
    actors = len(scenario.actors) if scenario.has_commanders else seats
    battle.dues.carve(block, seats)
    battle.freed.carve_list(block, seats)
    battle.struck.carve_list(block, seats)
    battle.asked.carve_list(block, actors)
    battle.exhausted.carve_list(block, seats)
    battle.moved.carve_list(block, seats if scenario.has_map else 0)
    battle.changed.carve_list(block, seats if rules.copies else 0)
    battle.affected.carve(block, seats // 64 + 1 if scenario.has_map else 0)
    battle.requests.carve(block, actors)
    battle.sides.carve(block, len(scenario.sides))
    battle.warriors.carve(block, seats)
    carve_viewpoints(battle.points, scenario, rules.copies, block)
    battle.given.carve(block, seats)
    battle.assignments.carve(block, commanded)
    battle.roused.carve_list(block, commanded)
    battle.units.carve(block, actors - seats)


def _link(battle: BattleRecord, rules: RuleTables, extras: Extras) -> None:
    scenario, points = rules.scenario, battle.points
    battle.rules, battle.scenario, battle.extras = rules, scenario, extras
    points.maps, points.routes = extras.maps, extras.routes
    link_viewpoints(points)
    battle.truth, battle.former_terrain = points.knowledge[0], scenario.terrain
    for side in range(len(battle.sides)):
        battle.sides[side].info = scenario.sides[side]
    for seat in range(scenario.seats):
        warrior = battle.warriors[seat]
        warrior.fighter, warrior.view = battle.truth.fighters[seat], points.views[seat]
        warrior.side = battle.sides[scenario.actors[seat].side]
        warrior.weights = rules.seats[seat].weights


def _clear(battle: BattleRecord) -> None:
    """Give a block of zeros the values that are not 0 before a battle."""
    rules = battle.rules
    clear_viewpoints(battle.points)
    battle.out_of_step = rules.never_in_step
    battle.referee_due, battle.terrain_due = battle.scenario.last_tick, codes.NEVER
    battle.counted_team = codes.NOBODY
    battle.dues.fill(codes.NEVER)
    for request in battle.requests:
        request.verdict = codes.NOT_ASKED
    for side in battle.sides:
        side.leader_fell_at, side.held_since = codes.NEVER, codes.NO_TICK
    for warrior in battle.warriors:
        warrior.commanded = rules.seats[warrior.fighter.id].commanded
        warrior.goal = warrior.former_spot = codes.NO_CELL
        warrior.attacker = warrior.witness = warrior.modifier_source = codes.NOBODY
        warrior.next_request_tick = warrior.fell_at = codes.NEVER
        warrior.exposed_at = codes.NO_TICK
    for assignment in battle.assignments:
        assignment.waypoint = codes.NO_CELL
    for index in range(len(battle.units)):
        unit = battle.units[index]
        unit.id, unit.alerts = battle.scenario.seats + index, codes.ALERT_START
        unit.asked_at, unit.timer = -COMMAND_PACE, codes.NEVER


def _new_extras(battle: BattleRecord, rules: RuleTables, pool: Pool) -> Extras:
    scenario, extras = rules.scenario, new(pool, Extras)
    allocate_maps(battle.points, pool)
    extras.pool, extras.maps, extras.routes = pool, battle.points.maps, battle.points.routes
    extras.spare_event.allocate(pool, codes.EVENT_WIDTH)
    if scenario.has_map:
        prepare_own_terrain(extras.former_terrain, scenario.terrain, pool)
    if len(rules.changes):
        extras.has_come.allocate(pool, len(rules.changes))
        extras.owed_kinds.allocate(pool, scenario.grid.size)
        extras.owed.allocate(pool, scenario.grid.size)
        extras.owed.clear()
    if rules.delay:
        extras.delayed.allocate(pool, scenario.teams)
    for delayed in extras.delayed:
        delayed.is_unplaced.allocate(pool, scenario.seats)
        delayed.is_listed.allocate(pool, scenario.seats)
        delayed.dates.allocate(pool, scenario.seats)
        delayed.unplaced.allocate(pool, scenario.seats)
        delayed.unplaced.clear()
    if scenario.has_commanders:
        extras.answers.allocate(pool, len(battle.units))
    return extras


def _clear_extras(extras: Extras) -> None:
    extras.events.clear()
    extras.routes.spots.clear()
    extras.smoke.clear()
    for change in range(len(extras.has_come)):
        extras.has_come[change] = False
    for spot in extras.owed:
        extras.owed_kinds[spot] = 0
    extras.owed.clear()
    extras.sightings.clear()
    extras.alarms.clear()
    extras.first_sighting = extras.first_alarm = 0
    for delayed in extras.delayed:
        delayed.is_unplaced.zero()
        delayed.is_listed.zero()
        delayed.unplaced.clear()
