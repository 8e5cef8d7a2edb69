"""What a tabular learner knows: a row of values and probabilities for each state that it has met.

A set of legal choices is a bit mask.
"""

from array import array
from collections.abc import Hashable
from typing import Any

from vbattle_minds.tabular.saved import SavedRow
from vbattle_schemas import codes
from vbattle_world.arrays import doubled
from vbattle_world.dice import Dice

_DENSE_STATES = 1 << 17


def bit(choice: int) -> int:
    one = 1  # Declared with 64 bits.
    return one << choice


class Table:
    """A row is an offset into `cells`: values, best choice, policy, average policy, visits.

    What every decision reads comes first, where it shares a line of the processor's cache.
    """

    def __init__(self, choices: list[str]) -> None:
        self.choices = choices
        self.width = len(choices)
        self._policy, self._average = self.width + 1, 2 * self.width + 1
        self._visits = 3 * self.width + 1
        self.stride = self._visits + 1
        self.every = bit(self.width) - 1
        self.cells = array("d", [0]) * (64 * self.stride)
        self.rows: dict[Hashable, int] = {}
        self.dense = array("i", [codes.NOBODY]) * _DENSE_STATES  # The same, for small integers.

    def add(self, state: Hashable, legal: int) -> int:
        """A new row, with values of 0 and an even policy."""
        row = len(self.rows) * self.stride
        if row == len(self.cells):
            self.cells = doubled(self.cells)
        self.rows[state] = row
        if type(state) is int and 0 <= state < _DENSE_STATES:
            index = state
            self.dense[index] = row
        even = 1 / self.count(legal)
        for choice in range(self.width):
            share = even if legal >> choice & 1 else 0.0
            self.cells[row + choice] = 0
            self.cells[row + self._policy + choice] = share
            self.cells[row + self._average + choice] = share
        self.cells[row + self._visits] = self.cells[row + self.width] = 0
        return row

    def count(self, legal: int) -> int:
        if legal == self.every:
            return self.width
        count = 0
        for choice in range(self.width):
            count += legal >> choice & 1
        return count

    def best(self, row: int, legal: int) -> int:
        """Of equals, the first."""
        if legal == self.every:
            return int(self.cells[row + self.width])
        return self._search(row, legal)

    def highest(self, row: int, legal: int) -> float:
        return self.cells[row + self.best(row, legal)]

    def revalue(self, row: int, choice: int, alpha: float, target: float) -> None:
        """Move a value a share `alpha` of the way to a target."""
        value = self.cells[row + choice]
        value += alpha * (target - value)
        best = self.best(row, self.every)
        highest = self.cells[row + best]
        self.cells[row + choice] = value
        if value < highest and choice == best:
            best = self._search(row, self.every)
        elif value > highest or (value == highest and choice < best):
            best = choice
        self.cells[row + self.width] = best

    def _search(self, row: int, legal: int) -> int:
        best = codes.NOBODY
        highest = -1e300
        for choice in range(self.width):
            value = self.cells[row + choice] if legal >> choice & 1 else -1e300
            best = choice if value > highest else best
            highest = max(highest, value)
        return best

    def any_of(self, legal: int, dice: Dice) -> int:
        skip = dice.below(self.count(legal))
        for choice in range(self.width):
            skip -= legal >> choice & 1
            if skip < 0:
                return choice
        return codes.NOBODY

    def sample(self, row: int, legal: int, dice: Dice) -> int:
        """Draw from the policy. The best legal choice stands in for one that is illegal now."""
        draw = dice.random()
        choice = 0
        for other in range(self.width - 1):
            draw -= self.cells[row + self._policy + other]
            choice += 1 if draw >= 0 else 0
        return choice if legal >> choice & 1 else self.best(row, legal)

    def by_rank(self, row: int, legal: int, dice: Dice) -> int:
        """Draw with chances in proportion to rank: the lowest value has rank 1."""
        count = self.count(legal)
        draw = dice.below(count * (count + 1) >> 1)
        above = 0
        while draw >= count - above:
            draw -= count - above
            above += 1
        choice = self.best(row, legal)
        for _ in range(above):
            legal ^= bit(choice)
            choice = self.best(row, legal)
        return choice

    def climb(self, row: int, legal: int, delta: float) -> None:
        """Move up to `delta` of the policy, evenly from the other legal choices, to the best."""
        count = self.count(legal)
        if count == 1:
            return
        best = self.best(row, legal)
        step = delta / (count - 1)
        gain = 0.0
        highest, policy = self.cells[row + best], row + self._policy
        for choice in range(self.width):
            # A choice that ties with the best loses nothing, so an untried row stays even.
            most = step if self.cells[row + choice] < highest else 0.0
            if legal >> choice & 1:
                loss = min(self.cells[policy + choice], most)
                self.cells[policy + choice] -= loss
                gain += loss
        self.cells[policy + best] += gain

    def is_winning(self, row: int) -> bool:
        """Bring the average policy up to date, and say whether the present one is worth more."""
        policy, average = row + self._policy, row + self._average
        self.cells[row + self._visits] += 1
        rate = 1 / self.cells[row + self._visits]
        advantage = 0.0
        for choice in range(self.width):
            share = self.cells[policy + choice]
            self.cells[average + choice] += (share - self.cells[average + choice]) * rate
            advantage += (share - self.cells[average + choice]) * self.cells[row + choice]
        return advantage > 0

    def values(self, row: int, part: int = 0) -> list[float]:
        """A row's values (part 0), policy (1) or average policy (2)."""
        return [self.cells[row + self._start(part) + choice] for choice in range(self.width)]

    def _start(self, part: int) -> int:
        return part * self.width + 1 if part else 0

    def save(self, with_policy: bool) -> dict[str, Any]:
        rows = []
        for state, row in self.rows.items():
            saved = {"state": state, "values": self.values(row)}
            if with_policy:
                saved["policy"] = self.values(row, 1)
                saved["average"] = self.values(row, 2)
                saved["visits"] = int(self.cells[row + self._visits])
            rows.append(saved)
        return {"choices": self.choices, "rows": rows}

    def load(self, rows: list[SavedRow]) -> None:
        for saved in rows:
            state = saved.state
            row = self.rows[state] if state in self.rows else self.add(state, bit(self.width) - 1)
            for part, numbers in enumerate([saved.values, saved.policy, saved.average]):
                for choice, number in enumerate(numbers or []):
                    self.cells[row + self._start(part) + choice] = number
            self.cells[row + self._visits] = saved.visits
            self.cells[row + self.width] = self._search(row, self.every)
