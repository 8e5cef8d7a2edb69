"""The limits that the engine itself puts on an entrant. Other remote minds have looser ones."""

import pytest

from vbattle_broker import limits
from vbattle_broker.protocol import codec
from vbattle_broker.protocol.engine_side.channel import Channel
from vbattle_schemas.files.tournament import Timing


class Line:
    def __init__(self, is_entrant):
        self.time, self.sent, self.memory = 0.0, [], {"old": "x" * 40}
        self.channel = Channel("eve", "run", Timing(), None, self._post, self._now, is_entrant)
        self.hello("first")
        self.reply()
        self.channel.open_series({}, self.memory)
        self.reply()

    def _now(self):
        return self.time

    def _post(self, frame, _):
        self.sent.append(codec.decode(frame[0]))

    def say(self, **message):
        for body, headers in codec.encode(message):
            self.channel.receive(body, headers, self.time)

    def hello(self, instance):
        self.say(type="hello", protocol=1, instance=instance)

    def reply(self, **more):
        self.say(type="reply", turn=self.sent[-1]["turn"], orders=[], **more)

    def errors_after(self, **more):
        self.channel.send()
        self.reply(**more)
        self.channel.send()
        errors = self.sent[-1].get("errors", [])
        self.reply()
        return " ".join(error["message"] for error in errors)


@pytest.mark.parametrize("is_entrant", [True, False])
def test_memory_is_limited_and_deleting_makes_room(monkeypatch, is_entrant):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 100)
    line = Line(is_entrant)
    assert not line.errors_after(store={"a": "x" * 30})
    assert ("limited to 100 bytes" in line.errors_after(store={"b": "x" * 30})) == is_entrant
    assert ("b" not in line.memory) == is_entrant
    assert not line.errors_after(store={"old": None, "c": "x" * 30})
    assert {"a", "c"} <= line.memory.keys()


@pytest.mark.parametrize("is_entrant", [True, False])
def test_a_reply_in_parts_is_limited(is_entrant):
    line = Line(is_entrant)
    assert not line.errors_after(padding="x" * (limits.REPLY_BYTES - 100))
    assert ("over the limit" in line.errors_after(padding="x" * limits.REPLY_BYTES)) == is_entrant


def test_a_flood_of_new_instances_is_not_sent_a_turn_for_each():
    line = Line(is_entrant=True)
    line.channel.send()
    line.sent.clear()
    for number in range(100):
        line.hello(str(number))
    line.time += limits.RESTART_SECONDS
    line.hello("restarted")
    assert [turn["instance"] for turn in line.sent] == ["0", "restarted"]
