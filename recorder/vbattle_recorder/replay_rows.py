"""Replays as rows of the `replays` and `setups` tables."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, select

from vbattle_recorder.compression import inflate
from vbattle_recorder.inserts import upsert, upsert_what_fits
from vbattle_recorder.tables import replays, setups
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.codes import EVENT_WIDTH
from vbattle_schemas.errors import InputError
from vbattle_schemas.records.results import Note, Replay

MAX_BYTES = 1 << 30


def store_replays(connection: Connection, run_id: int, kept: Sequence[Replay]) -> None:
    """Store replays, and each distinct setup once. One that is too large is left out."""
    hashes = _store_setups(connection, kept)
    rows = {
        f"the replay of battle {replay.series}:{replay.number}": {
            "run_id": run_id,
            "series": replay.series,
            "number": replay.number,
            "setup": hashes[id(replay.setup)],
            "details": _details(replay),
            # Column by column, like values stand together and compress better.
            "events": zlib.compress(replay.events.astype("<i4", copy=False).tobytes("F"), 1),
        }
        for replay in kept
    }
    upsert_what_fits(connection, replays, rows)


def load_replay(
    connection: Connection, run: str, run_id: int, series: int, number: int
) -> Replay | None:
    """A battle's replay, or None if it was not kept. Raises InputError if it is damaged."""
    row = connection.execute(
        select(replays.c.details, replays.c.events, setups.c.document)
        .join_from(replays, setups, replays.c.setup == setups.c.hash)
        .where(replays.c.run_id == run_id, replays.c.series == series, replays.c.number == number)
    ).first()
    if row is None:
        return None
    try:
        details: dict[str, Any] = json.loads(row.details)
        details["notes"] = [Note.model_validate(note) for note in details["notes"]]
        setup = Setup.model_validate_json(inflate(row.document, MAX_BYTES))
        columns = np.frombuffer(inflate(row.events, MAX_BYTES), "<i4").reshape(EVENT_WIDTH, -1)
    except ValueError as error:
        raise InputError(f"cannot read battle {series}:{number} of run {run}: {error}") from error
    events = np.array(columns.T, np.int32, order="C")
    return Replay(run=run, series=series, number=number, setup=setup, events=events, **details)


def _details(replay: Replay) -> str:
    details = {name: getattr(replay, name) for name in ("dice", "seed", "rules_version", "minds")}
    notes = [note.model_dump(exclude_defaults=True) for note in replay.notes]
    return json.dumps(details | {"notes": notes}, separators=(",", ":"))


def _store_setups(connection: Connection, kept: Sequence[Replay]) -> dict[int, str]:
    """Store the setups that are new, and return every setup's hash by its `id`."""
    hashes, documents = {}, {}
    for identity, setup in {id(replay.setup): replay.setup for replay in kept}.items():
        document = setup.model_dump_json().encode()
        hashes[identity] = digest = hashlib.sha256(document).hexdigest()
        documents[digest] = document
    new = [
        {"hash": digest, "document": zlib.compress(document, 1)}
        for digest, document in sorted(documents.items())
        if connection.scalar(select(setups.c.hash).where(setups.c.hash == digest)) is None
    ]
    upsert(connection, setups, new)
    return hashes
