"""The move of version 0.1.0's compressed replays into rows, which can take minutes.

Each step is a transaction that stores a few replays and deletes their old rows, so a move that is
interrupted continues when the database is next opened.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import Progress
from sqlalchemy import Connection, Row, and_, bindparam, column, func, select, table

from vbattle_recorder.compression import inflate
from vbattle_recorder.migrations import has_old_replays
from vbattle_recorder.replay_rows import parse_notes, store_replays
from vbattle_recorder.setup_rows import MAX_BYTES, parse_setup
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.codes import EVENT_WIDTH
from vbattle_schemas.records.results import Replay

_log = logging.getLogger(__name__)

_KEY = ("run_id", "series", "number")
_REPLAYS = table("old_replays", *map(column, (*_KEY, "setup", "details", "events")))
_SETUPS = table("old_setups", column("hash"), column("document"))
_SIZE = func.length(_REPLAYS.c.events) + func.length(_REPLAYS.c.details)
_ONE = and_(*(_REPLAYS.c[name] == bindparam(f"its_{name}") for name in _KEY))

STEP_BYTES = 1 << 20
"""About 100,000 events, as they were compressed."""


def move_old_replays(begin: Callable[[], AbstractContextManager[Connection]], name: str) -> None:
    """Move every old replay. `begin` gives a transaction that excludes any other mover's."""
    with begin() as connection:
        if not has_old_replays(connection):
            return
        key = [_REPLAYS.c[name] for name in _KEY]
        waiting = connection.execute(select(*key, _SIZE).order_by(*key)).all()
    if waiting:
        _log.info(f"upgrading {name}: {len(waiting):,} replays. It is safe to interrupt this")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_interactive) as progress:
        task = progress.add_task("Upgrading the database", total=sum(row[-1] for row in waiting))
        step, size = [], 0
        for row in waiting:
            step.append({f"its_{name}": value for name, value in zip(_KEY, row, strict=False)})
            size += row[-1]
            if size >= STEP_BYTES or row is waiting[-1]:
                with begin() as connection:
                    if not has_old_replays(connection):  # Another program has finished.
                        return
                    _move(connection, step)
                progress.advance(task, size)
                step, size = [], 0
    with begin() as connection:
        if has_old_replays(connection):
            _drop_old_tables(connection)


def _move(connection: Connection, keys: list[dict[str, int]]) -> None:
    @lru_cache
    def setup(digest: str) -> Setup:
        query = select(_SETUPS.c.document).where(_SETUPS.c.hash == digest)
        return parse_setup(connection.scalar(query) or b"")

    by_run, moved = defaultdict(list), []
    query = select(_REPLAYS).where(_ONE)
    for key in keys:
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
    if connection.scalar(select(func.count()).select_from(_REPLAYS)):
        connection.exec_driver_sql("ALTER TABLE old_replays RENAME TO damaged_replays")
    else:
        connection.exec_driver_sql("DROP TABLE IF EXISTS old_setups")
        connection.exec_driver_sql("DROP TABLE old_replays")
