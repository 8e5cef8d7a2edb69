"""The live protocol's messages on the wire: their topics, their parts, and recovery from gaps."""

import secrets
from time import monotonic

from pydantic import BaseModel, TypeAdapter, ValidationError

from vbattle_broker.parts import Joiner, split
from vbattle_broker.transport import Deliver, Message, Subscription, Transport
from vbattle_schemas.messages import live

EVERY_RUN = "all"
"""Stands for a run's key in the topic to which every engine subscribes."""

PART_CHARACTERS = 200_000
_JSON = {"content-type": "application/json"}
_REQUESTS: TypeAdapter[live.Request] = TypeAdapter(live.Request)
_REPORTS: TypeAdapter[live.Report] = TypeAdapter(live.Report)


def read_request(text: bytes | str) -> live.Request | None:
    """A viewer's message, or None if it is invalid."""
    try:
        return _REQUESTS.validate_json(text)
    except ValidationError:
        return None


def _read_report(text: bytes | str) -> live.Report | None:
    """An engine's message, or None if it is invalid."""
    try:
        return _REPORTS.validate_json(text)
    except ValidationError:
        return None


def _send_request(transport: Transport, run: str, request: BaseModel) -> None:
    topic = transport.destinations.live("requests", run)
    transport.send(topic, request.model_dump_json().encode(), _JSON)


def send_report(transport: Transport, report: live.Status | live.Snapshot | live.Events) -> None:
    """Publish an engine's message on its run's topic, in parts if it is long."""
    subject = "status" if isinstance(report, live.Status) else "stream"
    texts = [report.model_dump_json()]
    if len(texts[0]) > PART_CHARACTERS and not isinstance(report, live.Status):
        parts = split(texts[0], PART_CHARACTERS)
        texts = [
            live.Part(seq=report.seq, index=index, count=len(parts), text=part).model_dump_json()
            for index, part in enumerate(parts)
        ]
    for text in texts:
        transport.send(transport.destinations.live(subject, report.run), text.encode(), _JSON)


class RunDirectory:
    """The runs whose engines have been heard from lately."""

    def __init__(self, transport: Transport) -> None:
        self._statuses: dict[str, tuple[float, live.Status]] = {}
        transport.subscribe(transport.destinations.live("status", None), self._on_status)
        _send_request(transport, EVERY_RUN, live.ListRuns())

    def runs(self) -> list[live.Status]:
        """The latest status of each run that is not over. Any thread may call it."""
        since = monotonic() - live.LEASE_SECONDS
        heard = self._statuses.values()
        return [status for at, status in heard if at > since and status.phase != "over"]

    def _on_status(self, message: Message) -> None:
        status = _read_report(message.body)
        if isinstance(status, live.Status):
            now = monotonic()
            # Replaced whole, so that other threads can read it without a lock.
            recent = {r: h for r, h in self._statuses.items() if h[0] > now - live.LEASE_SECONDS}
            self._statuses = recent | {status.run: (now, status)}


class StreamSubscriber:
    """One viewer's subscription to one run. It passes on a snapshot, and then events with no gap.

    Call `read` with each message that is delivered, and `renew` about once a second.
    """

    def __init__(self, transport: Transport, run: str, *, control: bool) -> None:
        self.name = secrets.token_hex(8)
        self._transport = transport
        self._run = run
        self._control = control
        self._subscriptions: list[Subscription] = []
        self._next_seq: int | None = None  # None while it waits for a snapshot.
        self._joiner = Joiner[str]()

    def attach(self, deliver: Deliver) -> None:
        """Subscribe to the run's topics, and ask for its status."""
        for subject in ("status", "stream"):
            topic = self._transport.destinations.live(subject, self._run)
            self._subscriptions.append(self._transport.subscribe(topic, deliver))
        self.send(live.ListRuns())

    def leave(self) -> None:
        for subscription in self._subscriptions:
            self._transport.unsubscribe(subscription)
        self.send(live.Leave(viewer=self.name))

    def send(self, request: BaseModel) -> None:
        _send_request(self._transport, self._run, request)

    def renew(self) -> None:
        """Renew the viewer's lease, and ask for a snapshot if it needs one."""
        self.send(live.Watch(viewer=self.name, control=self._control))
        if self._next_seq is None and not self._joiner.is_joining:
            self.send(live.AskSnapshot(viewer=self.name))

    def restart(self) -> None:
        """Ask for a snapshot, and pass on no events until it comes."""
        self._next_seq = None
        self.send(live.AskSnapshot(viewer=self.name))

    def read(self, message: Message) -> live.Status | live.Snapshot | live.Events | None:
        """The report to show, if any. After a gap it asks for a snapshot, and skips until then."""
        report = _read_report(message.body)
        if isinstance(report, live.Part):
            text = self._joiner.add(report.text, report.index, report.count, report.seq)
            report = _read_report(text) if text else None
        if report is None or isinstance(report, live.Part):
            return None
        if isinstance(report, live.Status):
            return report
        self._joiner.clear()
        was_following, follows = self._next_seq is not None, report.seq == self._next_seq
        self._next_seq = report.seq + 1 if follows or isinstance(report, live.Snapshot) else None
        if isinstance(report, live.Snapshot):
            return None if follows and report.repeats else report
        if was_following and not follows:
            self.send(live.AskSnapshot(viewer=self.name))
        return report if follows else None
