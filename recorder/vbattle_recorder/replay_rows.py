"""Replays as rows: one for the battle, one for each event, and one for each warrior."""

import json
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vbattle_recorder.bulk import MOST_ROWS, insert_arrays, read_arrays
from vbattle_recorder.connection import Connection, listed
from vbattle_recorder.event_arrays import EventArrays, in_groups
from vbattle_recorder.inserts import upsert_what_fits
from vbattle_recorder.setup_rows import load_setup, store_setups, store_state_names
from vbattle_recorder.tables import EVENT_COLUMNS, coded_events, coded_warriors, replays
from vbattle_recorder.warrior_totals import warrior_totals
from vbattle_schemas import columns
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.codes import EVENT_WIDTH
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import KINDS
from vbattle_schemas.records.notes import Note
from vbattle_schemas.records.results import Replay

_DETAILS = ("dice", "seed", "rules_version", "minds")
_EVENTS_PER_INSERT = 1 << 13  # Few enough to stay in the processor's cache.
_EVENTS_PER_GROUP = 30_000  # So few that each group takes the memory that the last one freed.
_MOST_SETUPS = 1000
_FEW_EVENTS = 10_000
_json = json.JSONEncoder(separators=(",", ":")).encode


class ReplayRow(NamedTuple):
    """A row of `replays`."""

    number: int
    setup: int
    events: int
    details: str
    notes: str | None


def store_replays(connection: Connection, run_id: int, kept: Sequence[Replay]) -> list[Replay]:
    """Store replays and return them, but for any whose notes are too large."""
    keys = store_setups(connection, run_id, [replay.setup for replay in kept])
    named = {f"the replay of battle {each.series}:{each.number}": each for each in kept}
    rows = {
        name: {
            "run_id": run_id,
            "series": replay.series,
            "number": replay.number,
            "setup": keys[id(replay.setup)],
            "events": len(replay.events),
            "details": _json({name: getattr(replay, name) for name in _DETAILS}),
            "notes": _json([note.model_dump(exclude_defaults=True) for note in replay.notes]),
        }
        for name, replay in named.items()
    }
    stored = [named[name] for name in upsert_what_fits(connection, replays, rows)]
    for arrays in in_groups(stored, _EVENTS_PER_GROUP):
        _store_events(connection, run_id, arrays)
        _store_warriors(connection, run_id, arrays)
        store_state_names(connection, run_id, arrays, keys)
    return stored


def update_statistics(connection: Connection, run_id: int) -> None:
    """Tell PostgreSQL of a run's many events. It would plan queries as if there were none."""
    query = "SELECT COALESCE(sum(events), 0) FROM replays WHERE run_id = ?"
    if connection.dialect == "postgresql" and connection.value(query, run_id) > _FEW_EVENTS:
        names = "actors", "profiles", "actions", "states", "counters", "statuses"
        joined = ", ".join(["coded_warriors", *(f"setup_{name}" for name in names)])
        connection.execute(
            "ANALYZE (SKIP_LOCKED) coded_events (run_id, series, number, kind), "
            f"replays (run_id, series, number), {joined}"
        )


def find_replays(
    connection: Connection, run_id: int, series: int, numbers: Sequence[int], notes: bool
) -> dict[int, ReplayRow]:
    """The rows of those of these battles that were kept, by number, for a ReplayLoader."""
    query = f"""
        SELECT number, setup, events, details, {"notes" if notes else "NULL"} FROM replays
        WHERE run_id = ? AND series = ? AND number IN {listed(numbers)}"""
    return {row[0]: ReplayRow(*row) for row in connection.rows(query, run_id, series)}


class ReplayLoader:
    """A reader of one run's replays, which shares each setup among them.

    It reads only events of the given `kinds`.
    """

    def __init__(self, run: str, kinds: Collection[int]) -> None:
        self._run = run
        self._kinds = None if KINDS.keys() <= set(kinds) else sorted(kinds)
        self._setups: dict[int, Setup] = {}
        self._constant: dict[str, int] | None = None  # The columns with one value so far.
        # A large answer takes fresh pages from the system each time, and overflows the cache.
        self._part_size = MOST_ROWS // 8 if self._kinds is None else MOST_ROWS

    def in_parts(self, rows: Sequence[ReplayRow]) -> Iterator[Sequence[ReplayRow]]:
        """Rows of `replays`, in parts whose events one query reads. A long battle is alone."""
        first = size = 0
        for index, row in enumerate(rows):
            if index > first and size + row.events > self._part_size:
                yield rows[first:index]
                first, size = index, 0
            size += row.events
        yield rows[first:]

    def load(
        self, connection: Connection, run_id: int, series: int, rows: Sequence[ReplayRow]
    ) -> list[Replay]:
        """The replays of one of `in_parts`. Raises InputError if one is damaged."""
        if len(self._setups) > _MOST_SETUPS:
            self._setups.clear()
        events = self._load_events(connection, run_id, series, rows)
        loaded = []
        for row in rows:
            try:
                if row.setup not in self._setups:
                    self._setups[row.setup] = load_setup(connection, run_id, row.setup)
                notes = parse_notes(json.loads(row.notes)) if row.notes else []
                fields = json.loads(row.details) | {"notes": notes}
                if self._kinds is None and len(events[row.number]) != row.events:
                    raise ValueError("some of its events are missing")
            except ValueError as error:
                battle = f"battle {series}:{row.number} of run {self._run}"
                raise InputError(f"cannot read {battle}: {error}") from error
            fields |= {"setup": self._setups[row.setup], "events": events[row.number]}
            loaded.append(Replay(run=self._run, series=series, number=row.number, **fields))
        return loaded

    def _load_events(
        self, connection: Connection, run_id: int, series: int, rows: Sequence[ReplayRow]
    ) -> dict[int, NDArray[np.int32]]:
        counts = {row.number: row.events for row in rows}
        numbers, longest = sorted(counts), max(counts.values())
        where = f"run_id = {run_id} AND series = {series:d} AND number IN {listed(numbers)}"
        if self._kinds is not None:
            where += f" AND kind IN {listed(self._kinds)}"
        # The database's time goes to each value and digit, so one short number places an event.
        number = "number::bigint" if connection.dialect == "postgresql" else "number"
        place = f"({number} - {numbers[0]}) * {longest} + position"
        firsts = (np.array(numbers) - numbers[0]) * longest
        events = np.empty((sum(counts.values()), EVENT_WIDTH), np.int32)
        starts, size = np.zeros(len(numbers), np.int64), 0
        for first in range(0, longest, MOST_ROWS):  # Twice only for a lone battle.
            positions = f"position BETWEEN {first} AND {first + MOST_ROWS - 1}"
            source = f"coded_events WHERE {where} AND {positions}"
            read = read_arrays(connection, (place, *EVENT_COLUMNS), source, self._constant or {})
            if (read[0, 1:] < read[0, :-1]).any():
                read = read[:, np.argsort(read[0])]
            places, values = read[0], read[1:]
            if not len(places):
                continue
            least, most = values.min(axis=1), values.max(axis=1)
            if size + len(places) > len(events) or least.min() < -(2**31) or most.max() >= 2**31:
                battles = f"battles {series}:{numbers[0]} to {series}:{numbers[-1]}"
                raise InputError(
                    f"cannot read {battles} of run {self._run}: "
                    "they have an event too many, or a value that is too large"
                )
            self._note_constants(least.tolist(), most.tolist())
            events[size : size + len(places)] = values.T
            size += len(places)
            starts += np.searchsorted(places, firsts)
        bounds = pairwise([*starts.tolist(), size])
        return {number: events[slice(*each)] for number, each in zip(numbers, bounds, strict=True)}

    def _note_constants(self, least: list[int], most: list[int]) -> None:
        ranges = zip(EVENT_COLUMNS, least, most, strict=True)
        constant = {column: low for column, low, high in ranges if low == high}
        if self._constant is not None:
            constant = dict(constant.items() & self._constant.items())
        self._constant = constant


def parse_notes(notes: list[Any]) -> list[Note]:
    return [Note.model_validate(note) for note in notes]


def _store_events(connection: Connection, run_id: int, arrays: EventArrays) -> None:
    for first in range(0, len(arrays.events), _EVENTS_PER_INSERT):
        some = slice(first, first + _EVENTS_PER_INSERT)
        battles = arrays.battles[some]
        positions = np.arange(first, first + len(battles)) - arrays.starts[battles]
        key = run_id, arrays.series[battles], arrays.numbers[battles], positions
        insert_arrays(connection, coded_events, [*key, *arrays.events[some].T])


def _store_warriors(connection: Connection, run_id: int, arrays: EventArrays) -> None:
    slots = arrays.warriors
    battles = arrays.slot_battles[slots]
    key = run_id, arrays.series[battles], arrays.numbers[battles], arrays.slot_numbers[slots]
    profiles = arrays.events[arrays.slot_entries[slots], columns.ENTER_PROFILE]
    insert_arrays(connection, coded_warriors, [*key, profiles, *warrior_totals(arrays)])
