"""Sight and routes worked out the slow, plain way, to check the engine's against."""

import heapq
import math
from fractions import Fraction
from functools import cache

from vbattle_schemas.files.hexmap import from_axial, to_axial


@cache
def _lines(dq, dr):
    """The cells between (0, 0) and (dq, dr), keeping left at every tie, and keeping right."""
    steps = max(abs(dq), abs(dr), abs(dq + dr))
    left, right = [], []
    for step in range(1, steps):
        q, r = Fraction(dq * step, steps), Fraction(dr * step, steps)
        around = {
            (a, b) for a in (math.floor(q), math.ceil(q)) for b in (math.floor(r), math.ceil(r))
        }
        far = {(a, b): (a - q) ** 2 + (a - q) * (b - r) + (b - r) ** 2 for a, b in around}
        nearest = [cell for cell in around if far[cell] == min(far.values())]
        nearest.sort(key=lambda cell: dq * cell[1] - dr * cell[0])
        left.append(nearest[0])
        right.append(nearest[-1])
    return left, right


class ReferenceMap:
    """A map with its changes, on which sight and routes are found by brute force."""

    def __init__(self, hexmap):
        self.map = hexmap
        self.terrain = {cell: hexmap.terrain(cell) for cell in hexmap.cells}
        self.smoke = set()

    def sees(self, one, other, limit):
        if self.map.distance(one, other) > limit:
            return False
        stagger = self.map.stagger
        (q, r), (other_q, other_r) = to_axial(stagger, one), to_axial(stagger, other)
        eye = max(self.terrain[one].height, self.terrain[other].height)
        return any(
            not any(self._blocks(from_axial(stagger, (q + dq, r + dr)), eye) for dq, dr in line)
            for line in _lines(other_q - q, other_r - r)
        )

    def _blocks(self, cell, eye):
        terrain = self.terrain.get(cell)
        return terrain and (terrain.blocks_sight or terrain.height > eye or cell in self.smoke)

    def cheapest_from(self, start, entry_cost):
        """Dijkstra's search. `entry_cost` is None for a terrain that cannot be entered."""
        costs, queue = {}, [(0, start)]
        while queue:
            cost, cell = heapq.heappop(queue)
            if cell not in costs:
                costs[cell] = cost
                for neighbour in self.map.neighbours(cell):
                    if (step := entry_cost(self.terrain[neighbour])) is not None:
                        heapq.heappush(queue, (cost + step, neighbour))
        return costs


def terrain_of(known):
    """Each cell's kind of terrain, and whether it is smoky, in a KnownBattle."""
    spots = known.map.spots if known.map else []
    return {
        known.map.cell(each): (known.terrain_kind(each), known.is_smoky(each)) for each in spots
    }


def reference_map_of(known):
    """The map as a KnownBattle has it."""
    reference = ReferenceMap(known.map.hexmap)
    for cell, (kind, is_smoky) in terrain_of(known).items():
        reference.terrain[cell] = known.map.terrains[kind]
        if is_smoky:
            reference.smoke.add(cell)
    return reference
