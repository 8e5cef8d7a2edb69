# build: core
"""The main loop of a series, which plays its battles in waves and keeps each lane filled.

In each wave, every lane's battle takes a step: it advances to its next requests, and puts them to
its minds. A mind therefore gets the same calls in the same order, whether it is local or remote. If
all minds are stateless that order does not matter, and a battle plays on until it needs a batched
mind.
"""

from vbattle_core.language import (
    Address,
    Array,
    Callback,
    Long,
    Pool,
    Record,
    check_pool,
    inline,
)
from vbattle_engine.tick import advance
from vbattle_runner.play.battle_order import ScheduleRecord, is_kept, lineup_for, seed_for
from vbattle_runner.play.lane_record import (
    LanePool,
    LaneRecord,
    ask_minds,
    end_bouts,
    give_back_lane,
    prefetch_lanes,
    start_lane,
    take_lane,
)
from vbattle_schemas import codes

_FEW_LANES = 16
_LARGE_LOG = 250_000  # In integers. An idle lane does not keep a larger one.


class ResultRecord(Record):
    """How one battle ended, in the order of RESULT_COLUMNS."""

    number: Long
    lineup: Long
    winners: Long
    losers: Long
    reason: Long
    ticks: Long
    decisions: Long
    faults: Long
    digest: Long


class DriverRecord(Record):
    """The lanes of one series, and how far they have come."""

    schedule: ScheduleRecord
    lanes: Array[LaneRecord | None]
    idle: LanePool
    pool: Pool
    results: Array[ResultRecord]  # From battle `first` up to battle `next`.
    lineup_numbers: Array[int]  # By variant, what results call its lineup, once one has ended.
    first: int
    next: int
    stop: int
    in_flight: int
    most_events: int  # Of a replay.
    work: Long  # About how many decisions are left to play in this slice.
    second_half: int  # Where the second half of the lanes begins, if they are played by halves.
    steps_per_wave: int  # The most steps that a battle takes in one wave, or 0 for no limit.
    has_batched_minds: bool
    has_clock: bool
    is_timed: bool  # Battles have deadlines.
    is_watched: bool
    reports_all: bool  # Python is told of the end of every battle, and not only of some.
    face: Address
    dispatch: Callback[["DriverRecord"], None]  # Exchanges with the batched minds.
    after_start: Callback[["DriverRecord", LaneRecord], None]
    after_advance: Callback[["DriverRecord", LaneRecord], None]
    step_by_clock: Callback[["DriverRecord", LaneRecord], bool]
    after_end: Callback[["DriverRecord", LaneRecord], None]
    number_lineup: Callback[["DriverRecord", LaneRecord], int]


def play_waves(driver: DriverRecord) -> None:
    """Play until `work` is used up, or every battle before `stop` is over."""
    while driver.work > 0 and (driver.in_flight or driver.next < driver.stop):
        if driver.second_half:
            _play_lanes(driver, 0, driver.second_half)
        _play_lanes(driver, driver.second_half, len(driver.lanes))


def _play_lanes(driver: DriverRecord, first: int, stop: int) -> None:
    for index in range(first, stop):
        if len(driver.lanes) > _FEW_LANES:
            prefetch_lanes(driver.lanes[:stop], index, 1)
        _play_lane(driver, index)
    if driver.has_batched_minds:
        driver.dispatch(driver)


@inline
def _play_lane(driver: DriverRecord, index: int) -> None:
    lane = driver.lanes[index]
    while lane is not None or driver.next < driver.stop:
        if lane is None:
            lane = _start(driver)
            driver.lanes[index] = lane
        if driver.has_clock:
            driver.work -= 1
            if driver.step_by_clock(driver, lane):
                return
        elif _take_steps(driver, lane):
            return
        _finish(driver, lane)
        lane = None
        driver.lanes[index] = None


@inline
def _take_steps(driver: DriverRecord, lane: LaneRecord) -> bool:
    """Take this wave's steps, or as many as there is work for. False once the battle is over."""
    battle, steps = lane.battle, 0
    while True:
        advance(battle, codes.NEVER)
        if driver.is_timed or driver.is_watched:
            driver.after_advance(driver, lane)
        driver.work -= 1 + len(battle.asked)
        if battle.over:
            return False
        ask_minds(lane)
        steps += 1
        limit = driver.steps_per_wave
        if steps == limit or lane.is_waiting or (not limit and driver.work <= 0):
            return True


def _start(driver: DriverRecord) -> LaneRecord:
    number, schedule = driver.next, driver.schedule
    driver.results.make_room(driver.pool, 1)
    check_pool(driver.pool)
    lane = take_lane(driver.idle, lineup_for(schedule, number), 0)
    if lane.shares_battle:
        lane.take_battle(lane)
        # In a round robin, variants come round in the order of their numbers.
        prefetch_lanes(driver.idle.idle, lane.variant, 1)
    driver.results.add()
    driver.next += 1
    driver.in_flight += 1
    lane.most_events = 0 if lane.listening else driver.most_events
    start_lane(lane, number, seed_for(schedule, number), is_kept(schedule, number))
    if driver.is_timed:
        driver.after_start(driver, lane)
    return lane


def _finish(driver: DriverRecord, lane: LaneRecord) -> None:
    end_bouts(lane)
    battle, result = lane.battle, driver.results[lane.number - driver.first]
    result.number, result.lineup = lane.number, _lineup_number(driver, lane)
    result.winners, result.losers, result.reason = battle.winners, battle.losers, battle.reason
    result.ticks, result.decisions, result.faults = battle.tick, battle.decisions, lane.faults
    result.digest = battle.digest >> 1
    if lane.kept or driver.reports_all:
        driver.after_end(driver, lane)
    if len(battle.buffers.events) > _LARGE_LOG:
        battle.buffers.events.clear()
        battle.buffers.events.shrink(battle.buffers.pool)
    driver.in_flight -= 1
    give_back_lane(driver.idle, lane)


def _lineup_number(driver: DriverRecord, lane: LaneRecord) -> int:
    while len(driver.lineup_numbers) <= lane.variant:
        driver.lineup_numbers.make_room(driver.pool, 1)
        check_pool(driver.pool)
        driver.lineup_numbers.append(codes.NOBODY)
    if driver.lineup_numbers[lane.variant] == codes.NOBODY:
        number = driver.number_lineup(driver, lane)
        driver.lineup_numbers[lane.variant] = number
    return driver.lineup_numbers[lane.variant]
