# build: core
"""The full state: what decides a battle besides the warriors' blocks, as Layout names it."""

from typing import cast

from vbattle_core.language import Array, Single, copy_record, start_of
from vbattle_engine.state import BattleRecord
from vbattle_rl.observations.features import CELL_WIDTH, write_place
from vbattle_rl.observations.tables import CellFeatures, EncoderRecord
from vbattle_schemas import codes
from vbattle_world.views.knowledge import FighterRecord

# The columns of Layout's HOLDING,
_HELD = 0
_ENEMY_HELD = 1
_HOLDING_WIDTH = 2
# and of its DETAILS. Each of the two places has an x and then a y.
_BUSY = 0
_TARGET = 1
_AIM = 2
_EXPOSED = 4
_KNOWN = 5
_LAST_SEEN = 6
_DETAILS_WIDTH = 8


def write_full_state(
    encoder: EncoderRecord,
    battle: BattleRecord,
    seats: Array[int],
    side: int,
    blocks: int,
    out: Array[Single],
) -> None:
    """Write who holds a place, the details of up to `blocks` seats, and the cells, into zeros."""
    for each in battle.sides:
        if each.held_since != codes.NO_TICK:
            is_ours = each.info.team == battle.sides[side].info.team
            column = _HELD if is_ours else _ENEMY_HELD
            held: Single = min((1 + battle.tick - each.held_since) / (1 + each.info.ticks), 1.0)
            out[column] = max(out[column], held)
    for slot in range(min(len(seats), blocks)):
        if seats[slot] != codes.NOBODY and battle.truth.fighters[seats[slot]].hp > 0:
            warrior = battle.truth.fighters[seats[slot]]
            details = out[_HOLDING_WIDTH + slot * _DETAILS_WIDTH :]
            _write_details(encoder, battle, warrior, side, details)
            for other in range(0 if warrior.target == codes.NOBODY else min(len(seats), blocks)):
                if seats[other] == warrior.target:
                    details[_TARGET] = (1 + other) / blocks
    if battle.truth.has_map:
        _write_cells(encoder, battle, side, out[_HOLDING_WIDTH + blocks * _DETAILS_WIDTH :])


def _write_details(
    encoder: EncoderRecord,
    battle: BattleRecord,
    warrior: FighterRecord,
    side: int,
    out: Array[Single],
) -> None:
    out[_BUSY] = min(max(warrior.due - battle.tick, 0) * encoder.per_tick, 1.0)
    # The truth comes first, and then any teams' copies of it.
    copies, enemy_team = battle.viewpoints.knowledge, 0 if warrior.team else 1
    known = copies[min(1 + enemy_team, len(copies) - 1)].fighters[warrior.id]
    out[_EXPOSED], out[_KNOWN] = 1 if known.seen else 0, 1 if known.known else 0
    if battle.truth.has_map:
        orientation, aim = encoder.orientations[side], warrior.aim
        if warrior.target != codes.NOBODY:
            aim = battle.truth.fighters[warrior.target].spot
        place = warrior.spot if aim == codes.NO_CELL else aim
        write_place(battle.truth.grid, orientation, place, out[_AIM:])
        if known.known:
            write_place(battle.truth.grid, orientation, known.spot, out[_LAST_SEEN:])


def _write_cells(
    encoder: EncoderRecord, battle: BattleRecord, side: int, out: Array[Single]
) -> None:
    terrain, spots = battle.truth.terrain, encoder.orientations[side].spots
    features: Array[CellFeatures] = encoder.cells[side * len(encoder.profiles)]
    top: Single = 1
    for index in range(min(len(spots), len(out) // CELL_WIDTH)):
        cell = cast(CellFeatures, start_of(out[CELL_WIDTH * index :]))
        copy_record(cell, features[terrain.kinds[spots[index]]])
        cell.height = max(-top, min(cell.height, top))
        if terrain.smoky[spots[index]]:
            cell.opaque = 1
