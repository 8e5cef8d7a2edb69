# build: core
"""The records that observations are written from, and into."""

from vbattle_core.language import Array, Byte, Embedded, Record, Single, inline
from vbattle_rl.observations.neighbours import NeighbourIndex
from vbattle_schemas import codes


class BufferRecord(Record):
    """Observations and masks, a row for each warrior. A blank row is zeros, and may only wait."""

    size: int  # Of an observation.
    choices: int
    values: Array[Single]
    masks: Array[Byte]
    targets: Array[int]  # The seat or the spot of each action that a mask allows.
    verbs: Array[int]  # That of each action.


class Orientation(Record):
    """A map as one side sees it. A step (q, r) goes `q * x_q + r * x_r` ahead; y is across."""

    x_q: float
    x_r: float
    y_q: float
    y_r: float
    scale: float
    centre: int
    goal: int
    steps: Array[int]  # In its own order of directions.
    disc: Array[int]  # The offsets of the cells that are observed.


class CellFeatures(Record):
    """What one terrain looks like to one walker."""

    pace: Single
    cover: Single
    hazard: Single
    opaque: Single
    height: int


class Span(Record):
    """What a number of steps is turned into."""

    per_step: float
    distance: Single


class EncoderRecord(Record):
    """One Layout, applied to one setup."""

    index: Embedded[NeighbourIndex]
    per_tick: float  # Of the battle's length.
    # Offsets into an observation,
    goal_at: int
    warriors_at: int
    # and into the block that each warrior has in it.
    block: int
    kinds_at: int
    states_at: int
    bearing_at: int
    verbs: int  # How many have a column, and a place in the mask.
    states: int
    kinds: Array[int]  # By profile: which column it has, or NOBODY.
    objectives: Array[int]  # Likewise, by side.
    team_sizes: Array[int]
    action_starts: Array[int]  # Where each of a warrior's own actions begins in the mask.
    orientations: Array[Orientation]  # By side.
    cells: Array[Array[CellFeatures]]  # By side and profile, and then by terrain.
    spans: Array[Span]
    is_clearable: bool  # The map has something to open or to breach.


@inline
def clear_row(buffer: BufferRecord, row: int) -> None:
    values = buffer.values[row * buffer.size : (row + 1) * buffer.size]
    masks = buffer.masks[row * buffer.choices + codes.WAIT + 1 : (row + 1) * buffer.choices]
    values.zero()
    masks.zero()
