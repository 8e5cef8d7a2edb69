# build: core
"""The battles of an environment, each stepped to the next tick on which an agent decides."""

from vbattle_core.language import Address, Array, Bits, Byte, Callback, Long, Record, Single, inline
from vbattle_rl.observations.tables import BufferRecord, EncoderRecord
from vbattle_runner.play.battle_order import ScheduleRecord
from vbattle_runner.play.lanes import LanePool, LaneRecord

# What an episode has yet to do in this step.
NOTHING = 0
START = 1
PLAY_ON = 2  # Once the batched minds have answered.
REPORT = 3


class Roster(Record):
    """Which warrior has which row, in the battles of one variant."""

    encoder: EncoderRecord
    seats: Array[int]  # By row, or NOBODY. Those who have no row follow, for the true state.
    rows: Array[int]  # By seat, or NOBODY.
    side: int  # Whose reward and outcome stand for the whole battle's.


class Episode(Record):
    """One of the environment's places, and the battle that is in it."""

    lane: LaneRecord | None
    hot_memory: Array[Byte]  # That of its lane.
    dice: Bits  # These three are for a battle that has been dealt, and has yet to start.
    number: int
    kept: bool
    is_over: bool
    todo: int
    shown_at: int  # The tick of its last step.
    changes: int  # How often a warrior had come or gone by then,
    entered: int  # and how many agents of the roster's side had come.


class StepRecord(Record):
    """All that a step reports: first of each row, and then of each battle."""

    active: Array[bool]
    alive: Array[bool]
    refused: Array[bool]
    shown: Array[bool]
    rewards: Array[Single]
    elapsed: Array[int]
    asked_at: Array[int]
    reward: Array[float]
    outcome: Array[Byte]  # -1, 0 or 1, in NumPy's eyes.
    terminated: Array[bool]
    truncated: Array[bool]
    ticks: Array[int]


class EpisodeGroup(Record):
    """The episodes that one thread at a time works on. They have lanes and setups of their own."""

    first: int
    stop: int
    lanes: LanePool
    rows: Array[int]  # Room to list some of its rows,
    actions: Array[int]  # or the actions of one.
    decisions: Long
    active: int  # How many of its agents must decide.
    first_draw: Bits  # Of the dice that actions are sampled with.
    state: int  # These two are shared among threads.
    is_served: int


class StepperRecord(Record):
    """An environment's episodes, which are the battles of a tournament's first series in order."""

    episodes: Array[Episode]
    parts: Array[EpisodeGroup | None]
    width: int  # The rows of each battle.
    buffer: BufferRecord
    step: StepRecord
    actions: Array[Long]
    job: int
    observes_busy: bool
    reports_later: bool  # One thread plays every episode, and then all share the reports.
    has_batched_minds: bool
    sample_seed: Bits
    sample_draws: Bits
    # For dealing.
    schedule: ScheduleRecord
    controlled: Array[bool]  # By faction.
    maps: int
    keep_every: Long
    dealt: Long
    meetings: Long
    next_number: int
    last_dice: int
    face: Address
    keep_replay: Callback[["StepperRecord", LaneRecord], None]
    refuse_empty_battle: Callback[["StepperRecord"], None]


@inline
def rows_where(part: EpisodeGroup, flags: Array[bool]) -> Array[int]:
    """The indices of the flags that are set. They last until the next call."""
    rows = part.rows
    rows.find_nonzero(flags)
    return rows
