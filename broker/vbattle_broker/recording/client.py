"""The engine's end of the recorder's protocol."""

import json
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from pydantic import JsonValue, ValidationError

from vbattle_broker.parts import Joiner
from vbattle_broker.recording.envelopes import (
    READY,
    STATUS_SECONDS,
    Envelope,
    QueryKind,
    RecordKind,
)
from vbattle_broker.transport import Inbox, Message, Transport
from vbattle_broker.transport.connection import one_line
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.memory import OpenedMemory
from vbattle_schemas.records.results import Batch, Progress, Run

log = logging.getLogger(__name__)

PROBE_SECONDS = 1.0
FIRST_WARNING_SECONDS = 3.0
REMINDER_SECONDS = 30.0
HEARTBEAT_EXPIRY_SECONDS = 10.0


class RecorderClient:
    """A Sink and a MemoryStore whose database is behind the recorder.

    It serves one thread and starts none, so it resends only while it is being called. At most
    `window` records wait for confirmation, and at most `window_bytes` unless one alone is larger.
    Its methods raise VBattleError if the recorder refuses something, or after `timeout_seconds`
    without progress. By default they wait for ever.
    """

    def __init__(
        self,
        transport: Transport,
        pack: Callable[[Run | Batch], bytes],
        *,
        window: int = 16,
        window_bytes: int = 32 << 20,
        timeout_seconds: float | None = None,
        inbox: Inbox | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._transport = transport
        self._pack = pack
        self._window = window
        self._window_bytes = window_bytes
        self._timeout_seconds = timeout_seconds
        self._inbox = inbox or Inbox()
        self._clock = clock
        self._name = secrets.token_hex(8)

        self._unconfirmed: deque[tuple[Envelope, bytes]] = deque()
        """Each packed run or batch, until the recorder confirms it."""
        self._stored = 0
        self._attempt = 0
        self._refusal: str | None = None
        self._progressed_at = self._asked_at = clock()
        self._status = (float("-inf"), b"")

        self._query_count = 0
        self._open_query: tuple[Envelope, bytes] | None = None
        self._joiner = Joiner[bytes]()
        self._answer = b""

        names = transport.destinations
        self._subscriptions = [
            transport.subscribe(names.recorder_replies(self._name), self._inbox),
            transport.subscribe(names.recorder_status, self._on_status),
        ]

    def start(self, run: Run) -> None:
        self._submit("start", run)

    def write(self, batch: Batch) -> None:
        self._submit("batch", batch)

    def finish(self, run: Run) -> None:
        self.flush()  # So that no copy of the run's start can follow its finish.
        self._submit("finish", run)
        self.flush()

    def keep_alive(self, run: str, sitting: int) -> None:
        """Send a heartbeat, which is neither confirmed nor sent again. Any thread may call this."""
        envelope = Envelope(kind="alive", sender=self._name, number=sitting)
        queue = self._transport.destinations.recorder
        for part, headers in envelope.split(run.encode()):
            self._transport.send(queue, part, headers, expires_seconds=HEARTBEAT_EXPIRY_SECONDS)

    def flush(self) -> None:
        """Return once everything so far is stored."""
        self._wait(lambda: not self._unconfirmed)

    def recall(self, owner: str) -> dict[str, JsonValue]:
        return dict(self._query("recall", owner))

    def open_memory(self, name: str, home: str | None) -> OpenedMemory:
        return OpenedMemory.model_validate(self._query("open", json.dumps([name, home])))

    def unfinished(self, name: str) -> list[Run]:
        return [Run.model_validate(run) for run in self._query("unfinished", name)]

    def progress(self, run: str) -> Progress:
        return Progress.model_validate(self._query("progress", run))

    def close(self) -> None:
        """Stop listening. The transport stays open."""
        for subscription in self._subscriptions:
            self._transport.unsubscribe(subscription)

    def _query(self, kind: QueryKind, subject: str) -> Any:
        self.flush()
        self._query_count += 1
        envelope = Envelope(kind=kind, sender=self._name, number=self._query_count)
        self._open_query = envelope, subject.encode()
        try:
            self._progressed_at = self._clock()
            self._ask()
            self._wait(lambda: self._open_query is None)
        finally:
            self._open_query = None
        return json.loads(self._answer)

    def _submit(self, kind: RecordKind, record: Run | Batch) -> None:
        body = self._pack(record)
        self._wait(lambda: self._has_room(len(body)))
        if not self._unconfirmed:
            self._progressed_at = self._clock()
        self._unconfirmed.append((Envelope(kind=kind, sender=self._name, number=self._sent), body))
        self._send(*self._unconfirmed[-1])

    @property
    def _sent(self) -> int:
        return self._stored + len(self._unconfirmed)

    def _has_room(self, size: int) -> bool:
        held = sum(len(body) for _, body in self._unconfirmed)
        return not self._unconfirmed or (
            len(self._unconfirmed) < self._window and held + size <= self._window_bytes
        )

    def _wait(self, done: Callable[[], bool]) -> None:
        began = self._clock()
        warned_at: float | None = None
        while True:
            while message := self._inbox.get(0):
                self._receive(message)
            if self._refusal is not None:
                raise VBattleError(f"the recorder refused: {self._refusal}")
            self._ask_if_overdue()
            if done():
                break
            self._transport.check()
            now = self._clock()
            waited = now - max(began, self._progressed_at)
            if self._timeout_seconds is not None and waited > self._timeout_seconds:
                raise VBattleError(f"gave up after {waited:.0f} s of waiting for {self._awaited()}")
            if waited >= FIRST_WARNING_SECONDS and (
                warned_at is None or now - warned_at >= REMINDER_SECONDS
            ):
                log.warning("waiting for %s", self._awaited())
                warned_at = now
            if message := self._inbox.get(STATUS_SECONDS / 4):
                self._receive(message)
        if warned_at is not None:
            log.info("the recorder has answered")

    def _awaited(self) -> str:
        heard_at, status = self._status
        if not self._transport.is_up:
            return "the broker, to reach the recorder"
        if self._clock() - heard_at > 3 * STATUS_SECONDS:
            queue = self._transport.destinations.recorder
            return f"the recorder on {queue} (is `vbattle recorder` running?)"
        return "the recorder, which is busy" if status == READY else "the recorder's database"

    def _on_status(self, message: Message) -> None:
        self._status = (self._clock(), message.body)

    def _ask_if_overdue(self) -> None:
        """Only a recorder that is emptying its queue is asked, and at most once for each status."""
        heard_at, status = self._status
        overdue = self._clock() - max(self._progressed_at, self._asked_at) >= PROBE_SECONDS
        if overdue and status == READY and heard_at > self._asked_at:
            self._ask()

    def _ask(self) -> None:
        """Send the open query, or else a probe for the records that are unconfirmed."""
        if self._open_query:
            self._send(*self._open_query)
        elif self._unconfirmed:
            self._send(
                Envelope(kind="probe", sender=self._name, number=self._sent, attempt=self._attempt)
            )
        self._asked_at = self._clock()

    def _send(self, envelope: Envelope, body: bytes = b"") -> None:
        envelope.stored = self._stored
        queue = self._transport.destinations.recorder
        for part, headers in envelope.split(body):
            # Queries are persistent too, or they could overtake the records.
            self._transport.send(queue, part, headers, persistent=True)

    def _receive(self, message: Message) -> None:
        try:
            reply = Envelope.model_validate(message.headers)
        except ValidationError:
            return
        while self._unconfirmed and self._stored < reply.stored:
            self._unconfirmed.popleft()
            self._stored += 1
            self._progressed_at = self._clock()
        if reply.kind == "refused":
            self._refusal = one_line(message.body.decode(errors="replace"))
        elif reply.kind == "probed":
            if reply.attempt == self._attempt and self._stored < reply.number:
                self._attempt += 1
                for record in self._unconfirmed:
                    self._send(*record)
        elif reply.kind == "answer" and self._open_query and reply.number == self._query_count:
            answer = reply.join(self._joiner, message.body)
            if answer is not None:
                self._answer, self._open_query = answer, None
