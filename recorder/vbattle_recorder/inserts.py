"""Inserts and upserts of rows that hold text, in the form that each kind of database has."""

import logging
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

from vbattle_recorder.connection import Connection
from vbattle_recorder.tables import Table
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.reading import printable

_log = logging.getLogger(__name__)

_MOST_PARAMETERS = 256
_SMALLEST_PACKET_LIMIT = 1 << 20
_LARGEST_ROW = 500 << 20  # Within what SQLite and PostgreSQL take.


def storable(text: str) -> str:
    """The text without NULs, which PostgreSQL refuses, or lone surrogates, which UTF-8 does."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def insert(
    connection: Connection, table: Table, rows: Sequence[dict[str, Any]], on_conflict: str = ""
) -> None:
    """Insert rows, which all have the same columns."""
    if rows:
        names = list(rows[0])
        values = [[row[name] for name in names] for row in rows]
        insert_values(connection, table, names, values, on_conflict)


def insert_values(
    connection: Connection,
    table: Table,
    names: Collection[str],
    rows: Sequence[Sequence[object]],
    on_conflict: str = "",
) -> None:
    """Insert rows, each of which has the values of these columns."""
    head = f"INSERT INTO {table} ({', '.join(map(connection.quoted, names))}) VALUES"
    marks = f"({', '.join('?' * len(names))})"
    # The servers' drivers join rows themselves. SQLite's would wait for the GIL on each.
    size = _MOST_PARAMETERS // len(names)
    joined = len(rows) - len(rows) % size if connection.dialect == "sqlite" else 0
    groups = [list(chain(*rows[first : first + size])) for first in range(0, joined, size)]
    connection.execute_many(f"{head} {', '.join([marks] * size)} {on_conflict}", groups)
    connection.execute_many(f"{head} {marks} {on_conflict}", rows[joined:])


def upsert(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert rows, in place of any that have the same primary key."""
    names = list(map(connection.quoted, table.values))
    if connection.dialect == "mysql":
        if rows and (problem := _too_large(connection, max(rows, key=_size))):
            raise VBattleError(f"a row of {table} cannot be stored: {problem}")
        changes = ", ".join(f"{name} = VALUES({name})" for name in names)
        on_conflict = f"ON DUPLICATE KEY UPDATE {changes}"
    else:
        changes = ", ".join(f"{name} = excluded.{name}" for name in names)
        on_conflict = f"ON CONFLICT ({', '.join(table.key)}) DO UPDATE SET {changes}"
    insert(connection, table, rows, on_conflict)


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
    on_conflict = "ON CONFLICT DO NOTHING"
    if connection.dialect == "mysql":
        # INSERT IGNORE would take a shared lock, on which two runs could deadlock.
        on_conflict = "ON DUPLICATE KEY UPDATE {0} = {0}".format(*table.key)
    insert(connection, table, [row], on_conflict)


def _size(row: dict[str, Any]) -> int:
    return sum(len(value) for value in row.values() if isinstance(value, (str, bytes)))


def _too_large(connection: Connection, row: dict[str, Any]) -> str | None:
    """Why the row cannot be stored, if so.

    MySQL hangs up on such a row, which would look like an endless outage.
    """
    size = _size(row)
    if size > _LARGEST_ROW:
        return f"it is over the limit of {_LARGEST_ROW >> 20} MiB"
    needed = 2 * size + 4096  # Escaping can double a value.
    if connection.dialect == "mysql" and needed > _SMALLEST_PACKET_LIMIT:
        limit = connection.value("SELECT @@max_allowed_packet")
        if needed > limit:
            return (
                "it is too large for the database server: "
                f"raise its max_allowed_packet from {limit} to at least {needed}"
            )
    return None
