"""Refuses a battle that its map cannot hold."""

from vbattle_engine.deployment import Deployment
from vbattle_engine.maps import reachable
from vbattle_schemas.battle import Setup
from vbattle_schemas.errors import InputError
from vbattle_schemas.warrior import Misc


def check_feasible(setup: Setup) -> None:
    """Each army must have room to deploy, and someone who can get to its objective."""
    if setup.map is None:
        return
    starts = Deployment(setup, setup.map).layouts[0]
    for index, side in enumerate(setup.sides):
        objective = side.objective
        if objective.place is None or objective.kind == "defend":
            continue
        seats = {seat: each for seat, each in enumerate(setup.seats) if each.side == index}
        warriors = [
            setup.profiles[i] for i in {i for each in seats.values() for i in each.profiles}
        ]
        actions = [action for warrior in warriors for action in warrior.actions.values()]
        tools = [action for action in actions if isinstance(action, Misc)]
        within_reach = reachable(
            setup.map,
            [starts[seat] for seat in seats if seat in starts],
            opening=any(tool.opens for tool in tools),
            breaching=any(tool.breaches for tool in tools),
            tags={side.faction, *(tag for each in warriors for tag in [each.name, *each.tags])},
        )
        if within_reach.isdisjoint(setup.map.places[objective.place]):
            raise InputError(
                f"on the map '{setup.map.name}', no warrior of {side.faction} can get to "
                f"'{objective.place}', at {list(setup.map.places[objective.place][0])}"
            )
