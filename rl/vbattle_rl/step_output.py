# build: core
"""Writes what a step tells of an episode: observations, rewards and how it stands."""

from typing import cast

from vbattle_core.language import check_pool, inline
from vbattle_engine.rules.referee import score_of
from vbattle_engine.state import BattleRecord
from vbattle_rl.episodes import NOTHING, REPORT, EpisodeGroup, Roster, StepperRecord, rows_where
from vbattle_rl.observations.features import observe
from vbattle_rl.observations.tables import clear_row
from vbattle_rl.prefetch import prefetch_battle, prefetch_row
from vbattle_schemas import codes


def report_part(stepper: StepperRecord, part: EpisodeGroup) -> None:
    for index in range(part.first, part.stop):
        if index + 1 < part.stop:
            prefetch_battle(stepper.episodes[index + 1])
        report(stepper, part, index)


def report(stepper: StepperRecord, part: EpisodeGroup, index: int) -> None:
    """On an episode whose battle is over, or whose active agents must decide."""
    episode, step, first = stepper.episodes[index], stepper.step, index * stepper.width
    if episode.lane is None or episode.todo != REPORT:
        return
    battle, roster = episode.lane.battle, cast(Roster, episode.lane.attachment)
    check_pool(battle.extras.pool)
    slots = rows_where(part, step.shown[first : first + stepper.width])
    for slot in slots:
        clear_row(stepper.buffer, first + slot)
        step.shown[first + slot], step.elapsed[first + slot] = False, 0
        step.rewards[first + slot] = 0
    if episode.changes != _comings_and_goings(battle):
        episode.changes = _comings_and_goings(battle)
        episode.entered = _call_roll(stepper, battle, roster, first)
    step.reward[index] = _pay(stepper, part, battle, roster, first) / max(episode.entered, 1)
    _observe_all(stepper, part, battle, roster, first)
    step.outcome[index] = score_of(battle, roster.side) & 0xFF
    step.truncated[index] = battle.over and battle.reason == codes.BY_TICKS
    step.terminated[index] = battle.over and battle.reason != codes.BY_TICKS
    step.ticks[index] = battle.tick - max(episode.shown_at, 0)
    episode.shown_at, episode.todo = battle.tick, NOTHING


@inline
def _comings_and_goings(battle: BattleRecord) -> int:
    count: int = 0
    for side in battle.sides:
        count += side.living + 2 * side.deaths
    return count


def _call_roll(stepper: StepperRecord, battle: BattleRecord, roster: Roster, first: int) -> int:
    """Mark who is alive. Returns how many agents of the roster's side have taken the field."""
    step, entered = stepper.step, 0
    for slot in range(stepper.width):
        seat, row = roster.seats[slot], first + slot
        step.alive[row], step.elapsed[row], step.rewards[row] = False, 0, 0
        if seat != codes.NOBODY and battle.truth.fighters[seat].known:
            step.alive[row] = battle.truth.fighters[seat].hp > 0
            entered += battle.truth.fighters[seat].side == roster.side
    return entered


@inline
def _pay(
    stepper: StepperRecord, part: EpisodeGroup, battle: BattleRecord, roster: Roster, first: int
) -> float:
    """Pay the active agents, or at the end all. Returns what the roster's side gets."""
    step, total = stepper.step, 0.0
    slots = rows_where(part, step.active[first : first + stepper.width])  # None, at the end.
    for slot in range(stepper.width if battle.over else 0):
        if roster.seats[slot] != codes.NOBODY and battle.truth.fighters[roster.seats[slot]].known:
            slots.append(slot)
    for slot in slots:
        view, row = battle.points.views[roster.seats[slot]], first + slot
        step.rewards[row] = view.reward
        total += view.reward if view.me.side == roster.side else 0.0
        if step.asked_at[row] != codes.NO_TICK:
            step.elapsed[row] = battle.tick - step.asked_at[row]
        step.asked_at[row] = battle.tick
    return total


@inline
def _observe_all(
    stepper: StepperRecord, part: EpisodeGroup, battle: BattleRecord, roster: Roster, first: int
) -> None:
    step = stepper.step
    wanted = step.alive if battle.over or stepper.observes_busy else step.active
    slots = rows_where(part, wanted[first : first + stepper.width])
    roster.encoder.index.team = codes.NOBODY
    for index in range(len(slots)):
        view, row = battle.points.views[roster.seats[slots[index]]], first + slots[index]
        if index >= 2 and index + 1 < len(slots):
            prefetch_row(stepper, first + slots[index + 1])
        step.shown[row] = True
        observe(roster.encoder, view, stepper.buffer, row, step.active[row])
