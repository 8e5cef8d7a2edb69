"""The movement of a squad. Left to themselves, warriors queue behind an ally who has stopped."""

from vbattle_minds.planner.company import SquadMember
from vbattle_minds.planner.tick_context import TickContext
from vbattle_schemas.fields import Cell

MemberOrder = tuple[str, tuple[Cell, ...]]
"""The verb of a warrior's order, and its cells."""
MemberOrders = dict[SquadMember, MemberOrder]

_PATH_STEPS = 5  # How many steps of its path a warrior is given at a time.
# These costs are all in steps over plain ground.
_PASSING, _STANDING = 0.6, 3  # What an ally in a cell adds to the cost of going through it.
_TAKEN = 12  # What an ally adds to the cost of ending up there.
_THREAT_COST = 3  # What each HP per tick of threat adds, up to _MAX_THREAT.
_MAX_THREAT = 3


class Corridor:
    """The cells within `width` steps of a route, with what a step into each costs just now."""

    def __init__(
        self, context: TickContext, route: list[Cell], width: int, shut: set[Cell], wary: bool
    ) -> None:
        self._context, self._terrain = context, context.terrain
        threats = context.threats if wary else {}
        self.step_costs = {
            cell: context.view.terrain(cell).mobility
            + _THREAT_COST * min(threats.get(cell, 0), _MAX_THREAT)
            for cell in self._terrain.steps(route, width, shut)
            if self._terrain.is_walkable(cell)
        }
        for cell in context.allies & self.step_costs.keys():
            self.step_costs[cell] += _STANDING if cell in context.standing else _PASSING

    def march(
        self, members: list[SquadMember], goals: dict[Cell, float], verb: str = "move"
    ) -> MemberOrders:
        """Orders that send each member towards whichever goal costs it least."""
        return {
            member: (verb, path[2:] if len(path) > 3 else path[-1:])
            for member, path in self.paths(members, goals).items()
        }

    def place(self, members: list[SquadMember], goals: dict[Cell, float]) -> MemberOrders:
        """As `march`, but each member ends exactly on its goal, and does not leave it to fight."""
        return {
            member: ("move", (*path[2:], self._beyond(path))) if path[1:] else ("cover", ())
            for member, path in self.paths(members, goals).items()
        }

    def paths(
        self, members: list[SquadMember], goals: dict[Cell, float]
    ) -> dict[SquadMember, tuple[Cell, ...]]:
        """The next few cells of each member, beginning with its own."""
        allies, distance = self._context.allies, self._terrain.distance
        prices = {cell: price + _TAKEN * (cell in allies) for cell, price in goals.items()}
        costs = self._terrain.costs_to(prices, self.step_costs, {each.cell for each in members})
        paths: dict[SquadMember, tuple[Cell, ...]] = {}
        for member in members:
            here = member.cell
            if here not in costs:  # It is cut off from the corridor, and must find its own way.
                paths[member] = here, min(goals, key=lambda to: distance(to, here), default=here)
            elif here in goals and goals[here] <= costs[here] + 1:
                paths[member] = (here,)
            else:
                paths[member] = self._downhill(here, costs, member.fighter.id)
        return paths

    def _beyond(self, path: tuple[Cell, ...]) -> Cell:
        """The next cell straight on, since a warrior stops one short of where it is sent."""
        neighbours = self._terrain.neighbours
        behind = {path[-2], *neighbours(path[-2])}
        ahead = [each for each in neighbours(path[-1]) if each not in behind]
        straight = [each for each in ahead if len(behind.intersection(neighbours(each))) == 1]
        return next(filter(self._terrain.is_walkable, straight), path[-1])

    def _downhill(self, cell: Cell, costs: dict[Cell, float], tie_break: int) -> tuple[Cell, ...]:
        """A path down the costs. Warriors break ties differently, so a squad spreads out."""
        path = [cell]
        for _ in range(_PATH_STEPS):
            ahead = [
                each
                for each in self._terrain.neighbours(cell)
                if each in costs and costs[each] + self.step_costs[each] <= costs[cell] + 1e-9
            ]
            if not ahead:
                break
            cell = ahead[tie_break % len(ahead)]
            path.append(cell)
        return tuple(path)
