"""The fuzzers' seeds and a few fixed mutations, with neither atheris nor a checked build."""

from random import Random

import pytest

from tests.system.fuzz.targets import TARGETS

MUTATIONS = 12


@pytest.mark.parametrize("name", TARGETS)
def test_seeds_are_accepted_and_their_mutations_do_no_harm(name, tmp_path):
    target, random = TARGETS[name], Random(name)
    seeds = target.seeds()
    # Half of the seeds of `reply` are hellos, and a drawn tournament may be impossible.
    assert sum(target.run(seed, tmp_path) for seed in seeds) >= len(seeds) / 2
    for _ in range(MUTATIONS if target.mutate else 0):
        target.run(target.mutate(random.choice(seeds), random), tmp_path)
