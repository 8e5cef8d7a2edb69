# build: face
"""The observation buffer: the arrays that observations and action masks are written into."""

from typing import Any

import numpy as np

from vbattle_core.language import Embedded, Face, Long, address_of
from vbattle_core.memory import Memory
from vbattle_rl.observations.action_mask import decode_action
from vbattle_rl.observations.layout import Layout
from vbattle_rl.observations.tables import BufferRecord
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_world.hexgrid.compiled_map import int_array
from vbattle_world.views.orders import Order
from vbattle_world.views.view import View


class ObservationBuffer(Face):
    """The owner of a BufferRecord, whose values and masks are also NumPy arrays.

    Making one raises InputError if it would be too large.
    """

    observations: Any
    masks: Any
    record: Embedded[BufferRecord]
    _memory: Memory

    def __init__(self, layout: Layout, rows: Any) -> None:
        size, action_count = len(layout.features), len(layout.actions)
        if rows * max(size, action_count) > codes.NEVER:
            raise InputError(
                f"{rows:,} agents with {size:,} numbers each are too many for one array"
            )
        self._memory, record = Memory(), self.record
        record.size, record.action_count = size, action_count
        # Views, since the array that owns the memory could be resized by whoever holds it.
        self.observations = np.zeros(rows * size, np.float32).reshape(rows, size)
        self.masks = np.zeros(rows * action_count, np.int8).reshape(rows, action_count)
        self.masks[:, codes.WAIT] = 1
        record.values.share(address_of(self.observations), rows * size)
        record.masks.share(address_of(self.masks), rows * action_count)
        record.flags.share(address_of(self.masks), rows * action_count)
        record.targets.allocate(self._memory.pool, rows * action_count)
        record.verbs = int_array(self._memory, layout.verbs)

    def decode(self, view: View, row: int, action: Any) -> Order | None:
        """The order that an action stands for, or None if the row's mask rules it out."""
        if not (0 <= row < len(self.masks) and 0 <= action < self.record.action_count):
            return None
        chosen: Long = action
        return view.chosen() if decode_action(self.record, row, chosen, view.record) else None
