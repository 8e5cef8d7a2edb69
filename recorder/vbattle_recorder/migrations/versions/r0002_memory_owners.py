"""Whose each memory is, who last changed it, and what each series left of it."""

import sqlalchemy as sa

from vbattle_recorder.migrations.versions.r0001_first_tables import (
    BLOB,
    NAME,
    TEXT,
    create,
    key,
    required,
)

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    create(
        "memory_owners",
        sa.Column("owner", sa.String(500), primary_key=True),
        sa.Column("home", TEXT),
        *required(sa.BigInteger, "version"),
        sa.Column("writer", NAME),
    )
    create(
        "series_memories",
        *key("run_id", "series"),
        sa.Column("owner", sa.String(500), primary_key=True),
        *required(BLOB, "document"),
    )
