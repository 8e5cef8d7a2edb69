# build: core
"""What the tabular learners share in a battle: states, choices and the Q-learning target."""

from typing import cast

from vbattle_core.language import Array, Bits, Record, Unsigned, inline, prefetch, start_of
from vbattle_minds.basic_moves import destination, step_away
from vbattle_minds.tabular.methods import TERSQ, LearnerState, choose_quota, learn, pick, quota_at
from vbattle_minds.tabular.values import (
    NO_ROW,
    ValueTable,
    add_row,
    any_choice,
    average_start,
    highest_value,
)
from vbattle_schemas import codes
from vbattle_world.hexgrid.line_of_sight import ONE
from vbattle_world.policy import Policy, choose
from vbattle_world.views.knowledge import FighterRecord, distance_between
from vbattle_world.views.legality import is_possible, nearest_enemy
from vbattle_world.views.records import BoutRecord, Viewpoints, ViewRecord

# On a map a learner does not pick cells, but one of these.
APPROACH = -1
RETREAT = -2
ADVANCE = -3


class ActionSet(Record):
    """The choices of one profile, and what has been learned about them."""

    table: ValueTable
    verbs: Array[int]  # That of each choice.
    always: Bits  # The choices that are legal whatever the state.
    usual: int  # Any choice after this many is `wait`, for when all the rest are illegal.


class LearnerPlay(Record):
    """One learner in one setup."""

    learner: LearnerState
    edition: int  # That of the tables that its action sets have.
    action_sets: Array[ActionSet | None]  # By profile, once a warrior of it has decided.


def decide_and_learn(policy: Policy, view: ViewRecord) -> bool:
    play = cast(LearnerPlay, policy.state)
    actions = play.action_sets[view.me.stats.profile]
    if actions is None or play.edition != play.learner.edition:
        return False
    foe = nearest_enemy(view)
    legal = legal_choices(actions, view, foe)
    row = row_of_state(play.learner, actions.table, default_state(view, foe), legal)
    if not play.learner.frozen:
        if row == NO_ROW:
            return False
        learn_from(
            play.learner, actions.table, view, view.reward, highest_value(actions.table, row, legal)
        )
    return act(play.learner, actions, view, foe, row, legal)


def begin_trial(policy: Policy, points: Viewpoints, bout: BoutRecord) -> None:
    learner = cast(LearnerPlay, policy.state).learner
    if learner.method == TERSQ:
        first = points.views[points.scenario.bouts[bout.index].actors[0]]
        bout.trial = choose_quota(learner, bout.number, first.dice)


def learn_from_ending(policy: Policy, points: Viewpoints, bout: BoutRecord) -> bool:
    play = cast(LearnerPlay, policy.state)
    if play.edition != play.learner.edition:
        return False
    for actor in points.scenario.bouts[bout.index].actors:
        view = points.views[actor]
        actions = play.action_sets[view.me.stats.profile] if view.last_table else None
        if actions is None or play.learner.frozen:
            continue
        future = 0.0
        if goes_on(view):
            foe = nearest_enemy(view)
            legal = legal_choices(actions, view, foe)
            row = row_of_state(play.learner, actions.table, default_state(view, foe), legal)
            future = 0.0 if row == NO_ROW else highest_value(actions.table, row, legal)
        learn_from(play.learner, actions.table, view, view.reward, future)
    score_trial(play.learner, bout)
    return True


def goes_on(view: ViewRecord) -> bool:
    """A battle drawn by a clock did not truly end, so a living warrior's state keeps its value."""
    bout = view.bout
    return bout.score == 0 and bout.ending in (codes.BY_TICKS, codes.BY_CLOCK) and view.me.hp > 0


def score_trial(learner: LearnerState, bout: BoutRecord) -> None:
    if learner.method == TERSQ and not learner.frozen and bout.number < learner.adjustment:
        quota = quota_at(learner, bout.trial)
        quota.score += (bout.score + 1) / 2
        quota.tries += 1


@inline
def default_state(view: ViewRecord, foe: FighterRecord | None) -> int:
    """Coarse HP and EP, what the nearest enemy is doing, and how far it is."""
    me = view.me
    breath = max(me.ep + 1, 0)  # Four times the lowest EP would overflow.
    state = _quarter(me.hp, me.stats.hp) * 4 + _quarter(breath, me.stats.ep + 1)
    state += 16 * (me.states & 3)
    if foe is None:
        return state
    warning = foe.due - view.knowledge.tick
    soon = min(max(warning, 0) >> 2, 2)
    doing = min(max(foe.verb - codes.STUNNED, 0), 15)  # A recovery counts as a stun.
    steps = distance_between(view.knowledge, me, foe)
    band = min(steps, 3) + (1 if steps >= 5 else 0) + (1 if steps >= 8 else 0)
    return state + 64 * _quarter(foe.hp, foe.stats.hp) + 256 * (doing + 16 * (soon + 3 * band))


@inline
def row_of_state(learner: LearnerState, table: ValueTable, state: int, legal: Bits) -> int:
    """A frozen learner has NO_ROW for a state that is new."""
    row = table.dense[state] - 1
    if row == NO_ROW:
        return row if learner.frozen else add_row(table, state, legal)
    prefetch(start_of(table.cells[average_start(table, row) - 1 :]))  # The policy is next.
    return row


@inline
def legal_choices(actions: ActionSet, view: ViewRecord, foe: FighterRecord | None) -> Bits:
    legal = actions.always
    if legal == actions.table.every:
        return legal
    for choice in range(actions.usual):
        verb = actions.verbs[choice]
        possible = foe is not None or verb == ADVANCE
        if verb >= 0:
            possible = is_possible(view.knowledge, view.me, view.me.stats.actions[verb])
        if possible:
            legal |= ONE << choice
    return legal if legal else ONE << actions.usual


@inline
def learn_from(
    learner: LearnerState, table: ValueTable, view: ViewRecord, reward: float, future: float
) -> None:
    """Update the warrior's last choice, if it made one from this table."""
    if view.last_table == table.serial:
        target = reward + learner.gamma * future
        learn(learner, table, view.last_row, view.last_legal, view.last_choice, target)


@inline
def act(
    learner: LearnerState,
    actions: ActionSet,
    view: ViewRecord,
    foe: FighterRecord | None,
    row: int,
    legal: Bits,
) -> bool:
    """Make a choice, remember it, and turn it into an order."""
    if row == NO_ROW:
        choice = any_choice(actions.table, legal, view.dice)
    else:
        choice = pick(learner, actions.table, row, legal, view.dice, view.bout.trial)
    view.last_table = 0 if row == NO_ROW else actions.table.serial
    view.last_row, view.last_choice, view.last_legal = row, choice, legal
    verb = actions.verbs[choice]
    if verb >= 0:
        return choose(view, verb, codes.NOBODY, codes.NO_CELL)
    if foe is None or verb == ADVANCE:
        return choose(view, codes.GO, codes.NOBODY, destination(view))
    spot = foe.spot if verb == APPROACH else step_away(view, foe)
    return choose(view, codes.GO, codes.NOBODY, view.me.spot if spot == codes.NO_CELL else spot)


@inline
def _quarter(amount: int, most: int) -> int:
    """0 up to a quarter of the most, and 3 above three quarters. It is never over the most."""
    fourfold: Unsigned = max(4 * amount - 1, 0)
    whole: Unsigned = most
    return fourfold // whole
