"""The queues in which requests wait while a mind thinks, and its thinking time becomes ticks.

An answer is as many ticks late as whole ticks fit into the time that its own mind took. What the
engine, a viewer or another mind does meanwhile never counts against it.
"""

import math
from collections import deque
from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple, Protocol

from vbattle_broker.protocol.engine_side.remote import RemoteMind
from vbattle_broker.protocol.orders import write_answer
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_world.mind import NoAnswer
from vbattle_world.mind_calls import ask_together, describe_refusal
from vbattle_world.views.base_view import BaseView


class QueuedRequest(NamedTuple):
    """A request, with the mind that must answer it."""

    handle: MindHandle
    view: BaseView


Answered = tuple[QueuedRequest, object]


class AnswerQueue(Protocol):
    """The requests of one mind, and its answers as they become due."""

    def put(self, request: QueuedRequest) -> None:
        """Add a request."""

    def dispatch(self, lane: Lane, tick: int) -> None:
        """Give the mind the new requests, if it can take them now."""

    def arrivals(self, tick: int) -> Iterator[Answered]:
        """The answers that have come by the end of this tick."""

    def refused(self, view: BaseView, answer: object, refusal: int) -> None:
        """Report that the battle has refused one of the answers."""

    def clear(self) -> None:
        """Between battles: forget every request."""


class LocalAnswerQueue:
    """The queue of a mind in this process.

    The mind thinks at once, and its answer is held until the tick on which it would have come.
    """

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._new: list[QueuedRequest] = []
        self._held: deque[tuple[int, Answered]] = deque()
        self._busy_until = 0.0  # In ticks. The mind thinks of one thing at a time.

    def put(self, request: QueuedRequest) -> None:
        self._new.append(request)

    def dispatch(self, lane: Lane, tick: int) -> None:
        requests, self._new = self._new, []
        if requests and (batched := requests[0].handle.batched):
            started = perf_counter()
            answers = ask_together(batched, [request.view for request in requests])
            self._hold(tick, perf_counter() - started, list(zip(requests, answers, strict=True)))
            return
        for request in requests:
            answer, seconds = lane.think(*request)
            self._hold(tick, seconds, [(request, answer)])

    def arrivals(self, tick: int) -> Iterator[Answered]:
        while self._held and self._held[0][0] <= tick:
            yield self._held.popleft()[1]

    def refused(self, view: BaseView, answer: object, refusal: int) -> None:
        pass

    def clear(self) -> None:
        self._held.clear()
        self._busy_until = 0.0

    def _hold(self, tick: int, seconds: float, answered: list[Answered]) -> None:
        self._busy_until = max(self._busy_until, tick) + seconds * self._rate
        self._held += [(int(self._busy_until), each) for each in answered]


class RemoteAnswerQueue:
    """The queue of one channel, for all of its roles.

    A request that is put while a turn is out goes in the next turn.
    """

    def __init__(self, mind: RemoteMind, rate: float) -> None:
        self._loop, self._channel, self._rate = mind.loop, mind.channel, rate
        self._channel.validates_orders = False
        # Each request, with the list that its answer will be added to.
        self._pending: list[tuple[QueuedRequest, list[object]]] = []
        self._sent: tuple[int, float] | None = None  # The tick and time of the turn that is out.

    def put(self, request: QueuedRequest) -> None:
        answer: list[object] = []
        self._channel.builder.ask(request.view, answer)
        self._pending.append((request, answer))

    def dispatch(self, lane: Lane, tick: int) -> None:
        if self._sent is None and self._channel.builder.has_requests:
            self._channel.send()
            self._sent = tick, self._loop.now()

    def end_of(self, tick: int) -> float:
        """The time until which a reply would still count for this tick."""
        if self._sent is None or not self._channel.is_awaited:
            return -math.inf
        sent_on, sent_at = self._sent
        return sent_at + (tick + 1 - sent_on) / self._rate

    def arrivals(self, tick: int) -> Iterator[Answered]:
        if self._sent is None or self._channel.is_awaited:
            return
        if self._sent[0] + int(self._channel.reply_seconds * self._rate) > tick:
            return  # The battle is behind the clock, and has yet to come to that tick.
        self._sent = None
        pending, self._pending = self._pending, [each for each in self._pending if not each[1]]
        yield from ((request, answer[0]) for request, answer in pending if answer)

    def refused(self, view: BaseView, answer: object, refusal: int) -> None:
        why = describe_refusal(view, write_answer(view, answer), refusal)
        self._channel.report_refusal(view, NoAnswer(refusal, why))

    def flush(self) -> None:
        """Send all that has been gathered, and wait for the reply, off the clock."""
        self._loop.wait_for_replies()
        if len(self._channel.builder):
            self._channel.send()
            self._loop.wait_for_replies()

    def clear(self) -> None:
        self.flush()
        self._sent = None
        self._pending.clear()
