# build: face
"""The `bouts` of one turn, from their gathering to their bytes."""

from typing import Any

from vbattle_broker.protocol.codec import SERIALIZERS, Data
from vbattle_broker.protocol.engine_side.bout_stream import BoutStream
from vbattle_broker.protocol.engine_side.news import (
    NO_REQUEST,
    Entry,
    RequestNews,
    TurnNews,
    add_changed_fighters,
    add_entry,
    add_legal_orders,
    add_request,
    replace_fighters,
)
from vbattle_broker.protocol.engine_side.news_writer import write_entry_head, write_request
from vbattle_broker.protocol.engine_side.writer import (
    Writer,
    close_list,
    close_map,
    open_list,
    open_map,
    write_integer,
    write_key,
    write_keys_of,
)
from vbattle_core.language import Array, Byte, Embedded, Face, Long, internal, view_of
from vbattle_core.memory import Memory
from vbattle_schemas import codes
from vbattle_schemas.events import TASKS
from vbattle_world.setup.compile_warrior import text_array
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.unit_view import UnitView

_USUAL_BYTES = 160  # Of a fighter or a request, with its share of the rest.

Asked = tuple[BaseView, list[Any]]
"""A request, and the list that its answer is to be added to."""


class TurnContent(Face):
    """The core holds and writes fighters and warriors' requests. The rarer parts are plain data."""

    number: Long
    """Tells it from the other turns of its builder."""
    is_noting: bool
    """Some request is of a battle whose notes are kept."""
    _news: Embedded[TurnNews]
    _writer: Embedded[Writer]
    _task_names: Array[Array[Byte]]
    _memory: Memory
    _serialize: Any
    _streams: list[BoutStream]  # By entry.
    _entry_parts: dict[int, Data]
    _asked: list[Any]  # By request.
    _request_parts: dict[int, Data]

    def __init__(self, number: Long = 0) -> None:
        self.number, self._memory = number, Memory()
        self._news.pool = self._writer.pool = self._memory.pool
        self._streams, self._entry_parts, self._asked, self._request_parts = [], {}, [], {}

    def __len__(self) -> int:
        return len(self._news.entries)

    @property
    def request_count(self) -> int:
        return len(self._asked)

    def requests(self) -> list[Asked]:
        """In the order that they are sent."""
        asked = []
        for entry in self._news.entries:
            request = entry.first_request
            while request != NO_REQUEST:
                asked.append(self._asked[request])
                request = self._news.requests[request].next
        return asked

    def ticks(self) -> list[int]:
        """That of each of the `requests`."""
        ticks: list[int] = []
        for entry in self._news.entries:
            ticks += [entry.tick] * entry.requests
        return ticks

    def encode(self, encoding: str) -> bytes:
        writer = self._writer
        writer.data.clear()
        parts: Long = len(self._news.fighters) + len(self._news.requests)
        writer.data.make_room(writer.pool, _USUAL_BYTES * parts)
        writer.is_json, self._serialize = encoding == "json", SERIALIZERS[encoding]
        open_list(writer, len(self._news.entries))
        for index in range(len(self._news.entries)):
            self._write_entry(self._news.entries[index], self._entry_parts.get(index))
        close_list(writer)
        self._memory.check()
        written = writer.data[: len(writer.data) - (1 if writer.is_json else 0)]  # Less the comma.
        return written.to_bytes()

    @internal
    def expect_as_much_as(self, other: "TurnContent") -> None:
        """Growing a step at a time would copy everything over and over."""
        news, last = self._news, other._news
        news.entries.make_room(news.pool, len(last.entries))
        news.fighters.make_room(news.pool, len(last.fighters))
        news.requests.make_room(news.pool, len(last.requests))
        news.numbers.make_room(news.pool, len(last.numbers))

    @internal
    def entry_for(self, stream: BoutStream) -> int:
        """The place of a stream's entry for the present tick, which is added if it is new."""
        tick = stream.knowledge.tick
        if stream.turn != self.number or self._news.entries[stream.entry].tick != tick:
            add_changed_fighters(
                self._news, self._add_entry(stream, tick), stream.knowledge, stream.told
            )
            terrain = stream.changed_terrain()
            if terrain:
                self.parts_of(stream.entry)["terrain"] = terrain
        return stream.entry

    @internal
    def parts_of(self, entry: int) -> dict[str, Any]:
        """The rarer keys of an entry."""
        return self._entry_parts.setdefault(entry, {})

    @internal
    def set_held_since(self, entry: int, tick: int) -> None:
        if tick != codes.NO_TICK:
            self._news.entries[entry].held_since = tick

    @internal
    def add_request(self, entry: int, view: BaseView, answers: Any, with_legal: bool) -> None:
        news, record = self._news, view.record
        news.requests.make_room(news.pool, 1)
        self._memory.check()
        request = add_request(news, news.entries[entry], record, view.bout.points.routes)
        self._asked.append((view, answers))
        self.is_noting = self.is_noting or record.bout.noting
        if not (-1e15 < record.reward < 1e15 and record.reward % 1 == 0):
            self._add_digits(request, repr(record.reward).encode())
        if view.id >= record.knowledge.scenario.seats:
            self._request_parts[len(self._asked) - 1] = _describe_unit(view, with_legal)
        elif with_legal:
            add_legal_orders(news, request, record)

    @internal
    def start_unknown_bouts(self, epoch: Long) -> list[int]:
        """Tell from their start the bouts that the mind may not know. Returns their setups' ids."""
        setups = []
        for index in range(len(self._streams)):
            stream = self._streams[index]
            if stream.epoch == epoch:
                continue
            stream.epoch = epoch
            setups.append(stream.start["setup"])
            parts = self.parts_of(index)
            if "start" not in parts:
                parts["start"] = stream.start
                replace_fighters(self._news, self._news.entries[index], stream.told)
                if stream.terrain:
                    parts["terrain"] = list(stream.terrain.values())
        return setups

    @internal
    def take_known_ends(self, other: "TurnContent") -> None:
        """Copy the entries of another turn that end a bout of which the mind knows."""
        for index, parts in sorted(other._entry_parts.items()):
            stream, source = other._streams[index], other._news.entries[index]
            if "end" in parts and stream.epoch >= 0:
                entry = self._add_entry(stream, source.tick)
                first = source.first_fighter
                replace_fighters(
                    self._news, entry, other._news.fighters[first : first + source.fighters]
                )
                entry.held_since, self._entry_parts[stream.entry] = source.held_since, parts

    def _add_entry(self, stream: BoutStream, tick: int) -> Entry:
        self._news.entries.make_room(self._news.pool, 1)
        self._memory.check()
        stream.turn, stream.entry = self.number, len(self._streams)
        self._streams.append(stream)
        return add_entry(self._news, stream.knowledge.scenario, stream.id, tick)

    def _add_digits(self, request: RequestNews, digits: bytes) -> None:
        if self._news.digits.make_room(self._news.pool, len(digits)):
            request.first_digit, request.digits = len(self._news.digits), len(digits)
            self._news.digits.extend(view_of(digits))

    def _write_entry(self, entry: Entry, parts: Any) -> None:
        writer, news = self._writer, self._news
        outer = open_map(writer, 15)
        write_entry_head(writer, news, entry)
        number = entry.first_request
        while number != NO_REQUEST:
            request = news.requests[number]
            if request.task.serial and not len(self._task_names):
                self._name_tasks()
            around = open_map(writer, 15)
            write_request(writer, news, entry.scenario, request, self._task_names)
            if request.actor >= entry.scenario.seats:
                self._write_parts(self._request_parts[number])
            close_map(writer, around)
            number = request.next
        close_list(writer)
        if entry.held_since != codes.NO_TICK:
            write_key(writer, b"held_since")
            write_integer(writer, entry.held_since)
        if parts:
            self._write_parts(parts)
        close_map(writer, outer)

    def _write_parts(self, parts: Any) -> None:
        """Add them to the open map. They are fewer than 16."""
        encoded: bytes = self._serialize(parts)
        write_keys_of(self._writer, view_of(encoded))

    def _name_tasks(self) -> None:
        self._task_names.allocate(self._memory.pool, len(TASKS))
        for kind in range(len(TASKS)):
            self._task_names[kind] = text_array(self._memory, TASKS[kind])


def _describe_unit(commander: Any, with_legal: bool) -> Any:
    view: UnitView = commander
    done = [unit.id for unit in view.unit.tree() if unit.done]
    parts: Data = {"unit": True, "alerts": view.alerts, "done": done}
    parts |= {"points": view.points, "reserves": view.reserves}
    if with_legal:
        enemies = [enemy.id for enemy in view.enemies]
        parts["legal"] = {"wait": [], "attack": enemies, "hold": [], "cover": [], "withdraw": []}
        if allies := view.allies:
            parts["legal"]["support"] = [ally.id for ally in allies]
        if recruits := view.recruits:
            parts["legal"]["recruit"] = [warrior.name for warrior in recruits]
    return parts
