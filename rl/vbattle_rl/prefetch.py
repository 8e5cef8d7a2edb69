# build: core
"""Prefetching of an episode's memory, a little before it is needed. It changes no result."""

from vbattle_core.language import bytes_of, inline, prefetch, size_of
from vbattle_rl.episodes import Episode, EpisodeGroup, StepperRecord, rows_where
from vbattle_rl.observations.tables import mask_of, targets_of, values_of
from vbattle_runner.play.lane_record import LaneRecord
from vbattle_world.views.records import ViewRecord

_MOST_ROWS = 32  # More would push each other out of the cache.


@inline
def prefetch_battle(episode: Episode) -> None:
    if episode.lane is not None:
        lane = bytes_of(episode.lane, size_of(LaneRecord))
        lane.prefetch()
        episode.hot_memory.prefetch()


@inline
def prefetch_answers(stepper: StepperRecord, group: EpisodeGroup, index: int) -> None:
    """Fetch what an episode's last observations left, to be read and then cleared."""
    lane, first = stepper.episodes[index].lane, index * stepper.width
    if lane is None or stepper.width > _MOST_ROWS:
        return
    lane.bindings.prefetch()
    lane.policies.prefetch()
    prefetch(lane.attachment)
    prefetch(lane.battle.scenario)
    slots = rows_where(group, stepper.step.active[first : first + stepper.width])
    for slot in slots:
        prefetch_row(stepper, first + slot)


@inline
def prefetch_observation(stepper: StepperRecord, view: ViewRecord, row: int) -> None:
    """Fetch the row that a warrior is about to get, and who stands around it."""
    if stepper.width > _MOST_ROWS:
        return
    prefetch_row(stepper, row)
    for side in range(-1, 2 if view.knowledge.has_map else -1):
        middle = view.me.spot + side * view.knowledge.grid.stride
        beside = view.knowledge.occupancy.occupants[middle - 1 : middle + 2]
        beside.prefetch()


@inline
def prefetch_row(stepper: StepperRecord, row: int) -> None:
    buffer = stepper.buffer
    values, mask, targets = values_of(buffer, row), mask_of(buffer, row), targets_of(buffer, row)
    mask.prefetch()
    targets.prefetch()
    if not stepper.packs_values:
        values.prefetch()
