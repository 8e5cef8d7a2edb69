"""Writing and reading many rows of numbers as arrays, in the quickest way that a database has."""

import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Connection, Double, Select, Table, Text, cast, func, select

from vbattle_schemas.errors import VBattleError

Values = NDArray[Any] | int
"""A column's value in each row, or one value for every row."""

MOST_ROWS = 1 << 16
"""The most that one query should read: MySQL limits the length of what it returns."""

_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_COPY_TRAILER = b"\xff\xff"
_COPY_TYPES: dict[type, str] = {BigInteger: ">i8", Double: ">f8"}
_ROWS_PER_STATEMENT = (1024, 64, 8, 1)
"""Few sizes, so that SQLite parses each statement once."""
_ROWS_PER_PACKET = 4096
_PARENTHESES = bytes.maketrans(b"[]", b"()")


def insert_arrays(connection: Connection, table: Table, columns: Sequence[Values]) -> None:
    """Insert rows, given the values of each of the table's columns. One must be an array."""
    driver: Any = connection.connection.driver_connection
    size = next(len(values) for values in columns if isinstance(values, np.ndarray))
    if size and connection.dialect.name == "postgresql":
        _copy(driver, table, columns, size)
    elif size and connection.dialect.name == "sqlite":
        _insert_bound(driver, table, columns)
    elif size:
        _insert_literal(driver, table, columns)


def read_arrays(connection: Connection, query: Select[Any]) -> NDArray[np.int64]:
    """Each column of a query that gives only integers. The rows are in no particular order.

    The database joins each column into one text, as a driver would make an object of each value.
    """
    columns = query.subquery().columns
    if connection.dialect.name == "postgresql":
        joined = [func.string_agg(cast(column, Text), ",") for column in columns]
    else:
        joined = [func.group_concat(column) for column in columns]
    size, *texts = connection.execute(select(func.count(), *joined)).one()
    arrays = [np.fromstring(text or "", np.int64, sep=",") for text in texts]
    if any(len(array) != size for array in arrays):
        raise VBattleError("the database cut an answer short: raise its group_concat_max_len")
    return np.array(arrays)


def _copy(driver: Any, table: Table, columns: Sequence[Values], size: int) -> None:
    """Insert by PostgreSQL's binary COPY: a row is its field count, then sizes and values."""
    layout = [("fields", ">i2")]
    for column in table.columns:
        kind = _COPY_TYPES.get(type(column.type), ">i4")
        layout += [(f"size of {column.name}", ">i4"), (column.name, kind)]
    blank = np.zeros(1, layout)
    blank["fields"] = len(table.columns)
    for column in table.columns:
        blank[f"size of {column.name}"] = blank[column.name].itemsize
    packed = np.frombuffer(bytearray(blank.tobytes()) * size, layout)
    for column, values in zip(table.columns, columns, strict=True):
        packed[column.name] = values
    with driver.cursor() as cursor, cursor.copy(f"COPY {table.name} FROM STDIN BINARY") as copy:
        for part in (_COPY_HEADER, packed.view(np.uint8).data, _COPY_TRAILER):
            copy.write(part)


def _insert_bound(driver: sqlite3.Connection, table: Table, columns: Sequence[Values]) -> None:
    """Insert many rows in each statement: executemany would wait for the GIL on every row."""
    is_zero = tuple(not isinstance(values, np.ndarray) and values == 0 for values in columns)
    rows = _stacked([values for values, zero in zip(columns, is_zero, strict=True) if not zero])
    most = driver.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // len(columns)
    for size in _ROWS_PER_STATEMENT:
        while size <= min(len(rows), most):
            driver.execute(_statement(table.name, is_zero, size), rows[:size].ravel().tolist())
            rows = rows[size:]


@lru_cache
def _statement(table: str, is_zero: tuple[bool, ...], rows: int) -> str:
    """OR FAIL spares SQLite a journal for each statement. The transaction is undone anyway."""
    row = f"({','.join('0' if zero else '?' for zero in is_zero)})"
    return f"INSERT OR FAIL INTO {table} VALUES {','.join([row] * rows)}"


def _stacked(columns: Sequence[Values]) -> NDArray[Any]:
    return np.stack(np.broadcast_arrays(*columns)).T


def _insert_literal(driver: Any, table: Table, columns: Sequence[Values]) -> None:
    """Insert numbers as literals, since PyMySQL's executemany spends its time on escaping."""
    rows = _stacked(columns)
    with driver.cursor() as cursor:
        for first in range(0, len(rows), _ROWS_PER_PACKET):
            some = np.ascontiguousarray(rows[first : first + _ROWS_PER_PACKET])
            lists = orjson.dumps(some, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
            values = lists.translate(_PARENTHESES).decode()
            cursor.execute(f"INSERT INTO {table.name} VALUES {values}")
