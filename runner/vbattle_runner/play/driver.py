# build: face
"""The Python face of the main loop in `waves`: its callbacks and its results."""

from collections.abc import Callable
from time import monotonic
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from vbattle_core.language import Address, Face, Long, new, with_gil
from vbattle_core.memory import Memory
from vbattle_runner.play.batch_dispatcher import BatchDispatcher
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.lane_record import LaneRecord
from vbattle_runner.play.lane_store import LaneStore
from vbattle_runner.play.schedule import Schedule
from vbattle_runner.play.waves import DriverRecord, play_waves
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.records.results import RESULT_COLUMNS

_MOST_STEPS_PER_WAVE = 16


class Driver(Face):
    """The owner of a DriverRecord, which does whatever the waves need of Python."""

    at_end: list[Callable[[Lane], None]]
    """Callbacks that are given the lane of each battle as it ends."""
    _record: DriverRecord
    _memory: Memory
    _schedule: Schedule
    _store: LaneStore
    _dispatcher: BatchDispatcher
    _builder: Any
    _lineups: list[tuple[str, ...]]  # By the numbers in the record's results.
    _clock: Any
    _watcher: Any
    _seconds: float

    def __init__(
        self,
        tournament: Tournament,
        builder: Any,
        handles: list[Any],
        first: int,
        stateless: bool,
        may_halve: bool,
        clock: Any,
    ) -> None:
        """`builder` is a LaneBuilder. A `clock` takes every step, in place of the waves.

        With `may_halve`, remote minds think about one half of a wave while the other is played.
        """
        self._memory, self._schedule, self._lineups, self.at_end = (
            Memory(),
            builder.schedule,
            [],
            [],
        )
        self._store, self._builder = LaneStore(builder.build, builder.most_idle), builder
        self._clock, self._dispatcher = clock, BatchDispatcher([] if clock else handles)
        self._seconds = tournament.stop.seconds or 0
        self._record = record = new(self._memory.pool, DriverRecord)
        record.schedule, record.idle = self._schedule.record, self._store.record
        record.pool, record.face = self._memory.pool, cast(Address, self)
        record.lanes.allocate(record.pool, tournament.lanes)
        record.first = record.next = first
        record.most_events = builder.most_events
        record.has_batched_minds, record.has_clock = self._dispatcher.has_minds, clock is not None
        record.is_timed = tournament.stop.seconds is not None
        record.second_half = (
            tournament.lanes // 2 if may_halve and self._dispatcher.all_remote else 0
        )
        if record.has_batched_minds:
            record.steps_per_wave = _MOST_STEPS_PER_WAVE if stateless else 1
        else:
            record.steps_per_wave = 0 if tournament.lanes == 1 else 1
        record.dispatch, record.step_by_clock = _dispatch, _step_by_clock
        record.after_start, record.after_advance = _after_start, _after_advance
        record.after_end, record.number_lineup = _after_end, _number_lineup

    @property
    def lanes(self) -> list[Lane | None]:
        """The lanes, with None for each that has no battle in flight."""
        lanes: list[Any] = []
        for lane in self._record.lanes:
            lanes.append(None if lane is None else cast(Lane, lane.face))
        return lanes

    @property
    def watcher(self) -> Any:
        """A callback that is given the lane each time that a battle advances, or None."""
        return self._watcher

    @watcher.setter
    def watcher(self, watcher: Callable[[Lane], None] | None) -> None:
        self._watcher, self._record.is_watched = watcher, watcher is not None

    def play(self, stop: int, work: Long) -> bool:
        """Play about `work` decisions. Returns True once every battle before `stop` is over."""
        record = self._record
        record.stop, record.work, record.reports_all = stop, work, bool(self.at_end)
        play_waves(record)
        return not record.in_flight and record.next >= stop

    def drop_idle_lanes(self) -> None:
        self._store.drop_idle(0)

    def end_slice(self) -> None:
        """Make `play` return after this wave."""
        self._record.work = 0

    def take_results(self) -> tuple[int, NDArray[np.int64], list[tuple[str, ...]]]:
        """Remove the results that are next in order.

        Returns the first one's number, the rows, and the lineups that they index.
        """
        record, first, done = self._record, self._record.first, self._record.next
        for lane in record.lanes:
            if lane is not None:
                done = min(done, lane.number)
        finished = record.results[: done - first]
        rows = np.frombuffer(bytearray(finished.to_bytes()), np.int64)
        record.results.copy_from(record.results[done - first :])
        record.results.resize(record.next - done)
        record.first = done
        rows = rows.reshape(-1, len(RESULT_COLUMNS))
        lineups = rows[:, RESULT_COLUMNS.index("lineup")]
        used = np.flatnonzero(np.bincount(lineups))
        lineups[:] = np.searchsorted(used, lineups)
        return first, rows, [self._lineups[number] for number in used.tolist()]


@with_gil
def _dispatch(record: DriverRecord) -> None:
    dispatcher = cast(Driver, record.face)._dispatcher
    if record.second_half:
        dispatcher.collect()  # The answers for the other half.
        dispatcher.send()
    else:
        dispatcher.send()
        dispatcher.collect()


@with_gil
def _after_start(record: DriverRecord, lane: LaneRecord) -> None:
    cast(Lane, lane.face).deadline = monotonic() + cast(Driver, record.face)._seconds


@with_gil
def _after_advance(record: DriverRecord, advanced: LaneRecord) -> None:
    driver, lane = cast(Driver, record.face), cast(Lane, advanced.face)
    if record.is_timed and monotonic() >= lane.deadline:
        lane.battle.halt()
    if driver._watcher is not None:
        driver._watcher(lane)


@with_gil
def _step_by_clock(record: DriverRecord, lane: LaneRecord) -> bool:
    driver = cast(Driver, record.face)
    return bool(driver._clock.step(cast(Lane, lane.face), driver._watcher))


@with_gil
def _after_end(record: DriverRecord, ended: LaneRecord) -> None:
    driver, lane = cast(Driver, record.face), cast(Lane, ended.face)
    for callback in driver.at_end:
        callback(lane)
    if ended.kept:
        driver._builder.keep(lane)  # Last, as it takes the events.


@with_gil
def _number_lineup(record: DriverRecord, lane: LaneRecord) -> int:
    driver = cast(Driver, record.face)
    driver._lineups.append(cast(Lane, lane.face).battle.compiled.factions)
    return len(driver._lineups) - 1
