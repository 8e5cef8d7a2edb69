"""Counts of outcomes for a run that has no database."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from vbattle_recorder.outcome_counts import merged, tally_rows
from vbattle_schemas.records.faults import Fault
from vbattle_schemas.records.results import Batch, Outcome, Run

_ONE_BLOCK = 2**62
_FEW_ROWS = 1000


class OutcomeCounts:
    """A Sink that keeps only what the standings need, so it does not grow with the battles."""

    def __init__(self) -> None:
        self._lineups: defaultdict[tuple[str, ...], int] = defaultdict(count().__next__)
        # Rows of (series, lineup, winners, losers, battles). Only the first array has no repeats.
        self._tallies = [np.empty((0, 5), np.int64)]
        self._unmerged = 0
        self._faults: dict[tuple[str, str], Fault] = {}

    @property
    def outcomes(self) -> list[Outcome]:
        rows, lineups = np.concatenate(self._tallies), sorted(self._lineups)
        rows[:, 1] = np.argsort(self._numbers(lineups))[rows[:, 1]]
        series, ranks, *counts = merged(rows).T.tolist()
        return list(map(Outcome, series, map(lineups.__getitem__, ranks), *counts))

    @property
    def faults(self) -> list[Fault]:
        """One entry for each faction and kind, with the earliest as its example."""
        return [self._faults[key] for key in sorted(self._faults)]

    def start(self, run: Run) -> None:
        pass

    def write(self, batch: Batch) -> None:
        rows = tally_rows(batch.results, _ONE_BLOCK)
        rows[:, 0], rows[:, 1] = batch.series, self._numbers(batch.lineups)[rows[:, 1]]
        self._add_tallies(rows)
        self._add_faults(batch.faults)

    def add(self, outcomes: Iterable[Outcome], faults: Iterable[Fault]) -> None:
        """Add counts that were made elsewhere, such as in an earlier sitting."""
        rows = [
            (each.series, self._lineups[each.lineup], each.winners, each.losers, each.battles)
            for each in outcomes
        ]
        self._add_tallies(np.array(rows, np.int64).reshape(-1, 5))
        self._add_faults(faults)

    def finish(self, run: Run) -> None:
        pass

    def _numbers(self, lineups: Iterable[tuple[str, ...]]) -> NDArray[np.int64]:
        return np.fromiter(map(self._lineups.__getitem__, lineups), np.int64)

    def _add_tallies(self, rows: NDArray[np.int64]) -> None:
        self._tallies.append(rows)
        self._unmerged += len(rows)
        if self._unmerged > len(self._tallies[0]) + _FEW_ROWS:
            self._tallies, self._unmerged = [merged(np.concatenate(self._tallies))], 0

    def _add_faults(self, faults: Iterable[Fault]) -> None:
        for fault in faults:
            key = fault.faction, fault.kind
            both = [self._faults[key], fault] if key in self._faults else [fault]
            earliest = min(both, key=lambda one: (one.series, one.battle, one.tick))
            self._faults[key] = earliest.model_copy(update={"count": sum(f.count for f in both)})
