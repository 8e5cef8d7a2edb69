"""Cheapest routes, as fields of costs that spread out from each goal and are kept for reuse."""

from array import array
from collections import deque

from vbattle_schemas import codes
from vbattle_world.arrays import doubled
from vbattle_world.hexgrid.grid import Grid

_CACHED_SPOTS = 16_000_000
"""How much is kept for each gait: 64 MB."""


class Gait:
    """What each terrain means to one kind of walker. 0 is impassable."""

    def __init__(self, index: int, ticks: list[int], costs: list[int]) -> None:
        self.index = index
        self.ticks = array("i", ticks)
        # The costs of a route also count opening the way, and shun hazards.
        self.costs = array("i", costs)


class Field:
    """The cost from each spot to one goal. It is exact wherever it is at most `settled`."""

    def __init__(self, size: int) -> None:
        self.costs = array("i", [codes.NEVER]) * size
        self.settled = 0


class Routes:
    """The fields of one gait over one state of the terrain."""

    def __init__(self, grid: Grid, entry_costs: "array[int]") -> None:
        self.grid = grid
        self.entry_costs = entry_costs
        self._fields: list[Field | None] = [None] * grid.size
        self._goals: deque[int] = deque()
        self._heap = array("q", [0]) * 1024
        self._queued = 0

    def field(self, goal: int, start: int) -> Field:
        """The field of a goal, spread at least as far as `start`."""
        field = self._fields[goal]
        if field is not None and field.costs[start] <= field.settled:
            return field
        if field is None:
            self._goals.append(goal)
            if len(self._goals) > 1 + _CACHED_SPOTS // self.grid.size:
                self._fields[self._goals.popleft()] = None
        wider = self._spread(goal, start)
        self._fields[goal] = wider
        return wider

    def _spread(self, goal: int, start: int) -> Field:
        """Dijkstra's search from the goal. It goes twice as far as it must, for later askers."""
        field = Field(self.grid.size)
        field.costs[goal] = 0
        field.settled = codes.NEVER
        self._queued = 0
        self._push(0, goal)
        while self._queued:
            entry = self._pop()
            cost, spot = entry >> 32, entry - (entry >> 32 << 32)
            if cost > field.costs[spot]:
                continue
            if cost >> 1 > field.costs[start]:
                field.settled = cost
                break
            if self.entry_costs[spot] == 0 and spot != goal:
                continue
            onward = cost + max(self.entry_costs[spot], 1)
            for direction in range(6):
                neighbour = spot + self.grid.steps[direction]
                if onward < field.costs[neighbour] and self.grid.holds(neighbour):
                    field.costs[neighbour] = onward
                    self._push(onward, neighbour)
        return field

    def _push(self, cost: int, spot: int) -> None:
        if self._queued == len(self._heap):
            self._heap = doubled(self._heap)
        entry = (cost << 32) + spot
        child = self._queued
        self._queued += 1
        while child and self._heap[(child - 1) >> 1] > entry:
            self._heap[child] = self._heap[(child - 1) >> 1]
            child = (child - 1) >> 1
        self._heap[child] = entry

    def _pop(self) -> int:
        least = self._heap[0]
        self._queued -= 1
        last = self._heap[self._queued]
        parent = 0
        while 2 * parent + 1 < self._queued:
            child = 2 * parent + 1
            if child + 1 < self._queued and self._heap[child + 1] < self._heap[child]:
                child += 1
            if last <= self._heap[child]:
                break
            self._heap[parent] = self._heap[child]
            parent = child
        self._heap[parent] = last
        return least
