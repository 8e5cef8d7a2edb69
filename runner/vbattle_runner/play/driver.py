"""Plays the battles of one series in waves, keeping each lane filled."""

from array import array
from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.battle import Battle
from vbattle_runner.minds.player import Player
from vbattle_runner.play.exchange import Exchange
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.schedule import Fortune, Lineup, Schedule
from vbattle_schemas import codes
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.records.results import RESULT_COLUMNS
from vbattle_world.arrays import doubled

if TYPE_CHECKING:
    from vbattle_runner.play.realtime.clock import Clock

_WIDTH = len(RESULT_COLUMNS)
_MOST_IDLE = 2000
_FEWEST_TO_HALVE = 256
_LONGEST_STRIDE = 16


class Driver:
    """In each wave, every lane's battle advances to its next requests and puts them to its minds.

    A mind therefore meets the same calls in the same order, whether it is local or remote. If all
    are stateless that order is no matter, and a battle plays on until it needs a wave mind.
    """

    def __init__(
        self,
        tournament: Tournament,
        schedule: Schedule,
        fortune: Fortune,
        players: list[Player],
        build: Callable[[Lineup], Lane],
        keep: Callable[[Lane], None],
        first: int,
        stateless: bool,
        clock: "Clock | None",
    ) -> None:
        """`build` makes a lane for a lineup, and `keep` takes each battle whose events are kept.

        A `clock` takes every turn, in place of the waves.
        """
        self._schedule = schedule
        self._fortune = fortune
        self._clock = clock
        self._exchange = Exchange([] if clock else players)
        self._alone = tournament.lanes == 1 and not self._exchange.has_minds
        # Minds elsewhere can think about one half of a wave while the other half is played.
        is_halved = tournament.lanes >= _FEWEST_TO_HALVE and self._exchange.all_elsewhere
        self._half = tournament.lanes // 2 if is_halved else 0
        self._stride = _LONGEST_STRIDE if stateless and self._exchange.has_minds else 1
        self._build = build
        self._keep = keep
        self._seconds = -1.0 if tournament.stop.seconds is None else tournament.stop.seconds
        self.lanes: list[Lane | None] = [None] * tournament.lanes
        self.watcher: Callable[[Lane], None] | None = None  # Called each time a battle advances.
        self.at_end: list[Callable[[Lane], None]] = []  # Each is shown every battle as it ends.
        self.lineups: dict[Lineup, int] = {}  # What the results' lineup column stands for.
        self._idle: dict[Lineup, list[Lane]] = {}
        self._next = self._first = first
        self._stop = self._flying = self._work = 0
        self._results = array("q", [0]) * (256 * _WIDTH)

    def play(self, stop: int, work: int) -> bool:
        """Play about `work` decisions. Returns True once every battle before `stop` is over."""
        self._stop = stop
        self._work = work
        while self._work > 0 and (self._flying or self._next < stop):
            if self._half:
                self._play_lanes(0, self._half)
            self._play_lanes(self._half, len(self.lanes))
        return not self._flying and self._next >= stop

    def end_slice(self) -> None:
        """Make `play` return after this wave."""
        self._work = 0

    def take_results(self) -> tuple[int, NDArray[np.int64]]:
        """The number of the first battle not yet taken, and the finished ones that follow it."""
        done = min([lane.number for lane in self.lanes if lane is not None], default=self._next)
        rows = np.frombuffer(self._results, dtype=np.int64).reshape(-1, _WIDTH)
        first, count = self._first, done - self._first
        finished = rows[:count].copy()
        rows[: self._next - done] = rows[count : self._next - first].copy()
        self._first = done
        return first, finished

    def _play_lanes(self, first: int, stop: int) -> None:
        for index in range(first, stop):
            self._step(index)
        if not self._exchange.has_minds:
            return
        if self._half:
            self._exchange.collect()  # The answers for the other half.
            self._exchange.send()
        else:
            self._exchange.send()
            self._exchange.collect()

    def _step(self, index: int) -> None:
        lane = self.lanes[index]
        while lane is not None or self._next < self._stop:
            if lane is None:
                lane = self._start()
                self.lanes[index] = lane
            if self._clock is not None:
                self._work -= 1
                if self._clock.take_turn(lane, self.watcher):
                    return
            elif self._take_turns(lane, lane.battle):
                return
            self._finish(lane)
            lane = None
            self.lanes[index] = None

    def _take_turns(self, lane: Lane, battle: Battle) -> bool:
        """A stride, or as many turns as there is work for if no one waits. False once over."""
        turns = 0
        while True:
            if battle.advance(codes.NEVER) and self._seconds >= 0 and monotonic() >= lane.deadline:
                battle.halt()
            if self.watcher is not None:
                self.watcher(lane)
            self._work -= 1 + battle.asked.count
            if battle.referee.over:
                return False
            lane.ask()
            if self._alone:
                if self._work <= 0:
                    return True
                continue
            turns += 1
            if turns == self._stride or lane.is_waiting:
                return True

    def _start(self) -> Lane:
        number = self._next
        self._next += 1
        self._flying += 1
        if (self._next - self._first) * _WIDTH > len(self._results):
            self._results = doubled(self._results)
        lineup = self._schedule.lineup(number)
        idle = self._idle.get(lineup)
        lane = idle.pop() if idle else self._build(lineup)
        dice = self._fortune.dice(self._schedule.dice_number(number))
        lane.start(number, dice, self._schedule.keeps(number))
        if self._seconds >= 0:
            lane.deadline = monotonic() + self._seconds
        return lane

    def _finish(self, lane: Lane) -> None:
        lane.finish()
        battle = lane.battle
        start = (lane.number - self._first) * _WIDTH
        self._results[start] = lane.number
        self._results[start + 1] = self.lineups.setdefault(lane.lineup, len(self.lineups))
        self._results[start + 2] = battle.referee.winners
        self._results[start + 3] = battle.referee.losers
        self._results[start + 4] = battle.referee.reason
        self._results[start + 5] = battle.state.tick
        self._results[start + 6] = battle.decisions
        self._results[start + 7] = lane.faults
        self._results[start + 8] = battle.log.digest >> 1
        if lane.kept:
            self._keep(lane)
        for observe in self.at_end:
            observe(lane)
        self._flying -= 1
        if lane.lineup not in self._idle:
            if len(self._idle) >= _MOST_IDLE:
                self._idle.clear()
            self._idle[lane.lineup] = []
        self._idle[lane.lineup].append(lane)
