# build: core
"""The decision functions of `random` and `script`."""

from typing import cast

from vbattle_core.language import Array, Record, copy_record, on_stack
from vbattle_schemas import codes
from vbattle_world.policy import Policy, choose, choose_wait
from vbattle_world.rng import draw_below, draw_fraction
from vbattle_world.views.legality import is_possible, read_order, targets
from vbattle_world.views.records import PackedOrder, ViewRecord


class RandomState(Record):
    """The weights of a `random` mind in one setup."""

    weights: Array[Array[float]]  # By profile, and then by verb.
    cumulative: Array[float]  # Scratch space for the running total of the legal verbs' weights.


class ScriptState(Record):
    """The steps of a `script` mind in one setup, as packed orders."""

    orders: Array[Array[PackedOrder]]  # By profile. An order is packed once it has `ticks`.


def decide_at_random(policy: Policy, view: ViewRecord) -> bool:
    """Draw a legal action by weight, and then a target. With no such action, wait for a tick."""
    state, me = cast(RandomState, policy.state), view.me
    weights, total = state.weights[me.stats.profile], 0.0
    for action in me.stats.actions:
        if weights[action.verb] > 0 and is_possible(view.knowledge, me, action):
            total += weights[action.verb]
        state.cumulative[action.verb] = total
    draw = draw_fraction(view.dice) * total
    for action in me.stats.actions:
        if draw >= state.cumulative[action.verb]:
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
    """Choose the next step. Returns False if that step is not packed yet, or would be refused.

    Python then takes the step, since an error message has to quote it as it was written.
    """
    orders = cast(ScriptState, policy.state).orders[view.me.stats.profile]
    order = orders[view.steps % len(orders)]
    resolved = on_stack(PackedOrder)
    if not order.ticks or read_order(view, order, resolved):
        return False
    copy_record(view.choice, order)
    view.steps = (view.steps + 1) % len(orders)
    return True
