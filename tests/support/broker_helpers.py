"""Messages and records for the tests of transports and of the recorder's protocol."""

from datetime import UTC, datetime

import numpy as np

from vbattle_schemas.records.results import Batch, Run

BATTLES = 10


def take(inbox, count=1):
    """The next `count` messages. The test fails if one takes over 20 s."""
    messages = [inbox.get(20)]
    while messages[-1] and len(messages) < count:
        messages.append(inbox.get(20))
    assert messages[-1], f"only {len(messages) - 1} of {count} messages came"
    return messages


def a_run(key="run1", status="running"):
    return Run(
        key=key,
        name="duel",
        started=datetime(2026, 1, 1, tzinfo=UTC),
        version="0",
        rules_version=1,
        seed=1,
        series=1,
        battles=10_000,
        factions=["red", "blue"],
        learners=[],
        tournament={},
        status=status,
    )


def a_batch(index, key="run1", **memory):
    """The run's batch of that index, which also changes the memory of a mind called Peña."""
    numbers = range(index * BATTLES, (index + 1) * BATTLES)
    results = np.array([[n, 0, 1, 2, 0, 100, 10, 0, n] for n in numbers], dtype=np.int64)
    memories = {"Peña": {"last": index, **memory}}
    return Batch(key, 0, numbers[0], results, [("red", "blue")], memories=memories)
