"""The engine's channel to one remote mind, with the test in the place of the mind."""

from vbattle_broker.protocol import codec
from vbattle_broker.protocol.engine_side.channel import Channel
from vbattle_schemas.files.tournament import Timing


class ScriptedChannel:
    """A channel with a series open. `sent` has the engine's messages, and `time` is its clock."""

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
        """The errors that the next turn reports about a reply with these keys."""
        self.channel.send()
        self.reply(**more)
        self.channel.send()
        errors = self.sent[-1].get("errors", [])
        self.reply()
        return " ".join(error["message"] for error in errors)
