"""Inserts and upserts, in the quickest form that each kind of database has."""

import logging
import sqlite3
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Connection, Table
from sqlalchemy.dialects import mysql

from vbattle_schemas.errors import VBattleError
from vbattle_schemas.reading import printable

_log = logging.getLogger(__name__)

_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_COPY_TRAILER = b"\xff\xff"
_ROWS_PER_STATEMENT = (1024, 64, 8, 1)
"""Few sizes, so that SQLite parses each statement once."""
_SMALLEST_PACKET_LIMIT = 1 << 20
_LARGEST_ROW = 500 << 20  # Within what SQLite and PostgreSQL take.


def storable(text: str) -> str:
    """The text without NULs, which PostgreSQL refuses, or lone surrogates, which UTF-8 does."""
    return text.encode(errors="replace").decode().replace("\0", "\ufffd")


def insert_integers(connection: Connection, table: Table, rows: NDArray[np.int64]) -> None:
    """Insert rows that hold one integer for each of the table's columns."""
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "postgresql":
        _copy(driver, table, rows)
    elif connection.dialect.name == "sqlite":
        _insert_bound(driver, table, rows)
    else:
        _insert_literal(driver, table, rows)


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
        if problem := _too_large(connection, max(rows, key=_size)):
            raise VBattleError(f"a row of {table.name} cannot be stored: {problem}")
        statement = mysql.insert(table)
        statement = statement.on_duplicate_key_update(
            {name: statement.inserted[name] for name in values}
        )
    connection.execute(statement, rows)


def upsert_what_fits(
    connection: Connection, table: Table, rows: Mapping[str, dict[str, Any]]
) -> None:
    """Upsert rows that the results can do without, leaving out any that is too large.

    Each key of `rows` describes its row, for the warning.
    """
    fitting = []
    for name, row in rows.items():
        if problem := _too_large(connection, row):
            _log.warning("%s is not stored: %s", printable(name), problem)
        else:
            fitting.append(row)
    upsert(connection, table, fitting)


def insert_if_new(connection: Connection, table: Table, row: dict[str, Any]) -> None:
    """Insert a row unless one with its primary key exists."""
    statement: Any = table.insert().prefix_with("OR IGNORE", dialect="sqlite")
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table).on_conflict_do_nothing()
    elif connection.dialect.name == "mysql":
        # INSERT IGNORE would take a shared lock, on which two runs could deadlock.
        statement = mysql.insert(table).on_duplicate_key_update(
            {column.name: column for column in table.primary_key}
        )
    connection.execute(statement, row)


def _copy(driver: Any, table: Table, rows: NDArray[np.int64]) -> None:
    """Insert by PostgreSQL's binary COPY: a row is its field count, then sizes and values."""
    layout = [("fields", ">i2")]
    for column in table.columns:
        kind = ">i8" if isinstance(column.type, BigInteger) else ">i4"
        layout += [(f"size of {column.name}", ">i4"), (column.name, kind)]
    packed = np.empty(len(rows), layout)
    packed["fields"] = len(table.columns)
    for column, values in zip(table.columns, rows.T, strict=True):
        packed[f"size of {column.name}"] = packed[column.name].itemsize
        packed[column.name] = values
    with driver.cursor() as cursor, cursor.copy(f"COPY {table.name} FROM STDIN BINARY") as copy:
        copy.write(_COPY_HEADER + packed.tobytes() + _COPY_TRAILER)


def _insert_bound(driver: sqlite3.Connection, table: Table, rows: NDArray[np.int64]) -> None:
    """Insert many rows in each statement: executemany would wait for the GIL on every row."""
    width = rows.shape[1]
    most = driver.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // width
    for size in _ROWS_PER_STATEMENT:
        while size <= min(len(rows), most):
            driver.execute(_statement(table.name, width, size, "?"), rows[:size].ravel().tolist())
            rows = rows[size:]


def _insert_literal(driver: Any, table: Table, rows: NDArray[np.int64]) -> None:
    """Insert integers as literals, since PyMySQL's executemany spends its time on escaping."""
    with driver.cursor() as cursor:
        for size in _ROWS_PER_STATEMENT:
            while size <= len(rows):
                template = _statement(table.name, rows.shape[1], size, "%d")
                cursor.execute(template % tuple(rows[:size].ravel().tolist()))
                rows = rows[size:]


@cache
def _statement(table: str, width: int, rows: int, placeholder: str) -> str:
    row = f"({','.join([placeholder] * width)})"
    return f"INSERT INTO {table} VALUES {','.join([row] * rows)}"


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
