# build: face
"""The schedule of one series, for Python: its record, and its battles' seeds."""

from functools import lru_cache
from itertools import combinations
from typing import Any

from vbattle_core.language import Bits, Face, new
from vbattle_core.memory import Memory
from vbattle_runner.play.battle_order import (
    ScheduleRecord,
    seed_from_keys,
    seed_number,
)
from vbattle_schemas.files.tournament import Tournament
from vbattle_world.hexgrid.compiled_map import int_array
from vbattle_world.seeds import derive_seed

_CACHED_SEED = lru_cache(derive_seed)  # `verify` asks for the same two keys for every battle.

Lineup = tuple[int, ...]
"""The faction on each side, by its place in the tournament file."""


def seed_of_battle(seed: Any, series: Any, number: int) -> Bits:
    """The battle seed that has this number, in one series of the run with this `seed`."""
    return seed_from_keys(_seed_key(seed, series, 0), _seed_key(seed, series, 1), number)


def _seed_key(seed: Any, series: Any, half: int) -> Bits:
    return _CACHED_SEED("dice", seed, series, half)


class Schedule(Face):
    """The owner of a ScheduleRecord."""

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
        record.left_key, record.right_key = _seed_key(seed, series, 0), _seed_key(seed, series, 1)
        record.earlier_battles = series * tournament.battles
        total = tournament.series * tournament.battles
        kept = min(replays, total)
        record.replay_spacing = (total - 1) / (kept - 1) if kept > 1 else 2.0 * total * kept

    def seed_number(self, number: int) -> int:
        """The number of a battle's seed, which a replay stores as `dice`."""
        return seed_number(self.record, number)
