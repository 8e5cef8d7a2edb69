# build: core
"""Deals, plays and reports an environment's episodes."""

from typing import cast

from vbattle_core.language import Array, Single, check_pool, inline, on_stack
from vbattle_engine.rules.pending_orders import answer_warrior
from vbattle_engine.rules.referee import score_of
from vbattle_engine.tick import advance
from vbattle_rl.episodes import (
    NOTHING,
    PLAY_ON,
    REPORT,
    START,
    Episode,
    Part,
    Roster,
    StepperRecord,
)
from vbattle_rl.observations.action_mask import decode_action, draw_action
from vbattle_rl.observations.features import observe, write_state
from vbattle_rl.observations.tables import clear_row
from vbattle_runner.play.battle_order import dice_for, dice_number, lineup_for
from vbattle_runner.play.lanes import (
    LaneRecord,
    ask_minds,
    end_bouts,
    give_back_lane,
    start_lane,
    take_lane,
)
from vbattle_schemas import codes
from vbattle_world.rolls import DiceRecord


def first_unknown_action(stepper: StepperRecord) -> int:
    """The first row that must decide and has a number that is no action, or else -1."""
    active, actions = stepper.step.active, stepper.actions
    for row in range(len(actions)):
        if not 0 <= actions[row] < stepper.buffer.choices and active[row]:
            return row
    return -1


def deal(stepper: StepperRecord, chosen: Array[bool]) -> None:
    """Give a new battle to each chosen place or, if none is listed, to each whose battle is over.

    It goes by the order of the places, so the number of threads is no matter.
    """
    for part in stepper.parts:
        if part is None:
            continue
        for index in range(part.first, part.stop):
            episode = stepper.episodes[index]
            if chosen[index] if len(chosen) else episode.is_over:
                _deal_one(stepper, part, episode)


def play_part(stepper: StepperRecord, part: Part, answering: bool) -> None:
    """Start what has been dealt. When `answering`, the other battles take their actions."""
    for index in range(part.first, part.stop):
        episode = stepper.episodes[index]
        lane = episode.lane
        if lane is None or not (answering or episode.todo in (START, PLAY_ON)):
            continue
        if episode.todo == START:
            _start(stepper, part, episode, lane, index)
        elif answering:
            _answer(stepper, part, lane, index)
        _play_on(stepper, part, episode, lane, index)


def report_part(stepper: StepperRecord, part: Part) -> None:
    for index in range(part.first, part.stop):
        episode = stepper.episodes[index]
        if episode.lane is not None and episode.todo == REPORT:
            _report(stepper, episode, episode.lane, index)


def sample_part(stepper: StepperRecord, part: Part) -> None:
    """Draw a legal action for each agent that must decide, into `actions`."""
    dice = on_stack(DiceRecord)
    dice.seed, dice.draws = stepper.sample_seed, part.first_draw
    active, actions = stepper.step.active, stepper.actions
    for row in range(part.first * stepper.width, part.stop * stepper.width):
        actions[row] = draw_action(stepper.buffer, row, dice) if active[row] else codes.WAIT


def is_waiting_for_minds(stepper: StepperRecord) -> bool:
    for episode in stepper.episodes:
        if episode.todo == PLAY_ON:
            return True
    return False


def write_states(stepper: StepperRecord, out: Array[Single]) -> None:
    """The true state of each battle, into zeros."""
    size = len(out) // len(stepper.episodes)
    for index in range(len(stepper.episodes)):
        lane = stepper.episodes[index].lane
        if lane is not None:
            roster, own = cast(Roster, lane.attachment), out[index * size : (index + 1) * size]
            write_state(roster.encoder, lane.battle.truth, roster.seats, roster.side, own)


def _deal_one(stepper: StepperRecord, part: Part, episode: Episode) -> None:
    if episode.lane is not None:
        give_back_lane(part.lanes, episode.lane)
    episode.lane, episode.is_over = None, True  # As it stays, if no lane can be built.
    while not _has_agents(stepper, lineup_for(stepper.schedule, stepper.next_number)):
        stepper.next_number += 1
    number = stepper.next_number
    stepper.next_number += 1
    if dice_number(stepper.schedule, number) != stepper.last_dice:
        stepper.last_dice = dice_number(stepper.schedule, number)
        stepper.meetings += 1  # The legs of a side-swapped meeting share a map.
    lineup, map_number = stepper.schedule.lineup, (stepper.meetings - 1) % stepper.maps
    episode.lane = take_lane(part.lanes, lineup, map_number)
    episode.number, episode.dice = number, dice_for(stepper.schedule, number)
    episode.kept = stepper.keep_every > 0 and stepper.dealt % stepper.keep_every == 0
    episode.todo, episode.is_over = START, False
    stepper.dealt += 1


def _has_agents(stepper: StepperRecord, lineup: Array[int]) -> bool:
    for faction in lineup:
        if stepper.controlled[faction]:
            return True
    return False


def _start(
    stepper: StepperRecord, part: Part, episode: Episode, lane: LaneRecord, index: int
) -> None:
    step = stepper.step
    start_lane(lane, episode.number, episode.dice, episode.kept)
    episode.shown_at = codes.NO_TICK
    for row in range(index * stepper.width, (index + 1) * stepper.width):
        part.active -= step.active[row]
        step.asked_at[row], step.active[row], step.refused[row] = codes.NO_TICK, False, False


@inline
def _answer(stepper: StepperRecord, part: Part, lane: LaneRecord, index: int) -> None:
    step, battle, seats = stepper.step, lane.battle, cast(Roster, lane.attachment).seats
    for slot in range(stepper.width):
        row = index * stepper.width + slot
        step.refused[row] = False
        if not step.active[row]:
            continue
        step.active[row] = False
        part.active -= 1
        part.decisions += 1
        view = battle.points.views[seats[slot]]
        if decode_action(stepper.buffer, row, stepper.actions[row], view):
            step.refused[row] = answer_warrior(battle, view, view.choice) != 0
        else:
            battle.requests[view.id].verdict, step.refused[row] = codes.BAD_TARGET, True


@inline
def _play_on(
    stepper: StepperRecord, part: Part, episode: Episode, lane: LaneRecord, index: int
) -> None:
    """Until there is something to report, or until batched minds must answer."""
    battle, rows = lane.battle, cast(Roster, lane.attachment).rows
    episode.todo = NOTHING
    was_active = part.active
    while part.active == was_active and advance(battle, codes.NEVER):
        ask_minds(lane)
        for actor in battle.asked[battle.first_new :]:
            if actor < len(rows) and rows[actor] != codes.NOBODY:
                stepper.step.active[index * stepper.width + rows[actor]] = True
                part.active += 1
        if stepper.has_batched_minds and part.active == was_active:
            episode.todo = PLAY_ON
            return
    check_pool(battle.extras.pool)
    episode.todo, episode.is_over = REPORT, battle.over
    if battle.over and episode.shown_at == codes.NO_TICK:
        stepper.refuse_empty_battle(stepper)
    if not stepper.reports_later:
        _report(stepper, episode, lane, index)
    if battle.over:
        end_bouts(lane)
        if lane.kept:
            stepper.keep_replay(stepper, lane)


def _report(stepper: StepperRecord, episode: Episode, lane: LaneRecord, index: int) -> None:
    """On a battle that is over, or whose active agents must decide."""
    step, battle, roster = stepper.step, lane.battle, cast(Roster, lane.attachment)
    total, entered, tick = 0.0, 0, battle.tick
    roster.encoder.index.team = codes.NOBODY
    for slot in range(stepper.width):
        row, seat = index * stepper.width + slot, roster.seats[slot]
        if step.shown[row]:
            clear_row(stepper.buffer, row)
        step.shown[row] = step.alive[row] = False
        step.elapsed[row], step.rewards[row] = 0, 0
        if seat == codes.NOBODY or not battle.truth.fighters[seat].known:
            continue
        me, is_paid = battle.truth.fighters[seat], step.active[row] or battle.over
        entered += me.side == roster.side
        if is_paid:
            reward = battle.points.views[seat].reward
            step.rewards[row] = reward
            total += reward if me.side == roster.side else 0.0
            if step.asked_at[row] != codes.NO_TICK:
                step.elapsed[row] = tick - step.asked_at[row]
            step.asked_at[row] = tick
        step.alive[row] = me.hp > 0
        if me.hp > 0 and (is_paid or stepper.observes_busy):
            step.shown[row] = True
            observe(
                roster.encoder, battle.points.views[seat], stepper.buffer, row, step.active[row]
            )
    step.reward[index] = total / max(entered, 1)
    step.outcome[index] = score_of(battle, roster.side) & 0xFF
    step.truncated[index] = battle.over and battle.reason == codes.BY_TICKS
    step.terminated[index] = battle.over and battle.reason != codes.BY_TICKS
    step.ticks[index] = tick - max(episode.shown_at, 0)
    episode.shown_at, episode.todo = tick, NOTHING
