"""What stands in a tournament for a mind that is elsewhere."""

from typing import Any

from pydantic import JsonValue

from vbattle_broker.protocol.engine_side.channel import Channel
from vbattle_broker.protocol.engine_side.switchboard import Switchboard
from vbattle_world.mind import BatchedMind, Event
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout

_MOST_NEWS = 4096
"""News waits for a turn that has requests, unless this much has piled up."""


class RemoteMind(BatchedMind):
    """One role of a channel, for one series. The roles of a channel share its turns."""

    elsewhere = True

    def __init__(self, switchboard: Switchboard, channel: Channel, role: int) -> None:
        """`role` is its index in the series' roles."""
        self.switchboard, self.channel, self._role = switchboard, channel, role
        self._builder = channel.builder
        self._answers: list[Any] = []  # To the requests that are being gathered.
        self._due: list[Any] = []  # To those that have been sent.

    def begin(self, bout: Bout) -> None:
        self._builder.begin(bout)

    def ask(self, view: BaseView) -> None:
        self._builder.ask(view, self._answers)

    def end(self, bout: Bout) -> None:
        self._builder.end(bout)

    def send(self) -> None:
        self._due, self._answers = self._answers, []
        if self._builder.has_requests:
            self.channel.send()
        elif len(self._builder) > _MOST_NEWS:
            self.channel.send()
            self.switchboard.settle()

    def collect(self) -> list[Any]:
        self.switchboard.settle()
        return self._due

    def save(self) -> JsonValue:
        """Only ever called when a series is over, so this is what finishes it."""
        self.channel.finish()
        self.switchboard.settle()
        learned = self.channel.learned
        return learned[self._role] if self._role < len(learned) else None


class ListeningRemoteMind(RemoteMind):
    """A battle describes its events only for a mind whose class has `feedback`."""

    def feedback(self, view: Any, event: Event) -> None:
        self._builder.tell(view, vars(event))


def remote_mind(switchboard: Switchboard, channel: Channel, role: int) -> RemoteMind:
    feedback = channel.hello.feedback if channel.hello else "own"
    kind = RemoteMind if feedback == "none" else ListeningRemoteMind
    mind = kind(switchboard, channel, role)
    mind.hears_all = feedback == "all"
    return mind
