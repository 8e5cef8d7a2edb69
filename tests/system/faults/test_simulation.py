"""A few seconds of the fault simulation. `python -m tests.system.faults.sweep` runs more."""

from collections import Counter
from contextlib import closing

import pytest

from tests.system.faults.scenario import HARMFUL, HARMLESS
from tests.system.faults.simulation import make_database, simulate
from tests.system.faults.sweep import count_events
from vbattle_broker.protocol.engine_side.channel import Channel


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with closing(make_database(tmp_path_factory.mktemp("faults"))) as database:
        yield database


def test_the_first_seeds_meet_every_fault_and_pass(database):
    counts = sum((count_events(simulate(seed, database)) for seed in range(40)), Counter())
    assert counts.keys() >= {*HARMLESS, *HARMFUL, "engines started again", "minds started again"}
    assert counts["stops for an absent mind"] >= 3
    assert min(counts["runs with a missed turn"], counts["runs with no missed turn"]) >= 5


def test_a_seed_gives_the_same_messages_at_the_same_moments(database):
    first, second = (
        [simulate(seed, database).network.trace for seed in (33, 92)] for _ in range(2)
    )
    assert first == second
    assert first[0] != first[1]


def test_a_late_answer_that_counts_is_caught_and_its_seed_is_named(database, monkeypatch):
    on_reply = Channel._on_reply

    def accept_any_reply(channel, reply, arrived):
        on_reply(channel, reply | {"turn": channel._last_turn}, arrived)

    monkeypatch.setattr(Channel, "_on_reply", accept_any_reply)
    with pytest.raises(AssertionError, match=r"seed \d+: .*(another view|honest mind was blamed)"):
        for seed in range(60):
            simulate(seed, database)
