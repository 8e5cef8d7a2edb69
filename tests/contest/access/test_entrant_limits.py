"""The limits that the engine itself puts on an entrant. Other remote minds have looser ones."""

import pytest

from tests.support.scripted_channel import ScriptedChannel
from vbattle_broker import limits


@pytest.mark.parametrize("is_entrant", [True, False])
def test_memory_is_limited_and_deleting_makes_room(monkeypatch, is_entrant):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 100)
    scripted = ScriptedChannel(is_entrant)
    assert not scripted.errors_after(store={"a": "x" * 30})
    assert ("limited to 100 bytes" in scripted.errors_after(store={"b": "x" * 30})) == is_entrant
    assert ("b" not in scripted.memory) == is_entrant
    assert not scripted.errors_after(store={"old": None, "c": "x" * 30})
    assert {"a", "c"} <= scripted.memory.keys()


@pytest.mark.parametrize("is_entrant", [True, False])
def test_a_reply_in_parts_is_limited(is_entrant):
    scripted = ScriptedChannel(is_entrant)
    assert not scripted.errors_after(padding="x" * (limits.REPLY_BYTES - 100))
    assert (
        "over the limit" in scripted.errors_after(padding="x" * limits.REPLY_BYTES)
    ) == is_entrant


def test_a_flood_of_new_instances_is_not_sent_a_turn_for_each():
    scripted = ScriptedChannel(is_entrant=True)
    scripted.channel.send()
    scripted.sent.clear()
    for number in range(100):
        scripted.hello(str(number))
    scripted.time += limits.RESTART_SECONDS
    scripted.hello("restarted")
    assert [turn["instance"] for turn in scripted.sent] == ["0", "restarted"]
