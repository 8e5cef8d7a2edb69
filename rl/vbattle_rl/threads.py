# build: core
"""The sharing of an environment's episode groups among threads.

The calling thread posts a job for each group. Whichever thread claims a group first does the job,
so the caller never waits for a worker that is asleep.
"""

from vbattle_core.language import load_shared, store_shared, swap_shared, yield_processor
from vbattle_rl.episode_loop import play_group, sample_group
from vbattle_rl.episodes import EpisodeGroup, StepperRecord
from vbattle_rl.write_step import write_group_output

# Jobs.
STEP = 0
PLAY = 1
WRITE_ALL_OUTPUT = 2
SAMPLE = 3

# The states of a group.
_DONE = 0
_POSTED = 1
_CLAIMED = 2

_POLLS_BEFORE_SLEEP = 1000  # For another job. They take well under 1 ms.


def do_job(stepper: StepperRecord, group: EpisodeGroup) -> None:
    if stepper.job == SAMPLE:
        sample_group(stepper, group)
    elif stepper.job == WRITE_ALL_OUTPUT:
        write_group_output(stepper, group)
    else:
        play_group(stepper, group, stepper.job == STEP)


def post_job(group: EpisodeGroup) -> bool:
    """Offer a group's job. Returns whether it needs a worker, which the caller must then start."""
    store_shared(group.state, _POSTED)
    return swap_shared(group.has_worker, 0, 1)


def try_job(stepper: StepperRecord, group: EpisodeGroup) -> bool:
    """Do a group's job unless it is claimed, and say so. If this raises, call `abandon_job`."""
    if load_shared(group.state) != _POSTED or not swap_shared(group.state, _POSTED, _CLAIMED):
        return False
    do_job(stepper, group)
    store_shared(group.state, _DONE)
    return True


def abandon_job(group: EpisodeGroup) -> None:
    store_shared(group.state, _DONE)


def serve_group(stepper: StepperRecord, group: EpisodeGroup) -> None:
    """Do a group's jobs as they come, until there has been none for a while."""
    idle = 0
    while idle < _POLLS_BEFORE_SLEEP:
        idle = 0 if try_job(stepper, group) else idle + 1
        if idle:
            yield_processor()


def stop_serving(group: EpisodeGroup) -> None:
    store_shared(group.has_worker, 0)


def wait_for_job(group: EpisodeGroup) -> None:
    """Spin until a group's job is done."""
    while load_shared(group.state) != _DONE:
        yield_processor()
