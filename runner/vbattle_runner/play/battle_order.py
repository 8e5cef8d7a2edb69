# build: core
"""Who meets whom in each battle of a series, on which dice, and whether its events are kept.

Each answer depends only on the battle's number, so any part of a series can be played by itself.
"""

from vbattle_core.language import Array, Bits, Long, Record, on_stack
from vbattle_world.rng import DiceRecord, draw_below, mix, seed_dice


class ScheduleRecord(Record):
    """One series."""

    factions: int
    legs: int  # How many times a meeting is played, with its sides turned each time.
    rounds: int
    meetings: Array[int]  # The factions of each, end to end. Empty if they are drawn at random.
    draw_seed: Bits
    left_key: Bits  # Of the dice.
    right_key: Bits
    before: Long  # The battles of earlier series.
    spacing: float  # Between replays, or 0 if there are none.
    lineup: Array[int]  # Room for one: the faction on each side.


def dice_number(schedule: ScheduleRecord, number: int) -> int:
    """The legs of a side-swapped meeting share one, round for round."""
    return number // (schedule.rounds * schedule.legs) * schedule.rounds + number % schedule.rounds


def dice_from_keys(left_key: Bits, right_key: Bits, number: int) -> Bits:
    """Knowing one battle's dice tells nothing of another's."""
    return mix(left_key, number) ^ mix(right_key, number)


def dice_for(schedule: ScheduleRecord, number: int) -> Bits:
    return dice_from_keys(schedule.left_key, schedule.right_key, dice_number(schedule, number))


def lineup_for(schedule: ScheduleRecord, number: int) -> Array[int]:
    """It lasts until the next call."""
    lineup, match = schedule.lineup, number // schedule.rounds
    meeting, sides = match // schedule.legs, len(lineup)
    if len(schedule.meetings):
        first = meeting % (len(schedule.meetings) // sides) * sides
        lineup.copy_from(schedule.meetings[first : first + sides])
    else:
        _draw_factions(schedule, meeting)
    for _ in range(match % schedule.legs):
        front = lineup[0]
        lineup.copy_from(lineup[1:])
        lineup[sides - 1] = front
    return lineup


def is_kept(schedule: ScheduleRecord, number: int) -> bool:
    """Replays are spread evenly over the run, from its first battle to its last."""
    if not schedule.spacing:
        return False
    overall = schedule.before + number
    nearest: Long = int(overall / schedule.spacing + 0.5)
    kept: Long = int(nearest * schedule.spacing + 0.5)
    return kept == overall


def _draw_factions(schedule: ScheduleRecord, meeting: int) -> None:
    dice = on_stack(DiceRecord)
    seed_dice(dice, mix(schedule.draw_seed, meeting))
    drawn = 0
    while drawn < len(schedule.lineup):
        faction, is_new = draw_below(dice, schedule.factions), True
        for earlier in schedule.lineup[:drawn]:
            is_new = is_new and earlier != faction
        schedule.lineup[drawn] = faction
        drawn += is_new
