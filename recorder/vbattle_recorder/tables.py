"""The tables as they are today. A change here needs a migration, and a test checks that."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)
from sqlalchemy.dialects.mysql import LONGBLOB, LONGTEXT

BLOCK = 1000
"""No tally spans a multiple of this many battles."""

# JSON is kept as text because the servers' JSON types reorder keys and refuse NaN.
_TEXT = Text().with_variant(LONGTEXT(), "mysql")
_BLOB = LargeBinary().with_variant(LONGBLOB(), "mysql")
_NAME = String(100)
_HASH = String(64)

metadata = MetaData()


def _key(*names: str) -> list[Column[Any]]:
    return [Column(name, Integer, primary_key=True, autoincrement=False) for name in names]


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", _NAME, nullable=False, unique=True),
    *_required(_NAME, "name", "status"),
    *_required(DateTime, "started"),
    *_required(Integer, "sitting"),
    *_required(_TEXT, "document"),
)

batches = Table(
    "batches", metadata, *_key("run_id", "series", "first"), *_required(Integer, "battles")
)

lineups = Table(
    "lineups", metadata, *_key("run_id", "lineup", "side"), *_required(_NAME, "faction")
)

# No foreign keys and no further index: each would be paid for on every battle.
battles = Table(
    "battles",
    metadata,
    *_key("run_id", "series", "number"),
    *_required(Integer, "lineup", "winners", "losers", "reason", "ticks"),
    *_required(BigInteger, "decisions", "faults", "digest"),
    sqlite_with_rowid=False,
)

tallies = Table(
    "tallies",
    metadata,
    *_key("run_id", "series", "first", "lineup", "winners", "losers"),
    *_required(Integer, "battles"),
    sqlite_with_rowid=False,
)

# Only the rounds of matches have these.
scores = Table(
    "scores",
    metadata,
    *_key("run_id", "series", "number", "side"),
    *_required(BigInteger, "damage"),
    *_required(Integer, "score"),
    sqlite_with_rowid=False,
)

setups = Table(
    "setups", metadata, Column("hash", _HASH, primary_key=True), *_required(_BLOB, "document")
)

replays = Table(
    "replays",
    metadata,
    *_key("run_id", "series", "number"),
    *_required(_HASH, "setup"),
    *_required(_TEXT, "details"),
    *_required(_BLOB, "events"),
)

faults = Table(
    "faults",
    metadata,
    *_key("run_id", "series", "first", "place"),
    *_required(_NAME, "faction", "kind"),
    *_required(BigInteger, "count"),
    *_required(Integer, "battle", "tick"),
    *_required(_TEXT, "message"),
)

learned = Table(
    "learned",
    metadata,
    *_key("run_id", "series"),
    Column("faction", _NAME, primary_key=True),
    Column("path", String(500), primary_key=True),
    *_required(_TEXT, "parameters"),
)

# These three hold what it takes to resume a run, and are cleared when it finishes.
checkpoints = Table(
    "checkpoints", metadata, *_key("run_id", "series", "first"), *_required(_TEXT, "document")
)

saves = Table("saves", metadata, *_key("run_id", "series", "first"), *_required(_BLOB, "document"))

found_memories = Table("found_memories", metadata, *_key("run_id"), *_required(_BLOB, "document"))

memories = Table(
    "memories",
    metadata,
    Column("owner", String(500), primary_key=True),
    Column("key_hash", _HASH, primary_key=True),
    *_required(_TEXT, "key", "value"),
)

memory_owners = Table(
    "memory_owners",
    metadata,
    Column("owner", String(500), primary_key=True),
    Column("home", _TEXT),
    *_required(BigInteger, "version"),
    Column("writer", _NAME),
)

series_memories = Table(
    "series_memories",
    metadata,
    *_key("run_id", "series"),
    Column("owner", String(500), primary_key=True),
    *_required(_BLOB, "document"),
)
