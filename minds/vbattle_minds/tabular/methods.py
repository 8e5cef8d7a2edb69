# build: core
"""The four learning methods: how each picks a choice from a row, and updates that row."""

from vbattle_core.language import Array, Bits, Long, Record, inline
from vbattle_minds.tabular.values import (
    ValueTable,
    best_choice,
    choice_by_rank,
    climb_policy,
    is_winning,
    random_choice,
    sample_policy,
    update_value,
)
from vbattle_world.hexgrid.line_of_sight import ONE
from vbattle_world.rng import RandomStream, draw_below, draw_fraction

Q_LEARNING = 0
PHC = 1
WOLF = 2
TERSQ = 3


class Quota(Record):
    """One probability of taking the best action, and TERSQ's results with it."""

    probability: float
    score: float
    battles: float


class LearnerState(Record):
    """One learner's method, its options, which LearnerOptions describes, and its counts."""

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
    tentative_battles: Long  # How many battles of its tentative phase TERSQ has begun.
    tables_version: int  # Goes up when the tables are replaced.


@inline
def pick(
    learner: LearnerState,
    table: ValueTable,
    row: int,
    legal: Bits,
    rng: RandomStream,
    quota_index: int,
) -> int:
    """Choose among a row's legal choices, exploring as the method does. Only TERSQ has a quota."""
    if learner.method == TERSQ:
        best = best_choice(table, row, legal)
        if legal == ONE << best or draw_fraction(rng) < quota_at(learner, quota_index).probability:
            return best
        return choice_by_rank(table, row, legal ^ (ONE << best), rng)
    if draw_fraction(rng) < learner.epsilon:
        return random_choice(table, legal, rng)
    if learner.method == Q_LEARNING:
        return best_choice(table, row, legal)
    return sample_policy(table, row, legal, rng)


@inline
def learn(
    learner: LearnerState, table: ValueTable, row: int, legal: Bits, choice: int, target: float
) -> None:
    """Move a choice's value towards a target and, for PHC and WoLF, improve the row's policy."""
    update_value(table, row, choice, _decayed(learner, learner.alpha, learner.alpha_halves), target)
    if learner.method in (PHC, WOLF):
        step = _decayed(learner, learner.delta, learner.delta_halves)
        if learner.method == WOLF:
            step *= 1 if is_winning(table, row) else learner.losing
        climb_policy(table, row, legal, step)
    learner.updates += 1


@inline
def quota_at(learner: LearnerState, quota_index: int) -> Quota:
    """A quota by its index, which may be too high if it is another learner's or predates `load`."""
    return learner.quotas[min(quota_index, len(learner.quotas) - 1)]


def choose_quota(learner: LearnerState, battle: int, rng: RandomStream) -> int:
    """The index of TERSQ's quota for a battle: each in turn, then by results, then the best."""
    if learner.frozen or battle >= learner.adjustment:
        return _best_quota(learner)
    if battle >= learner.tentative:
        return _draw_quota(learner, rng)
    learner.tentative_battles += 1
    return (learner.tentative_battles - 1) % len(learner.quotas)


@inline
def _decayed(learner: LearnerState, rate: float, half_life: float) -> float:
    return rate / (1 + learner.updates / half_life) if half_life else rate


def _mean_score(quota: Quota) -> float:
    return quota.score / quota.battles if quota.battles else 0


def _best_quota(learner: LearnerState) -> int:
    """The index of the quota with the highest mean score. A tie goes to the last."""
    best = 0
    for index in range(len(learner.quotas)):
        if _mean_score(learner.quotas[index]) >= _mean_score(learner.quotas[best]):
            best = index
    return best


def _draw_quota(learner: LearnerState, rng: RandomStream) -> int:
    total = 0.0
    for quota in learner.quotas:
        total += _mean_score(quota)
    draw = draw_fraction(rng) * total
    for index in range(len(learner.quotas)):
        draw -= _mean_score(learner.quotas[index])
        if draw < 0:
            return index
    return draw_below(rng, len(learner.quotas))
