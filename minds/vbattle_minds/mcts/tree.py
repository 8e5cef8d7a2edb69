"""The statistics of a Monte Carlo tree search."""

from array import array
from math import sqrt

from vbattle_schemas import codes


class Tree:
    """A node is an offset into `_tries` and `_totals`, which have a cell for each of its options.

    Nodes are found by a key that stands for all that was chosen and seen on the way to them.
    """

    def __init__(self, most_nodes: int, width: int) -> None:
        self.width = width
        self._tries = array("i", [0]) * (most_nodes * width)
        self._totals = array("d", [0]) * (most_nodes * width)
        self._path = array("i", [0]) * most_nodes
        self.clear()

    def clear(self) -> None:
        self._nodes: dict[int, int] = {}
        self._depth = 0

    def find(self, key: int) -> int:
        return self._nodes.get(key, codes.NOBODY)

    def add(self, key: int) -> int:
        node = len(self._nodes) * self.width
        self._nodes[key] = node
        for cell in range(node, node + self.width):
            self._tries[cell] = 0
            self._totals[cell] = 0
        return node

    def tries(self, node: int, option: int) -> int:
        return self._tries[node + option]

    def mean(self, node: int, option: int) -> float:
        return self._totals[node + option] / max(self._tries[node + option], 1)

    def descend(self, node: int, legal: int, exploration: float) -> int:
        """Take the legal option with the highest upper bound. Option 0 is the likeliest to be best.

        The bound is PUCT's, which needs no logarithm, so it is the same on every machine.
        """
        visits = 1
        for option in range(self.width):
            visits += self._tries[node + option]
        reach = exploration * sqrt(visits)
        usual = self.mean(node, 0)  # What an option is taken to be worth until it is tried.
        favour = 4 if node else 2  # Below the root, a whim would misjudge the options above it.
        best, highest = 0, -1e300
        for option in range(self.width):
            if legal >> option & 1:
                tries = self._tries[node + option]
                bonus = reach if option else favour * reach
                bound = (self._totals[node + option] + usual + bonus) / (tries + 1)
                if bound > highest:
                    best, highest = option, bound
        self._path[self._depth] = node + best
        self._depth += 1
        return best

    def back_up(self, value: float) -> None:
        for step in range(self._depth):
            self._tries[self._path[step]] += 1
            self._totals[self._path[step]] += value
        self._depth = 0

    def most_tried(self, node: int) -> int:
        best = 0
        for option in range(self.width):
            if self._tries[node + option] > self._tries[node + best]:
                best = option
        return best
