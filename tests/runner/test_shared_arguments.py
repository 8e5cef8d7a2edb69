"""What `run`, `compare` and `evolve` all take, they take alike."""

from functools import partial

import pytest

import vbattle

SIZES = {"generations": 1, "population": 4, "battles": 1, "judge_battles": 0}
each_entry = pytest.mark.parametrize(
    "play",
    [
        partial(vbattle.run, "duel", battles=2),
        partial(vbattle.compare, "fencer", "random", max_battles=2),
        partial(vbattle.evolve, "fencer", **SIZES),
    ],
    ids=["run", "compare", "evolve"],
)


@each_entry
def test_a_single_override_needs_no_list_and_yields_to_the_seed(play):
    assert play(set="seed=7").seed == 7
    assert play(set="seed=7", seed=8).seed == 8


@each_entry
@pytest.mark.parametrize("jobs", [0, -1])
def test_jobs_are_counted_from_one(play, jobs):
    with pytest.raises(vbattle.InputError, match=r"^jobs is a whole number from 1"):
        play(jobs=jobs)


def test_commanders_are_not_compared_as_warriors_minds():
    with pytest.raises(vbattle.InputError, match=r"mind A.*can only be a commander"):
        vbattle.compare("captain", "rules", "squads", max_battles=2)
