"""Upserts of rows that hold text, in the form that each kind of database has."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table

from vbattle_schemas.errors import VBattleError
from vbattle_schemas.reading import printable

_log = logging.getLogger(__name__)

_SMALLEST_PACKET_LIMIT = 1 << 20
_LARGEST_ROW = 500 << 20  # Within what SQLite and PostgreSQL take.


def storable(text: str) -> str:
    """The text without NULs, which PostgreSQL refuses, or lone surrogates, which UTF-8 does."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def upsert(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert rows, in place of any that have the same primary key."""
    if not rows:
        return
    values = [column.name for column in table.columns if not column.primary_key]
    statement: Any
    if connection.dialect.name == "sqlite":
        statement = table.insert().prefix_with("OR REPLACE")
    elif connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table)
        statement = statement.on_conflict_do_update(
            constraint=table.primary_key, set_={name: statement.excluded[name] for name in values}
        )
    else:
        from sqlalchemy.dialects import mysql

        if problem := _too_large(connection, max(rows, key=_size)):
            raise VBattleError(f"a row of {table.name} cannot be stored: {problem}")
        statement = mysql.insert(table)
        statement = statement.on_duplicate_key_update(
            {name: statement.inserted[name] for name in values}
        )
    connection.execute(statement, rows)


def insert_tuples(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    """Insert many new rows of short values, without SQLAlchemy's work on each."""
    if rows:
        marks = ["?" if connection.dialect.name == "sqlite" else "%s"] * len(table.columns)
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({','.join(marks)})", rows)


def upsert_what_fits(
    connection: Connection, table: Table, rows: Mapping[str, dict[str, Any]]
) -> list[str]:
    """Upsert rows that the results can do without, leaving out any that is too large.

    Each key of `rows` describes its row, for the warning. Returns the keys of those stored.
    """
    fitting = []
    for name, row in rows.items():
        if problem := _too_large(connection, row):
            _log.warning("%s is not stored: %s", printable(name), problem)
        else:
            fitting.append(name)
    upsert(connection, table, [rows[name] for name in fitting])
    return fitting


def insert_if_new(connection: Connection, table: Table, row: dict[str, Any]) -> None:
    """Insert a row unless one with its primary key exists."""
    statement: Any = table.insert().prefix_with("OR IGNORE", dialect="sqlite")
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table).on_conflict_do_nothing()
    elif connection.dialect.name == "mysql":
        from sqlalchemy.dialects import mysql

        # INSERT IGNORE would take a shared lock, on which two runs could deadlock.
        statement = mysql.insert(table).on_duplicate_key_update(
            {column.name: column for column in table.primary_key}
        )
    connection.execute(statement, row)


def _size(row: dict[str, Any]) -> int:
    return sum(len(value) for value in row.values() if isinstance(value, str | bytes))


def _too_large(connection: Connection, row: dict[str, Any]) -> str | None:
    """Why the row cannot be stored, if so.

    MySQL hangs up on such a row, which would look like an endless outage.
    """
    if _size(row) > _LARGEST_ROW:
        return f"it is over the limit of {_LARGEST_ROW >> 20} MiB"
    needed = 2 * _size(row) + 4096  # Escaping can double a value.
    if connection.dialect.name == "mysql" and needed > _SMALLEST_PACKET_LIMIT:
        limit = connection.exec_driver_sql("SELECT @@max_allowed_packet").scalar_one()
        if needed > limit:
            return (
                "it is too large for the database server: "
                f"raise its max_allowed_packet from {limit} to at least {needed}"
            )
    return None
