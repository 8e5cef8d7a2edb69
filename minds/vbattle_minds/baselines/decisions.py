# build: core
"""How `random` and `script` decide."""

from typing import cast

from vbattle_core.language import Array, Record, copy_record, on_stack
from vbattle_schemas import codes
from vbattle_world.policy import Policy, choose, choose_wait
from vbattle_world.rng import draw_below, draw_fraction
from vbattle_world.views.legality import is_possible, read_order, targets
from vbattle_world.views.records import PackedOrder, ViewRecord


class RandomState(Record):
    weights: Array[Array[float]]  # By profile, and then by verb.
    running: Array[float]  # Room for their running total.


class ScriptState(Record):
    orders: Array[Array[PackedOrder]]  # By profile. One that has yet to be packed has no `ticks`.


def decide_at_random(policy: Policy, view: ViewRecord) -> bool:
    """Draws a legal action, and then a target."""
    state, me = cast(RandomState, policy.state), view.me
    weights, total = state.weights[me.stats.profile], 0.0
    for action in me.stats.actions:
        if weights[action.verb] > 0 and is_possible(view.knowledge, me, action):
            total += weights[action.verb]
        state.running[action.verb] = total
    draw = draw_fraction(view.dice) * total
    for action in me.stats.actions:
        if draw >= state.running[action.verb]:
            continue
        if action.aim == codes.AT_NOTHING:
            return choose(view, action.verb, codes.NOBODY, codes.NO_CELL)
        found = targets(view.knowledge, me, action)
        aim = found[draw_below(view.dice, len(found))] if len(found) else codes.NOBODY
        if action.aim == codes.AT_CELL:
            return choose(view, action.verb, codes.NOBODY, aim)
        return choose(view, action.verb, aim, codes.NO_CELL)
    return choose_wait(view, 1)


def follow_script(policy: Policy, view: ViewRecord) -> bool:
    """A step that is new, or is refused, is left to Python, which can quote it as written."""
    orders = cast(ScriptState, policy.state).orders[view.me.stats.profile]
    order = orders[view.steps % len(orders)]
    resolved = on_stack(PackedOrder)
    if not order.ticks or read_order(view, order, resolved):
        return False
    copy_record(view.choice, order)
    view.steps = (view.steps + 1) % len(orders)
    return True
