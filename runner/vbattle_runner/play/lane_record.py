# build: core
"""The compiled side of a lane: one battle in flight, and its calls to its minds."""

from vbattle_core.key_index import NOT_FOUND, KeyIndex, add_key, find_key, reserve_keys
from vbattle_core.language import (
    Address,
    Array,
    Bits,
    Byte,
    Callback,
    Embedded,
    Pool,
    Record,
    bytes_of,
    check_pool,
    inline,
    prefetch,
    start_of,
)
from vbattle_engine.rules.pending_orders import answer_warrior
from vbattle_engine.state import BattleRecord
from vbattle_engine.tick import start_battle
from vbattle_schemas import codes
from vbattle_world.policy import Policy
from vbattle_world.rng import mix
from vbattle_world.views.records import open_bout

_OBJECT_BYTES = 64


class MindBinding(Record):
    """The way in which the mind of one bout is called."""

    policy: Policy | None  # Without one, every request goes to Python.
    seed: Bits
    begins_in_python: bool
    ends_in_python: bool
    is_external: bool  # Whoever drives the lane answers for its warriors.


class LaneRecord(Record):
    """A battle with its minds. It is used again whenever the same variant comes round."""

    battle: BattleRecord
    # To be fetched ahead of its turn: the records that it reads most, and what Python will use.
    hot_memory: Array[Byte]
    hot_objects: Array[Address]
    bindings: Array[MindBinding]  # By bout.
    policies: Array[Policy | None]  # By actor: that of its bout, if it is a warrior.
    number: int
    faults: int
    variant: int  # Its number in the pool.
    kept: bool
    # Its battles log up to this many events in case a fault makes one worth keeping, or 0.
    standby_events: int
    most_events: int  # Of a replay, or 0 for no limit.
    listening: bool  # Some mind reads its events.
    is_fresh: bool  # Its minds have yet to hear that it has begun.
    is_waiting: bool  # Its last requests included one for a batched mind.
    shares_battle: bool  # It must `take_battle` from the last lane that played in it.
    attachment: Address  # For whoever drives it.
    next_idle: "LaneRecord | None"
    face: Address
    take_battle: Callback[["LaneRecord"], None]
    ask_in_python: Callback[["LaneRecord", int], None]  # Takes an actor.
    begin_in_python: Callback[["LaneRecord", int], None]  # These two take a bout.
    end_in_python: Callback[["LaneRecord", int], None]
    record_policy_fault: Callback[["LaneRecord", int, int], None]  # Takes an actor and a refusal.


class LanePool(Record):
    """The lanes that are not in use, by variant: a lineup, and the number of a map."""

    variants: Embedded[KeyIndex]
    idle: Array[LaneRecord | None]  # The head of each variant's list.
    idle_count: int
    last_idle: int  # No later variant has an idle lane.
    pool: Pool
    face: Address
    build_lane: Callback[["LanePool", Array[int], int], LaneRecord]


def take_lane(lanes: LanePool, lineup: Array[int], map_number: int) -> LaneRecord:
    """An idle lane of this variant, or else a new one."""
    key: Bits = mix(0, map_number)
    for faction in lineup:
        key = mix(key, faction)
    variant = find_key(lanes.variants, key)
    lane = None if variant == NOT_FOUND else lanes.idle[variant]
    if lane is not None:
        lanes.idle[variant] = lane.next_idle
        lanes.idle_count -= 1
        return lane
    built = lanes.build_lane(lanes, lineup, map_number)  # It makes room for one more variant.
    if variant == NOT_FOUND:
        variant = add_key(lanes.variants, key)
        lanes.idle.append(None)
    built.variant = variant
    return built


def make_room_for_variant(lanes: LanePool) -> bool:
    """Reserve room for one more variant. Returns False if there is no memory left."""
    return reserve_keys(lanes.variants, lanes.pool, 1) and lanes.idle.make_room(lanes.pool, 1)


def give_back_lane(lanes: LanePool, lane: LaneRecord) -> None:
    lane.next_idle = lanes.idle[lane.variant]
    lanes.idle[lane.variant] = lane
    lanes.idle_count += 1
    lanes.last_idle = max(lanes.last_idle, lane.variant)


def take_last_idle(lanes: LanePool) -> LaneRecord:
    """Remove an idle lane of the latest variant that has one. There must be one."""
    while True:
        lane = lanes.idle[lanes.last_idle]
        if lane is not None:
            prefetch_lanes(lanes.idle, lanes.last_idle, -1)
            lanes.idle[lanes.last_idle] = lane.next_idle
            lanes.idle_count -= 1
            return lane
        lanes.last_idle -= 1


def start_lane(lane: LaneRecord, number: int, battle_seed: Bits, kept: bool) -> None:
    """Start a new battle in a lane, from this seed. If `kept`, its events and notes are logged."""
    battle = lane.battle
    lane.number, lane.kept, lane.faults, lane.is_fresh = number, kept, 0, True
    is_on_standby = lane.standby_events > 0 and not kept and not lane.listening
    battle.buffers.most_events = lane.standby_events if is_on_standby else lane.most_events
    start_battle(battle, battle_seed, kept or lane.listening or is_on_standby)
    for bout in battle.viewpoints.bouts:
        seed = mix(lane.bindings[bout.index].seed, number) >> 11  # JSON holds 53 bits exactly.
        open_bout(battle.viewpoints, bout, number, seed, kept)


def keep_if_logged(lane: LaneRecord) -> None:
    """Keep the replay of a lane's battle after all, if it is on standby and has lost no event."""
    buffers = lane.battle.buffers
    is_whole = lane.listening or len(buffers.events) < lane.standby_events * codes.EVENT_WIDTH
    if lane.standby_events > 0 and is_whole:
        lane.kept, buffers.most_events = True, lane.most_events


@inline
def prefetch_lanes(lanes: Array[LaneRecord | None], index: int, step: int) -> None:
    """Start fetching the lanes that follow this one, which have left the processor's cache."""
    last = len(lanes) - 1
    prefetch(lanes[max(min(index + 3 * step, last), 0)])
    later = lanes[max(min(index + 2 * step, last), 0)]
    following = lanes[max(min(index + step, last), 0)]
    if later is not None:
        prefetch(start_of(later.hot_objects))
        prefetch(start_of(later.policies))
        later.hot_memory.prefetch()
    if following is not None:
        prefetch_objects(following)


@inline
def prefetch_objects(lane: LaneRecord) -> None:
    for each in lane.hot_objects:
        start = bytes_of(each, _OBJECT_BYTES)
        start.prefetch()


def begin_bouts(lane: LaneRecord) -> None:
    """Call each mind's `begin`, once the battle has made its first advance."""
    lane.is_fresh = False
    for bout in lane.battle.viewpoints.bouts:
        policy = lane.bindings[bout.index].policy
        if lane.bindings[bout.index].begins_in_python:
            lane.begin_in_python(lane, bout.index)
        elif policy is not None and policy.begin is not None:
            policy.begin(policy, lane.battle.viewpoints, bout)


@inline
def ask_minds(lane: LaneRecord) -> None:
    """Put the battle's new requests to their minds."""
    battle = lane.battle
    if lane.is_fresh:
        begin_bouts(lane)
    lane.is_waiting = False
    for actor in battle.asked[battle.first_new :]:
        view, policy = battle.viewpoints.views[actor], lane.policies[actor]
        if policy is None:
            if not (lane.bindings[view.bout.index].is_external and actor < battle.scenario.seats):
                lane.ask_in_python(lane, actor)
        elif (view.bout.noting and policy.explains) or not policy.decide(policy, view):
            lane.ask_in_python(lane, actor)
        else:
            refusal = answer_warrior(battle, view, view.choice)
            if refusal:
                lane.record_policy_fault(lane, actor, refusal)


def end_bouts(lane: LaneRecord) -> None:
    """Call each mind's `end`. Raises MemoryError first if the core ran out during the battle."""
    check_pool(lane.battle.buffers.pool)
    if lane.is_fresh:
        begin_bouts(lane)
    for bout in lane.battle.viewpoints.bouts:
        binding = lane.bindings[bout.index]
        policy, in_python = binding.policy, binding.ends_in_python
        if policy is not None and policy.end is not None:
            in_python = not policy.end(policy, lane.battle.viewpoints, bout)
        if in_python:
            lane.end_in_python(lane, bout.index)
