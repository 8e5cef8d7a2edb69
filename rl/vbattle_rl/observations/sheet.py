"""Observations and masks, a row for each warrior, and the decoding of the actions chosen."""

from array import array
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vbattle_rl.observations.layout import Layout
from vbattle_schemas import codes
from vbattle_world.dice import Dice
from vbattle_world.views.orders import Intent
from vbattle_world.views.view import View


def flat(values: NDArray[Any]) -> Any:
    """The same memory in one dimension. Its items are Python's own numbers when uncompiled."""
    return (values.view(np.uint8) if values.dtype == bool else values).reshape(-1).data


class Sheet:
    """A blank row is all zeros, and allows only waiting."""

    def __init__(self, layout: Layout, rows: int) -> None:
        self.size = len(layout.features)
        self.choices = len(layout.actions)
        self.observations = np.zeros((rows, self.size), np.float32)
        self.masks = np.zeros((rows, self.choices), np.int8)
        self.masks[:, codes.WAIT] = 1
        self.values = flat(self.observations)
        self._allowed = flat(self.masks)
        self._verbs = array("i", layout.verbs)
        self._targets = array("i", [0]) * (rows * self.choices)  # A seat or a spot.
        self._drawn = array("i", [0]) * self.choices

    def clear(self, row: int) -> None:
        for index in range(row * self.size, (row + 1) * self.size):
            self.values[index] = 0
        for index in range(row * self.choices + 1, (row + 1) * self.choices):
            self._allowed[index] = 0

    def allow(self, row: int, action: int, target: int) -> None:
        self._targets[row * self.choices + action] = target
        self._allowed[row * self.choices + action] = 1

    def decode(self, view: View, row: int, action: int) -> Intent | None:
        """The order that an action stands for, or None if the row's mask rules it out."""
        if not 0 <= action < self.choices or not self._allowed[row * self.choices + action]:
            return None
        verb = self._verbs[action]
        actions = view.me.profile.actions
        if verb >= len(actions):  # Only if someone has written to the masks.
            return None
        aim = actions[verb].aim
        target = self._targets[row * self.choices + action]
        if aim == codes.AT_CELL:
            return view.choose(verb, codes.NOBODY, target)
        return view.choose(verb, codes.NOBODY if aim == codes.AT_NOTHING else target, codes.NOBODY)

    def draw(self, row: int, dice: Dice) -> int:
        """One of a row's legal actions, at random."""
        count = 0
        for action in range(self.choices):
            self._drawn[count] = action
            count += 1 if self._allowed[row * self.choices + action] else 0
        return self._drawn[dice.below(count)]
