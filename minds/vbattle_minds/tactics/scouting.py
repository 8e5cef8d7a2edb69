# build: face
"""What a captain asks of the map."""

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
            far = min(knowledge.scenario.sight, least)
            foes = in_sight_of(knowledge, me.spot, codes.AT_ENEMY, me.team, 1, far)
            for foe in foes:
                least = min(least, distance(knowledge.grid, me.spot, knowledge.fighters[foe].spot))
    return least


def nearest_threat(view: UnitView, spot: int) -> int:
    """The spot of the nearest enemy in sight, or else of where the enemy should be."""
    knowledge, team = view.record.knowledge, view.bout.team
    spots = []
    for other in knowledge.fighters:
        if other.seen and other.team != team:
            spots.append(other.spot)
    for side in knowledge.scenario.sides[: 0 if spots else len(knowledge.scenario.sides)]:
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
    walker = knowledge.fighters[seat].stats.moves
    field = field_towards(terrain, walker, goal, start)
    if field is None:
        return codes.NO_CELL
    for _ in range(steps):
        best, straightest = start, 1e18
        for step in knowledge.grid.steps:
            spot = start + step
            if leads_down(field, start, spot, walker.costs[terrain.kinds[spot]]):
                squared = distance_squared(knowledge.grid, spot, goal) + draw_fraction(
                    view.record.dice
                )
                if squared < straightest:
                    best, straightest = spot, squared
        start = best
    return start
