# build: core
"""The simple moves that the duelling and learning minds share."""

from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance
from vbattle_world.hexgrid.terrain import terrain_at
from vbattle_world.rng import draw_below
from vbattle_world.views.knowledge import FighterRecord, can_enter
from vbattle_world.views.records import ViewRecord


def destination(view: ViewRecord) -> int:
    """The spot to make for with no enemy in sight: a waypoint, an objective or an enemy's home."""
    side = view.bout.side
    if view.waypoint != codes.NO_CELL:
        return view.waypoint
    if side.goal != codes.NO_CELL:
        return side.goal
    for other in view.knowledge.scenario.sides:
        if other.team != side.team and other.home != codes.NO_CELL:
            return other.home
    return view.me.spot


def step_away(view: ViewRecord, enemy: FighterRecord) -> int:
    """A free neighbouring spot that is no hazard and is farther from the enemy, or NO_CELL."""
    knowledge, me, grid = view.knowledge, view.me, view.knowledge.grid
    first = draw_below(view.dice, 6)
    for offset in range(6):
        spot = me.spot + grid.steps[(first + offset) % 6]
        if (
            not can_enter(knowledge, me.stats, spot)
            or terrain_at(knowledge.terrain, spot).hazard_every
        ):
            continue
        if distance(grid, spot, enemy.spot) > distance(grid, me.spot, enemy.spot):
            return spot
    return codes.NO_CELL
