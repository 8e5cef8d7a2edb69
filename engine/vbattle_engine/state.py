# build: core
"""The records of a battle's true state."""

from vbattle_core.language import Array, Bits, Embedded, Long, Pool, Record, Short
from vbattle_engine.rule_tables import RewardWeights, RuleTables
from vbattle_world.hexgrid.terrain import TerrainGrid
from vbattle_world.setup.scenario import Scenario, SideInfo
from vbattle_world.views.knowledge import FighterRecord, Knowledge
from vbattle_world.views.records import KnownMap, PackedOrder, Viewpoints, ViewRecord
from vbattle_world.views.tasks import RouteStore, TaskRecord


class SideState(Record):
    """How one side stands."""

    info: SideInfo
    leader_damage: Long
    living: int
    deaths: int
    leader_fell_at: int
    held_since: int
    held_before: int  # Ticks of holding, up to the last break.
    defeated_by: int
    points: int
    bought: int
    layout: int  # Which of the two mirror images it deploys in.
    defeated: bool
    forfeits: bool


class WarriorState(Record):
    """One warrior as it truly is: its `fighter`, and all that nobody can perceive."""

    fighter: FighterRecord
    view: ViewRecord
    side: SideState
    weights: RewardWeights
    seen_by: int  # A bit for each side.
    goal: int  # Where `go` is taking it.
    # Settled on the tick that its action is due, from the state at the start of that tick.
    outcome: int
    cost: int
    changed: bool  # Since the teams were last told of it.
    forced: bool  # Its rest was not its choice.
    commanded: bool
    struck: bool
    moved: bool  # Since the last look. So has one who has come or gone.
    in_contact: bool  # It has an enemy in sight.
    saw_any: bool  # It had, at the last look.
    alerted: bool  # An enemy has just come into its sight.
    spotted: bool  # It has just come into contact, and has yet to tell its commander.
    former_spot: int  # Where it was at the last look.
    # What has struck it on this tick.
    hp_loss: Long
    ep_loss: Long
    hardest_blow: int
    stun: int
    attacker: int
    witness: int  # An enemy that it sees.
    witnessed: int  # How many have it for theirs.
    exposed_at: int  # When `seen_by` last changed.
    aimed_at_until: int
    next_request_tick: int  # When it is to be asked, during a recovery.
    modifier_source: int  # Who gave it its modifier.
    # What its rewards count.
    dealt: Long
    taken: Long
    healed: Long
    paid: float
    kills: int
    entered_at: int
    fell_at: int
    known_kills: int  # Under a delay, all that rewards may tell of.
    known_dealt: Long


class TaskAssignment(Record):
    """How far one warrior has got with its task."""

    task: Embedded[TaskRecord]
    leg: int  # The waypoint that it is making for,
    waypoint: int  # and its spot.
    done: bool
    wanted: bool  # Some task is about this warrior.
    roused: bool  # It is waiting, and its new orders wake it on the next tick.


class UnitState(Record):
    """One unit as it truly is."""

    task: Embedded[TaskRecord]  # From above.
    standing: Embedded[TaskRecord]  # Its own last order to everyone, for newcomers.
    id: int
    alerts: int
    asked_at: int
    timer: int
    charged: int  # Its warriors who have a task,
    finished: int  # and those who are done with it.
    done: bool
    is_asked: bool  # Its commander has yet to answer.


class UnitOrder(Record):
    """A commander's order that has been found legal."""

    kind: int
    target: int
    to: int
    ticks: int
    profile: int  # To recruit.
    route: int  # Where its waypoints begin, among those of the answer.
    waypoints: int


class UnitAnswer(Record):
    """A commander's last answer."""

    orders: Array[UnitOrder]
    spots: Array[int]


class RequestRecord(Record):
    """An actor's request, and a warrior's answer to it."""

    verdict: int  # NOT_ASKED, UNANSWERED, a refusal, or 0 if the answer is legal.
    asked_at: int
    order: Embedded[PackedOrder]  # With its target filled in.


class SmokeCloud(Record):
    spot: int
    until: int


class DelayedSighting(Record):
    """A warrior as it was on one tick, on its way to being known."""

    fighter: Embedded[FighterRecord]
    dealt: Long
    kills: int
    tick: int
    seen_by: int
    target_seen_by: int


class Alarm(Record):
    """What will wake someone once it is known."""

    tick: int
    seat: int
    alert: int  # For its commander, or 0.
    wakes: bool


class DelayedKnowledge(Record):
    """The enemies that one team has in sight, but whose cell a friend has since taken."""

    unplaced: Array[int]  # It may also list some that have since gone out of sight.
    is_unplaced: Array[bool]
    is_listed: Array[bool]
    dates: Array[int]  # Of each one's last sighting.


class Extras(Record):
    """The parts of a battle that grow, or are as large as the map, and so lie outside its block."""

    pool: Pool
    maps: Array[KnownMap]
    routes: RouteStore
    spare_routes: Array[int]
    events: Array[int]
    spare_event: Array[int]  # Takes what there was no memory for.
    former_terrain: Embedded[TerrainGrid]
    smoke: Array[SmokeCloud]  # Oldest first.
    has_come: Array[bool]  # For each scheduled change.
    owed: Array[int]  # The spots that one has yet to change,
    owed_kinds: Array[Short]  # and by spot, one more than the terrain that it is to become.
    sightings: Array[DelayedSighting]  # Two queues, each from its `first_`.
    first_sighting: int
    alarms: Array[Alarm]
    first_alarm: int
    delayed: Array[DelayedKnowledge]  # By team.
    answers: Array[UnitAnswer]  # By unit.


class BattleRecord(Record):
    """One battle. It heads a block that holds all its arrays, and is copied with them."""

    rules: RuleTables
    scenario: Scenario
    truth: Knowledge
    extras: Extras
    dice: Bits
    digest: Bits
    decisions: Long
    tick: int
    first_new: int  # Where in `asked` the requests of the last advance begin.
    referee_due: int  # The next tick on which the battle ends if nothing changes.
    terrain_due: int  # The next on which the map may act.
    waits_until: int  # Nobody is waiting after this tick.
    has_begun: bool
    logging: bool  # Events are written only then. The digest is the same either way.
    out_of_step: bool  # Some order has been held or late. Until then, none need be kept.
    needs_referee: bool  # Someone has fallen or forfeited since the referee last looked.
    needs_sight_update: bool  # Someone has moved, come or gone, or the map has changed.
    terrain_changed: bool
    aims_stale: bool  # Someone who is aimed at has come into sight or gone out of it.
    over: bool
    warriors: Array[WarriorState]
    requests: Array[RequestRecord]  # By actor.
    # The queue of events. With many warriors a good share is due on every tick, and with few the
    # array is short, so scanning it beats keeping a heap.
    dues: Array[int]
    freed: Array[int]  # Those whose action is due, or was interrupted, on this tick.
    struck: Array[int]
    asked: Array[int]  # The actors whose requests are open, oldest first.
    exhausted: Array[int]
    moved: Array[int]
    changed: Array[int]
    affected: Array[Bits]  # A bit for each warrior whose view of its enemies has changed.
    sides: Array[SideState]
    points: Embedded[Viewpoints]
    given: Array[PackedOrder]  # Each warrior's answer as it came, while the battle is out of step.
    assignments: Array[TaskAssignment]  # These three are empty without commanders.
    units: Array[UnitState]
    roused: Array[int]
    former_terrain: TerrainGrid  # As it was at the last look.
    size: int  # Of its block, in bytes.
    reason: int
    winners: int
    losers: int
    performers: int  # The sides that have just performed the stopping action.
    counted_team: int  # Whose `excess_damage` is being added up, or NOBODY.
    excess_damage: float
