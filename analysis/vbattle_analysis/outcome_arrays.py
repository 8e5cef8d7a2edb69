"""Outcomes as arrays, since a large league has tens of thousands."""

from collections.abc import Collection, Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas.codes import NOBODY
from vbattle_schemas.records.results import Outcome, side_result

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


class OutcomeArrays:
    """Some outcomes, with a *line* for each in every array. Factions are numbered by name."""

    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        series, lineups, *numbers = list(zip(*outcomes, strict=True)) or [()] * len(Outcome._fields)
        self.series = np.array(series, np.int64)
        self.winners, self.losers, self.battles, self.first = np.array(numbers, np.int64)
        self.sides = np.fromiter(map(len, lineups), np.int64)
        """How many the battle had."""
        named = list(chain.from_iterable(lineups))
        self.names: list[str] = sorted(set(named))
        number_of = {name: number for number, name in enumerate(self.names)}
        sides = np.arange(self.sides.max(initial=0))
        self.factions = np.full((len(lineups), len(sides)), NOBODY, np.int64)
        """By line and side, padded with NOBODY."""
        self.factions[sides < self.sides[:, None]] = list(map(number_of.__getitem__, named))
        self.results = side_result(self.winners[:, None], self.losers[:, None], sides)
        """The `side_result` of each of those."""

    def is_among(self, names: Collection[str]) -> Flags:
        """By line and side, whether the faction is one of these."""
        wanted = frozenset(names)
        return np.array([*(name in wanted for name in self.names), False])[self.factions]
