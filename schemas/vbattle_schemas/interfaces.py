"""Where a run's records go, and where its minds' memory comes from."""

from typing import Protocol

from pydantic import JsonValue

from vbattle_schemas.records import Batch, Run


class Sink(Protocol):
    """Takes the records of a run: a database, a recorder behind a broker, or a log file."""

    def start(self, run: Run) -> None: ...

    def write(self, batch: Batch) -> None:
        """May return before the batch is stored, but blocks rather than fall far behind."""

    def finish(self, run: Run) -> None:
        """Takes the run with its final status, and returns once everything is stored."""


class Memory(Protocol):
    """What minds stored in earlier runs. Changes arrive in batches, through a Sink."""

    def recall(self, owner: str) -> dict[str, JsonValue]: ...
