# build: core
"""What never changes in the battles of one setup, and what they share."""

from vbattle_core.language import Array, Long, Record
from vbattle_world.hexgrid.grid import Grid
from vbattle_world.hexgrid.terrain import TerrainGrid
from vbattle_world.setup.warrior_stats import WarriorStats


class SideInfo(Record):
    """One side: what it fields, and what it fights for."""

    side: int
    team: int
    teammates: int  # A bit for each side of its team.
    objective: int
    ticks: int  # These two are those of its objective.
    count: int
    leader: int
    home: int  # The middle of its zone.
    goal: int  # The middle of its objective's place.
    zone: Array[int]
    place: Array[int]
    stats: Array[WarriorStats]  # By profile.


class ActorInfo(Record):
    """One seat or unit."""

    side: int
    bout: int  # NOBODY for a unit that has no commander.
    unit: int  # The one that it answers to, or NOBODY.
    leader: bool
    reserve: bool
    profiles: Array[int]  # What a seat may turn out to hold.
    members: Array[int]  # A unit's seats, with those of the units under it.


class BoutInfo(Record):
    """One mind of one side."""

    side: int
    actors: Array[int]


class Scenario(Record):
    """A compiled setup."""

    seats: int
    teams: int
    has_map: bool
    has_commanders: bool
    is_duel: bool  # Two warriors, and no map.
    sight: int
    radius: int  # How far anyone sees or reaches.
    last_tick: int
    grid: Grid  # These two only with a map.
    terrain: TerrainGrid
    sides: Array[SideInfo]
    actors: Array[ActorInfo]
    bouts: Array[BoutInfo]
    # The rest change, so a scenario serves one thread at a time.
    found: Array[int]  # Room for the results of one search.
    serials: Long  # How many have been given out.


def next_serial(scenario: Scenario) -> Long:
    """A number that tells a bout or a task from all others of this scenario."""
    scenario.serials += 1
    return scenario.serials
