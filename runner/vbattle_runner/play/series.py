"""Plays one share of a run, and hands out its results in batches."""

import logging
import math
from collections.abc import Callable, Iterator, Mapping
from time import monotonic
from typing import TYPE_CHECKING

from vbattle_runner.minds.errors import FailingMindError, describe_fault, reported
from vbattle_runner.minds.factory import fresh_code, make_handle, memory_owner
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.minds.mind_state import UnsavableError, load_minds, save_minds
from vbattle_runner.minds.user_code import UserCode, undisturbed
from vbattle_runner.play.driver import Driver
from vbattle_runner.play.lane_builder import LaneBuilder
from vbattle_runner.play.plan import RunPlan, Shard
from vbattle_runner.play.round_scores import RoundScorer
from vbattle_runner.play.series_memory import SeriesMemory
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_runner.tournament.validation import chosen_for
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.records.memory import as_json
from vbattle_schemas.records.results import Batch, Checkpoint, Learned, Memories, Saved
from vbattle_world.mind import Mind

if TYPE_CHECKING:
    from vbattle_runner.play.realtime.driver import RealTimeDriver

logger = logging.getLogger(__name__)

_SLICE_SECONDS = 0.02
_MOST_WORK = 1 << 20
_FEWEST_TO_HALVE = 256
_BATCH_SECONDS = 0.25
_BATCH_EVENTS = 200_000
_QUICK_SAVE_SECONDS = 0.05
_WORTH_A_WARNING_SECONDS = 60


class Series:
    """One shard of a run: fresh minds, and the battles that they fight.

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
            role: self._handle(role, ready.get(role), code[role.faction]) for role in plan.roles.all
        }
        stateless = plan.remotes.stateless() if plan.remotes else set()
        self._stateful = {
            role: self._handles[role].mind for role in plan.roles.stateful if role not in stateless
        }
        # Saving a remote mind would end its series.
        is_remote = any(role in remote for role in self._stateful)
        self._save_seconds = math.inf if is_remote else plan.save_seconds
        self._saved_at = 0.0
        after = shard.after
        self._must_catch_up = after is not None and bool(self._stateful or after.has_unsaved_memory)
        self._saved = after.saved if after and not after.has_unsaved_memory else None
        self._reached = self._starting_point()
        self._stop = self._reached.stop
        self._builder = LaneBuilder(plan, shard.series, self._handles)
        self.driver = Driver(
            plan.tournament,
            self._builder,
            list(self._handles.values()),
            self._reached.stop,
            stateless=not self._stateful,
            may_halve=plan.tournament.lanes >= _FEWEST_TO_HALVE,
            clock=self._clock(),
        )
        self._scorer = RoundScorer() if plan.tournament.rounds > 1 else None
        if self._scorer:
            self.driver.at_end.append(self._scorer.score)

    @undisturbed()
    def play(self) -> None:
        try:
            self._catch_up()
            try:
                self._play()
            except (KeyboardInterrupt, VBattleError):
                if not self._is_in_doubt() and (batch := self._take_batch()):
                    self._emit(batch)  # What was fought is not lost.
                raise
        finally:
            for handle in self._handles.values():
                if handle.batched is not None:
                    handle.batched.close()

    def failure_of(self, role: MindRole) -> str | None:
        """If its mind has failed at every decision, how."""
        handle = self._handles[role]
        return _describe_failure(handle) if handle.has_never_played else None

    def _clock(self) -> "RealTimeDriver | None":
        if self._plan.tournament.clock is None:
            return None
        from vbattle_runner.play.realtime.driver import RealTimeDriver

        return RealTimeDriver(self._plan.tournament.clock, list(self._handles.values()))

    def _starting_point(self) -> Checkpoint:
        series, first, after = self.shard.series, self.shard.first, self.shard.after
        if after is None:
            return Checkpoint(series=series, first=first, stop=first)
        if not self._must_catch_up:
            return after.model_copy()
        stop, digest = (self._saved.number, self._saved.digest) if self._saved else (0, 0)
        return Checkpoint(series=series, first=after.first, stop=stop, digest=digest)

    def _play(self) -> None:
        """A checkpoint needs the lanes drained. Until they are, results go without one."""
        flushed = checked = self._saved_at = monotonic()
        for stop in self._slices(self.shard.stop):
            self._check_minds(stop == self.shard.stop)
            if stop != self.shard.stop and self._is_in_doubt():
                continue
            is_full = self._builder.events_waiting > _BATCH_EVENTS
            if stop is not None and (stop == self.shard.stop or self._can_be_resumed_here()):
                if is_full or stop == self.shard.stop or monotonic() - checked > _BATCH_SECONDS:
                    self._flush_with_checkpoint(stop)
                    flushed = checked = monotonic()
            elif is_full or monotonic() - flushed > _BATCH_SECONDS:
                if stop is None and self._drain_soon():
                    continue
                if batch := self._take_batch():
                    self._emit(batch)
                flushed, checked = monotonic(), -math.inf

    def _check_minds(self, is_over: bool) -> None:
        """Raises if one fails at every decision."""
        for handle in self._watched_handles():
            if (is_over and handle.has_never_played) or handle.has_failed(
                self._plan.tournament.lanes
            ):
                raise FailingMindError(_describe_failure(handle))

    def _is_in_doubt(self) -> bool:
        """While a mind may be failing or gone, results are held back, since they may not count."""
        remotes = self._plan.remotes
        is_missing = remotes is not None and remotes.are_missing_turns()
        return is_missing or any(handle.is_suspect for handle in self._watched_handles())

    def _can_be_resumed_here(self) -> bool:
        """Whether a mind that restarted is a learner shows only when the series ends."""
        return not (self._plan.remotes and self._plan.remotes.may_have_forgotten())

    def _watched_handles(self) -> Iterator[MindHandle]:
        handles, may_fail = self._handles.values(), self._plan.may_fail
        return (each for each in handles if each.last_fault and each.faction not in may_fail)

    def _slices(self, last: int) -> Iterator[int | None]:
        """Plays up to `last` in slices, whose length has no effect on the battles.

        After each it yields the next battle's number if none is in flight, or else None.
        """
        stop, checkpoint_interval, work = self._reached.stop, self._plan.checkpoint_interval, 1
        while stop < last:
            self._stop = min(stop + checkpoint_interval, last) if checkpoint_interval > 1 else last
            done = False
            while not done:
                started = monotonic()
                done = self.driver.play(self._stop, work)
                work = 2 * work if monotonic() - started < _SLICE_SECONDS else max(work // 2, 1)
                work = min(work, _MOST_WORK)
                yield self._stop if done else None
            stop = self._stop

    def _drain_soon(self) -> bool:
        """A single lane can stop after any battle. Returns whether it has only now been told to."""
        lane = self.driver.lanes[0]
        if self._plan.checkpoint_interval > 1 or lane is None or self._stop == lane.number + 1:
            return False
        self._stop = lane.number + 1
        return True

    def _catch_up(self) -> None:
        """Bring the minds to where they were, by fighting again the battles since their save."""
        after = self.shard.after
        if after is None or not self._must_catch_up:
            return
        if self._saved:
            load_minds(self._stateful, self._saved.state)
        for _ in self._slices(after.stop):
            self._take_batch()
        if self._reached.digest != after.digest and self._plan.tournament.clock is None:
            logger.warning(
                f"series {self.number} did not go as it had gone before, so this run's digest "
                "will not be that of an unbroken one. A mind has changed, or saves only some of "
                "its state, or uses chance other than view.dice"
            )
        self._reached = after.model_copy(update={"saved": None})
        changes = self._memory_changes()
        if self._plan.remotes:  # These are stored already, unless a remote mind was slow to tell.
            self._memory.put_back(changes)

    def _take_batch(self) -> Batch | None:
        first, results = self.driver.take_results()
        if not len(results):
            return None
        stop = first + len(results)
        batch = Batch(
            run=self._plan.run,
            series=self.shard.series,
            first=first,
            results=results,
            lineups=[self._builder.names(lineup) for lineup in self.driver.lineups],
            replays=self._builder.take_replays(stop),
            scores=self._scorer.take(first, stop) if self._scorer else None,
        )
        for handle in self._handles.values():
            for fault in handle.faults.values():
                fault.message = without_passwords(fault.message)
                batch.faults.append(fault)
            handle.faults.clear()
        self._reached.stop = stop
        self._reached.decisions += batch.decisions
        self._reached.digest = (self._reached.digest + batch.digest) % 2**64
        return batch

    def _flush_with_checkpoint(self, stop: int) -> None:
        batch = self._take_batch()
        assert batch is not None  # The battle that drained the lanes is in it.
        try:
            is_last = stop == self.shard.stop
            if is_last:
                batch.learned = self._learned()
            saved = None if is_last else self._save()
            memories = self._memory_changes()
            batch.checkpoint = self._reached.model_copy(update={"saved": saved})
            batch.memories = memories
            batch.series_memories = self._memory.left() if is_last else {}
        finally:
            self._emit(batch)

    def _save(self) -> Saved | None:
        """If it is time to. The longer a save takes, the longer it is to the next."""
        started = monotonic()
        if not self._stateful or started - self._saved_at < self._save_seconds:
            return None
        try:
            state = save_minds(self._stateful)
        except UnsavableError as error:
            if started - self._saved_at > _WORTH_A_WARNING_SECONDS:
                logger.warning(f"to resume, series {self.number} would be fought again, as {error}")
                self._save_seconds = math.inf
            else:
                self._save_seconds = _WORTH_A_WARNING_SECONDS
            return None
        self._saved_at = monotonic()
        cost = (self._saved_at - started) / _QUICK_SAVE_SECONDS
        self._save_seconds = self._plan.save_seconds * max(1, cost)
        return Saved(number=self._reached.stop, digest=self._reached.digest, state=state)

    def _handle(self, role: MindRole, ready: Mind | None, code: UserCode) -> MindHandle:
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

    def _learned(self) -> list[Learned]:
        learned = []
        for role in self._plan.roles.stateful:
            handle = self._handles[role]
            with reported(f"the mind of {role.faction} cannot be saved"):
                parameters = handle.mind.save()
                # What a compiled mind saves is plain already, and may be large.
                parameters = parameters if handle.has_policy else as_json(parameters)
            if parameters is not None:
                saved = Learned.model_construct(
                    faction=role.faction, path=role.path, parameters=parameters
                )
                learned.append(saved)
        return learned

    def _memory_changes(self) -> Memories:
        """Series may run side by side, so later runs start from only the last one's."""
        minds = {role: handle.mind for role, handle in self._handles.items()}
        changes = self._memory.changes(minds)
        saved = set(map(memory_owner, self._stateful))
        for role in minds:
            if memory_owner(role) not in self._memory.changed or memory_owner(role) in saved:
                continue
            if self.shard.is_split:
                raise VBattleError(
                    f"the mind of {role.faction} is `stateless`, so its battles are shared among "
                    "jobs, but it writes to its memory. Set `stateless` to False, or use one job"
                )
            self._reached.has_unsaved_memory = True
        return changes if self.shard.series == self._plan.tournament.series - 1 else {}


def _describe_failure(handle: MindHandle) -> str:
    assert handle.last_fault
    example = without_passwords(describe_fault(handle.last_fault))
    return f"{handle.faction} fails at every decision, so its battles do not count: {example}"
