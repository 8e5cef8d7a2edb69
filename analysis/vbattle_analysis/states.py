"""The table of each warrior's state over time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from vbattle_analysis.column_arrays import Coded, Columns, as_rows, unless
from vbattle_analysis.event_columns import battles_of, names_of, states_held, verb_names
from vbattle_recorder.event_arrays import EventArrays
from vbattle_recorder.warrior_states import warrior_states
from vbattle_schemas import codes
from vbattle_schemas.records.results import Replay

STATE_COLUMNS = (
    *("tick", "actor", "faction", "name", "profile", "alive", "hp", "ep"),
    *("column", "row", "action", "target", "states"),
)
"""The columns of one battle's CSV file, where `profile` is the warrior's kind."""

_ROWS_AT_ONCE = 100_000


def state_columns(arrays: EventArrays) -> Iterator[Columns]:
    """How each tick ended for each warrior that acted or changed in it, in one or more parts."""
    every = warrior_states(arrays)
    for first in range(0, len(every["slot"]) or 1, _ROWS_AT_ONCE):
        states = {name: values[first : first + _ROWS_AT_ONCE] for name, values in every.items()}
        slots = states["slot"]
        held = states_held(arrays, slots, states["states"])
        yield {
            **battles_of(arrays, arrays.slot_battles[slots]),
            "tick": states["tick"].astype(np.int64),
            "actor": arrays.slot_numbers[slots],
            **names_of(arrays, slots),
            "alive": states["alive"] > 0,
            "hp": states["hp"].astype(np.int64),
            "ep": states["ep"].astype(np.int64),
            "column": unless(states["cell_column"], codes.NOWHERE),
            "row": unless(states["cell_row"], codes.NOWHERE),
            "action": verb_names(arrays, slots, states["verb"]),
            "target": unless(states["target"], codes.NOBODY),
            "states": Coded(held.codes, list(map(" ".join, held.values))),
        }


def state_rows(replay: Replay) -> Iterator[tuple[Any, ...]]:
    """One battle's rows of STATE_COLUMNS."""
    for part in state_columns(EventArrays([replay])):
        part["profile"] = part["kind"]
        yield from as_rows({name: part[name] for name in STATE_COLUMNS})
