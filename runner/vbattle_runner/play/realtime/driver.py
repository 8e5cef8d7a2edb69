"""Plays a battle one tick at a time, each when it is due."""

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
    """Takes the turns of a Driver's only lane."""

    def __init__(self, rate: float, handles: list[MindHandle]) -> None:
        """`rate` is in ticks a second."""
        self._rate = rate
        self._loop: ChannelLoop | None = None
        self._desk_of: dict[MindHandle, AnswerQueue] = {}
        remote: dict[Channel, RemoteAnswerQueue] = {}
        local: list[LocalAnswerQueue] = []
        for handle in handles:
            if isinstance(mind := handle.mind, RemoteMind):
                self._loop = mind.loop
                self._desk_of[handle] = remote.setdefault(
                    mind.channel, RemoteAnswerQueue(mind, rate)
                )
            else:
                local.append(LocalAnswerQueue(rate))
                self._desk_of[handle] = local[-1]
        self._remote = list(remote.values())
        self._desks: list[AnswerQueue] = [
            *self._remote,
            *local,
        ]  # Remote minds can think meanwhile.
        self._now = self._loop.now if self._loop else time.monotonic
        self._latest: dict[int, QueuedRequest] = {}  # By actor.
        self._began: float | None = None  # When tick 0 was due, if a battle is in flight.

    def take_turn(self, lane: Lane, watcher: Callable[[Lane], None] | None) -> bool:
        """Play one tick, and take the answers that come before it ends. False once it is over."""
        battle = lane.battle
        until = codes.NEVER if self._began is None else battle.tick + 1
        if battle.advance(until) and time.monotonic() >= lane.deadline:
            battle.halt()
        if self._began is None:
            self._began = self._get_ready(lane) - battle.tick / self._rate
        if watcher:
            self._began += self._show(lane, watcher)
        if battle.over:
            self._began = None
            for desk in self._desks:
                desk.clear()
            return False
        tick = battle.tick
        for view in battle.requests():
            request = self._latest[view.id] = QueuedRequest(lane.brief(view), view)
            self._desk_of[request.handle].put(request)
        for desk in self._desks:
            desk.work(lane, tick)
        self._wait_out(lane, tick, self._began + (tick + 1) / self._rate)
        return True

    def _get_ready(self, lane: Lane) -> float:
        """The clock starts once every mind has heard of the battle, its map and its armies."""
        lane.begin()
        for desk in self._remote:
            desk.tell()
        return self._now()

    def _show(self, lane: Lane, watcher: Callable[[Lane], None]) -> float:
        """Returns how long a viewer held the battle up, which is not made up for by hurrying."""
        started = self._now()
        watcher(lane)
        seconds = self._now() - started
        return seconds if seconds * self._rate > 1 else 0

    def _wait_out(self, lane: Lane, tick: int, due: float) -> None:
        """A tick lasts longer if a turn went out behind time, so that its mind loses nothing."""
        while True:
            now = self._now()
            if self._loop:
                self._loop.listen(0)
            for desk in self._desks:
                self._hand_in(lane, desk, tick)
                desk.work(lane, tick)
            left = max([due, *(desk.end_of(tick) for desk in self._remote)]) - now
            if left <= 0:
                return
            if self._loop:
                self._loop.listen(left)
            else:
                time.sleep(left)

    def _hand_in(self, lane: Lane, desk: AnswerQueue, tick: int) -> None:
        """An answer whose request has lapsed is dropped, even if its actor has been asked anew."""
        arrivals = list(desk.arrivals(tick))
        still_open = {view.id for view in lane.battle.open_requests()} if arrivals else ()
        for request, answer in arrivals:
            handle, view = request
            if view.id not in still_open or self._latest[view.id] is not request:
                continue
            if refusal := lane.take(handle, view, answer):
                desk.refused(view, answer, refusal)
