"""What stands in a tournament for a mind that is elsewhere."""

from typing import Any

from pydantic import JsonValue

from vbattle_broker.protocol.engine_side.channel import AbsentMindError, Channel
from vbattle_broker.protocol.engine_side.channel_loop import ChannelLoop
from vbattle_broker.protocol.engine_side.turn_builder import RoleGatherer
from vbattle_world.mind import BatchedMind, Event

_MOST_NEWS = 4096
"""News waits for a turn that has requests, unless this much has piled up."""


class RemoteMind(BatchedMind):
    """One role of a channel, for one series. The roles of a channel share its turns."""

    elsewhere = True

    def __init__(self, loop: ChannelLoop, channel: Channel, role: int) -> None:
        """`role` is its index in the series' roles."""
        self.loop, self.channel, self._role = loop, channel, role
        self._builder = channel.builder
        self._due: list[Any] = []  # The answers to the requests that have been sent.
        # These are called for every bout and request, so no Python stands in between.
        self._gatherer = gatherer = RoleGatherer(channel.builder)
        vars(self).update(begin=channel.builder.begin, ask=gatherer.ask, end=channel.builder.end)

    def send(self) -> None:
        self._due = self._gatherer.take_answers()
        if self._builder.has_requests:
            self.channel.send()
        elif len(self._builder) > _MOST_NEWS:
            self.channel.send()
            self.loop.wait_for_replies()

    def collect(self) -> list[Any]:
        self.loop.wait_for_replies()
        return self._due

    def save(self) -> JsonValue:
        """Only ever called when a series is over, so this is what finishes it."""
        self.channel.finish()
        self.loop.wait_for_replies()
        learned = self.channel.learned
        if self.channel.may_have_forgotten and any(each is not None for each in learned):
            raise AbsentMindError(
                f"the mind {self.channel.name} restarted during this series, and so lost what it "
                "had learned. The battles since then do not count"
            )
        return learned[self._role] if self._role < len(learned) else None


class ListeningRemoteMind(RemoteMind):
    """A battle describes its events only for a mind whose class has `feedback`."""

    def feedback(self, view: Any, event: Event) -> None:
        self._builder.tell(view, vars(event))


def remote_mind(loop: ChannelLoop, channel: Channel, role: int) -> RemoteMind:
    feedback = channel.hello.feedback if channel.hello else "own"
    kind = RemoteMind if feedback == "none" else ListeningRemoteMind
    mind = kind(loop, channel, role)
    mind.hears_all = feedback == "all"
    return mind
