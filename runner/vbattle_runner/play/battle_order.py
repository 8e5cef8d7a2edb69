# build: core
"""The lineup and the seed of each battle of a series, and whether its replay is kept.

Each answer depends only on the battle's number, so any part of a series can be played by itself.
"""

from vbattle_core.language import Array, Bits, Long, Record, on_stack
from vbattle_world.rng import RandomStream, draw_below, mix, seed_stream


class ScheduleRecord(Record):
    """All that decides the order of one series' battles."""

    factions: int
    legs: int  # How many times a meeting is played, with its sides turned each time.
    rounds: int
    meetings: Array[int]  # Each one's factions, end to end. Empty if drawn at random.
    draw_seed: Bits
    left_key: Bits  # These two give the battles' seeds.
    right_key: Bits
    earlier_battles: Long  # How many there are in all earlier series.
    replay_spacing: float  # In battles, or 0 if there are none.
    lineup: Array[int]  # The buffer that `lineup_for` returns.


def seed_number(schedule: ScheduleRecord, number: int) -> int:
    """The number of a battle's seed. The legs of a meeting share one, round for round."""
    return number // (schedule.rounds * schedule.legs) * schedule.rounds + number % schedule.rounds


def seed_from_keys(left_key: Bits, right_key: Bits, number: int) -> Bits:
    """The seed with this number. With two keys, one battle's seed tells nothing of another's."""
    return mix(left_key, number) ^ mix(right_key, number)


def seed_for(schedule: ScheduleRecord, number: int) -> Bits:
    """The seed of the battle with this number."""
    return seed_from_keys(schedule.left_key, schedule.right_key, seed_number(schedule, number))


def lineup_for(schedule: ScheduleRecord, number: int) -> Array[int]:
    """The faction on each side of a battle. The array is valid until the next call."""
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
    """Whether a battle's replay is kept. Replays are spread evenly from first battle to last."""
    if not schedule.replay_spacing:
        return False
    overall = schedule.earlier_battles + number
    nearest: Long = int(overall / schedule.replay_spacing + 0.5)
    kept: Long = int(nearest * schedule.replay_spacing + 0.5)
    return kept == overall


def _draw_factions(schedule: ScheduleRecord, meeting: int) -> None:
    stream = on_stack(RandomStream)
    seed_stream(stream, mix(schedule.draw_seed, meeting))
    drawn = 0
    while drawn < len(schedule.lineup):
        faction, is_new = draw_below(stream, schedule.factions), True
        for earlier in schedule.lineup[:drawn]:
            is_new = is_new and earlier != faction
        schedule.lineup[drawn] = faction
        drawn += is_new
