"""Where requests lie while a mind thinks, and how its thinking time becomes ticks.

An answer is as many ticks late as whole ticks fit into the time that its own mind took. What the
engine, a viewer or another mind does meanwhile never counts against it.
"""

import math
from collections import deque
from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple, Protocol, cast

from vbattle_broker.protocol.engine_side.remote import RemoteMind
from vbattle_broker.protocol.orders import explain, write_answer
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_schemas import codes
from vbattle_world.mind import BatchedMind, NoAnswer
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View

BLAMED = NoAnswer(codes.MIND_RAISED, "")
"""In place of the answer of a mind that raised an error, which has been counted already."""


class QueuedRequest(NamedTuple):
    handle: MindHandle
    view: BaseView


Answered = tuple[QueuedRequest, object]


class AnswerQueue(Protocol):
    def put(self, request: QueuedRequest) -> None: ...

    def work(self, lane: Lane, tick: int) -> None:
        """Set the mind to what has been put, if it can take it now."""

    def arrivals(self, tick: int) -> Iterator[Answered]:
        """The answers that have come by the end of this tick."""

    def refused(self, view: BaseView, answer: object, refusal: int) -> None:
        """The battle would not take one of those."""

    def clear(self) -> None:
        """Between battles: forget every request."""


class LocalAnswerQueue:
    """A mind in this process thinks at once, and its answer is held until it would have come."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._new: list[QueuedRequest] = []
        self._held: deque[tuple[int, Answered]] = deque()
        self._busy_until = 0.0  # In ticks. It thinks of one thing at a time.

    def put(self, request: QueuedRequest) -> None:
        self._new.append(request)

    def work(self, lane: Lane, tick: int) -> None:
        requests, self._new = self._new, []
        if requests and (wave := requests[0].handle.batched):
            started = perf_counter()
            answers = _think_together(wave, requests)
            self._hold(tick, perf_counter() - started, list(zip(requests, answers, strict=True)))
            return
        for request in requests:
            notes = request.view.bout.notes
            noted, started = len(notes or ()), perf_counter()
            answer = _think(lane, request)
            seconds = perf_counter() - started
            self._hold(tick, seconds, [(request, answer)])
            if request.handle.timed and notes is not None:
                if len(notes) == noted:
                    request.view.note()
                notes[-1].seconds = round(seconds, 7)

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
    """One channel, with all of its roles. What is put while a turn is out goes in the next."""

    def __init__(self, mind: RemoteMind, rate: float) -> None:
        self._loop, self._channel, self._rate = mind.loop, mind.channel, rate
        self._channel.judges = False
        self._pending: list[
            tuple[QueuedRequest, list[object]]
        ] = []  # Each with room for its answer.
        self._sent: tuple[int, float] | None = None  # The tick and time of the turn that is out.

    def put(self, request: QueuedRequest) -> None:
        answer: list[object] = []
        self._channel.builder.ask(request.view, answer)
        self._pending.append((request, answer))

    def work(self, lane: Lane, tick: int) -> None:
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
        if self._sent[0] + int(self._channel.took * self._rate) > tick:
            return  # The battle is behind the clock, and has yet to come to that tick.
        self._sent = None
        pending, self._pending = self._pending, [each for each in self._pending if not each[1]]
        yield from ((request, answer[0]) for request, answer in pending if answer)

    def refused(self, view: BaseView, answer: object, refusal: int) -> None:
        why = explain(view, write_answer(view, answer), refusal)
        self._channel.complain(view, NoAnswer(refusal, why))

    def tell(self) -> None:
        """Send all that has been gathered, and wait for the reply, off the clock."""
        self._loop.wait_for_replies()
        if len(self._channel.builder):
            self._channel.send()
            self._loop.wait_for_replies()

    def clear(self) -> None:
        self.tell()
        self._sent = None
        self._pending.clear()


def _think(lane: Lane, request: QueuedRequest) -> object:
    handle, view = request
    try:
        if isinstance(view, View):
            return handle.mind.decide(view)
        return handle.mind.command(cast(UnitView, view))
    except BaseException as error:
        lane.record_error(handle, view.bout, error)
        handle.count_failure(view.bout, codes.MIND_RAISED)
        return BLAMED


def _think_together(wave: BatchedMind, requests: list[QueuedRequest]) -> list[object]:
    for request in requests:
        wave.ask(request.view)
    wave.send()
    return wave.collect()
