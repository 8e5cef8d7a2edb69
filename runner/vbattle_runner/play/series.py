"""The player of one shard of a run, which emits its results in batches."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from time import monotonic
from typing import TYPE_CHECKING

from vbattle_runner.minds.errors import FailingMindError, describe_fault
from vbattle_runner.minds.factory import fresh_code, make_handle, memory_owner
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.minds.user_code import UserCode, undisturbed
from vbattle_runner.play.checkpoints import Checkpointer
from vbattle_runner.play.driver import Driver
from vbattle_runner.play.lane_builder import LaneBuilder
from vbattle_runner.play.plan import RunPlan, Shard
from vbattle_runner.play.round_scores import RoundScorer
from vbattle_runner.play.series_memory import SeriesMemory
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_runner.tournament.validation import chosen_for
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.garbage_collection import relaxed_gc
from vbattle_schemas.records.faults import Fault
from vbattle_schemas.records.results import Batch
from vbattle_world.mind import Mind

if TYPE_CHECKING:
    from vbattle_runner.play.realtime.driver import RealTimeDriver

_SLICE_SECONDS = 0.02
_MOST_WORK = 1 << 20
# With this many lanes, remote minds think while half a wave is played. With fewer, the second trip
# through a broker costs more than that saves.
_FEWEST_TO_HALVE = 1024
_BATCH_SECONDS = 0.25
_BATCH_EVENTS = 200_000
_OBJECTS_PER_COLLECTION = 1_000_000  # More than the idle lanes hold.


class Series:
    """The fresh minds of one series, and the battles of one shard that they fight.

    Before `play`, a caller may hook into the battles through `driver.watcher` and `driver.at_end`.
    """

    def __init__(
        self,
        plan: RunPlan,
        shard: Shard,
        emit: Callable[[Batch], None],
        minds: Mapping[MindRole, Mind] | None = None,
    ) -> None:
        """`emit` is given each batch. `minds` play their roles instead of those of the plan."""
        self._plan = plan
        self.shard = shard
        self.number = shard.series
        self._emit = emit
        self._memory = SeriesMemory(plan.memories, plan.roles.all)
        remote: dict[MindRole, Mind] = {}
        if plan.remotes:
            remote = plan.remotes.open_series(
                shard.series, plan.tournament.battles, self._memory.contents
            )
        code = {role.faction: fresh_code(plan.loaded) for role in plan.roles.all}
        ready = {**remote, **(minds or {})}
        self._handles = {
            role: self._make_handle(role, ready.get(role), code[role.faction])
            for role in plan.roles.all
        }
        stateless = plan.remotes.stateless() if plan.remotes else set()
        stateful = {
            role: self._handles[role].mind for role in plan.roles.stateful if role not in stateless
        }
        self._checkpointer = Checkpointer(
            plan, shard, self._handles, stateful, self._memory, monotonic
        )
        self._drain_at = self._checkpointer.next_battle  # The driver starts no battle from here on.
        self._builder = LaneBuilder(plan, shard.series, self._handles)
        self.driver = Driver(
            plan.tournament,
            self._builder,
            list(self._handles.values()),
            self._drain_at,
            stateless=not stateful,
            may_halve=plan.tournament.lanes >= _FEWEST_TO_HALVE,
            clock=self._real_time_driver(),
        )
        self.scorer = RoundScorer(plan.tournament.rounds) if plan.tournament.rounds > 1 else None
        if self.scorer:
            self.driver.at_end.append(self.scorer.score)

    @undisturbed()
    def play(self) -> None:
        """Play every battle of the shard, and emit the batches in order.

        Raises FailingMindError if a mind fails at every decision. On that or any other
        VBattleError, and on Ctrl+C, the finished battles are emitted first, unless they may not
        count.
        """
        with self._with_suitable_gc(), closing(self):
            self._checkpointer.catch_up(self._replay_up_to)
            try:
                self._play()
            except (KeyboardInterrupt, VBattleError):
                if not self._is_in_doubt() and (batch := self._take_batch()):
                    self._emit(batch)  # What was fought is not lost.
                raise

    def close(self) -> None:
        """Let go of the lanes and the minds' connections, as `play` does when it ends."""
        self.driver.drop_idle_lanes()
        for handle in self._handles.values():
            if handle.batched is not None:
                handle.batched.close()

    def failure_of(self, role: MindRole) -> str | None:
        """How a role's mind has failed, if it has failed at every decision so far."""
        handle = self._handles[role]
        return _describe_failure(handle) if handle.has_never_played else None

    def _with_suitable_gc(self) -> AbstractContextManager[None]:
        """Built-in minds leave little garbage, but the collector would keep searching the lanes."""
        handles = self._handles.values()
        if all(handle.has_policy for handle in handles):
            return relaxed_gc(_OBJECTS_PER_COLLECTION)
        return relaxed_gc() if all(handle.is_built_in for handle in handles) else nullcontext()

    def _real_time_driver(self) -> "RealTimeDriver | None":
        if self._plan.tournament.clock is None:
            return None
        from vbattle_runner.play.realtime.driver import RealTimeDriver

        return RealTimeDriver(self._plan.tournament.clock, list(self._handles.values()))

    def _play(self) -> None:
        """A checkpoint needs the lanes drained. Until they are, results go without one."""
        emitted_at = checkpointed_at = monotonic()
        for drained_at in self._play_slices(self.shard.stop):
            is_over = drained_at == self.shard.stop
            self._check_minds(is_over)
            if not is_over and self._is_in_doubt():
                continue
            is_full = self._builder.events_waiting > _BATCH_EVENTS
            if is_over or (drained_at is not None and self._can_be_resumed_here()):
                if is_over or is_full or monotonic() - checkpointed_at > _BATCH_SECONDS:
                    self._emit_with_checkpoint()
                    emitted_at = checkpointed_at = monotonic()
            elif is_full or monotonic() - emitted_at > _BATCH_SECONDS:
                if drained_at is None and self._drain_soon():
                    continue
                if batch := self._take_batch():
                    self._emit(batch)
                emitted_at, checkpointed_at = monotonic(), -math.inf

    def _replay_up_to(self, stop: int) -> None:
        for _ in self._play_slices(stop):
            self._take_batch()

    def _check_minds(self, is_over: bool) -> None:
        """Raise FailingMindError if a mind fails at every decision."""
        lanes = self._plan.tournament.lanes
        for handle in self._faulty_handles():
            if (is_over and handle.has_never_played) or handle.has_failed(lanes):
                raise FailingMindError(_describe_failure(handle))

    def _is_in_doubt(self) -> bool:
        """While a mind may be failing or gone, results are held back, since they may not count."""
        remotes = self._plan.remotes
        is_missing = remotes is not None and remotes.are_missing_turns()
        return is_missing or any(handle.is_suspect for handle in self._faulty_handles())

    def _can_be_resumed_here(self) -> bool:
        """Whether a mind that restarted is a learner shows only when the series ends."""
        return not (self._plan.remotes and self._plan.remotes.may_have_forgotten())

    def _faulty_handles(self) -> Iterator[MindHandle]:
        handles, may_fail = self._handles.values(), self._plan.may_fail
        return (each for each in handles if each.last_fault and each.faction not in may_fail)

    def _play_slices(self, last: int) -> Iterator[int | None]:
        """Play up to battle `last` in short slices of time, which have no effect on the battles.

        After each slice, yield the next battle's number if the lanes are drained, or else None.
        """
        stop, interval, work = self._checkpointer.next_battle, self._plan.checkpoint_interval, 1
        while stop < last:
            self._drain_at = min(stop + interval, last) if interval > 1 else last
            done = False
            while not done:
                started = monotonic()
                done = self.driver.play(self._drain_at, work)
                work = 2 * work if monotonic() - started < _SLICE_SECONDS else max(work // 2, 1)
                work = min(work, _MOST_WORK)
                yield self._drain_at if done else None
            stop = self._drain_at

    def _drain_soon(self) -> bool:
        """Have a single lane stop after its battle. Returns False if it will already, or cannot."""
        lane = self.driver.lanes[0]
        if self._plan.checkpoint_interval > 1 or lane is None or self._drain_at == lane.number + 1:
            return False
        self._drain_at = lane.number + 1
        return True

    def _take_batch(self) -> Batch | None:
        first, results, lineups = self.driver.take_results()
        if not len(results):
            return None
        stop = first + len(results)
        batch = Batch(
            run=self._plan.run,
            series=self.shard.series,
            first=first,
            results=results,
            lineups=lineups,
            replays=self._builder.take_replays(stop),
            scores=self.scorer.take(first, stop) if self.scorer else None,
            faults=self._take_faults(),
        )
        self._checkpointer.count(batch)
        return batch

    def _take_faults(self) -> list[Fault]:
        return [fault for handle in self._handles.values() for fault in handle.take_faults()]

    def _emit_with_checkpoint(self) -> None:
        batch = self._take_batch()
        assert batch is not None  # The battle that drained the lanes is in it.
        try:
            self._checkpointer.attach_to(batch)
            batch.faults += self._take_faults()  # A remote mind's last turn may report more.
        finally:
            self._emit(batch)

    def _make_handle(self, role: MindRole, ready: Mind | None, code: UserCode) -> MindHandle:
        plan = self._plan
        memory = self._memory.contents[memory_owner(role)]
        choice = ready or chosen_for(role, plan.given, plan.mind_factories)
        return make_handle(
            plan.loaded,
            role,
            memory,
            choice,
            seed=plan.seed,
            series=self.number,
            strict=plan.strict,
            code=code,
        )


def _describe_failure(handle: MindHandle) -> str:
    assert handle.last_fault
    example = without_passwords(describe_fault(handle.last_fault))
    return f"{handle.faction} fails at every decision, so its battles do not count: {example}"
