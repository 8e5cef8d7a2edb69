# build: face
"""The `bouts` of one turn, from their gathering to their bytes."""

from typing import Any

from vbattle_broker.protocol.codec import SERIALIZERS, Data
from vbattle_broker.protocol.engine_side.bout_stream import BoutStream, digits_of
from vbattle_broker.protocol.engine_side.turn_records import (
    NO_REQUEST,
    BoutEntry,
    RequestEntry,
    TurnRecord,
    add_changed_fighters,
    add_entry,
    add_legal_orders,
    add_request,
    replace_fighters,
)
from vbattle_broker.protocol.engine_side.turn_writer import write_entry_head, write_request
from vbattle_broker.protocol.engine_side.writer import (
    Writer,
    close_list,
    close_map,
    open_list,
    open_map,
    write_keys_of,
    write_number,
)
from vbattle_core.language import Array, Byte, Embedded, Face, Long, internal, view_of
from vbattle_core.memory import Memory
from vbattle_schemas import codes
from vbattle_schemas.events import TASKS
from vbattle_world.setup.compile_warrior import text_array
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.unit_view import UnitView

_USUAL_BYTES = 160  # Of a fighter or a request, with its share of the rest.


class TurnContent(Face):
    """The core holds and writes fighters and warriors' requests. The rarer parts are plain data."""

    number: Long
    """Tells it from the other turns of its builder."""
    is_noting: bool
    """Some request is of a battle whose notes are kept."""
    _news: Embedded[TurnRecord]
    _writer: Embedded[Writer]
    _task_names: Array[Array[Byte]]
    _memory: Memory
    _serialize: Any
    _streams: list[BoutStream]  # By entry.
    _entry_parts: dict[int, Data]
    _views: list[Any]  # By request,
    _answers: list[Any]  # as is the list that its answer is to be added to.
    _request_parts: dict[int, Data]

    def __init__(self, number: Long = 0) -> None:
        self.number, self._memory = number, Memory()
        self._news.pool = self._writer.pool = self._memory.pool
        self._streams, self._entry_parts, self._request_parts = [], {}, {}
        self._views, self._answers = [], []

    def __len__(self) -> int:
        return len(self._news.entries)

    @property
    def request_count(self) -> int:
        return len(self._views)

    def requests(self) -> list[BaseView]:
        """In the order that they are sent."""
        return self._in_order(self._views)

    def hand_out(self, answers: list[Any]) -> None:
        """Give the answer to each of the `requests` to the role that made it."""
        lists: list[Any] = self._in_order(self._answers)
        for index in range(len(lists)):
            own: list[Any] = lists[index]
            own.append(answers[index])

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
            self._write_entry(index)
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
    def mark_start(self, entry: int) -> None:
        self._news.entries[entry].starts = True

    @internal
    def mark_end(self, entry: int, held_since: int) -> None:
        self._news.entries[entry].ends = True
        if held_since != codes.NO_TICK:
            self._news.entries[entry].held_since = held_since

    @internal
    def add_request(self, entry: int, view: BaseView, answers: Any, with_legal: bool) -> None:
        news, record = self._news, view.record
        news.requests.make_room(news.pool, 1)
        self._memory.check()
        request = add_request(news, news.entries[entry], record, view.bout.points.routes)
        self._views.append(view)
        self._answers.append(answers)
        self.is_noting = self.is_noting or record.bout.noting
        digits: bytes = digits_of(record.reward)
        if digits:
            self._add_digits(request, digits)
        if view.id >= record.knowledge.scenario.seats:
            self._request_parts[len(self._views) - 1] = _describe_unit(view, with_legal)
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
            setups.append(stream.setup)
            entry = self._news.entries[index]
            if not entry.starts:
                entry.starts = True
                replace_fighters(self._news, entry, stream.told)
                if stream.terrain:
                    self.parts_of(index)["terrain"] = list(stream.terrain.values())
        return setups

    @internal
    def take_known_ends(self, other: "TurnContent") -> None:
        """Copy the entries of another turn that end a bout of which the mind knows."""
        for index in range(len(other._streams)):
            stream, source = other._streams[index], other._news.entries[index]
            if source.ends and stream.epoch >= 0:
                entry = self._add_entry(stream, source.tick)
                first = source.first_fighter
                replace_fighters(
                    self._news, entry, other._news.fighters[first : first + source.fighters]
                )
                entry.held_since, entry.starts, entry.ends = source.held_since, source.starts, True
                if index in other._entry_parts:
                    self._entry_parts[stream.entry] = other._entry_parts[index]

    def _in_order(self, by_request: list[Any]) -> list[Any]:
        ordered = []
        for entry in self._news.entries:
            request = entry.first_request
            while request != NO_REQUEST:
                ordered.append(by_request[request])
                request = self._news.requests[request].next
        return ordered

    def _add_entry(self, stream: BoutStream, tick: int) -> BoutEntry:
        self._news.entries.make_room(self._news.pool, 1)
        self._memory.check()
        stream.turn, stream.entry = self.number, len(self._streams)
        self._streams.append(stream)
        return add_entry(self._news, stream.knowledge.scenario, stream.id, tick)

    def _add_digits(self, request: RequestEntry, digits: bytes) -> None:
        if self._news.digits.make_room(self._news.pool, len(digits)):
            request.first_digit, request.digits = len(self._news.digits), len(digits)
            self._news.digits.extend(view_of(digits))

    def _write_entry(self, index: int) -> None:
        writer, news, entry = self._writer, self._news, self._news.entries[index]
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
            write_number(writer, b"held_since", entry.held_since)
        if entry.starts:
            self._streams[index].write_start(writer)
        if self._entry_parts and index in self._entry_parts:
            self._write_parts(self._entry_parts[index])
        if entry.ends:
            self._streams[index].write_end(writer)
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
