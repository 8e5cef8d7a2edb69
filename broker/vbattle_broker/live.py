"""The live messages on the wire: their topics, their parts, and the mending of gaps."""

import secrets
from collections.abc import Callable
from time import monotonic

from pydantic import BaseModel, TypeAdapter, ValidationError

from vbattle_broker.transport import Deliver, Message, Subscription, Transport
from vbattle_schemas.messages import live

EVERY_RUN = "all"
"""Stands for a run's key in the topic that every engine hears."""

PART_CHARACTERS = 200_000
_JSON = {"content-type": "application/json"}
_REQUESTS: TypeAdapter[live.Request] = TypeAdapter(live.Request)
_REPORTS: TypeAdapter[live.Report] = TypeAdapter(live.Report)


def read_request(text: bytes | str) -> live.Request | None:
    try:
        return _REQUESTS.validate_json(text)
    except ValidationError:
        return None


def read_report(text: bytes | str) -> live.Report | None:
    try:
        return _REPORTS.validate_json(text)
    except ValidationError:
        return None


def send_request(transport: Transport, run: str, request: BaseModel) -> None:
    topic = transport.destinations.live("requests", run)
    transport.send(topic, request.model_dump_json().encode(), _JSON)


def send_report(transport: Transport, report: live.Status | live.Snapshot | live.Events) -> None:
    subject = "status" if isinstance(report, live.Status) else "stream"
    texts = [report.model_dump_json()]
    if len(texts[0]) > PART_CHARACTERS and not isinstance(report, live.Status):
        texts = [part.model_dump_json() for part in _parts(report.seq, texts[0])]
    for text in texts:
        transport.send(transport.destinations.live(subject, report.run), text.encode(), _JSON)


def _parts(seq: int, text: str) -> list[live.Part]:
    pieces = [text[at : at + PART_CHARACTERS] for at in range(0, len(text), PART_CHARACTERS)]
    return [
        live.Part(seq=seq, index=index, count=len(pieces), text=piece)
        for index, piece in enumerate(pieces)
    ]


class RunDirectory:
    """The runs whose engines have been heard from lately."""

    def __init__(self, transport: Transport, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._heard: dict[str, tuple[float, live.Status]] = {}
        transport.subscribe(transport.destinations.live("status", None), self._hear)
        send_request(transport, EVERY_RUN, live.ListRuns())

    def runs(self) -> list[live.Status]:
        since = self._clock() - live.LEASE_SECONDS
        heard = self._heard.values()
        return [status for at, status in heard if at > since and status.phase != "over"]

    def _hear(self, message: Message) -> None:
        status = read_report(message.body)
        if isinstance(status, live.Status):
            now = self._clock()
            # Replaced whole, so that other threads can read it without a lock.
            recent = {r: h for r, h in self._heard.items() if h[0] > now - live.LEASE_SECONDS}
            self._heard = recent | {status.run: (now, status)}


class StreamSubscriber:
    """One viewer of one run. It passes on only what follows, without a gap, from a snapshot.

    Call `read` with each message that is delivered, and `pulse` about once a second.
    """

    def __init__(self, transport: Transport, run: str, *, control: bool) -> None:
        self.name = secrets.token_hex(8)
        self._transport = transport
        self._run = run
        self._control = control
        self._subscriptions: list[Subscription] = []
        self._next: int | None = None  # None while it waits for a snapshot.
        self._parts: list[live.Part] = []

    def attach(self, deliver: Deliver) -> None:
        for subject in ("status", "stream"):
            topic = self._transport.destinations.live(subject, self._run)
            self._subscriptions.append(self._transport.subscribe(topic, deliver))
        self.send(live.ListRuns())

    def leave(self) -> None:
        for subscription in self._subscriptions:
            self._transport.unsubscribe(subscription)
        self.send(live.Leave(viewer=self.name))

    def send(self, request: BaseModel) -> None:
        send_request(self._transport, self._run, request)

    def pulse(self) -> None:
        self.send(live.Watch(viewer=self.name, control=self._control))
        if self._next is None and not self._parts:
            self.send(live.AskSnapshot(viewer=self.name))

    def read(self, message: Message) -> live.Status | live.Snapshot | live.Events | None:
        report = read_report(message.body)
        if isinstance(report, live.Part):
            report = self._join(report)
        if report is None or isinstance(report, live.Part):
            return None
        if isinstance(report, live.Status):
            return report
        self._parts = []
        was_following, follows = self._next is not None, report.seq == self._next
        self._next = report.seq + 1 if follows or isinstance(report, live.Snapshot) else None
        if isinstance(report, live.Snapshot):
            return None if follows and report.repeats else report
        if was_following and not follows:
            self.send(live.AskSnapshot(viewer=self.name))
        return report if follows else None

    def _join(self, part: live.Part) -> live.Report | None:
        self._parts = [each for each in self._parts if each.seq == part.seq]
        if part.index == len(self._parts):
            self._parts.append(part)
        if len(self._parts) != part.count:
            return None
        parts, self._parts = self._parts, []
        return read_report("".join(each.text for each in parts))
