# build: face
"""The owner of the lanes in a LanePool."""

from collections.abc import Callable
from typing import Any, cast

from vbattle_core.language import Address, Array, Face, new, with_gil
from vbattle_core.memory import Memory
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.lane_record import (
    LanePool,
    LaneRecord,
    make_room_for_variant,
    take_last_idle,
)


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

    def drop_idle(self, most: int) -> None:
        """Drop the latest variants' lanes first: when variants come in turn, they are due last."""
        while self.record.idle_count > most:
            lane = cast(Lane, take_last_idle(self.record).face)
            lane.close()
            self._lanes.remove(lane)

    def _add(self, lineup: tuple[int, ...], map_number: int) -> Lane:
        self.drop_idle(self._most_idle)
        if not make_room_for_variant(self.record):
            raise MemoryError("there was no memory left for another lineup")
        lane: Lane = self._build(lineup, map_number)
        self._lanes.add(lane)
        return lane


@with_gil
def _build_lane(pool: LanePool, lineup: Array[int], map_number: int) -> LaneRecord:
    return cast(LaneStore, pool.face)._add(tuple([each for each in lineup]), map_number).record
