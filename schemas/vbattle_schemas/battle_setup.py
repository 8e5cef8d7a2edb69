"""A battle before its first tick: everything that the engine needs except the dice.

Warriors and units are *actors*, numbered together: seat i is actor i, and unit j is actor
len(seats) + j.
"""

from vbattle_schemas.fields import Cell, Model, Pause
from vbattle_schemas.files.army import Objective, Reward
from vbattle_schemas.files.changes import Changes
from vbattle_schemas.files.hexmap import HexMap
from vbattle_schemas.files.tournament import Stop
from vbattle_schemas.files.warrior import Warrior


class Seat(Model):
    """A place for one warrior."""

    name: str
    group: str = ""
    """Its name without the number that tells it from its namesakes."""
    side: int
    unit: int
    """The actor number of its unit."""
    profiles: list[int]
    """What it may turn out to be, as indexes into the setup's profiles."""
    leader: bool = False
    reserve: bool = False
    """Empty until a reinforcement is bought."""
    at: Cell | None = None
    mind: str = ""
    """The path to its mind within its faction, such as `mind` or `warriors.1.mind`."""
    reaction: Pause = 0
    """How many ticks after it is asked each order of that mind takes effect."""
    reward: Reward = Reward()


class UnitSeat(Model):
    """A place for one unit. Each side has a top unit, which is the faction itself."""

    name: str
    side: int
    parent: int | None = None
    zone: str | None = None
    mind: str | None = None
    """The path to its commander within its faction. Without one it is never asked."""
    reaction: Pause = 0


class Shop(Model):
    """The reinforcements on offer to one side."""

    profiles: list[int]
    points: int
    income: int
    every: int


class SideSeat(Model):
    faction: str
    team: int
    """Allies share a team."""
    unit: int
    """The actor number of its top unit."""
    objective: Objective = Objective()
    shop: Shop | None = None


class Setup(Model):
    profiles: list[Warrior]
    sides: list[SideSeat]
    seats: list[Seat]
    units: list[UnitSeat]
    stop: Stop = Stop()
    map: HexMap | None = None
    changes: Changes = []
    """No mind is told of these."""
    fog: bool = False
    sight: int = 8
    delay: Pause = 0
    """How many ticks old a side's knowledge of its enemies is."""
