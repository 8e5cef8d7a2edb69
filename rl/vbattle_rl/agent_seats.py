# build: face
"""The seats of a lane that are an environment's agents."""

from typing import Any, cast

from vbattle_core.language import Address, Face, new
from vbattle_core.memory import Memory
from vbattle_rl.episodes import NO_ROW, AgentSeatsRecord
from vbattle_rl.observations.encoder import Encoder
from vbattle_runner.play.lane import Lane
from vbattle_schemas import codes
from vbattle_world.hexgrid.compiled_map import int_array


class AgentSeats(Face):
    """The owner of the AgentSeatsRecord of one variant."""

    seats: tuple[int, ...]
    """The seat of each row, or NOBODY for an agent that has no part in these battles."""
    side: int
    _record: AgentSeatsRecord
    _encoder: Encoder
    _memory: Memory

    def __init__(self, encoder: Encoder, seats: Any) -> None:
        self.seats, self._encoder, self._memory = tuple(seats), encoder, Memory()
        setup = encoder._compiled.setup
        rows = {seat: row for row, seat in enumerate(seats) if seat != codes.NOBODY}
        self.side = setup.seats[next(iter(rows))].side
        everyone = range(len(setup.seats))
        self._record = record = new(self._memory.pool, AgentSeatsRecord)
        record.encoder, record.side = encoder.record, self.side
        record.pool = encoder._compiled.memory.pool
        record.seats = int_array(self._memory, [*seats, *[i for i in everyone if i not in rows]])
        record.rows = int_array(self._memory, [rows.get(seat, NO_ROW) for seat in everyone])

    def attach(self, lane: Lane) -> None:
        """Have the environment answer for these warriors in a lane of their setup."""
        lane.attachment, lane.record.attachment = self, cast(Address, self._record)
        for seat in self.seats:
            if seat != codes.NOBODY:
                lane.record.bindings[lane.battle.views[seat].bout.index].is_external = True
