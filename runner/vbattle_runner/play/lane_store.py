# build: face
"""The owner of the lanes in a LanePool."""

from collections.abc import Callable
from typing import Any, cast

from vbattle_core.language import Address, Array, Face, new, with_gil
from vbattle_core.memory import Memory
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.lane_record import LanePool, LaneRecord, make_room_for_variant


class LaneStore(Face):
    """The owner of a LanePool, which builds lanes on demand and drops too many idle ones."""

    record: LanePool
    _memory: Memory
    _build: Any
    _lanes: set[Lane]
    _most_idle: int

    def __init__(self, build: Callable[[tuple[int, ...], int], Lane], most_idle: int) -> None:
        """`build` takes a lineup and the number of a map."""
        self._memory, self._build, self._lanes, self._most_idle = Memory(), build, set(), most_idle
        self.record = new(self._memory.pool, LanePool)
        self.record.pool, self.record.face = self._memory.pool, cast(Address, self)
        self.record.build_lane = _build_lane

    def _add(self, lineup: tuple[int, ...], map_number: int) -> Lane:
        if self.record.idle_count > self._most_idle:
            self._drop_idle()
        if not make_room_for_variant(self.record):
            raise MemoryError("there was no memory left for another lineup")
        lane: Lane = self._build(lineup, map_number)
        self._lanes.add(lane)
        return lane

    def _drop_idle(self) -> None:
        for variant in range(len(self.record.idle)):
            idle = self.record.idle[variant]
            while idle is not None:
                lane = cast(Lane, idle.face)
                idle = idle.next_idle
                self._lanes.remove(lane)
        self.record.idle.zero()
        self.record.idle_count = 0


@with_gil
def _build_lane(pool: LanePool, lineup: Array[int], map_number: int) -> LaneRecord:
    return cast(LaneStore, pool.face)._add(tuple([each for each in lineup]), map_number).record
