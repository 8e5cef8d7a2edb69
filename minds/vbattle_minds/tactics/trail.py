"""The way to the nearest enemy from everywhere at once, which a whole army can share."""

from array import array

from vbattle_schemas import codes
from vbattle_world.bits import lowest_bit
from vbattle_world.hexgrid.ground import Ground
from vbattle_world.setup.profile import Profile
from vbattle_world.views.knowledge import Knowledge

_STEP = 2  # What a step over plain ground adds to a trail.
_CROWDING = 3  # Added where someone stands, so that those behind go round.
_DEAREST = 28
_RING = 32  # More than any one cell can add, and a power of two.
_BEYOND = 0  # A spot that is no cell, and that no trail reaches.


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
    """The cost of walking from each spot to the nearest source, entering that spot included.

    It spreads only as far as it is asked to, over the field as that stood when it was laid.
    """

    def __init__(self, knowledge: Knowledge, team: int, tolls: tuple[int, ...]) -> None:
        size = knowledge.grid.size
        self.tolls = array("i", tolls)
        self.costs = array("i", [codes.NEVER]) * size
        self.edition = codes.NOBODY  # Which of its chart's surveys it was laid from.
        self._knowledge = knowledge
        self._steps = knowledge.grid.steps
        self._ours = array("b", [fighter.team == team for fighter in knowledge.fighters])
        self._terrain = array("B", [0]) * size
        self._occupant = array("i", [0]) * size
        # Spots wait in one linked list for each cost, and the lists are reused in a ring.
        self._heads = array("i", [0]) * _RING
        self._links = array("i", [0]) * size
        self._queued = self._front = self._last = self._walkers = self._reached = self._total = 0

    def steps(self, spot: int) -> float:
        """The cost of a spot, in steps over plain ground."""
        return self.costs[spot] * 0.5

    def downhill(self, spot: int) -> int:
        """A bit for each direction in which the cost falls, and nobody is known to stand."""
        directions = 0
        for direction in range(6):
            beside = spot + self._steps[direction]
            falls = 1 if self.costs[beside] < self.costs[spot] else 0
            vacant = 1 if self._knowledge.crowd.occupant[beside] == codes.NOBODY else 0
            directions |= (falls & vacant) << direction
        return directions

    def rear(self) -> float:
        """The mean of `steps` over the team's warriors."""
        self.spread_to(_BEYOND)
        return self._total / max(self._reached, 1) / _STEP

    def lay(self, sources: "array[int]", count: int, walkers: int) -> None:
        """Start from `count` sources, to end a little past the last of the team's `walkers`."""
        self._terrain[:] = self._knowledge.ground.terrain
        self._occupant[:] = self._knowledge.crowd.occupant
        costs = self.costs
        for spot in range(len(costs)):
            costs[spot] = codes.NEVER
        for slot in range(_RING):
            self._heads[slot] = codes.NOBODY
        self._queued = self._front = self._reached = self._total = 0
        self._walkers, self._last = walkers, codes.NEVER
        for index in range(count):
            if costs[sources[index]]:
                self._enqueue(sources[index], 0)

    def spread_to(self, goal: int) -> None:
        """Settle the cost of a spot, and of all that are cheaper."""
        while self._queued and self._front <= self._last and self._front < self.costs[goal]:
            slot = self._front & (_RING - 1)
            spot = self._heads[slot]
            self._heads[slot] = codes.NOBODY
            while spot != codes.NOBODY:
                self._spread_from(spot)
                spot = self._links[spot]
            self._front += 1

    def _spread_from(self, spot: int) -> None:
        """A cost belongs to a cell and not to an edge, so the first that a cell gets is final."""
        self._queued -= 1
        fresh = 0  # Listing them first spares six branches that cannot be predicted.
        for direction in range(6):
            beside = spot + self._steps[direction]
            fresh |= (1 if self.costs[beside] == codes.NEVER else 0) << direction
        while fresh:
            beside = spot + self._steps[lowest_bit(fresh)]
            fresh &= fresh - 1
            toll = self.tolls[self._terrain[beside]]
            if not toll:
                continue
            cost = self._front + toll
            seat = self._occupant[beside]
            if seat != codes.NOBODY:
                cost += _CROWDING
                if self._ours[seat]:
                    self._reached += 1
                    self._total += cost
                    if self._reached == self._walkers:
                        self._last = cost + 3 * _STEP
            self._enqueue(beside, cost)

    def _enqueue(self, spot: int, cost: int) -> None:
        slot = cost & (_RING - 1)
        self.costs[spot] = cost
        self._links[spot] = self._heads[slot]
        self._heads[slot] = spot
        self._queued += 1
