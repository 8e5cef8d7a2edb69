"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import LONGBLOB, LONGTEXT

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(LONGTEXT(), "mysql")
BLOB = sa.LargeBinary().with_variant(LONGBLOB(), "mysql")
NAME = sa.String(100)
HASH = sa.String(64)


def upgrade() -> None:
    create(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", NAME, nullable=False, unique=True),
        *required(NAME, "name", "status"),
        *required(sa.DateTime, "started"),
        *required(sa.Integer, "sitting"),
        *required(TEXT, "document"),
    )
    create("batches", *key("run_id", "series", "first"), *required(sa.Integer, "battles"))
    create("lineups", *key("run_id", "lineup", "side"), *required(NAME, "faction"))
    create(
        "battles",
        *key("run_id", "series", "number"),
        *required(sa.Integer, "lineup", "winners", "losers", "reason", "ticks"),
        *required(sa.BigInteger, "decisions", "faults", "digest"),
        sqlite_with_rowid=False,
    )
    create(
        "tallies",
        *key("run_id", "series", "first", "lineup", "winners", "losers"),
        *required(sa.Integer, "battles"),
        sqlite_with_rowid=False,
    )
    create(
        "scores",
        *key("run_id", "series", "number", "side"),
        *required(sa.BigInteger, "damage"),
        *required(sa.Integer, "score"),
        sqlite_with_rowid=False,
    )
    create("setups", *key("hash", kind=HASH), *required(BLOB, "document"))
    create(
        "replays",
        *key("run_id", "series", "number"),
        *required(HASH, "setup"),
        *required(TEXT, "details"),
        *required(BLOB, "events"),
    )
    create(
        "faults",
        *key("run_id", "series", "first", "place"),
        *required(NAME, "faction", "kind"),
        *required(sa.BigInteger, "count"),
        *required(sa.Integer, "battle", "tick"),
        *required(TEXT, "message"),
    )
    create(
        "learned",
        *key("run_id", "series"),
        *key("faction", kind=NAME),
        *key("path", kind=sa.String(500)),
        *required(TEXT, "parameters"),
    )
    create("checkpoints", *key("run_id", "series", "first"), *required(TEXT, "document"))
    create("saves", *key("run_id", "series", "first"), *required(BLOB, "document"))
    create("found_memories", *key("run_id"), *required(BLOB, "document"))
    create(
        "memories",
        *key("owner", kind=sa.String(500)),
        *key("key_hash", kind=HASH),
        *required(TEXT, "key", "value"),
    )


def create(name: str, *columns: sa.Column[Any], **options: Any) -> None:
    # By default these two servers take "Peña", "pena" and "pena " for one name.
    is_mariadb = getattr(op.get_bind().dialect, "is_mariadb", False)
    op.create_table(
        name,
        *columns,
        if_not_exists=True,  # MySQL cannot roll back a migration that was interrupted.
        mysql_engine="InnoDB",
        mysql_charset="utf8mb4",
        mysql_collate="utf8mb4_nopad_bin" if is_mariadb else "utf8mb4_0900_bin",
        **options,
    )


def key(*names: str, kind: Any = sa.Integer) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, primary_key=True, autoincrement=False) for name in names]


def required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]
