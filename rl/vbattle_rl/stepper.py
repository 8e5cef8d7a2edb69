# build: face
"""Steps many battles in one call, on one thread or several."""

from collections.abc import Callable
from typing import Any, cast

from vbattle_core.language import (
    Address,
    Array,
    Bits,
    Byte,
    Face,
    Long,
    Single,
    address_of,
    empty_array,
    new,
    released_gil,
    with_gil,
)
from vbattle_core.memory import Memory
from vbattle_rl.episode_loop import deal, first_unknown_action, is_waiting_for_minds, write_states
from vbattle_rl.episodes import EpisodeGroup, StepperRecord
from vbattle_rl.observations.buffer import ObservationBuffer
from vbattle_rl.step_result import StepResult
from vbattle_rl.threads import (
    PLAY,
    REPORT_ALL,
    SAMPLE,
    STEP,
    abandon_job,
    do_job,
    post_job,
    serve_part,
    stop_serving,
    try_job,
    wait_for_job,
)
from vbattle_runner.play.batch_dispatcher import BatchDispatcher
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.lane_store import LaneStore
from vbattle_runner.play.lanes import LaneRecord
from vbattle_runner.play.schedule import Schedule
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError, VBattleError

_CACHE_LINES = 128  # Bytes that keep one thread's part apart from another's.


class Stepper(Face):
    """Owns a StepperRecord. The arrays that its methods take are NumPy's, and contiguous."""

    _record: StepperRecord
    _memory: Memory
    _owners: tuple[Any, ...]
    _stores: list[LaneStore]  # By part.
    _dispatcher: BatchDispatcher
    _keep: Any
    _helpers: Any
    _errors: dict[int, BaseException]  # By part.
    _is_busy: bool

    def __init__(
        self,
        buffer: ObservationBuffer,
        result: StepResult,
        schedule: Schedule,
        handles: list[Any],
        builders: list[Callable[[tuple[int, ...], int], Lane]],
    ) -> None:
        """Each of the `builders` makes the lanes of one part, for a lineup and a map."""
        self._memory, self._owners, self._errors = Memory(), (buffer, result, schedule), {}
        self._dispatcher, pool = BatchDispatcher(handles), self._memory.pool
        self._record = record = new(pool, StepperRecord)
        count, record.width = result.active.shape
        record.buffer, record.step, record.schedule = buffer.record, result.record, schedule.record
        record.has_batched_minds, record.last_dice = self._dispatcher.has_minds, codes.NOBODY
        record.face, record.maps = cast(Address, self), 1
        record.keep_replay, record.refuse_empty_battle = _keep_replay, _refuse_empty_battle
        record.step.active.zero()
        record.controlled.allocate(pool, schedule.record.factions)
        record.episodes.allocate(pool, count)
        for episode in record.episodes:
            episode.is_over = True
        self._stores = [LaneStore(build, codes.NEVER) for build in builders]
        record.parts.allocate(pool, len(builders))
        for index in range(len(builders)):
            part = new(pool, EpisodeGroup)
            part.first = count * index // len(builders)
            part.stop = count * (index + 1) // len(builders)
            part.lanes, record.parts[index] = self._stores[index].record, part
            part.rows.allocate(pool, (part.stop - part.first) * record.width)
            part.actions.allocate(pool, buffer.record.choices)
            padding: Array[Byte] = empty_array()
            padding.allocate(pool, _CACHE_LINES)

    def set_episodes(self, controlled: Any, maps: int, keep: Any, keep_every: Long) -> None:
        """Which factions are agents, over how many maps, and what takes every n-th replay."""
        for faction in controlled:
            self._record.controlled[faction] = True
        self._record.maps, self._record.keep_every, self._keep = maps, keep_every, keep

    def set_work(self, helpers: Any, is_parallel: bool, observe_busy: bool, seed: Bits) -> None:
        """`helpers` is an executor. Unless minds may play in parallel, it only writes reports."""
        self._helpers, self._record.observes_busy = helpers, observe_busy
        self._record.reports_later = len(self._stores) > 1 and not is_parallel
        self._record.sample_seed = seed

    @property
    def decisions(self) -> Long:
        total: Long = 0
        for index in range(len(self._stores)):
            total += self._part(index).decisions
        return total

    def lane(self, index: int) -> Lane:
        lane = self._record.episodes[index].lane
        if lane is None:
            raise VBattleError("call reset() first")
        return cast(Lane, lane.face)

    def restart(self, chosen: Any) -> None:
        """Start a new battle in each chosen place."""
        places: Array[bool] = empty_array()
        places.share(address_of(chosen), len(self._record.episodes))
        self._play(places, PLAY)

    def step(self, actions: Any) -> None:
        """Take an action for each row. A battle that was over gives way to a new one."""
        self._point_at(actions)
        row = first_unknown_action(self._record)
        if row >= 0:
            last = self._record.buffer.choices - 1
            action = self._record.actions[row]
            raise InputError(f"there is no action {action}: they go from 0 to {last}")
        self._play(empty_array(), STEP)

    def sample(self, actions: Any) -> None:
        """Draw a legal action for each agent that must decide."""
        self._point_at(actions)
        for index in range(len(self._stores)):
            self._part(index).first_draw = self._record.sample_draws
            self._record.sample_draws += self._part(index).active
        self._share(SAMPLE)

    def describe(self, states: Any) -> None:
        """Write the true state of each battle into a row of zeros."""
        out: Array[Single] = empty_array()
        out.share(address_of(states), states.size)
        write_states(self._record, out)

    def serve(self, index: int) -> None:
        """What a helper runs."""
        record, part = self._record, self._part(index)
        try:
            with released_gil():
                serve_part(record, part)
        except BaseException as error:
            self._errors[index] = error
            abandon_job(part)
        stop_serving(part)

    def _part(self, index: int) -> EpisodeGroup:
        return cast(EpisodeGroup, self._record.parts[index])

    def _point_at(self, actions: Any) -> None:
        self._check_is_free()
        self._record.actions.share(address_of(actions), len(self._record.step.active))

    def _check_is_free(self) -> None:
        if self._is_busy:
            raise VBattleError("this environment is in the middle of a step")

    def _play(self, chosen: Array[bool], job: int) -> None:
        self._check_is_free()
        self._is_busy = True
        try:
            deal(self._record, chosen)
            self._run(job)
            while self._record.has_batched_minds:
                self._dispatcher.send()
                self._dispatcher.collect()
                if not is_waiting_for_minds(self._record):
                    break
                self._run(PLAY)
            if self._record.reports_later:
                self._share(REPORT_ALL)
        finally:
            self._is_busy = False

    def _run(self, job: int) -> None:
        if not self._record.reports_later:
            self._share(job)
            return
        self._record.job = job
        for index in range(len(self._stores)):
            do_job(self._record, self._part(index))

    def _share(self, job: int) -> None:
        """Have a job done in every part. If several raise, the first part's error is the one."""
        record, count = self._record, len(self._stores)
        record.job = job
        if count == 1:
            do_job(record, self._part(0))
            return
        was_busy, self._is_busy = self._is_busy, True
        unserved = [index for index in range(count) if post_job(self._part(index)) and index]
        try:
            for index in unserved:
                self._helpers.submit(self.serve, index)
        finally:  # Whatever is raised, no job may outlast this call.
            self._finish_jobs()
            self._is_busy = was_busy
        if self._errors:
            errors, self._errors = self._errors, {}
            raise errors[min(errors)]

    def _finish_jobs(self) -> None:
        record = self._record
        for index in range(len(record.parts)):
            part = self._part(index)
            try:
                with released_gil():
                    try_job(record, part)
            except BaseException as error:
                self._errors[index] = error
                abandon_job(part)
        for index in range(len(record.parts)):
            part = self._part(index)
            with released_gil():
                wait_for_job(part)


@with_gil
def _keep_replay(record: StepperRecord, lane: LaneRecord) -> None:
    cast(Stepper, record.face)._keep(cast(Lane, lane.face))


@with_gil
def _refuse_empty_battle(record: StepperRecord) -> None:
    raise InputError("a battle ended before any controlled warrior was asked to decide")
