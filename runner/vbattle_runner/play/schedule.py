# build: face
"""The schedule of one series."""

from itertools import combinations
from typing import Any

from vbattle_core.language import Bits, Face, new
from vbattle_core.memory import Memory
from vbattle_runner.play.battle_order import (
    ScheduleRecord,
    dice_from_keys,
    dice_number,
    is_kept,
    lineup_for,
)
from vbattle_schemas.files.tournament import Tournament
from vbattle_world.hexgrid.compiled_map import int_array
from vbattle_world.seeds import derive_seed

Lineup = tuple[int, ...]
"""The faction on each side, by its place in the tournament file."""


def battle_dice(seed: Any, series: Any, number: int) -> Bits:
    """The dice that have this number in a series of a run."""
    return dice_from_keys(_dice_key(seed, series, 0), _dice_key(seed, series, 1), number)


def _dice_key(seed: Any, series: Any, half: int) -> Bits:
    return derive_seed("dice", seed, series, half)


class Schedule(Face):
    """Owns a ScheduleRecord."""

    record: ScheduleRecord
    _memory: Memory

    def __init__(self, tournament: Tournament, seed: Any, series: Any, replays: Any) -> None:
        self._memory = Memory()
        self.record = record = new(self._memory.pool, ScheduleRecord)
        sides = tournament.sides_per_battle
        record.factions, record.rounds = len(tournament.factions), tournament.rounds
        record.legs = sides if tournament.swap_sides else 1
        record.lineup.allocate(self._memory.pool, sides)
        if tournament.pairing != "random":
            meetings = combinations(range(record.factions), sides)
            record.meetings = int_array(self._memory, [each for one in meetings for each in one])
        record.draw_seed = derive_seed("pairing", seed, series)
        record.left_key, record.right_key = _dice_key(seed, series, 0), _dice_key(seed, series, 1)
        record.before = series * tournament.battles
        total = tournament.series * tournament.battles
        kept = min(replays, total)
        record.spacing = (total - 1) / (kept - 1) if kept > 1 else 2.0 * total * kept

    def dice_number(self, number: int) -> int:
        return dice_number(self.record, number)

    def lineup(self, number: int) -> Lineup:
        factions = lineup_for(self.record, number)
        return tuple([faction for faction in factions])

    def keeps(self, number: int) -> bool:
        return is_kept(self.record, number)
