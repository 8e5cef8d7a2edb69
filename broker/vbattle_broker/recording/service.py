"""The recorder's end of its protocol."""

import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol, get_args

from pydantic import ValidationError

from vbattle_broker.parts import Joiner
from vbattle_broker.recording.envelopes import (
    NO_DATABASE,
    READY,
    STATUS_SECONDS,
    Envelope,
    QueryKind,
)
from vbattle_broker.transport import Inbox, Message, Transport
from vbattle_broker.transport.connection import one_line
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.interfaces import MemoryStore, Sink
from vbattle_schemas.records.results import Batch, Run

log = logging.getLogger(__name__)

PREFETCH = 16
RETRY_SECONDS = 0.5
CHECK_SECONDS = 5.0
REMINDER_SECONDS = 30.0
FORGET_SECONDS = 600.0


class Storage(Sink, MemoryStore, Protocol):
    """A store that commits before it returns, and ignores a record that it already holds."""

    def keep_alive(self, run: str, sitting: int) -> None:
        """Take a run's heartbeat."""


@dataclass
class _Sender:
    """The recorder's state for one engine. It may be lost, as the engine repeats what matters."""

    stored: int = 0
    heard_at: float = 0
    joiner: Joiner[bytes] = field(default_factory=Joiner)


class RecorderService:
    """The service that takes engines' records from the queue into a store, and answers queries.

    Call `step` in a loop. The store raises `unavailable` to mean "try again later".
    """

    def __init__(
        self,
        transport: Transport,
        store: Storage,
        unpack: Callable[[bytes], Run | Batch],
        unavailable: type[Exception],
        *,
        inbox: Inbox | None = None,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], object] = time.sleep,
    ) -> None:
        self._transport = transport
        self._store = store
        self._unpack = unpack
        self._unavailable = unavailable
        self._inbox = inbox or Inbox()
        self._clock = clock
        self._sleep = sleep

        self._store_is_up = False
        self._senders: dict[str, _Sender] = {}
        self._pending: tuple[Message, Envelope, bytes] | None = None
        """A whole request, which stays here for as long as the database is down."""
        self._published_at = self._checked_at = float("-inf")
        self._warned_at: float | None = None
        transport.subscribe(
            transport.destinations.recorder, self._inbox, manual_ack=True, prefetch=PREFETCH
        )

    @property
    def is_healthy(self) -> bool:
        return self._store_is_up and self._transport.is_up

    def step(self) -> None:
        """Handle one message, or wait a moment for one. Raises only what waiting cannot fix."""
        self._transport.check()
        try:
            self._check_store()
            self._publish_status()
            if not self._pending and (message := self._inbox.get(STATUS_SECONDS / 4)):
                self._receive(message)
            if self._pending:
                message, request, body = self._pending
                self._handle(request, body)
                self._transport.ack(message)
                self._pending = None
        except self._unavailable as error:
            self._store_is_up = False
            if self._warned_at is None or self._clock() - self._warned_at >= REMINDER_SECONDS:
                log.warning("waiting for the database (%s)", one_line(error))
                self._warned_at = self._clock()
            self._publish_status()
            self._sleep(RETRY_SECONDS)
        else:
            if self._warned_at is not None:
                log.info("the database has answered")
                self._warned_at = None

    def _check_store(self) -> None:
        """Query the database now and then, to know its health when idle, and drop old senders."""
        now = self._clock()
        if not self._pending and (not self._store_is_up or now - self._checked_at >= CHECK_SECONDS):
            self._store.recall("")
            self._store_is_up, self._checked_at = True, now
            self._senders = {
                name: sender
                for name, sender in self._senders.items()
                if now - sender.heard_at < FORGET_SECONDS
            }

    def _publish_status(self) -> None:
        if self._clock() - self._published_at >= STATUS_SECONDS:
            status = READY if self._store_is_up else NO_DATABASE
            self._transport.send(self._transport.destinations.recorder_status, status)
            self._published_at = self._clock()

    def _receive(self, message: Message) -> None:
        """Make a complete request the pending one, or else acknowledge the message."""
        try:
            request = Envelope.model_validate(message.headers)
        except ValidationError:
            log.warning("dropped a message of %d bytes that no engine sent", len(message.body))
            self._transport.ack(message)
            return
        sender = self._senders.setdefault(request.sender, _Sender())
        sender.stored, sender.heard_at = max(sender.stored, request.stored), self._clock()
        body = None
        if request.kind in get_args(QueryKind):
            body = message.body
        elif request.kind == "alive":
            with suppress(Exception):  # Another comes soon, and a bad one must not stop the rest.
                self._store.keep_alive(message.body.decode(errors="replace"), request.number)
        elif request.kind == "probe":
            self._reply(request.model_copy(update={"kind": "probed"}))
        elif request.kind in ("start", "batch", "finish"):
            if request.number == sender.stored:
                body = request.join(sender.joiner, message.body)
            elif request.number < sender.stored:
                self._reply(Envelope(kind="stored", sender=request.sender))
        if body is None:
            # Holding back a record's early parts could use up the prefetch before its last.
            self._transport.ack(message)
        else:
            self._pending = (message, request, body)

    def _handle(self, request: Envelope, body: bytes) -> None:
        try:
            if request.kind in get_args(QueryKind):
                reply = (
                    Envelope(kind="answer", sender=request.sender, number=request.number),
                    json.dumps(self._look_up(request.kind, body.decode())).encode(),
                )
            else:
                self._commit(request.kind, self._unpack(body))
                self._senders[request.sender].stored = request.number + 1
                reply = Envelope(kind="stored", sender=request.sender), b""
        except self._unavailable:
            raise
        except Exception as error:  # One engine's bad record must not stop the others'.
            reason = one_line(error if isinstance(error, VBattleError) else repr(error))
            log.warning("refused a %s: %s", request.kind, reason)
            reply = Envelope(kind="refused", sender=request.sender), reason.encode()
        self._store_is_up = True
        self._reply(*reply)

    def _look_up(self, kind: str, subject: str) -> object:
        if kind == "recall":
            return self._store.recall(subject)
        if kind == "open":
            return self._store.open_memory(*json.loads(subject)).model_dump()
        if kind == "unfinished":
            return [run.model_dump(mode="json") for run in self._store.unfinished(subject)]
        return self._store.progress(subject).model_dump()

    def _commit(self, kind: str, record: Run | Batch) -> None:
        match kind, record:
            case "start", Run() as run:
                self._store.start(run)
                log.info("recording run %s (%s)", one_line(run.key), one_line(run.name))
            case "batch", Batch() as batch:
                self._store.write(batch)
            case "finish", Run() as run:
                self._store.finish(run)
                log.info("run %s has %s", one_line(run.key), run.status)
            case _:
                raise InputError(f"a {kind} message holds the wrong kind of record")

    def _reply(self, reply: Envelope, body: bytes = b"") -> None:
        reply.stored = self._senders[reply.sender].stored
        topic = self._transport.destinations.recorder_replies(reply.sender)
        for part, headers in reply.split(body):
            self._transport.send(topic, part, headers)
