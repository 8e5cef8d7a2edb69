# build: face
"""The dispatcher that sends batched minds their requests, and gives battles the answers."""

from typing import Any, cast

from vbattle_core.language import Address, Face, internal, prefetch, start_of
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.lane_record import prefetch_objects


class BatchDispatcher(Face):
    """The batched minds of a series.

    Every mind is sent its requests before any is waited for, so that they think at the same time.
    """

    has_minds: bool
    all_remote: bool
    _handles: list[MindHandle]
    _sent: list[Any]  # Pairs of a handle and the requests that it has been sent.

    def __init__(self, handles: Any) -> None:
        self._handles = [handle for handle in handles if handle.batched is not None]
        self._sent, self.has_minds = [], bool(self._handles)
        self.all_remote = all([handle.batched.is_remote for handle in self._handles])

    @internal
    def send(self) -> None:
        """Have each mind start on the requests that it has been asked."""
        for handle in self._handles:
            handle.batched.send()
            if handle.waiting:
                self._sent.append((handle, handle.waiting))
                handle.waiting = []

    @internal
    def collect(self) -> None:
        """Wait for the answers to what was sent, and give each to its battle."""
        sent, self._sent = self._sent, []
        for each in sent:
            handle: MindHandle = each[0]
            requests: list[Any] = each[1]
            answers: list[Any] = list(handle.batched.collect())
            if 2 * len(answers) != len(requests):
                raise ValueError(f"{len(answers)} answers came for {len(requests) // 2} requests")
            for index in range(len(answers)):
                _prefetch_lanes(requests, 2 * index)
                lane: Lane = requests[2 * index]
                lane.apply_answer(handle, requests[2 * index + 1], answers[index])


def _prefetch_lanes(requests: list[Any], at: int) -> None:
    """Prefetch the lanes of the next few requests: the nearer the request, the deeper."""
    if at + 8 < len(requests):
        last = requests[at + 8]
        prefetch(cast(Address, last))
        prefetch(cast(Lane, requests[at + 6]).record)
        prefetch(start_of(cast(Lane, requests[at + 4]).record.hot_objects))
        following = cast(Lane, requests[at + 2]).record
        prefetch_objects(following)
        prefetch(start_of(following.battle.requests))
