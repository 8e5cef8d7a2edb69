"""A few seconds of the fault simulation. `python -m tests.system.faults.sweep` runs more."""

from collections import Counter
from contextlib import closing

import pytest

from tests.system.faults.scenario import HARMFUL, HARMLESS
from tests.system.faults.simulation import make_disk, simulate
from tests.system.faults.sweep import happenings
from vbattle_broker.protocol.engine_side.channel import Channel

# Each of these once failed. A change to the simulation or the protocol gives a seed another run:
# then undo the mend, and sweep for a seed that fails in the same way.
MENDED = {
    33: "a mind that outlived its engine ignored the resumed run",
    51: "a mind never heard the end of a battle that it had forfeited",
    92: "what a mind stored in a late reply was lost",
    174: "a resumed run lost what a remote mind had not yet stored",
    1038: "a repeated part cost a mind its turn",
    3169: "a turn just after an outage gave the mind no time to reconnect",
}


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    with closing(make_disk(tmp_path_factory.mktemp("faults"))) as disk:
        yield disk


def test_the_first_seeds_meet_every_fault_and_pass(disk):
    tally = sum((happenings(simulate(seed, disk)) for seed in range(40)), Counter())
    assert tally.keys() >= {*HARMLESS, *HARMFUL, "engines started again", "minds started again"}
    assert tally["stops for an absent mind"] >= 3
    assert min(tally["runs with a missed turn"], tally["runs with no missed turn"]) >= 5


@pytest.mark.parametrize("seed", MENDED, ids=MENDED.values())
def test_a_seed_that_once_failed(seed, disk):
    simulate(seed, disk)


def test_a_seed_gives_the_same_messages_at_the_same_moments(disk):
    first, second = ([simulate(seed, disk).weather.trace for seed in (33, 92)] for _ in range(2))
    assert first == second
    assert first[0] != first[1]


def test_a_late_answer_that_counts_is_caught_and_its_seed_is_named(disk, monkeypatch):
    take_reply = Channel._take_reply

    def take_any_reply(channel, reply, arrived):
        take_reply(channel, reply | {"turn": channel._numbered}, arrived)

    monkeypatch.setattr(Channel, "_take_reply", take_any_reply)
    with pytest.raises(AssertionError, match=r"seed \d+: .*(another view|honest mind was blamed)"):
        for seed in range(60):
            simulate(seed, disk)
