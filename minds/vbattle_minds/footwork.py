"""The plain ways of getting about that the duelling and learning minds share."""

from vbattle_schemas import codes
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.view import View


def destination(view: View) -> int:
    """Where to go with no enemy in sight: its waypoint, its objective, or after the enemy."""
    cause = view.bout.cause
    if view.waypoint != codes.NOBODY:
        return view.waypoint
    if cause.goal != codes.NOBODY:
        return cause.goal
    for other in view.knowledge.stage.causes:
        if other.team != cause.team and other.home != codes.NOBODY:
            return other.home
    return view.me.spot


def step_away(view: View, foe: Fighter) -> int:
    """A free and harmless neighbouring spot that is farther from the foe, or NOBODY."""
    knowledge, me = view.knowledge, view.me
    first = view.dice.below(6)
    for turn in range(6):
        spot = me.spot + knowledge.grid.steps[(first + turn) % 6]
        if not knowledge.can_enter(me, spot) or knowledge.ground.soil(spot).hazard_every:
            continue
        if knowledge.grid.distance(spot, foe.spot) > knowledge.distance(me, foe):
            return spot
    return codes.NOBODY
