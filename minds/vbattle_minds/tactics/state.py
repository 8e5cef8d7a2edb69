# build: core
"""The state of a tactical mind, and of the one decision that it is making."""

from vbattle_core.language import Array, Bits, Record, Text, inline
from vbattle_minds.tactics.capabilities import WarriorCapabilities
from vbattle_minds.tactics.team_cache import TeamCache
from vbattle_schemas import codes
from vbattle_world.setup.warrior_stats import Action
from vbattle_world.views.knowledge import FighterRecord, Knowledge, in_sight_of
from vbattle_world.views.records import ViewRecord


class Tactician(Record):
    """One mind in one bout: its options, which NoviceOptions describes, and its team's cache."""

    cache: TeamCache
    caution: float
    alert: int
    focus: bool
    spacing: bool
    ground: bool
    foresight: bool
    cohesion: bool
    reason: Text  # For its last order. Empty if that was the `action` of its Decision.


class Duty(Record):
    """Where a warrior ought to be. Every task and every objective comes down to these few terms."""

    anchor: int  # The spot to make for. Without one, it hunts.
    spread: int  # How near to the anchor is near enough.
    leash: int  # How far from the anchor it goes to fight.
    hurries: bool  # It fights only if its way is blocked.
    hides: bool  # It looks for cover, whatever its grade.
    precious: bool  # Its death loses the battle.
    reason: Text


class Decision(Record):
    """One decision."""

    mind: Tactician
    cache: TeamCache
    view: ViewRecord
    knowledge: Knowledge
    me: FighterRecord
    kit: WarriorCapabilities
    duty: Duty
    lot: Bits
    # The best thing to do without moving, so far: on whom, and its worth in HP per tick.
    action: Action
    target: int
    rate: float
    # The best step so far.
    spot: int
    score: float


@inline
def foes_near(turn: Decision, spot: int, far: int) -> Array[int]:
    """The enemies in sight of a spot. They last until the next search."""
    far = min(far, turn.knowledge.scenario.radius)
    return in_sight_of(turn.knowledge, spot, codes.AT_ENEMY, turn.me.team, 1, far)


@inline
def has_foes_near(turn: Decision, spot: int, far: int) -> bool:
    foes = foes_near(turn, spot, far)
    return len(foes) > 0
