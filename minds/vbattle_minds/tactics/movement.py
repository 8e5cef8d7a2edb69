# build: core
"""Choosing a step, by judging the six neighbours. Each function gives a spot, or NO_CELL."""

from vbattle_core.language import Array, Unsigned, inline, lowest_bit
from vbattle_minds.tactics.flow_field import FlowField, steps_at
from vbattle_minds.tactics.state import Decision, foes_near
from vbattle_minds.tactics.team_cache import advantage_at
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance, distance_squared, lottery_number
from vbattle_world.hexgrid.line_of_sight import sees
from vbattle_world.hexgrid.occupancy import cells_in_sight
from vbattle_world.hexgrid.terrain import terrain_at
from vbattle_world.rng import mix
from vbattle_world.views.knowledge import occupant, step_ticks


@inline
def is_hazard(turn: Decision, spot: int) -> bool:
    return terrain_at(turn.knowledge.terrain, spot).hazard_every > 0


def follow_trail(turn: Decision, trail: FlowField) -> int:
    """The step may be into a door or wall that this warrior can clear."""
    here, steps = turn.me.spot, turn.knowledge.grid.steps
    choosy = turn.mind.ground and turn.cache.contact and steps_at(trail, here) < 8
    _begin(turn, -1e18)
    downhill: Unsigned = 0  # Listing them first spares branches that cannot be predicted.
    for direction in range(6):
        beside = here + steps[direction]
        falls = 1 if trail.costs[beside] < trail.costs[here] else 0
        vacant = 1 if occupant(turn.knowledge, beside) == codes.NOBODY else 0
        downhill |= (falls & vacant) << direction
    while downhill:
        spot = here + steps[lowest_bit(downhill)]
        downhill &= downhill - 1
        if _is_free(turn, spot) and trail.tolls[turn.knowledge.terrain.kinds[spot]]:
            score = -steps_at(trail, spot)
            if choosy:
                score += 2 * max(advantage_at(turn.cache, spot), -1.0)
            _offer(turn, spot, score)
    return turn.spot


def close_in(turn: Decision, reach: int) -> int:
    """To where an enemy is in reach. Trails are too stale for the last step."""
    knowledge, foes = turn.knowledge, foes_near(turn, turn.me.spot, reach + 1)
    _begin(turn, -5)
    for step in knowledge.grid.steps[: 6 if len(foes) else 0]:
        spot = turn.me.spot + step
        if not _can_step(turn, spot):
            continue
        within = 0
        for seat in foes:
            within += sees(knowledge.terrain, spot, knowledge.fighters[seat].spot, reach)
        if within:
            _offer(turn, spot, _footing(turn, spot) - 0.2 * min(within, 3))
    return turn.spot


def give_ground(turn: Decision, room: int) -> int:
    """Away from the enemies within `room` steps, if there are any and it gains room."""
    foes = foes_near(turn, turn.me.spot, room + 1)
    pressure = _pressure(turn, turn.me.spot, foes, room)
    _begin(turn, 0.5 - pressure)
    for step in turn.knowledge.grid.steps[: 6 if pressure else 0]:
        spot = turn.me.spot + step
        if _can_step(turn, spot):
            _offer(turn, spot, -_pressure(turn, spot, foes, room) + _footing(turn, spot))
    return turn.spot


def step_towards(turn: Decision, goal: int) -> int:
    """Straight for something near, with no thought of what lies between."""
    grid = turn.knowledge.grid
    _begin(turn, 0.5 - distance_squared(grid, turn.me.spot, goal))
    for step in grid.steps:
        spot = turn.me.spot + step
        if _can_step(turn, spot):
            _offer(turn, spot, -distance_squared(grid, spot, goal))
    return turn.spot


def take_better_ground(turn: Decision, anchor: int, spread: int) -> int:
    """Towards some that it sees nearby, no farther than `spread` from an anchor."""
    here, grid, scenario = turn.me.spot, turn.knowledge.grid, turn.knowledge.scenario
    far = min(spread + 1, scenario.radius, 3)
    _begin(turn, advantage_at(turn.cache, here) + 0.02)
    found = cells_in_sight(turn.knowledge.terrain, here, 1, far, scenario.found)
    for spot in found:
        if distance(grid, spot, anchor) <= spread and _can_step(turn, spot):
            _offer(turn, spot, advantage_at(turn.cache, spot) - 0.02 * distance(grid, here, spot))
    return codes.NO_CELL if turn.spot == codes.NO_CELL else step_towards(turn, turn.spot)


def step_anywhere(turn: Decision) -> int:
    _begin(turn, -1)
    for step in turn.knowledge.grid.steps:
        if _can_step(turn, turn.me.spot + step):
            _offer(turn, turn.me.spot + step, 0)
    return turn.spot


def _pressure(turn: Decision, spot: int, foes: Array[int], room: int) -> int:
    pressure = 0
    for seat in foes:
        steps = distance(turn.knowledge.grid, spot, turn.knowledge.fighters[seat].spot)
        pressure += max(room + 1 - steps, 0)
    return pressure


def _footing(turn: Decision, spot: int) -> float:
    """The worth of the ground, less a little for the time that it takes to get there."""
    stats = turn.me.stats
    delay = 0.2 * step_ticks(turn.knowledge, stats, spot) / stats.actions[codes.MOVE].ap - 0.2
    return (advantage_at(turn.cache, spot) if turn.mind.ground else 0.0) - delay


@inline
def _is_free(turn: Decision, spot: int) -> bool:
    if occupant(turn.knowledge, spot) != codes.NOBODY:
        return False
    return not turn.mind.spacing or turn.cache.claims[spot] <= turn.knowledge.tick


@inline
def _can_step(turn: Decision, spot: int) -> bool:
    if not _is_free(turn, spot) or is_hazard(turn, spot):
        return False
    return step_ticks(turn.knowledge, turn.me.stats, spot) > 0


@inline
def _begin(turn: Decision, least: float) -> None:
    turn.spot, turn.score = codes.NO_CELL, least


@inline
def _offer(turn: Decision, spot: int, score: float) -> None:
    if score + 0.002 < turn.score:  # No lot could make up the difference.
        return
    lot: int = mix(turn.lot, lottery_number(turn.knowledge.grid, spot)) & 1023
    score += lot * 1e-6
    if score > turn.score:
        turn.spot, turn.score = spot, score
