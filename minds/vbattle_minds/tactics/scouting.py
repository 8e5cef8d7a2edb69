# build: face
"""A captain's queries of the map: where the enemy is, and the way there."""

from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance, distance_squared
from vbattle_world.hexgrid.pathfinding import field_towards, leads_down
from vbattle_world.rng import draw_fraction
from vbattle_world.views.knowledge import in_sight_of, occupant
from vbattle_world.views.unit_view import UnitView


def gap_to_enemy(view: UnitView) -> int:
    """The fewest steps from a member of the unit to an enemy that it sees, or NEVER."""
    knowledge, least = view.record.knowledge, codes.NEVER
    for seat in knowledge.scenario.actors[view.id].members:
        me = knowledge.fighters[seat]
        if me.seen and knowledge.has_map:
            radius = min(knowledge.scenario.sight, least)
            enemies = in_sight_of(knowledge, me.spot, codes.AT_ENEMY, me.team, 1, radius)
            for enemy in enemies:
                steps = distance(knowledge.grid, me.spot, knowledge.fighters[enemy].spot)
                least = min(least, steps)
    return least


def nearest_threat(view: UnitView, spot: int) -> int:
    """The spot of the nearest enemy in sight, or else of where the enemy should be."""
    knowledge, team = view.record.knowledge, view.bout.team
    spots = []
    for other in knowledge.fighters:
        if other.seen and other.team != team:
            spots.append(other.spot)
    if not spots:
        for side in knowledge.scenario.sides:
            if side.team != team:
                spots.append(side.home if side.goal == codes.NO_CELL else side.goal)
    best, least = view.knowledge.checked(spot), 1e18
    each: int
    for each in spots:
        if each != codes.NO_CELL:
            squared = distance_squared(knowledge.grid, each, spot) + draw_fraction(view.record.dice)
            if squared < least:
                best, least = each, squared
    return best


def spot_along_route(view: UnitView, start: int, goal: int, steps: int) -> int:
    """Where the warrior at `start` is after some steps to a goal, or NO_CELL with no route."""
    knowledge, goal = view.record.knowledge, view.knowledge.checked(goal)
    terrain, seat = knowledge.terrain, occupant(knowledge, view.knowledge.checked(start))
    moves, rng = knowledge.fighters[seat].stats.moves, view.record.dice
    field = field_towards(terrain, moves, goal, start)
    if field is None:
        return codes.NO_CELL
    for _ in range(steps):
        best, straightest = start, 1e18
        for step in knowledge.grid.steps:
            spot = start + step
            if leads_down(field, start, spot, moves.costs[terrain.kinds[spot]]):
                squared = distance_squared(knowledge.grid, spot, goal) + draw_fraction(rng)
                if squared < straightest:
                    best, straightest = spot, squared
        start = best
    return start
