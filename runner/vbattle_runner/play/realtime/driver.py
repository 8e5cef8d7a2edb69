"""The real-time driver, which plays a battle one tick at a time, each when it is due."""

import time
from collections.abc import Callable

from vbattle_broker.protocol.engine_side.channel import Channel
from vbattle_broker.protocol.engine_side.channel_loop import ChannelLoop
from vbattle_broker.protocol.engine_side.remote import RemoteMind
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.realtime.answer_queues import (
    AnswerQueue,
    LocalAnswerQueue,
    QueuedRequest,
    RemoteAnswerQueue,
)
from vbattle_schemas import codes


class RealTimeDriver:
    """The clock that steps a Driver's only lane, and an answer queue for each mind."""

    def __init__(self, rate: float, handles: list[MindHandle]) -> None:
        """`rate` is in ticks a second."""
        self._rate = rate
        self._loop: ChannelLoop | None = None
        self._queue_of: dict[MindHandle, AnswerQueue] = {}
        remote: dict[Channel, RemoteAnswerQueue] = {}
        local: list[LocalAnswerQueue] = []
        for handle in handles:
            if isinstance(mind := handle.mind, RemoteMind):
                self._loop = mind.loop
                new = RemoteAnswerQueue(mind, rate)
                self._queue_of[handle] = remote.setdefault(mind.channel, new)
            else:
                local.append(LocalAnswerQueue(rate))
                self._queue_of[handle] = local[-1]
        self._remote = list(remote.values())
        # Remote minds come first, so that they think while local ones do.
        self._queues: list[AnswerQueue] = [*self._remote, *local]
        self._now = self._loop.now if self._loop else time.monotonic
        self._latest: dict[int, QueuedRequest] = {}  # By actor.
        self._tick_zero_at: float | None = None  # When tick 0 was due, if a battle is in flight.

    def step(self, lane: Lane, watcher: Callable[[Lane], None] | None) -> bool:
        """Play one tick, and take the answers that come before it ends. False once it is over."""
        battle = lane.battle
        until = codes.NEVER if self._tick_zero_at is None else battle.tick + 1
        if battle.advance(until) and time.monotonic() >= lane.deadline:
            battle.halt()
        if self._tick_zero_at is None:
            self._tick_zero_at = self._start_clock(lane) - battle.tick / self._rate
        if watcher:
            self._tick_zero_at += self._call_watcher(lane, watcher)
        if battle.over:
            self._tick_zero_at = None
            for queue in self._queues:
                queue.clear()
            return False
        tick = battle.tick
        for view in battle.requests():
            request = self._latest[view.id] = QueuedRequest(lane.give_feedback(view), view)
            self._queue_of[request.handle].put(request)
        for queue in self._queues:
            queue.dispatch(lane, tick)
        self._wait_for_tick_end(lane, tick, self._tick_zero_at + (tick + 1) / self._rate)
        return True

    def _start_clock(self, lane: Lane) -> float:
        """Returns the time, once every mind has heard of the battle, its map and its armies."""
        lane.begin()
        for remote in self._remote:
            remote.flush()
        return self._now()

    def _call_watcher(self, lane: Lane, watcher: Callable[[Lane], None]) -> float:
        """Returns the seconds for which a viewer held the battle up. The clock skips those."""
        started = self._now()
        watcher(lane)
        seconds = self._now() - started
        return seconds if seconds * self._rate > 1 else 0

    def _wait_for_tick_end(self, lane: Lane, tick: int, due: float) -> None:
        """A tick lasts longer if a turn went out behind time, so that its mind loses nothing."""
        while True:
            now = self._now()
            if self._loop:
                self._loop.listen(0)
            for queue in self._queues:
                self._submit_arrivals(lane, queue, tick)
                queue.dispatch(lane, tick)
            left = max([due, *(queue.end_of(tick) for queue in self._remote)]) - now
            if left <= 0:
                return
            if self._loop:
                self._loop.listen(left)
            else:
                time.sleep(left)

    def _submit_arrivals(self, lane: Lane, queue: AnswerQueue, tick: int) -> None:
        """An answer whose request has lapsed is dropped, even if its actor has been asked anew."""
        arrivals = list(queue.arrivals(tick))
        still_open = {view.id for view in lane.battle.open_requests()} if arrivals else ()
        for request, answer in arrivals:
            handle, view = request
            if view.id not in still_open or self._latest[view.id] is not request:
                continue
            if refusal := lane.submit(handle, view, answer):
                queue.refused(view, answer, refusal)
