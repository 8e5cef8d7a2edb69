# build: core
"""Shares the parts of an environment among threads.

The calling thread posts a job for each part. Whichever thread claims a part first does it, so the
caller never waits for a helper that is asleep.
"""

from vbattle_core.language import load_shared, store_shared, swap_shared, yield_processor
from vbattle_rl.episode_loop import play_part, sample_part
from vbattle_rl.episodes import EpisodeGroup, StepperRecord
from vbattle_rl.step_output import report_part

# Jobs.
STEP = 0
PLAY = 1
REPORT_ALL = 2
SAMPLE = 3

# The states of a part.
_DONE = 0
_POSTED = 1
_CLAIMED = 2

_PATIENCE = 1000  # How often a helper looks for another job before it sleeps: well under 1 ms.


def do_job(stepper: StepperRecord, part: EpisodeGroup) -> None:
    if stepper.job == SAMPLE:
        sample_part(stepper, part)
    elif stepper.job == REPORT_ALL:
        report_part(stepper, part)
    else:
        play_part(stepper, part, stepper.job == STEP)


def post_job(part: EpisodeGroup) -> bool:
    """Returns whether the part now needs a helper, which the caller must then start."""
    store_shared(part.state, _POSTED)
    return swap_shared(part.is_served, 0, 1)


def try_job(stepper: StepperRecord, part: EpisodeGroup) -> bool:
    """Do a part's job if nobody has claimed it. If that raises, call `abandon_job`."""
    if load_shared(part.state) != _POSTED or not swap_shared(part.state, _POSTED, _CLAIMED):
        return False
    do_job(stepper, part)
    store_shared(part.state, _DONE)
    return True


def abandon_job(part: EpisodeGroup) -> None:
    store_shared(part.state, _DONE)


def serve_part(stepper: StepperRecord, part: EpisodeGroup) -> None:
    """Do its jobs as they come, until there has been none for a while."""
    idle = 0
    while idle < _PATIENCE:
        idle = 0 if try_job(stepper, part) else idle + 1
        if idle:
            yield_processor()


def stop_serving(part: EpisodeGroup) -> None:
    store_shared(part.is_served, 0)


def wait_for_job(part: EpisodeGroup) -> None:
    while load_shared(part.state) != _DONE:
        yield_processor()
