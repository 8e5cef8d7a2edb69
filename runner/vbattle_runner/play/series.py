"""Plays one share of a run, and hands out its results in batches."""

import logging
import math
from collections.abc import Callable, Iterator
from time import monotonic
from typing import TYPE_CHECKING, Any

from vbattle_runner.minds.errors import describe_error
from vbattle_runner.minds.factory import make_player, memory_owner
from vbattle_runner.minds.player import Player
from vbattle_runner.minds.saving import UnsavableError, load_minds, save_minds
from vbattle_runner.play.driver import Driver
from vbattle_runner.play.lane_builder import LaneBuilder
from vbattle_runner.play.plan import RunPlan, Share
from vbattle_runner.play.scoring import Scorer
from vbattle_runner.tournament.casting import Role
from vbattle_runner.tournament.rehearsal import chosen_for
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.records.memory import MemoryWatch, as_json
from vbattle_schemas.records.results import Batch, Checkpoint, Learned, Memories, Saved
from vbattle_world.mind import Mind

if TYPE_CHECKING:
    from vbattle_runner.play.realtime.clock import Clock

logger = logging.getLogger(__name__)

_SLICE_SECONDS = 0.02
_MOST_WORK = 1 << 20
_FEWEST_TO_HALVE = 256
_BATCH_SECONDS = 0.25
_BATCH_EVENTS = 200_000
_QUICK_SAVE_SECONDS = 0.05
_WORTH_A_WARNING_SECONDS = 60


class Series:
    """Fresh minds, and the battles that they fight."""

    def __init__(
        self,
        plan: RunPlan,
        share: Share,
        emit: Callable[[Batch], None],
        warn: Callable[[str], None] = logger.warning,
    ) -> None:
        self._plan = plan
        self.share = share
        self.number = share.series
        self._emit = emit
        self._warn = warn
        self._watches = {owner: MemoryWatch(memory) for owner, memory in plan.memories.items()}
        self._memories: dict[str, dict[str, Any]] = as_json(plan.memories)
        remote: dict[Role, Mind] = {}
        if plan.remotes:
            remote = plan.remotes.open_series(share.series, plan.tournament.battles, self._memories)
        self._players = {
            role: self._player(role, remote.get(role)) for role in plan.rehearsal.roles
        }
        stateless = plan.remotes.stateless() if plan.remotes else set()
        self._stateful = {
            role: self._players[role].mind
            for role in plan.rehearsal.stateful
            if role not in stateless
        }
        # Saving a remote mind would end its series.
        is_remote = any(role in remote for role in self._stateful)
        self._save_seconds = math.inf if is_remote else plan.save_seconds
        self._saved_at = 0.0
        self._unstored: Memories = {}
        self._reached = self._starting_point()
        self._stop = self._reached.stop
        self._builder = LaneBuilder(plan, share.series, self._players)
        self.driver = Driver(
            plan.tournament,
            self._builder,
            list(self._players.values()),
            self._reached.stop,
            stateless=not self._stateful,
            may_halve=plan.tournament.lanes >= _FEWEST_TO_HALVE,
            clock=self._clock(),
        )
        self._scorer = Scorer() if plan.tournament.rounds > 1 else None
        if self._scorer:
            self.driver.at_end.append(self._scorer.score)

    def play(self) -> None:
        try:
            self._catch_up()
            try:
                self._play()
            except (KeyboardInterrupt, VBattleError):
                if batch := self._take_batch():
                    self._emit(batch)  # What was fought is not lost.
                raise
        finally:
            for player in self._players.values():
                if player.batched is not None:
                    player.batched.close()

    def _clock(self) -> "Clock | None":
        if self._plan.tournament.clock is None:
            return None
        from vbattle_runner.play.realtime.clock import Clock

        return Clock(self._plan.tournament.clock, list(self._players.values()))

    def _starting_point(self) -> Checkpoint:
        series, first, _, after = self.share
        if after is None:
            return Checkpoint(series=series, first=first, stop=first)
        if not self._stateful:
            return after.model_copy()
        stop, digest = (after.saved.number, after.saved.digest) if after.saved else (0, 0)
        return Checkpoint(series=series, first=after.first, stop=stop, digest=digest)

    def _play(self) -> None:
        """A checkpoint needs the lanes drained. Until they are, results go without one."""
        flushed = checked = self._saved_at = monotonic()
        for stop in self._slices(self.share.stop):
            is_full = self._builder.events_waiting > _BATCH_EVENTS
            if stop is not None:
                if is_full or stop == self.share.stop or monotonic() - checked > _BATCH_SECONDS:
                    self._flush_with_checkpoint(stop)
                    flushed = checked = monotonic()
            elif is_full or monotonic() - flushed > _BATCH_SECONDS:
                if self._drain_soon():
                    continue
                if batch := self._take_batch():
                    self._emit(batch)
                flushed, checked = monotonic(), -math.inf

    def _slices(self, last: int) -> Iterator[int | None]:
        """Plays up to `last` in slices, whose length has no effect on the battles.

        After each it yields the next battle's number if none is in flight, or else None.
        """
        stop, stretch, work = self._reached.stop, self._plan.stretch, 1
        while stop < last:
            self._stop = min(stop + stretch, last) if stretch > 1 else last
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
        if self._plan.stretch > 1 or lane is None or self._stop == lane.number + 1:
            return False
        self._stop = lane.number + 1
        return True

    def _catch_up(self) -> None:
        """Bring the minds to where they were, by fighting again the battles since their save."""
        after = self.share.after
        if after is None or not self._stateful:
            return
        if after.saved:
            load_minds(self._stateful, after.saved.state)
        for _ in self._slices(after.stop):
            self._take_batch()
        if self._reached.digest != after.digest and self._plan.tournament.clock is None:
            self._warn(
                f"series {self.number} did not go as it had gone before, so this run's digest "
                "will not be that of an unbroken one. A mind has changed, or saves only some of "
                "its state, or uses chance other than view.dice"
            )
        self._reached = after.model_copy(update={"saved": None})
        changes = self._memory_changes()
        if self._plan.remotes:  # These are stored already, unless a remote mind was slow to tell.
            self._unstored = changes

    def _take_batch(self) -> Batch | None:
        first, results = self.driver.take_results()
        if not len(results):
            return None
        stop = first + len(results)
        batch = Batch(
            run=self._plan.run,
            series=self.share.series,
            first=first,
            results=results,
            lineups=[self._builder.names(lineup) for lineup in self.driver.lineups],
            replays=self._builder.take_replays(stop),
            scores=self._scorer.take(first, stop) if self._scorer else None,
        )
        for player in self._players.values():
            for fault in player.faults.values():
                fault.message = without_passwords(fault.message)
                batch.faults.append(fault)
            player.faults.clear()
        self._reached.stop = stop
        self._reached.decisions += batch.decisions
        self._reached.digest = (self._reached.digest + batch.digest) % 2**64
        return batch

    def _flush_with_checkpoint(self, stop: int) -> None:
        batch = self._take_batch()
        assert batch is not None  # The battle that drained the lanes is in it.
        try:
            is_last = stop == self.share.stop
            if is_last:
                batch.learned = self._learned()
            saved = None if is_last else self._save()
            memories = self._memory_changes()
            batch.checkpoint = self._reached.model_copy(update={"saved": saved})
            batch.memories = memories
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
                self._warn(f"to resume, series {self.number} would be fought again, as {error}")
                self._save_seconds = math.inf
            else:
                self._save_seconds = _WORTH_A_WARNING_SECONDS
            return None
        self._saved_at = monotonic()
        cost = (self._saved_at - started) / _QUICK_SAVE_SECONDS
        self._save_seconds = self._plan.save_seconds * max(1, cost)
        return Saved(number=self._reached.stop, digest=self._reached.digest, state=state)

    def _player(self, role: Role, remote: Mind | None) -> Player:
        plan = self._plan
        memory = self._memories[memory_owner(role)]
        choice = remote or chosen_for(role, plan.given, plan.stand_ins)
        return make_player(
            plan.loaded,
            role,
            memory,
            choice,
            seed=plan.seed,
            series=self.number,
            strict=plan.strict,
        )

    def _learned(self) -> list[Learned]:
        learned = []
        for role in self._plan.rehearsal.stateful:
            player = self._players[role]
            try:
                parameters = player.mind.save()
                # What a compiled mind saves is plain already, and may be large.
                parameters = parameters if player.has_policy else as_json(parameters)
            except Exception as error:
                message = f"the mind of {role.faction} cannot be saved: {describe_error(error)}"
                raise VBattleError(message) from error
            if parameters is not None:
                saved = Learned.model_construct(
                    faction=role.faction, path=role.path, parameters=parameters
                )
                learned.append(saved)
        return learned

    def _memory_changes(self) -> Memories:
        """Series may run side by side, so only the last one's memory is kept."""
        changes, self._unstored = self._unstored, {}
        if self.share.series != self._plan.tournament.series - 1:
            return changes
        for role, player in self._players.items():
            owner = memory_owner(role)
            try:
                changed = self._watches[owner].changes(player.mind.memory)
            except (TypeError, ValueError, AttributeError, RecursionError) as error:
                raise VBattleError(
                    f"the memory of {role.faction}'s mind must map short strings to JSON: {error}"
                ) from error
            if changed:
                changes[owner] = changes.get(owner, {}) | changed
        return changes
