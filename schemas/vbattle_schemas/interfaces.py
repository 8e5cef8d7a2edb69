"""Where a run's records go, where they are read from, and where minds' memory comes from."""

from typing import Protocol

from pydantic import JsonValue

from vbattle_schemas.records.memory import OpenedMemory
from vbattle_schemas.records.results import (
    Batch,
    BattleFilter,
    BattleKey,
    Fault,
    Learned,
    Outcome,
    Progress,
    Replay,
    Result,
    Run,
)


class Sink(Protocol):
    """Takes the records of a run: a database, a recorder behind a broker, or a log file."""

    def start(self, run: Run) -> None:
        """For a later sitting of a run, a database drops whatever no checkpoint covers."""

    def write(self, batch: Batch) -> None:
        """May return before the batch is stored, but blocks rather than fall far behind."""

    def finish(self, run: Run) -> None:
        """Takes the run with its final status, and returns once everything is stored."""


class MemoryStore(Protocol):
    """What earlier runs left for later ones. Changes arrive in batches, through a Sink."""

    def recall(self, owner: str) -> dict[str, JsonValue]:
        """What a mind has stored."""

    def open_memory(self, name: str, home: str | None) -> OpenedMemory:
        """For a run. A `home` tells apart minds that are named alike, such as by their folder."""

    def unfinished(self, name: str) -> list[Run]:
        """The runs of this name that could be resumed, the latest first."""

    def progress(self, run: str) -> Progress:
        """Ask after starting the new sitting, so that no earlier one can add to it."""


class ResultsReader(Protocol):
    """Stored results, which may still be growing. Any thread may call it.

    `run` is always a run's whole key. Asking for a run or replay that is not there raises
    NotFoundError.
    """

    def runs(self) -> list[Run]:
        """Every run, the latest first."""

    def run(self, which: str | None = None) -> Run:
        """The run with this key, else the latest with this name, else the one whose key so begins.

        By default, the latest of all.
        """

    def battles_done(self, run: str) -> int:
        """How many battles are stored so far, over all series."""

    def outcomes(
        self,
        run: str,
        *,
        start: int = 0,
        stop: int | None = None,
        series: int | None = None,
        bucket: int | None = None,
    ) -> list[Outcome]:
        """Counts the battles with start <= number < stop, in one series or in each.

        `bucket` counts each stretch of that many battles apart. It is quickest as a multiple
        of 1,000.
        """

    def battles(
        self,
        run: str,
        where: BattleFilter | None = None,
        *,
        after: BattleKey | None = None,
        limit: int = 100,
        descending: bool = False,
    ) -> list[Result]:
        """A page of battles by (series, number). The next comes `after` the last one's `key`."""

    def replay(self, run: str, series: int, number: int) -> Replay: ...

    def faults(self, run: str) -> list[Fault]:
        """One entry for each faction and kind, counted over the whole run."""

    def learned(self, run: str, series: int | None = None) -> list[Learned]:
        """What each mind knew when a series ended: by default the last series that has any."""
