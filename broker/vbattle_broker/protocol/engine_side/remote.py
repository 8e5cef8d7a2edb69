"""The engine's proxy for a mind that plays through a broker."""

from typing import Any

from pydantic import JsonValue

from vbattle_broker.protocol.engine_side.channel import AbsentMindError, Channel
from vbattle_broker.protocol.engine_side.channel_loop import ChannelLoop
from vbattle_broker.protocol.engine_side.turn_builder import RoleGatherer
from vbattle_world.mind import BatchedMind, Event

_MAX_PENDING_ENTRIES = 4096
"""Updates wait for a turn that has requests, unless this many entries have built up."""


class RemoteMind(BatchedMind):
    """The proxy for one role of a channel, in one series. A channel's roles share its turns."""

    is_remote = True

    def __init__(self, loop: ChannelLoop, channel: Channel, role: int) -> None:
        """`role` is its index in the series' roles."""
        self.loop, self.channel, self._role = loop, channel, role
        self._builder = channel.builder
        self._answers: list[Any] = []  # To the requests that have been sent.
        # These are called for every bout and request, so no Python stands in between.
        self._gatherer = gatherer = RoleGatherer(channel.builder)
        vars(self).update(begin=channel.builder.begin, ask=gatherer.ask, end=channel.builder.end)

    def send(self) -> None:
        self._answers = self._gatherer.take_answers()
        if self._builder.has_requests:
            self.channel.send()
        elif len(self._builder) > _MAX_PENDING_ENTRIES:
            self.channel.send()
            self.loop.wait_for_replies()

    def collect(self) -> list[Any]:
        self.loop.wait_for_replies()
        return self._answers

    def take_errors(self) -> list[tuple[int, int, str]]:
        extras = self.channel.extras
        own = [each for each in extras.faults if each.role == self._role]
        extras.faults = [each for each in extras.faults if each.role != self._role]
        return [(each.battle, each.tick, each.error) for each in own]

    def save(self) -> JsonValue:
        """Finish the series, and return what the mind learned in this role.

        Raises AbsentMindError if the mind restarted during the series, and so lost some of that.
        """
        self.channel.finish()
        self.loop.wait_for_replies()
        learned = self.channel.extras.learned
        if self.channel.may_have_forgotten and any(each is not None for each in learned):
            raise AbsentMindError(
                f"the mind {self.channel.name} restarted during this series, and so lost what it "
                "had learned. The battles since then do not count"
            )
        return learned[self._role] if self._role < len(learned) else None


class ListeningRemoteMind(RemoteMind):
    """A proxy that also passes on events. A battle describes them only if `feedback` is defined."""

    def feedback(self, view: Any, event: Event) -> None:
        self._builder.add_event(view, vars(event))


def remote_mind(loop: ChannelLoop, channel: Channel, role: int) -> RemoteMind:
    """The proxy for a role, with the feedback that the mind's hello asked for."""
    feedback = channel.hello.feedback if channel.hello else "own"
    kind = RemoteMind if feedback == "none" else ListeningRemoteMind
    mind = kind(loop, channel, role)
    mind.hears_all = feedback == "all"
    return mind
