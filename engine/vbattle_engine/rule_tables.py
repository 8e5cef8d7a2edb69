# build: core
"""The rules' tables: what the engine derives from a setup, beyond what minds may know of it."""

from vbattle_core.language import Array, Byte, Record
from vbattle_world.setup.scenario import Scenario


class RewardWeights(Record):
    """The weight of each term of a warrior's reward, from its file's `reward`."""

    shaped: bool  # Some term other than the result has a weight.
    win: float
    loss: float
    draw: float
    damage_dealt: float
    damage_taken: float
    healing: float
    kill: float
    death: float
    alive: float
    ally_death: float
    holding: float
    leader_alive: float
    leader_death: float
    leader_damage: float


class SeatRules(Record):
    """The fixed rules of one seat."""

    weights: RewardWeights
    starts: Array[int]  # Its spot in each of the two layouts.
    scatter: Array[int]  # If it is scattered instead, the spots that it may start on.
    pool_roller: int  # Whose roll draws from its pool: the seat, or its number within its side.
    stop_verbs: Array[int]  # By profile, the verb with which it stops the battle, or NO_VERB.
    commanded: bool  # Some unit above it has a commander.


class UnitRules(Record):
    """The fixed rules of one unit: who answers directly to it, and whether it can recruit."""

    warriors: Array[int]
    units: Array[int]
    spread: int  # Of a task that is given to all of it.
    has_shop: bool


class ShopRules(Record):
    """The reinforcements on offer to one side. Without any it has no `seats`."""

    exists: bool
    starting_points: int
    income: int
    every: int
    cheapest: int
    seats: Array[int]
    entrances: Array[Array[int]]  # For each layout, best first.


class ScheduledChange(Record):
    """One of a scenario's changes to its map."""

    terrain: int  # The kind that the cells become.
    tick: int
    side: int  # Whose warriors set it off, or NOBODY.
    count: int
    areas: Array[Array[int]]
    approaches: Array[Array[int]]  # For each area, the spots that are near enough to it.


class RuleTables(Record):
    """All the rules that are fixed in the battles of one setup."""

    scenario: Scenario
    seats: Array[SeatRules]
    units: Array[UnitRules]
    shops: Array[ShopRules]  # By side.
    reactions: Array[int]  # By actor.
    changes: Array[ScheduledChange]
    hazard_periods: Array[int]
    team_sides: Array[int]  # For each team, a bit for each of its sides.
    everyone: int  # A bit for each side.
    delay: int
    copies: int  # How many copies of the truth there are, for teams that are not shown it at once.
    middle: int  # The spot in the middle of the map.
    fog: bool
    tracks_contact: bool  # Some rule needs to know whether a warrior has an enemy in sight.
    has_cancels: bool
    always_defers_orders: bool  # Orders may be held, even if every answer comes at once.
    one_layout: bool  # The sides' zones overlap, so all must deploy alike.
    has_objectives: bool
    has_stop_action: bool
    stop_action_wins: bool
    first_defeat: bool
    blank: Array[Byte]  # A battle's block before anyone is deployed.
    # Working space, which carries nothing from one use to the next.
    claims: Array[int]  # Two for each spot: who has the best claim to move in, and to clear it.
    queue: Array[int]  # For `flood.py`, as is `queued`.
    queued: Array[bool]
