# build: face
"""The builder of each turn that one remote mind is sent."""

from typing import Any

from vbattle_broker.protocol.codec import Data
from vbattle_broker.protocol.engine_side.bout_stream import BoutStream
from vbattle_broker.protocol.engine_side.turn_content import TurnContent
from vbattle_core.language import Face, Long, Writable
from vbattle_world.redaction import known_setup
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout


class TurnBuilder(Face):
    """The next turn of one mind, as it is gathered. Its length is the number of entries.

    It keeps a `BoutStream` for each bout that the mind is in, so that only changes are sent.
    """

    with_legal: Writable[bool]
    has_requests: bool
    _content: TurnContent
    _streams: dict[int, BoutStream]
    _setup_ids: dict[tuple[Any, ...], int]
    _setups: list[Data]
    _epoch: Long

    def __init__(self) -> None:
        self.with_legal, self._content = True, TurnContent()
        self._streams, self._setup_ids, self._setups = {}, {}, []

    def __len__(self) -> int:
        return len(self._content)

    def clear(self) -> None:
        self.take()
        self._streams.clear()

    def begin(self, bout: Bout) -> None:
        id: Any = _id_of(bout)
        stream: BoutStream | None = self._streams.get(id)
        if stream is None:
            stream = self._streams[id] = self._free_stream(bout)
            stream.open(id, bout)
        bout._stream = stream
        stream.begin(bout)
        self._content.mark_start(self._content.entry_for(stream))

    def add_event(self, view: BaseView, event: Data) -> None:
        extras = self._content.extras_of(self._content.entry_for(view.bout._stream))
        extras.setdefault("events", []).append(event | {"hearer": view.id})

    def ask(self, view: BaseView, answers: list[Any]) -> None:
        """Add a request, whose answer will be appended to `answers`."""
        self._ask(view, answers)

    def _ask(self, view: BaseView, answers: Any) -> None:
        entry = self._content.entry_for(view.bout._stream)
        self._content.add_request(entry, view, answers, self.with_legal)
        self.has_requests = True

    def end(self, bout: Bout) -> None:
        stream: BoutStream = bout._stream
        stream.end(bout)
        self._content.mark_end(self._content.entry_for(stream), bout.record.held_since)
        self._streams.pop(stream.id, None)

    def take(self) -> TurnContent:
        """Return what has been gathered, and begin the next turn."""
        content, self._content = self._content, TurnContent(self._content.number + 1)
        self._content.reserve_like(content)
        self.has_requests = False
        return content

    def skip(self) -> TurnContent:
        """Take a turn that will not be sent. The ends of bouts that the mind knows are kept."""
        content = self.take()
        self._content.take_known_ends(content)
        self.invalidate()
        return content

    def invalidate(self) -> None:
        """Send each bout's start and full state again, as the mind may have missed a turn."""
        self._epoch += 1

    def setups_for(self, content: TurnContent) -> dict[int, Data]:
        """Make a turn ready to send. Returns the setups of the bouts that start in it, by id."""
        return {id: self._setups[id] for id in content.start_unknown_bouts(self._epoch)}

    def _free_stream(self, bout: Bout) -> BoutStream:
        last: BoutStream | None = bout._stream
        stream: BoutStream | None = None if last is None else last.previous
        if stream is None or stream.turn >= self._content.number - 1:  # That turn may be open.
            stream = BoutStream(bout, self._setup_id(bout))
            if last is not None:
                last.previous = None
        stream.previous = last
        return stream

    def _setup_id(self, bout: Bout) -> int:
        key = bout.side, bout.knowledge.compiled.factions
        if key not in self._setup_ids:
            setup = bout.knowledge.compiled.setup
            self._setup_ids[key] = len(self._setups)
            self._setups.append({"id": len(self._setups)} | known_setup(setup, bout.side))
        return self._setup_ids[key]


class RoleGatherer(Face):
    """One role's way into a builder that several roles share. It keeps their answers apart."""

    _builder: TurnBuilder
    _answers: list[Any]

    def __init__(self, builder: TurnBuilder) -> None:
        self._builder, self._answers = builder, []

    def ask(self, view: BaseView) -> None:
        self._builder._ask(view, self._answers)

    def take_answers(self) -> list[Any]:
        """The list that will get the answers to its requests so far."""
        answers, self._answers = self._answers, []
        return answers


def _id_of(bout: Bout) -> Long:
    number: Long = bout.record.number
    return number * len(bout.record.knowledge.scenario.sides) + bout.side
