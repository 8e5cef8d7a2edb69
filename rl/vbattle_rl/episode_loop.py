# build: core
"""Deals and plays an environment's episodes."""

from typing import cast

from vbattle_core.language import Array, Bits, Single, inline, on_stack
from vbattle_engine.rules.pending_orders import answer_warrior
from vbattle_engine.tick import advance
from vbattle_rl.episodes import (
    NOTHING,
    PLAY_ON,
    REPORT,
    START,
    Episode,
    EpisodeGroup,
    Roster,
    StepperRecord,
    rows_where,
)
from vbattle_rl.observations.action_mask import decode_action, draw_action
from vbattle_rl.observations.features import write_state
from vbattle_rl.observations.tables import mask_of
from vbattle_rl.prefetch import prefetch_answers, prefetch_battle, prefetch_observation
from vbattle_rl.step_output import report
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
from vbattle_world.rng import DiceRecord

_ROWS_AHEAD = 8


def first_unknown_action(stepper: StepperRecord) -> int:
    """The first row that must decide and has a number that is no action, or else -1."""
    active, actions = stepper.step.active, stepper.actions
    last: Bits = stepper.buffer.choices - 1
    signs: Bits = 0  # Most often all are actions, which vector instructions can tell.
    for action in actions:
        signs |= action | (last - action)
    for row in range(len(actions) if signs >> 63 else 0):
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


def play_part(stepper: StepperRecord, part: EpisodeGroup, answering: bool) -> None:
    """Start what has been dealt. When `answering`, the other battles take their actions.

    Many battles do not fit the processor's cache. So while one is played the next is fetched, and
    so is what the one before needs for its report.
    """
    for index in range(part.first, part.stop + 1):
        if index + 2 < part.stop:
            prefetch_battle(stepper.episodes[index + 2])
        if index + 1 < part.stop:
            prefetch_answers(stepper, part, index + 1)
        if index < part.stop:
            _play_episode(stepper, part, index, answering)
        if index > part.first and not stepper.reports_later:
            report(stepper, part, index - 1)


def sample_part(stepper: StepperRecord, part: EpisodeGroup) -> None:
    """Draw a legal action for each agent that must decide, into `actions`."""
    dice = on_stack(DiceRecord)
    dice.seed, dice.draws = stepper.sample_seed, part.first_draw
    first, stop = part.first * stepper.width, part.stop * stepper.width
    actions = stepper.actions[first:stop]
    actions.fill(codes.WAIT)
    rows = rows_where(part, stepper.step.active[first:stop])
    for index in range(len(rows)):
        ahead = first + rows[min(index + _ROWS_AHEAD, len(rows) - 1)]
        mask = mask_of(stepper.buffer, ahead)
        mask.prefetch()
        actions[rows[index]] = draw_action(stepper.buffer, first + rows[index], dice, part.actions)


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


def _deal_one(stepper: StepperRecord, part: EpisodeGroup, episode: Episode) -> None:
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
    episode.lane = lane = take_lane(part.lanes, lineup, map_number)
    episode.hot_memory = lane.hot_memory
    episode.number, episode.dice = number, dice_for(stepper.schedule, number)
    episode.kept = stepper.keep_every > 0 and stepper.dealt % stepper.keep_every == 0
    episode.todo, episode.is_over = START, False
    stepper.dealt += 1


def _has_agents(stepper: StepperRecord, lineup: Array[int]) -> bool:
    for faction in lineup:
        if stepper.controlled[faction]:
            return True
    return False


@inline
def _play_episode(stepper: StepperRecord, part: EpisodeGroup, index: int, answering: bool) -> None:
    episode = stepper.episodes[index]
    lane = episode.lane
    if lane is None or not (answering or episode.todo in (START, PLAY_ON)):
        return
    if episode.todo == START:
        _start(stepper, part, episode, lane, index)
    elif answering:
        _answer(stepper, part, lane, index)
    _play_on(stepper, part, episode, lane, index)


def _start(
    stepper: StepperRecord, part: EpisodeGroup, episode: Episode, lane: LaneRecord, index: int
) -> None:
    step = stepper.step
    start_lane(lane, episode.number, episode.dice, episode.kept)
    episode.shown_at, episode.changes = codes.NO_TICK, -1
    for row in range(index * stepper.width, (index + 1) * stepper.width):
        part.active -= step.active[row]
        step.asked_at[row], step.active[row], step.refused[row] = codes.NO_TICK, False, False


@inline
def _answer(stepper: StepperRecord, part: EpisodeGroup, lane: LaneRecord, index: int) -> None:
    battle, seats, first = lane.battle, cast(Roster, lane.attachment).seats, index * stepper.width
    active = stepper.step.active[first : first + stepper.width]
    refused = stepper.step.refused[first : first + stepper.width]
    refused.zero()
    slots = rows_where(part, active)
    part.active -= len(slots)
    part.decisions += len(slots)
    for slot in slots:
        active[slot] = False
        view = battle.points.views[seats[slot]]
        if decode_action(stepper.buffer, first + slot, stepper.actions[first + slot], view):
            refused[slot] = answer_warrior(battle, view, view.choice) != 0
        else:
            battle.requests[view.id].verdict, refused[slot] = codes.BAD_TARGET, True


@inline
def _play_on(
    stepper: StepperRecord, part: EpisodeGroup, episode: Episode, lane: LaneRecord, index: int
) -> None:
    """Until there is something to report, or until batched minds must answer."""
    battle, slots = lane.battle, cast(Roster, lane.attachment).rows
    episode.todo = NOTHING
    was_active = part.active
    while part.active == was_active and advance(battle, codes.NEVER):
        ask_minds(lane)
        for actor in battle.asked[battle.first_new :]:
            if actor < len(slots) and slots[actor] != codes.NOBODY:
                row = index * stepper.width + slots[actor]
                stepper.step.active[row] = True
                part.active += 1
                prefetch_observation(stepper, battle.points.views[actor], row)
        if stepper.has_batched_minds and part.active == was_active:
            episode.todo = PLAY_ON
            return
    episode.todo, episode.is_over = REPORT, battle.over
    if battle.over:
        if episode.shown_at == codes.NO_TICK:
            stepper.refuse_empty_battle(stepper)
        end_bouts(lane)
        if lane.kept:
            stepper.keep_replay(stepper, lane)
