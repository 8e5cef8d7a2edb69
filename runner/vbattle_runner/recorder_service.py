"""`vbattle recorder`, which stores results from a broker, and the engine's client for it."""

import contextlib
import logging
import threading
import time
from pathlib import Path

from vbattle_broker.recording.client import RecorderClient
from vbattle_broker.recording.service import RecorderService
from vbattle_broker.transport import Transport, connect
from vbattle_recorder import record_codec
from vbattle_recorder.store import Store, TryAgainError
from vbattle_schemas.errors import InputError

log = logging.getLogger(__name__)


class RemoteRecorder(RecorderClient):
    """A Sink and a MemoryStore that `vbattle recorder` serves through a broker."""

    def __init__(self, transport: Transport, *, timeout_seconds: float | None = None) -> None:
        super().__init__(transport, record_codec.pack, timeout_seconds=timeout_seconds)


class HealthFile:
    """A file that exists while the recorder is healthy.

    It is touched every second, so its age reveals a hang.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._touched = float("-inf")

    def update(self, healthy: bool) -> None:
        try:
            if not healthy:
                self._path.unlink(missing_ok=True)
            elif time.monotonic() - self._touched >= 1:
                self._path.touch()
                self._touched = time.monotonic()
        except OSError as error:
            raise InputError(f"{self._path}: cannot write it: {error.strerror}") from error


def serve_recorder(
    broker_url: str, db_url: str | None, stop: threading.Event, health_file: Path | None = None
) -> None:
    """Record until `stop` is set, through any absence of the broker or the database."""
    with contextlib.ExitStack() as stack:
        health = HealthFile(health_file) if health_file else None
        if health:
            health.update(False)
            stack.callback(health.update, False)
        store = stack.enter_context(Store(db_url, timeout=5))
        transport = stack.enter_context(connect(broker_url, wait=False))
        service = RecorderService(transport, store, record_codec.unpack, TryAgainError)
        log.info("taking records from %s into %s", transport.destinations.recorder, store.name)
        while not stop.is_set():
            service.step()
            if health:
                health.update(service.is_healthy)
