# build: core
"""Copying a forward model's battle, and telling its positions apart."""

from vbattle_core.language import Bits
from vbattle_engine.block import block_of, load_block
from vbattle_engine.state import BattleRecord, WarriorState
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import copied_terrain, differs_at
from vbattle_world.rng import mix
from vbattle_world.setup.scenario import next_serial
from vbattle_world.views.knowledge import modifier_at, place


def copy_model(twin: BattleRecord, model: BattleRecord) -> None:
    """With no fog, delay, commanders or scheduled changes, little lies outside a model's block."""
    load_block(twin, block_of(model))
    if model.truth.has_map:
        twin.truth.terrain = copied_terrain(twin.truth.own_terrain, model.truth.terrain)
        if twin.extras.smoke.make_room(twin.extras.pool, len(model.extras.smoke)):
            twin.extras.smoke.extend(model.extras.smoke)
    finish_copy(twin)
    _sort_requests(twin)


def finish_copy(twin: BattleRecord) -> None:
    """Bring what lies outside a loaded block in line with it, once the terrain is."""
    for fighter in twin.truth.fighters:
        place(twin.truth, fighter)
    if twin.truth.has_map:
        twin.former_terrain = copied_terrain(twin.extras.former_terrain, twin.truth.terrain)
    for bout in twin.points.bouts:
        bout.serial = next_serial(twin.scenario)


def position_key(model: BattleRecord) -> Bits:
    """A hash of all that bears on how the battle goes on, but for its dice."""
    key: Bits = mix(mix(model.tick, model.winners), model.losers)
    key = mix(key, model.over)
    for side in model.sides:
        key = mix(mix(key, side.held_since), side.defeated)
    for warrior in model.warriors:
        key = _with_warrior(model, warrior, key)
    if not model.truth.has_map:
        return key
    # Sums, since the order in which cells changed is no matter.
    terrain = model.truth.terrain
    for spot in terrain.changed:
        if differs_at(terrain, terrain.start, spot):
            key += mix(mix(spot, terrain.kinds[spot]), terrain.smoky[spot])
    for smoke in model.extras.smoke:
        key += mix(smoke.spot, -smoke.until)
    return key


def _sort_requests(model: BattleRecord) -> None:
    """As in a new model: by seat, with the recovering last."""
    model.asked.clear()
    model.first_new = 0
    for recovering in range(2):
        for me in model.truth.fighters:
            is_asked = model.requests[me.id].verdict != codes.NOT_ASKED
            if is_asked and (me.verb == codes.RECOVERING) == recovering:
                model.asked.append(me.id)


def _with_warrior(model: BattleRecord, warrior: WarriorState, key: Bits) -> Bits:
    me, request = warrior.fighter, model.requests[warrior.fighter.id]
    if me.hp <= 0:
        return mix(key, 0)
    key = mix(mix(mix(mix(mix(key, me.hp), me.stats.profile), me.ep), me.states), me.spot)
    key = mix(mix(mix(mix(key, me.verb), me.target), me.aim), me.due)
    if me.verb == codes.RECOVERING:
        key = mix(mix(key, me.last_verb), warrior.next_request_tick)
    modifier = modifier_at(me, model.tick)
    if modifier is not None:
        key = mix(mix(mix(key, modifier.profile), modifier.verb), me.modifier_until)
    if request.verdict == 0:
        order = request.order
        key = mix(mix(mix(mix(key, order.verb), order.target), order.spot), order.ticks)
    return mix(key, request.verdict)
