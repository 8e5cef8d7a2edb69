"""The tables that let an unfinished run resume: checkpoints, saved minds and found memory."""

import json
import zlib
from collections import defaultdict

from sqlalchemy import Connection, select

from vbattle_recorder import tables
from vbattle_recorder.inserts import upsert, upsert_what_fits
from vbattle_schemas.records.results import Batch, Checkpoint, Memories, Saved, gaps

_BATTLE_NUMBERS = (
    tables.batches.c.first,
    tables.packed_battles.c.first,
    tables.tallies.c.first,
    tables.scores.c.number,
    tables.replays.c.number,
    tables.coded_events.c.number,
    tables.coded_warriors.c.number,
    tables.faults.c.first,
)


def store_checkpoint(connection: Connection, run_id: int, batch: Batch) -> None:
    """Store the batch's checkpoint and the memory that its run started from, if it has them."""
    if batch.found is not None:
        row = {"run_id": run_id, "document": _compressed(json.dumps(batch.found))}
        upsert(connection, tables.found_memories, [row])
    if checkpoint := batch.checkpoint:
        key = {"run_id": run_id, "series": checkpoint.series, "first": checkpoint.first}
        document = checkpoint.model_dump_json(exclude={"saved"})
        upsert(connection, tables.checkpoints, [{**key, "document": document}])
        if checkpoint.saved:
            saved = _compressed(checkpoint.saved.model_dump_json())
            name = f"the save of series {checkpoint.series}'s minds, which speeds up --resume,"
            upsert_what_fits(connection, tables.saves, {name: {**key, "document": saved}})


def load_checkpoints(connection: Connection, run_id: int, battles: int) -> list[Checkpoint]:
    """A run's checkpoints, each with its saved minds unless its series is over."""
    saves = tables.saves
    checkpoints = _read_checkpoints(connection, run_id)
    query = select(saves.c.document).where(saves.c.run_id == run_id)
    for each in checkpoints:
        if each.stop < battles:
            own = query.where(saves.c.series == each.series, saves.c.first == each.first)
            if document := connection.scalar(own):
                each.saved = Saved.model_validate_json(zlib.decompress(document))
    return checkpoints


def load_found_memories(connection: Connection, run_id: int) -> Memories | None:
    """The memory that a run started from, if that was stored."""
    found = tables.found_memories
    document = connection.scalar(select(found.c.document).where(found.c.run_id == run_id))
    return json.loads(zlib.decompress(document)) if document else None


def drop_uncovered_batches(connection: Connection, run_id: int, battles: int) -> None:
    """Delete the batches that no checkpoint covers, since a resumed run plays them again."""
    by_series = defaultdict(list)
    for checkpoint in _read_checkpoints(connection, run_id):
        by_series[checkpoint.series].append(checkpoint)
    begun = select(tables.batches.c.series).where(tables.batches.c.run_id == run_id).distinct()
    for series in connection.scalars(begun).all():
        for first, stop, _ in gaps(by_series[series], battles):
            for number in _BATTLE_NUMBERS:
                table = tables.metadata.tables[number.table.name]
                ours = table.delete().where(table.c.run_id == run_id, table.c.series == series)
                connection.execute(ours.where(number >= first, number < stop))


def drop_checkpoints(connection: Connection, run_id: int) -> None:
    """Delete all that was kept for resuming a run."""
    for table in (tables.checkpoints, tables.saves, tables.found_memories):
        connection.execute(table.delete().where(table.c.run_id == run_id))


def _read_checkpoints(connection: Connection, run_id: int) -> list[Checkpoint]:
    table = tables.checkpoints
    query = select(table.c.document).where(table.c.run_id == run_id)
    documents = connection.scalars(query.order_by(table.c.series, table.c.first))
    return [Checkpoint.model_validate_json(document) for document in documents]


def _compressed(text: str) -> bytes:
    return zlib.compress(text.encode(), 1)
