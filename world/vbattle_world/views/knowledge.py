# build: core
"""Knowledge: what a team knows of a battle, and the queries on it. Minds read nothing else."""

from vbattle_core.language import Array, Bits, Embedded, Long, Record, Short, copy_record, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import Grid, distance, distance_squared
from vbattle_world.hexgrid.occupancy import (
    Occupancy,
    occupy,
    plane_of,
    vacate,
    warriors_in_sight,
)
from vbattle_world.hexgrid.pathfinding import field_towards
from vbattle_world.hexgrid.terrain import TerrainGrid
from vbattle_world.rng import mix
from vbattle_world.setup.scenario import Scenario
from vbattle_world.setup.warrior_stats import Action, WarriorStats
from vbattle_world.views.statuses import StatusSlot, status_in


class FighterRecord(Record):
    """The record behind a Fighter: what can be perceived of one warrior.

    Its two arrays lie outside it, so copy it with `copy_fighter` or into a FighterList.
    """

    stats: WarriorStats
    id: int
    hp: int
    ep: int
    states: int
    spot: int
    target: int  # The seat that its action is aimed at, or NOBODY.
    aim: int  # The spot that its action is aimed at, or NO_CELL.
    since: int
    due: int
    lost_at: int  # When it went out of sight.
    verb: Short
    last_verb: Short  # While it is recovering, the action that it recovers from.
    side: Short
    team: Short
    known: bool  # It has been seen in this battle.
    seen: bool  # It is alive, and in sight now.
    leader: bool
    holds_effects: bool  # Its two arrays are not both empty.
    counters: Array[int]  # The first are those of its stats.
    statuses: Array[StatusSlot]


class Knowledge(Record):
    """The warriors and the map, as one team knows them or as they truly are."""

    scenario: Scenario
    fighters: Array[FighterRecord]
    tick: int
    team: int  # Whose it is, under fog or a delay. Otherwise NOBODY.
    has_map: bool
    grid: Grid  # This field and the rest are set only with a map.
    terrain: TerrainGrid
    own_terrain: TerrainGrid  # Where changes to the terrain go.
    occupancy: Embedded[Occupancy]


def clear_fighter(fighter: FighterRecord, scenario: Scenario, seat: int) -> None:
    """Reset a record to that of a warrior who has never been seen."""
    actor = scenario.actors[seat]
    side = scenario.sides[actor.side]
    fighter.id, fighter.leader = seat, actor.leader
    fighter.side, fighter.team = side.side, side.team
    fighter.stats = side.stats[actor.profiles[0]]
    if fighter.holds_effects:
        fighter.counters.zero()
        fighter.statuses.zero()
    fighter.known = fighter.seen = False
    fighter.hp = fighter.ep = fighter.states = fighter.since = fighter.due = 0
    fighter.lost_at = 0
    fighter.spot = fighter.aim = codes.NO_CELL
    fighter.target = codes.NOBODY
    fighter.verb, fighter.last_verb = codes.FREE, codes.WAIT


@inline
def copy_fighter(to: FighterRecord, source: FighterRecord) -> None:
    """Copy all of a record but `lost_at`, which belongs to the team that holds the copy."""
    lost_at = to.lost_at
    copy_whole_fighter(to, source)
    to.lost_at = lost_at


@inline
def copy_whole_fighter(to: FighterRecord, source: FighterRecord) -> None:
    """Copy all of a record, with its counters and statuses."""
    if source.holds_effects:
        _copy_with_effects(to, source)
    else:
        copy_record(to, source)


def _copy_with_effects(to: FighterRecord, source: FighterRecord) -> None:
    counters, statuses = to.counters, to.statuses
    copy_record(to, source)
    to.counters, to.statuses = counters, statuses
    copy_effects(to, source)


def copy_effects(to: FighterRecord, source: FighterRecord) -> None:
    """Copy a warrior's counters and statuses."""
    for index in range(len(to.counters)):
        to.counters[index] = source.counters[index]
    for index in range(len(to.statuses)):
        copy_record(to.statuses[index], source.statuses[index])


@inline
def show_fighter(knowledge: Knowledge, to: FighterRecord, source: FighterRecord) -> None:
    """Copy a record into a team's knowledge, which may not say which enemy gave a status."""
    copy_fighter(to, source)
    if source.holds_effects and knowledge.team != codes.NOBODY:
        _hide_givers(knowledge, to)


def _hide_givers(knowledge: Knowledge, fighter: FighterRecord) -> None:
    for slot in fighter.statuses:
        has_giver = slot.status is not None and slot.giver != codes.NOBODY
        if has_giver and knowledge.fighters[slot.giver].team != knowledge.team:
            slot.giver = codes.NOBODY


@inline
def fill_counters(fighter: FighterRecord) -> None:
    """Give a warrior the counters that it enters with."""
    for index in range(len(fighter.stats.counters)):
        fighter.counters[index] = fighter.stats.counters[index].start


@inline
def declared_action(fighter: FighterRecord) -> Action | None:
    """The action that a warrior is doing, or None if it is free, stunned or recovering."""
    return fighter.stats.actions[fighter.verb] if fighter.verb >= 0 else None


@inline
def can_start(fighter: FighterRecord, action: Action, tick: int) -> bool:
    """Whether a warrior's states, counters and statuses let it declare an action on a tick."""
    return not action.is_conditional or not unmet_condition(fighter, action, tick)


def unmet_condition(fighter: FighterRecord, action: Action, tick: int) -> int:
    """The code of the refusal if a warrior cannot start an action, or else 0."""
    if action.requires & ~fighter.states:
        return codes.MISSING_STATE
    if not can_afford(fighter, action):
        return codes.TOO_FEW
    return codes.FORBIDDEN if is_forbidden(fighter, action, tick) else 0


@inline
def can_afford(fighter: FighterRecord, action: Action) -> bool:
    """Whether a warrior holds the counters that an action spends."""
    for use in action.counters:
        if fighter.counters[use.counter] < use.spends:
            return False
    return True


def is_forbidden(fighter: FighterRecord, action: Action, tick: int) -> bool:
    for slot in action.forbidden_by:
        if status_in(fighter.statuses[slot], tick) is not None:
            return True
    return False


def can_cancel(fighter: FighterRecord, verb: int, tick: int) -> bool:
    """Whether a warrior is in a recovery that this verb would cut short on this tick."""
    if fighter.verb != codes.RECOVERING:
        return False
    last = fighter.stats.actions[fighter.last_verb]
    for allowed in last.cancel_into:
        if allowed == verb:
            return last.window_start <= tick - fighter.since <= last.window_end
    return False


def lift(knowledge: Knowledge, fighter: FighterRecord) -> None:
    """Take a warrior off the map, and out of sight."""
    if fighter.seen and knowledge.has_map:
        vacate(knowledge.occupancy, fighter.id, fighter.team, fighter.spot)
    fighter.seen = False


def place(knowledge: Knowledge, fighter: FighterRecord) -> None:
    """Put a warrior on the map, if it is in sight."""
    if fighter.seen and knowledge.has_map:
        occupy(knowledge.occupancy, fighter.id, fighter.team, fighter.spot)


@inline
def occupant(knowledge: Knowledge, spot: int) -> int:
    """The seat of the warrior on a spot, or NOBODY."""
    return knowledge.occupancy.occupants[spot]


@inline
def step_ticks(knowledge: Knowledge, stats: WarriorStats, spot: int) -> int:
    """The ticks that a warrior takes to step into a spot, or 0 if it may not."""
    return stats.moves.ticks[knowledge.terrain.kinds[spot]]


@inline
def can_enter(knowledge: Knowledge, stats: WarriorStats, spot: int) -> bool:
    """Whether a spot is free, and its terrain lets this warrior in."""
    # Only NOBODY is negative. Testing both at once spares a branch that cannot be predicted.
    return -step_ticks(knowledge, stats, spot) & occupant(knowledge, spot) < 0


@inline
def distance_between(knowledge: Knowledge, one: FighterRecord, other: FighterRecord) -> int:
    """The steps between two warriors over open ground. Without a map it is 1."""
    return distance(knowledge.grid, one.spot, other.spot) if knowledge.has_map else 1


@inline
def in_sight_of(
    knowledge: Knowledge, spot: int, aim: int, team: int, near: int, far: int
) -> Array[int]:
    """The seats of a team's enemies (AT_ENEMY) or members that are in sight and range of a spot.

    The result is valid until the next search.
    """
    occupancy, found = knowledge.occupancy, knowledge.scenario.found
    plane = plane_of(occupancy, team, aim)
    return warriors_in_sight(occupancy, knowledge.terrain, spot, plane, near, far, found)


def nearest_enemy_of(
    knowledge: Knowledge, me: FighterRecord, tie_key: Bits
) -> FighterRecord | None:
    """The nearest enemy that the team sees, or None. `tie_key` settles ties."""
    best: FighterRecord | None = None
    if knowledge.has_map:
        adjacent = in_sight_of(knowledge, me.spot, codes.AT_ENEMY, me.team, 1, 1)
        for seat in adjacent:
            if best is None or mix(tie_key, seat) < mix(tie_key, best.id):
                best = knowledge.fighters[seat]
        if best is not None:
            return best
    least = codes.NEVER
    for other in knowledge.fighters:
        if other.seen and other.team != me.team:
            steps = distance_between(knowledge, me, other)
            if best is None or steps < least:
                best, least = other, steps
            elif steps == least and mix(tie_key, other.id) < mix(tie_key, best.id):
                best = other
    return best


def next_step(knowledge: Knowledge, me: FighterRecord, goal: int, tie_key: Bits) -> int:
    """The neighbour to make for on the way to a goal, or NO_CELL.

    Where a warrior blocks the cheapest step it takes the next best that loses no ground.
    The step may be into a door or wall that this warrior can clear.
    """
    grid, terrain, start = knowledge.grid, knowledge.terrain, me.spot
    field = None if start == goal else field_towards(terrain, me.stats.moves, goal, start)
    if field is None:
        return codes.NO_CELL
    # Beside a taken goal, sidestepping would only circle it.
    farthest = field.costs[start] - (1 if distance(grid, start, goal) == 1 else 0)
    best, straightest = codes.NO_CELL, 0
    least: Long = 0
    for step in grid.steps:
        spot = start + step
        cost: Long = me.stats.moves.costs[terrain.kinds[spot]]
        if not cost or field.costs[spot] > farthest or occupant(knowledge, spot) != codes.NOBODY:
            continue
        cost += field.costs[spot]
        squared = distance_squared(grid, spot, goal)
        if best == codes.NO_CELL or cost < least or (cost == least and squared < straightest):
            best, least, straightest = spot, cost, squared
        elif cost == least and squared == straightest and tie_key & 1:
            best = spot
    return best
