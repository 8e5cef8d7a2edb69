# build: core
"""Numbers a warrior's legal orders, and turns a number back into an order.

What is legal is for the faction's knowledge to say.
"""

from vbattle_core.language import Array, Long, Record, inline, on_stack
from vbattle_rl.observations.neighbours import seat_of, steps_of
from vbattle_rl.observations.tables import (
    BufferRecord,
    EncoderRecord,
    Orientation,
    mask_of,
    targets_of,
)
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import cleared_kind, terrain_at
from vbattle_world.rng import DiceRecord, draw_below
from vbattle_world.setup.warrior_stats import Action
from vbattle_world.views.knowledge import FighterRecord, Knowledge, can_enter, has_states_for
from vbattle_world.views.legality import refusal
from vbattle_world.views.records import ViewRecord, set_order

_FIRST_MOVE = 2
_APPROACH = 8
_ADVANCE = 9


class ActionMasker(Record):
    """One warrior's row, while it is being filled."""

    knowledge: Knowledge
    me: FighterRecord
    mask: Array[bool]
    targets: Array[int]


@inline
def write_mask(
    encoder: EncoderRecord,
    knowledge: Knowledge,
    me: FighterRecord,
    goal: int,
    buffer: BufferRecord,
    row: int,
) -> None:
    """Its neighbours must just have been found."""
    menu = on_stack(ActionMasker)
    menu.knowledge, menu.me = knowledge, me
    menu.mask = buffer.flags[row * buffer.choices : (row + 1) * buffer.choices]
    menu.targets = targets_of(buffer, row)
    menu.mask[codes.REST] = True
    if knowledge.has_map:
        _allow_walks(encoder, menu, goal)
    for action in me.stats.actions[codes.FIRST_ACTION : min(len(me.stats.actions), encoder.verbs)]:
        if has_states_for(me, action):
            _allow_action(encoder, menu, action)


@inline
def decode_action(buffer: BufferRecord, row: int, action: Long, view: ViewRecord) -> bool:
    """Leave in a view the order that an action stands for, unless the row's mask rules it out."""
    if not 0 <= action < buffer.choices or not buffer.masks[row * buffer.choices + action]:
        return False
    verb, target = buffer.verbs[action], buffer.targets[row * buffer.choices + action]
    if verb >= len(view.me.stats.actions):  # Only if someone has written to the masks.
        return False
    set_order(view.choice, verb, target, target)  # Its verb says whether that is a seat or a spot.
    return True


@inline
def draw_action(buffer: BufferRecord, row: int, dice: DiceRecord, legal: Array[int]) -> int:
    """One of a row's legal actions, at random. `legal` is room to list them in."""
    mask = mask_of(buffer, row)
    legal.find_nonzero(mask)
    drawn = draw_below(dice, len(legal))
    return legal[drawn] if len(legal) else codes.WAIT


@inline
def _allow(menu: ActionMasker, action: int, target: int) -> None:
    menu.mask[action], menu.targets[action] = True, target


@inline
def _allow_walks(encoder: EncoderRecord, menu: ActionMasker, goal: int) -> None:
    me, foes, steps = menu.me, encoder.index.foes.nearest, encoder.orientations[menu.me.side].steps
    here, mask, targets = me.spot, menu.mask[_FIRST_MOVE:], menu.targets[_FIRST_MOVE:]
    for direction in range(6):
        spot = here + steps[direction]
        targets[direction], mask[direction] = spot, can_enter(menu.knowledge, me.stats, spot)
    if encoder.index.foes.seen and steps_of(foes[0]) > 1:
        _allow(menu, _APPROACH, menu.knowledge.fighters[seat_of(foes[0])].spot)
    if goal != me.spot:
        _allow(menu, _ADVANCE, goal)


@inline
def _allow_action(encoder: EncoderRecord, menu: ActionMasker, action: Action) -> None:
    first = encoder.action_starts[action.verb - codes.FIRST_ACTION]
    stop = encoder.action_starts[action.verb - codes.FIRST_ACTION + 1]
    if action.aim == codes.AT_NOTHING:
        _allow(menu, first, codes.NOBODY)
    elif action.aim == codes.AT_ENEMY:
        _allow_warriors(menu, action, encoder.index.foes.nearest, first, stop)
    elif action.aim == codes.AT_ALLY:
        _allow(menu, first, menu.me.id)
        _allow_warriors(menu, action, encoder.index.friends.nearest, first + 1, stop)
    elif menu.knowledge.has_map and (encoder.is_clearable or action.effect == codes.SMOKE):
        _allow_cells(menu, action, encoder.orientations[menu.me.side], first, stop)


@inline
def _allow_warriors(
    menu: ActionMasker, action: Action, keys: Array[int], first: int, stop: int
) -> None:
    for slot in range(min(len(keys), stop - first)):
        if menu.knowledge.has_map and steps_of(keys[slot]) > action.far:
            return
        if not refusal(menu.knowledge, menu.me, action, seat_of(keys[slot]), codes.NO_CELL):
            _allow(menu, first + slot, seat_of(keys[slot]))


def _allow_cells(
    menu: ActionMasker, action: Action, frame: Orientation, first: int, stop: int
) -> None:
    """In each direction, the farthest cell that the action may be aimed at."""
    for direction in range(min(6, stop - first)):
        for steps in range(action.far, action.near - 1, -1):
            spot = menu.me.spot + steps * frame.steps[direction]
            # Most cells can be neither opened nor breached, which is quicker to see.
            cleared = cleared_kind(terrain_at(menu.knowledge.terrain, spot), action.effect)
            if action.effect != codes.SMOKE and cleared == codes.NO_TERRAIN:
                continue
            if not refusal(menu.knowledge, menu.me, action, codes.NOBODY, spot):
                _allow(menu, first + direction, spot)
                break
