# build: core
"""The features: what a faction knows, as numbers in the order that Layout names them."""

from typing import cast

from vbattle_core.language import Array, Single, copy_record, inline, start_of
from vbattle_rl.observations.neighbours import find_nearest, list_neighbours, seat_of, steps_on_map
from vbattle_rl.observations.tables import (
    NO_COLUMN,
    CellFeatures,
    EncoderRecord,
    Orientation,
    goal_of,
)
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import Grid, distance
from vbattle_world.views.knowledge import FighterRecord, Knowledge
from vbattle_world.views.records import ViewRecord
from vbattle_world.views.statuses import status_in

# The columns of Layout's BATTLE,
TIME = 0
ALLIES_ALIVE = 1
ENEMIES_SEEN = 2
ENEMIES_DEAD = 3
HELD = 4
OBJECTIVES = 5
# of a warrior's block,
SEEN = 0
HP = 1
EP = 2
DUE = 3
TARGETS_ME = 4
LEADER = 5
BOOSTED = 6
DOING = 7
# and of a bearing, which in a block is followed by the cover.
AHEAD = 0
ACROSS = 1
DISTANCE = 2
COVER = 3
CELL_WIDTH = 5
_NO_OBSERVER = codes.NEVER  # Not NOBODY, which is the target of a warrior that has none.
_SOON = 20  # `due` is 1 for anything further off than this many ticks.


def observe(encoder: EncoderRecord, view: ViewRecord, out: Array[Single]) -> None:
    """Write a living warrior's observation into zeros."""
    knowledge, me, index = view.knowledge, view.me, encoder.index
    allies_at = encoder.warriors_at + encoder.block
    enemies_at = allies_at + index.allies.slots * encoder.block
    list_neighbours(index, knowledge, me.team)
    _write_battle(encoder, view, out)
    _write_warrior(encoder, me, me.id, knowledge.tick, out[encoder.warriors_at :])
    if knowledge.has_map:
        orientation, goal = encoder.orientations[me.side], goal_of(encoder, view)
        steps = distance(knowledge.grid, me.spot, goal)
        _write_bearing(
            encoder, knowledge.grid, orientation, me.spot, goal, steps, out[encoder.goal_at :]
        )
        _write_position(encoder, knowledge, orientation, me.spot, out[encoder.warriors_at :])
        cells_at = enemies_at + index.enemies.slots * encoder.block
        _write_terrain(encoder, knowledge, orientation, me, out[cells_at:])
    # Last, since vector instructions stall on reading a list that has only just been written.
    find_nearest(index, knowledge, me)
    _write_others(encoder, knowledge, me, index.allies.nearest, out[allies_at:])
    _write_others(encoder, knowledge, me, index.enemies.nearest, out[enemies_at:])


def write_state(
    encoder: EncoderRecord, truth: Knowledge, seats: Array[int], side: int, out: Array[Single]
) -> None:
    """Write the time, then a block for each of these seats that lives, into zeros."""
    out[TIME] = min(truth.tick * encoder.per_tick, 1.0)
    for slot in range(min(len(seats), (len(out) - 1) // encoder.block)):
        if seats[slot] != codes.NOBODY and truth.fighters[seats[slot]].hp > 0:
            warrior, block = truth.fighters[seats[slot]], out[1 + slot * encoder.block :]
            _write_warrior(encoder, warrior, _NO_OBSERVER, truth.tick, block)
            if truth.has_map:
                _write_position(encoder, truth, encoder.orientations[side], warrior.spot, block)


@inline
def write_place(grid: Grid, orientation: Orientation, spot: int, out: Array[Single]) -> None:
    """Write the x and y of a spot, from the middle of the map."""
    here, centre = grid.axial[spot], grid.axial[orientation.centre]
    q, r = here.q - centre.q, here.r - centre.r
    out[AHEAD] = (q * orientation.x_q + r * orientation.x_r) * orientation.scale
    out[ACROSS] = (q * orientation.y_q + r * orientation.y_r) * orientation.scale


@inline
def _write_battle(encoder: EncoderRecord, view: ViewRecord, out: Array[Single]) -> None:
    index, bout, tick = encoder.index, view.bout, view.knowledge.tick
    allies = len(index.allies.seats_by_team[bout.side.team])
    enemies = len(view.knowledge.fighters) - allies
    out[TIME] = min(tick * encoder.per_tick, 1.0)
    out[ALLIES_ALIVE] = index.allies.living / allies
    out[ENEMIES_SEEN], out[ENEMIES_DEAD] = (
        index.enemies.seen / enemies,
        index.enemies.dead / enemies,
    )
    if bout.held_since != codes.NO_TICK:
        out[HELD] = min((1 + tick - bout.held_since) / (1 + bout.side.ticks), 1.0)
    if encoder.objectives[bout.side.side] != NO_COLUMN:
        out[OBJECTIVES + encoder.objectives[bout.side.side]] = 1


@inline
def _write_others(
    encoder: EncoderRecord,
    knowledge: Knowledge,
    me: FighterRecord,
    keys: Array[int],
    out: Array[Single],
) -> None:
    block = out
    for key in keys:
        other = knowledge.fighters[seat_of(key)]
        if other.seen:
            _write_warrior(encoder, other, me.id, knowledge.tick, block)
        else:
            _write_last_known(encoder, other, block)
        block = block[encoder.block :]
    if not knowledge.has_map:
        return
    # In a loop of its own, what all bearings share stays in registers.
    grid, orientation, cells = knowledge.grid, encoder.orientations[me.side], encoder.cells[0]
    bearing_at = encoder.bearing_at
    for key in keys:
        spot, bearing = knowledge.fighters[seat_of(key)].spot, out[bearing_at:]
        _write_bearing(encoder, grid, orientation, me.spot, spot, steps_on_map(key), bearing)
        bearing[COVER] = cells[knowledge.terrain.kinds[spot]].cover
        bearing_at += encoder.block


@inline
def _write_last_known(encoder: EncoderRecord, warrior: FighterRecord, out: Array[Single]) -> None:
    """Write what is still worth knowing of a warrior that has gone out of sight."""
    profile = encoder.profiles[warrior.stats.profile]
    out[profile.column] = 1
    hp: Single = warrior.hp
    ep: Single = warrior.ep
    out[HP], out[EP] = hp / profile.hp, max(ep, -profile.ep) / profile.ep
    if warrior.leader:
        out[LEADER] = 1


@inline
def _write_warrior(
    encoder: EncoderRecord, warrior: FighterRecord, observer: int, tick: int, out: Array[Single]
) -> None:
    _write_last_known(encoder, warrior, out)
    out[SEEN] = out[encoder.doings[warrior.verb - codes.RECOVERING]] = 1
    out[DUE] = min(max(warrior.due - tick, 0), _SOON) * (1 / _SOON)
    out[TARGETS_ME if warrior.target == observer else SEEN] = 1
    if warrior.holds_effects:
        _write_effects(encoder, warrior, tick, out)
    for bit in range(encoder.states):
        out[encoder.states_at + bit] = warrior.states >> bit & 1


@inline
def _write_effects(
    encoder: EncoderRecord, warrior: FighterRecord, tick: int, out: Array[Single]
) -> None:
    """Write how full each counter is, and how much of each status is left. A modifier is a flag."""
    columns = encoder.profiles[warrior.stats.profile].counters
    for index in range(len(columns)):
        if columns[index] != NO_COLUMN and warrior.counters[index]:
            out[columns[index]] = warrior.counters[index] / warrior.stats.counters[index].most
    for slot in warrior.statuses:
        status = status_in(slot, tick)
        if status is not None and encoder.statuses[status.slot] != NO_COLUMN:
            left = (1 + slot.until - tick) / (1 + status.ticks)
            out[encoder.statuses[status.slot]] = 1 if status.slot == codes.MODIFIER_SLOT else left


@inline
def _write_bearing(
    encoder: EncoderRecord,
    grid: Grid,
    orientation: Orientation,
    origin: int,
    spot: int,
    steps: int,
    out: Array[Single],
) -> None:
    q, r = grid.axial[spot].q - grid.axial[origin].q, grid.axial[spot].r - grid.axial[origin].r
    span = encoder.spans[steps]
    out[AHEAD] = (q * orientation.x_q + r * orientation.x_r) * span.per_step
    out[ACROSS] = (q * orientation.y_q + r * orientation.y_r) * span.per_step
    out[DISTANCE] = span.distance


@inline
def _write_position(
    encoder: EncoderRecord,
    knowledge: Knowledge,
    orientation: Orientation,
    spot: int,
    block: Array[Single],
) -> None:
    """Write where a warrior stands, and its cover there."""
    out = block[encoder.bearing_at :]
    write_place(knowledge.grid, orientation, spot, out)
    out[COVER] = encoder.cells[0][knowledge.terrain.kinds[spot]].cover


@inline
def _write_terrain(
    encoder: EncoderRecord,
    knowledge: Knowledge,
    orientation: Orientation,
    me: FighterRecord,
    out: Array[Single],
) -> None:
    kinds, smoky = knowledge.terrain.kinds, knowledge.terrain.smoky
    features: Array[CellFeatures] = encoder.cells[
        me.side * len(encoder.profiles) + me.stats.profile
    ]
    rises, here, cells = encoder.rises[kinds[me.spot]], me.spot, out
    for offset in orientation.disc:
        kind, cell = kinds[here + offset], cast(CellFeatures, start_of(cells))
        copy_record(cell, features[kind])
        cell.height, cells = rises[kind], cells[CELL_WIDTH:]
    if knowledge.terrain is not knowledge.terrain.start:
        for index in range(len(orientation.disc)):
            if smoky[here + orientation.disc[index]]:
                cast(CellFeatures, start_of(out[CELL_WIDTH * index :])).opaque = 1
