"""The tables as they are today. A change here needs a migration, and a test checks that."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    DateTime,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    text,
)

from vbattle_recorder.packing import SLOTS, WORDS

BLOCK = 1000
"""No tally spans a multiple of this many battles."""

EVENT_COLUMNS = (
    *("tick", "kind", "actor", "target", "verb", "cell_column", "cell_row", "seen_by"),
    *(f"value{number}" for number in range(1, 9)),
)
"""An event's 16 integers. SQL reserves the words `column` and `row`."""

# JSON is kept as text because the servers' JSON types reorder keys and refuse NaN. On MySQL, the
# migrations make these LONGTEXT and LONGBLOB.
_TEXT = Text()
_BLOB = LargeBinary()
_NAME = String(100)
_HASH = String(64)

metadata = MetaData()


def mysql_collation(connection: Connection) -> str:
    """By default, these two servers take "Peña", "pena" and "pena " for one name."""
    is_mariadb = getattr(connection.dialect, "is_mariadb", False)
    return "utf8mb4_nopad_bin" if is_mariadb else "utf8mb4_0900_bin"


def _key(*names: str) -> list[Column[Any]]:
    return [Column(name, Integer, primary_key=True, autoincrement=False) for name in names]


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _setup_key(*names: str) -> list[Column[Any]]:
    """`setup` is a hash of the setup's document."""
    setup = Column("setup", BigInteger, primary_key=True, autoincrement=False)
    return [*_key("run_id"), setup, *_key(*names)]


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

# No foreign keys and no further index: each would be paid for on every row.
packed_battles = Table(
    "packed_battles",
    metadata,
    *_key("run_id", "series", "first"),
    *_required(Integer, "battles", "kept"),  # Bit i of `kept` is set if slot i has a replay.
    *(
        Column(f"{name}{slot}", BigInteger, nullable=False, server_default=text("0"))
        for name in WORDS
        for slot in range(SLOTS)
    ),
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

setups = Table("setups", metadata, *_setup_key(), *_required(_BLOB, "document"))

# These four hold the names that the views show.
setup_actors = Table(
    "setup_actors",
    metadata,
    *_setup_key("actor"),
    *_required(Integer, "side"),
    *_required(_TEXT, "faction", "name"),
)

setup_profiles = Table(
    "setup_profiles", metadata, *_setup_key("profile"), *_required(_NAME, "name")
)

setup_actions = Table(
    "setup_actions", metadata, *_setup_key("profile", "verb"), *_required(_NAME, "name")
)

setup_states = Table(
    "setup_states", metadata, *_setup_key("profile", "states"), *_required(_TEXT, "names")
)

replays = Table(
    "replays",
    metadata,
    *_key("run_id", "series", "number"),
    *_required(BigInteger, "setup"),
    *_required(Integer, "events"),
    *_required(_TEXT, "details", "notes"),
)

coded_events = Table(
    "coded_events",
    metadata,
    *_key("run_id", "series", "number", "position"),
    *_required(Integer, *EVENT_COLUMNS),
    sqlite_with_rowid=False,
)

coded_warriors = Table(
    "coded_warriors",
    metadata,
    *_key("run_id", "series", "number", "actor"),
    *_required(Integer, "profile", "result", "entered", "died"),
    *_required(BigInteger, "ticks_alive", "damage_dealt", "damage_taken", "healing", "kills"),
    *_required(Double, "total_reward"),
    sqlite_with_rowid=False,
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
