"""The tables of minds' memory: who owns each, and changes that never undo another run's."""

import hashlib
import json
import zlib
from typing import Any

from pydantic import JsonValue
from sqlalchemy import Connection, Row, bindparam, func, select

from vbattle_recorder import tables
from vbattle_recorder.inserts import insert_if_new, storable, upsert, upsert_what_fits
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.memory import OpenedMemory, stored_value
from vbattle_schemas.records.results import Batch, Memories

_OWNERS = tables.memory_owners


def open_memory(connection: Connection, name: str, home: str | None) -> OpenedMemory:
    """A memory as a run finds it.

    The first home to use a name keeps that name. Any other gets the name with a suffix.
    """
    row = _locked_owner(connection, storable(name))
    if home is not None and row.home not in (None, home := storable(home)):
        suffix = hashlib.sha256(home.encode()).hexdigest()[:8]
        row = _locked_owner(connection, f"{row.owner}@{suffix}")
    if home is not None and row.home is None:
        connection.execute(_OWNERS.update().where(_OWNERS.c.owner == row.owner), {"home": home})
    return OpenedMemory(
        owner=row.owner,
        content=load_memory(connection, row.owner),
        version=row.version,
        writer=row.writer,
        writers_battles=_battles_if_running(connection, row.writer) if row.writer else None,
    )


def _battles_if_running(connection: Connection, run: str) -> Any:
    runs, batches = tables.runs, tables.batches
    running = select(runs.c.id).where(runs.c.key == run, runs.c.status == "running")
    query = select(func.sum(batches.c.battles)).where(batches.c.run_id.in_(running))
    return connection.scalar(query)


def load_memory(connection: Connection, owner: str) -> dict[str, JsonValue]:
    memories = tables.memories
    query = select(memories.c.key, memories.c.value).where(memories.c.owner == storable(owner))
    rows = sorted((json.loads(key), value) for key, value in connection.execute(query))
    return {key: json.loads(value) for key, value in rows}


def load_series_memories(connection: Connection, run_id: int, series: int) -> Memories:
    """Each memory that a series changed, by owner, as the series left it."""
    table = tables.series_memories
    ours = table.c.run_id == run_id, table.c.series == series
    rows = connection.execute(select(table.c.owner, table.c.document).where(*ours))
    return {owner: json.loads(zlib.decompress(document)) for owner, document in rows}


def store_memories(connection: Connection, run_id: int, batch: Batch) -> None:
    """Apply a batch's changes. Raises VBattleError if another run has changed a memory."""
    # In a fixed order, so that two runs that share memories do not deadlock.
    for owner, changes in sorted(batch.memories.items()):
        _claim(connection, storable(owner), batch.run, batch.memory_versions.get(owner))
        _apply_changes(connection, storable(owner), changes)
    rows = {
        f"the memory '{owner}' of series {batch.series}": {
            "run_id": run_id,
            "series": batch.series,
            "owner": storable(owner),
            "document": zlib.compress(json.dumps(memory).encode(), 1),
        }
        for owner, memory in batch.series_memories.items()
    }
    upsert_what_fits(connection, tables.series_memories, rows)


def _locked_owner(connection: Connection, owner: str) -> Row[Any]:
    insert_if_new(connection, _OWNERS, {"owner": owner, "version": 0})
    query = select(_OWNERS).where(_OWNERS.c.owner == owner).with_for_update()
    return connection.execute(query).one()


def _claim(connection: Connection, owner: str, run: str, version: int | None) -> None:
    """Make `run` the memory's writer, unless it has changed since the run found `version`."""
    row = _locked_owner(connection, owner)
    if row.writer != run and version not in (None, row.version):
        raise VBattleError(
            f"run {row.writer} has changed the memory '{owner}' since this run read it, and one "
            "run's changes would undo the other's. Play one after the other, or give each a "
            "`memory:` name of its own"
        )
    changes = {"version": row.version + 1, "writer": run}
    connection.execute(_OWNERS.update().where(_OWNERS.c.owner == owner), changes)


def _apply_changes(connection: Connection, owner: str, changes: dict[str, JsonValue]) -> None:
    memories, kept, deleted = tables.memories, [], []
    for key, value in changes.items():
        quoted = json.dumps(key)
        row = {"owner": owner, "key_hash": hashlib.sha256(quoted.encode()).hexdigest()}
        if value is None:
            deleted.append(row)
        else:
            kept.append({**row, "key": quoted, "value": json.dumps(stored_value(value))})
    upsert(connection, memories, kept)
    if deleted:
        ours = memories.c.owner == bindparam("owner"), memories.c.key_hash == bindparam("key_hash")
        connection.execute(memories.delete().where(*ours), deleted)
