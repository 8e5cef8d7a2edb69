"""Counts of outcomes for a run that has no database."""

from collections import Counter
from collections.abc import Iterable

from vbattle_recorder.outcome_counts import tally_rows
from vbattle_schemas.records.results import Batch, Fault, Outcome, Run

_ONE_BLOCK = 2**62


class OutcomeCounts:
    """A Sink that keeps only what the standings need, so it does not grow with the battles."""

    def __init__(self) -> None:
        self._battles: Counter[tuple[int, tuple[str, ...], int, int]] = Counter()
        self._faults: dict[tuple[str, str], Fault] = {}

    @property
    def outcomes(self) -> list[Outcome]:
        return [Outcome(*key, battles) for key, battles in sorted(self._battles.items())]

    @property
    def faults(self) -> list[Fault]:
        """One entry for each faction and kind, with the earliest as its example."""
        return [self._faults[key] for key in sorted(self._faults)]

    def start(self, run: Run) -> None:
        pass

    def write(self, batch: Batch) -> None:
        columns = tally_rows(batch.results, _ONE_BLOCK).T.tolist()
        for _, lineup, winners, losers, battles in zip(*columns, strict=True):
            self._battles[batch.series, batch.lineups[lineup], winners, losers] += battles
        self.add((), batch.faults)

    def add(self, outcomes: Iterable[Outcome], faults: Iterable[Fault]) -> None:
        """Add counts that were made elsewhere, such as in an earlier sitting."""
        for each in outcomes:
            self._battles[each.series, each.lineup, each.winners, each.losers] += each.battles
        for fault in faults:
            key = fault.faction, fault.kind
            both = [self._faults[key], fault] if key in self._faults else [fault]
            earliest = min(both, key=lambda one: (one.series, one.battle, one.tick))
            self._faults[key] = earliest.model_copy(update={"count": sum(f.count for f in both)})

    def finish(self, run: Run) -> None:
        pass
