# build: core
"""How each learner picks from a row, and updates it."""

from vbattle_core.language import Array, Bits, Long, Record, inline
from vbattle_minds.tabular.values import (
    ValueTable,
    any_choice,
    best_choice,
    choice_by_rank,
    climb,
    is_winning,
    revalue,
    sample_policy,
)
from vbattle_world.hexgrid.line_of_sight import ONE
from vbattle_world.rng import DiceRecord, draw_below, draw_fraction

Q_LEARNING = 0
PHC = 1
WOLF = 2
TERSQ = 3


class Quota(Record):
    """One chance of taking the best action, and how TERSQ has done with it."""

    chance: float
    score: float
    tries: float


class LearnerState(Record):
    """One learner's method and options, which its Options describe, and its counts."""

    method: int
    frozen: bool
    updates: Long
    alpha: float
    alpha_halves: float
    gamma: float
    epsilon: float
    delta: float
    delta_halves: float
    losing: float
    quotas: Array[Quota]
    tentative: int
    adjustment: int
    turn: Long  # How many battles of its tentative phase TERSQ has begun.
    edition: int  # Goes up when its tables are replaced.


@inline
def pick(
    learner: LearnerState, table: ValueTable, row: int, legal: Bits, dice: DiceRecord, trial: int
) -> int:
    """`trial` is the number of TERSQ's quota."""
    if learner.method == TERSQ:
        best = best_choice(table, row, legal)
        if legal == ONE << best or draw_fraction(dice) < quota_at(learner, trial).chance:
            return best
        return choice_by_rank(table, row, legal ^ (ONE << best), dice)
    if draw_fraction(dice) < learner.epsilon:
        return any_choice(table, legal, dice)
    if learner.method == Q_LEARNING:
        return best_choice(table, row, legal)
    return sample_policy(table, row, legal, dice)


@inline
def learn(
    learner: LearnerState, table: ValueTable, row: int, legal: Bits, choice: int, target: float
) -> None:
    revalue(table, row, choice, _decayed(learner, learner.alpha, learner.alpha_halves), target)
    if learner.method in (PHC, WOLF):
        step = _decayed(learner, learner.delta, learner.delta_halves)
        if learner.method == WOLF:
            step *= 1 if is_winning(table, row) else learner.losing
        climb(table, row, legal, step)
    learner.updates += 1


@inline
def quota_at(learner: LearnerState, trial: int) -> Quota:
    """A trial may have been another learner's, or have come before a `load`."""
    return learner.quotas[min(trial, len(learner.quotas) - 1)]


def choose_quota(learner: LearnerState, battle: int, dice: DiceRecord) -> int:
    """TERSQ tries each in turn, then draws them by their results, and then keeps the best."""
    if learner.frozen or battle >= learner.adjustment:
        return _best_quota(learner)
    if battle >= learner.tentative:
        return _draw_quota(learner, dice)
    learner.turn += 1
    return (learner.turn - 1) % len(learner.quotas)


@inline
def _decayed(learner: LearnerState, rate: float, halves: float) -> float:
    return rate / (1 + learner.updates / halves) if halves else rate


def _mean_score(quota: Quota) -> float:
    return quota.score / quota.tries if quota.tries else 0


def _best_quota(learner: LearnerState) -> int:
    """Of equals, the last."""
    best = 0
    for index in range(len(learner.quotas)):
        if _mean_score(learner.quotas[index]) >= _mean_score(learner.quotas[best]):
            best = index
    return best


def _draw_quota(learner: LearnerState, dice: DiceRecord) -> int:
    total = 0.0
    for quota in learner.quotas:
        total += _mean_score(quota)
    draw = draw_fraction(dice) * total
    for index in range(len(learner.quotas)):
        draw -= _mean_score(learner.quotas[index])
        if draw < 0:
            return index
    return draw_below(dice, len(learner.quotas))
