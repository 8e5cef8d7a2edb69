"""Getting a squad somewhere. Left to themselves, warriors queue behind a friend who has stopped."""

from collections.abc import Collection, Iterable

from vbattle_minds.planner.company import SquadMember
from vbattle_minds.planner.tick_context import TickContext
from vbattle_schemas.fields import Cell

Post = tuple[str, tuple[Cell, ...]]
"""The verb of a warrior's order, and its cells."""
Posts = dict[SquadMember, Post]

_LEAD = 5  # How many steps of its way a warrior is given at a time.
# These are all in steps over plain ground.
_PASSING, _STANDING = 0.6, 3  # What a friend in a cell adds to the cost of going through it.
_TAKEN = 12  # What a friend adds to the cost of ending up there.
_FEAR = 3  # What each HP a tick of threat adds, up to _WORST.
_WORST = 3


class Corridor:
    """The ground near a route, with what each step over it costs just now."""

    def __init__(
        self,
        picture: TickContext,
        spine: Iterable[Cell],
        width: int,
        shut: Collection[Cell],
        wary: bool,
    ) -> None:
        self._picture, self._ground = picture, picture.ground
        threats = picture.threats if wary else {}
        self.tolls = {
            cell: picture.view.terrain(cell).mobility + _FEAR * min(threats.get(cell, 0), _WORST)
            for cell in self._ground.steps(spine, width, shut)
            if self._ground.is_firm(cell)
        }
        for cell in picture.friends & self.tolls.keys():
            self.tolls[cell] += _STANDING if cell in picture.standing else _PASSING

    def march(
        self, members: list[SquadMember], goals: dict[Cell, float], verb: str = "move"
    ) -> Posts:
        """Each makes for whichever goal costs it least."""
        return {
            member: (verb, path[2:] if len(path) > 3 else path[-1:])
            for member, path in self.paths(members, goals).items()
        }

    def place(self, members: list[SquadMember], goals: dict[Cell, float]) -> Posts:
        """As `march`, but each ends exactly on its goal, and does not leave it to fight."""
        return {
            member: ("move", (*path[2:], self._beyond(path))) if path[1:] else ("cover", ())
            for member, path in self.paths(members, goals).items()
        }

    def paths(
        self, members: list[SquadMember], goals: dict[Cell, float]
    ) -> dict[SquadMember, tuple[Cell, ...]]:
        """The next few cells of each, beginning with its own."""
        friends, distance = self._picture.friends, self._ground.distance
        prices = {cell: price + _TAKEN * (cell in friends) for cell, price in goals.items()}
        costs = self._ground.slope(prices, self.tolls, {each.cell for each in members})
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
        ground, behind = self._ground, {path[-2], *self._ground.around(path[-2])}
        ahead = [each for each in ground.around(path[-1]) if each not in behind]
        straight = [each for each in ahead if len(behind.intersection(ground.around(each))) == 1]
        return next((each for each in straight if ground.is_firm(each)), path[-1])

    def _downhill(self, cell: Cell, costs: dict[Cell, float], lot: int) -> tuple[Cell, ...]:
        """Ties go by `lot`, so that a squad keeps several files."""
        path = [cell]
        for _ in range(_LEAD):
            ahead = [
                each
                for each in self._ground.around(cell)
                if each in costs and costs[each] + self.tolls[each] <= costs[cell] + 1e-9
            ]
            if not ahead:
                break
            cell = ahead[lot % len(ahead)]
            path.append(cell)
        return tuple(path)
