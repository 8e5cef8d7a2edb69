"""The move of version 0.1.0's replays and battles into today's tables, which can take minutes.

Each step is a transaction that stores a few of them and deletes their old rows, so a move that is
interrupted continues when the database is next opened.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import Progress
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    and_,
    bindparam,
    column,
    func,
    inspect,
    select,
    table,
)

from vbattle_recorder import tables
from vbattle_recorder.battle_rows import store_battles
from vbattle_recorder.bulk import MOST_ROWS, read_arrays
from vbattle_recorder.compression import inflate
from vbattle_recorder.migrations import has_old_rows
from vbattle_recorder.replay_rows import parse_notes, store_replays
from vbattle_recorder.setup_rows import MAX_BYTES, parse_setup
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.codes import EVENT_WIDTH
from vbattle_schemas.records.results import RESULT_COLUMNS, Replay

_log = logging.getLogger(__name__)

_KEY = ("run_id", "series", "number")
_REPLAYS = table("old_replays", *map(column, (*_KEY, "setup", "details", "events")))
_SETUPS = table("old_setups", column("hash"), column("document"))
_BATTLES = table("old_battles", *map(column, ("run_id", "series", *RESULT_COLUMNS)))
_SIZE = func.length(_REPLAYS.c.events) + func.length(_REPLAYS.c.details)
_ONE = and_(*(_REPLAYS.c[name] == bindparam(f"its_{name}") for name in _KEY))

STEP_BYTES = 1 << 20
"""About 100,000 events as they were compressed, or 65,000 battles."""
_BATTLE_BYTES = 16

_Step = tuple[Callable[[Connection], None], int]
"""Some work, and its size in bytes."""


def move_old_rows(begin: Callable[[], AbstractContextManager[Connection]], name: str) -> None:
    """Move every old row. `begin` gives a transaction that excludes any other mover's."""
    with begin() as connection:
        steps = list(_plan(connection)) if has_old_rows(connection) else []
    _log.info(f"upgrading the database {name}. It is safe to interrupt this")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_interactive) as progress:
        task = progress.add_task("Upgrading", total=sum(size for _, size in steps))
        for work, size in [*steps, (_drop_old_tables, 0)]:
            with begin() as connection:
                if not has_old_rows(connection):  # Another program has finished.
                    return
                work(connection)
            progress.advance(task, size)


def _plan(connection: Connection) -> Iterator[_Step]:
    """Replays go first, since a battle's row says whether it has one."""
    key = [_REPLAYS.c[name] for name in _KEY]
    yield from _steps(_move_replays, connection.execute(select(*key, _SIZE).order_by(*key)).all())
    if inspect(connection).has_table(_BATTLES.name):
        old = _BATTLES.c
        ends = select(old.run_id, old.series, func.min(old.number), func.max(old.number))
        ends = ends.group_by(old.run_id, old.series).order_by(old.run_id, old.series)
        ranges = [
            (run_id, series, first, min(last + 1 - first, MOST_ROWS) * _BATTLE_BYTES)
            for run_id, series, lowest, last in connection.execute(ends)
            for first in range(lowest, last + 1, MOST_ROWS)
        ]
        yield from _steps(_move_battles, ranges)


def _steps(move: Callable[[list[Any], Connection], None], items: Sequence[Any]) -> Iterator[_Step]:
    """Steps that each move some of the items. An item ends with its size."""
    some, size = [], 0
    for item in items:
        some.append(item)
        size += item[-1]
        if size >= STEP_BYTES or item is items[-1]:
            yield partial(move, some), size
            some, size = [], 0


def _move_battles(ranges: list[tuple[int, int, int, int]], connection: Connection) -> None:
    """A row ends where a batch does, since resuming deletes whole batches, and at any gap."""
    for run_id, series, first, _ in ranges:
        ours = partial(_in_range, run_id, series, first)
        query = select(*list(_BATTLES.c)[2:]).where(ours(_BATTLES.c.number))
        results = read_arrays(connection, query)
        results = results[:, np.argsort(results[0])]
        kept, starts = (
            connection.scalars(select(number).where(ours(number))).all()
            for number in (tables.replays.c.number, tables.batches.c.first)
        )
        cuts = np.flatnonzero((np.diff(results[0]) > 1) | np.isin(results[0, 1:], starts)) + 1
        for part in np.split(results.T, cuts) if results.size else ():
            store_battles(connection, run_id, series, part, kept)
        connection.execute(_BATTLES.delete().where(ours(_BATTLES.c.number)))


def _in_range(run_id: int, series: int, first: int, number: Any) -> ColumnElement[bool]:
    row, last = number.table.c, min(first + MOST_ROWS, 2**31) - 1
    return and_(row.run_id == run_id, row.series == series, number.between(first, last))


def _move_replays(keys: list[Row[Any]], connection: Connection) -> None:
    @lru_cache
    def setup(digest: str) -> Setup:
        query = select(_SETUPS.c.document).where(_SETUPS.c.hash == digest)
        return parse_setup(connection.scalar(query) or b"")

    by_run, moved = defaultdict(list), []
    query = select(_REPLAYS).where(_ONE)
    for key in ({f"its_{name}": getattr(each, name) for name in _KEY} for each in keys):
        for row in connection.execute(query, key).all():
            try:
                by_run[row.run_id].append(_replay(row, setup(row.setup)))
                moved.append(key)
            except ValueError as error:
                battle = f"battle {row.series}:{row.number} of the run with id {row.run_id}"
                _log.warning(f"{battle} is left in the table damaged_replays: {error}")
    for run_id, replays in by_run.items():
        store_replays(connection, run_id, replays)
    if moved:
        connection.execute(_REPLAYS.delete().where(_ONE), moved)


def _replay(row: Row[Any], setup: Setup) -> Replay:
    details = json.loads(row.details)
    details["notes"] = parse_notes(details["notes"])
    events = np.frombuffer(inflate(row.events, MAX_BYTES), "<i4").reshape(EVENT_WIDTH, -1).T
    return Replay("", row.series, row.number, setup=setup, events=events, **details)


def _drop_old_tables(connection: Connection) -> None:
    """`old_replays` goes last, since it shows that the move is unfinished."""
    connection.exec_driver_sql("DROP TABLE IF EXISTS old_battles")
    if connection.scalar(select(func.count()).select_from(_REPLAYS)):
        connection.exec_driver_sql("ALTER TABLE old_replays RENAME TO damaged_replays")
    else:
        connection.exec_driver_sql("DROP TABLE IF EXISTS old_setups")
        connection.exec_driver_sql("DROP TABLE old_replays")
