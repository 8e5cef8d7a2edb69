"""The way to the nearest enemy from everywhere at once, which a whole army can share."""

from array import array

from vbattle_schemas import codes
from vbattle_world.ground import Ground
from vbattle_world.knowledge import Knowledge
from vbattle_world.profile import Profile

_STEP = 2  # What a step over plain ground adds to a trail.
_CROWDING = 3  # Added where someone stands, so that those behind go round.
_DEAREST = 28
_RING = 32  # More than any one cell can add, and a power of two.


def terrains_of(ground: Ground) -> set[int]:
    """The terrains that are on the ground, or that it may come to have."""
    present = bytes(ground.terrain)
    waiting = [terrain for terrain in range(len(ground.soils)) if terrain in present]
    found = set()
    while waiting:
        terrain = waiting.pop()
        if terrain != codes.NOBODY and terrain not in found:
            found.add(terrain)
            waiting += [ground.soils[terrain].opens_to, ground.soils[terrain].breaches_to]
    return found


def tolls_of(profile: Profile, ground: Ground) -> tuple[int, ...]:
    """What each terrain adds to a trail, or 0. Speed is left out, so that more walkers share."""
    found = terrains_of(ground)
    tolls = []
    for terrain, soil in enumerate(ground.soils):
        toll = max(round(_STEP * soil.terrain.mobility), 1)
        if soil.hazard_every:
            toll = _DEAREST
        elif not profile.gait.ticks[terrain]:
            toll = 5 * _STEP  # It must be opened or breached.
        tolls.append(min(toll, _DEAREST) if terrain in found and profile.gait.costs[terrain] else 0)
    return tuple(tolls)


class Trail:
    """The cost of walking from each spot to the nearest source, entering that spot included."""

    def __init__(self, size: int, tolls: tuple[int, ...]) -> None:
        self.tolls = array("i", tolls)
        self.costs = array("i", [codes.NEVER]) * size
        self.edition = codes.NOBODY  # Which of its chart's surveys it was spread from.
        self.rear = 0.0  # The mean of `steps` over the team's warriors.
        # Spots wait in one linked list for each cost, and the lists are reused in a ring.
        self._heads = array("i", [0]) * _RING
        self._links = array("i", [0]) * size

    def steps(self, spot: int) -> float:
        """The cost of a spot, in steps over plain ground."""
        return self.costs[spot] * 0.5

    def spread(
        self, knowledge: Knowledge, sources: "array[int]", count: int, team: int, walkers: int
    ) -> None:
        """Spread from `count` sources, until a little past the last of a team's `walkers`.

        A cost belongs to a cell and not to an edge, so the first cost that a cell gets is final.
        """
        costs, links, heads, tolls = self.costs, self._links, self._heads, self.tolls
        terrain, occupant = knowledge.ground.terrain, knowledge.crowd.occupant
        steps = knowledge.grid.steps
        for spot in range(len(costs)):
            costs[spot] = codes.NEVER
        for slot in range(_RING):
            heads[slot] = codes.NOBODY
        queued = 0
        for index in range(count):
            spot = sources[index]
            if costs[spot]:
                costs[spot], links[spot], heads[0] = 0, heads[0], spot
                queued += 1
        cost = reached = total = 0
        last = codes.NEVER
        while queued and cost <= last:
            spot = heads[cost & (_RING - 1)]
            if spot == codes.NOBODY:
                cost += 1
                continue
            heads[cost & (_RING - 1)] = links[spot]
            queued -= 1
            for direction in range(6):
                beside = spot + steps[direction]
                if costs[beside] != codes.NEVER or not tolls[terrain[beside]]:
                    continue
                onward = cost + tolls[terrain[beside]]
                if occupant[beside] != codes.NOBODY:
                    onward += _CROWDING
                    if knowledge.fighters[occupant[beside]].team == team:
                        reached += 1
                        total += onward
                        if reached == walkers:
                            last = onward + 3 * _STEP
                costs[beside] = onward
                links[beside] = heads[onward & (_RING - 1)]
                heads[onward & (_RING - 1)] = beside
                queued += 1
        self.rear = total / max(reached, 1) / _STEP
