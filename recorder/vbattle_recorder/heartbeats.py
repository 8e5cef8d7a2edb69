"""Heartbeats, by which a run that is playing is told from one whose process was killed.

The time of the last one is kept in the run's document. It is read from the database's clock, so the
clocks of engines and readers need not agree.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from pydantic_core import from_json, to_json

from vbattle_recorder.connection import Connection
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.results import Run

BEAT_SECONDS = 3.0
SILENCE_SECONDS = 15.0
"""A run that has had no heartbeat for this long has stopped."""


class Heartbeat:
    """A thread that calls `beat` every few seconds until it is closed. A beat may fail."""

    def __init__(self, beat: Callable[[], None]) -> None:
        self._beat = beat
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._work, name="vbattle-heartbeat", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closed.wait(BEAT_SECONDS):
            with suppress(VBattleError):
                self._beat()


def write_document(connection: Connection, run: Run) -> str:
    """A run's document, which counts as a heartbeat if the run is playing."""
    heartbeat = {"heard_at": _now(connection)} if run.status == "running" else {}
    return to_json(run.model_dump(mode="json") | heartbeat).decode()


def read_document(connection: Connection, document: str) -> Run:
    """The run that a document holds, as "stopped" if it has fallen silent."""
    run = Run.model_validate_json(document)
    if run.status == "running":
        silence = _now(connection) - from_json(document).get("heard_at", 0)
        run.status = "stopped" if silence > SILENCE_SECONDS else "running"
    return run


def store_heartbeat(connection: Connection, key: str, sitting: int) -> None:
    """Record that a run is alive, unless that sitting of it is over or has not begun."""
    query = "SELECT document FROM runs WHERE runs.key = ? AND sitting = ? AND status = 'running'"
    if document := connection.value(query, key, sitting, lock=True):
        renewed = write_document(connection, Run.model_validate_json(document))
        connection.execute("UPDATE runs SET document = ? WHERE runs.key = ?", renewed, key)


def _now(connection: Connection) -> float:
    now = datetime.fromisoformat(str(connection.value("SELECT CURRENT_TIMESTAMP")))
    return now.replace(tzinfo=now.tzinfo or UTC).timestamp()
