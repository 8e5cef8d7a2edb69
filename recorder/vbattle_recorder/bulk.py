"""Writing and reading many rows of numbers as arrays, in the quickest way that a database has."""

import sqlite3
from array import array
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from vbattle_recorder.connection import Connection
from vbattle_recorder.integer_text import parse_integers
from vbattle_recorder.tables import Table
from vbattle_schemas.errors import VBattleError

Values = NDArray[Any] | int
"""A column's value in each row, or one value for every row."""

MOST_ROWS = 1 << 16
"""The most that one query should read: MySQL limits the length of what it returns."""

_COPY_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_COPY_TRAILER = b"\xff\xff"
_COPY_TYPES = {"INTEGER": ">i4", "BIGINT": ">i8", "DOUBLE": ">f8"}
_ROWS_PER_STATEMENT = (128, 16, 4, 1)
"""Few sizes, so that SQLite parses each statement once."""
_MANY_ROWS = 2048  # Enough to repay the parsing of other statements.
_ROWS_PER_PACKET = 1024
_PARENTHESES = bytes.maketrans(b"[]", b"()")


def insert_arrays(connection: Connection, table: Table, columns: Sequence[Values | None]) -> None:
    """Insert rows, given the values of each of the table's columns, or None for its default.

    At least one must be an array.
    """
    given = {
        name: values
        for name, values in zip(table.columns, columns, strict=True)
        if values is not None
    }
    arrays = np.broadcast_arrays(*given.values())
    if not len(arrays[0]):
        return
    driver, target = connection.driver, f"{table} ({','.join(given)})"
    if connection.dialect == "postgresql":
        kinds = [_COPY_TYPES[table.columns[name].split()[0]] for name in given]
        _copy(driver, target, arrays, kinds)
    elif connection.dialect == "sqlite":
        _insert_bound(driver, target, np.stack(arrays))
    else:
        _insert_literal(driver, target, np.stack(arrays).T)


def read_arrays(
    connection: Connection, columns: Sequence[str], source: str, likely: Mapping[str, int] = {}
) -> NDArray[np.int64]:
    """Each of these integer columns of `SELECT … FROM source`. The rows are in no particular order.

    The database joins each column into one text, as a driver would make an object of each value.
    `likely` gives for some columns the value that every row is expected to have. Checking that is
    quicker than writing them out, but if it is wrong, all is read again.
    """
    names = {column: f"c{index}" for index, column in enumerate(columns)}
    written = [column for column in columns if column not in likely]
    joined = (
        "string_agg({}::text, ',')" if connection.dialect == "postgresql" else "group_concat({})"
    )
    differs = " OR ".join(f"{names[column]} != {value:d}" for column, value in likely.items())
    totals = [
        "count(*)",
        # From last to first, so that SQLite parses a row's header once.
        *(joined.format(names[column]) for column in reversed(written)),
        f"count(CASE WHEN {differs} THEN 1 END)" if likely else "0",
    ]
    selected = ", ".join(f"{column} AS {name}" for column, name in names.items())
    [(size, *texts, unlikely)] = connection.rows(
        f"SELECT {', '.join(totals)} FROM (SELECT {selected} FROM {source}) t"
    )
    if unlikely:
        return read_arrays(connection, columns, source)
    arrays = np.empty((len(columns), size), np.int64)
    for column, values in zip(columns, arrays, strict=True):
        if column in likely:
            values.fill(likely[column])
        elif not parse_integers(_encoded(texts.pop()), values):
            raise VBattleError(
                "the database holds something else where an integer belongs, or it cut an answer "
                "short: if it is MySQL, raise its group_concat_max_len"
            )
    return arrays


def _encoded(text: str | bytes | None) -> bytes:
    return text.encode() if isinstance(text, str) else text or b""


def _copy(driver: Any, target: str, arrays: Sequence[NDArray[Any]], kinds: list[str]) -> None:
    """Insert by PostgreSQL's binary COPY: a row is its field count, then sizes and values."""
    layout = [("fields", ">i2")]
    for index, kind in enumerate(kinds):
        layout += [(f"size {index}", ">i4"), (f"value {index}", kind)]
    sizes = [number for kind in kinds for number in (np.dtype(kind).itemsize, 0)]
    blank = np.array([(len(kinds), *sizes)], layout).tobytes()
    packed = np.frombuffer(bytearray(blank) * len(arrays[0]), layout)
    for index, values in enumerate(arrays):
        packed[f"value {index}"] = values
    with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN BINARY") as copy:
        for part in (_COPY_HEADER, packed.view(np.uint8).data, _COPY_TRAILER):
            copy.write(part)


def _insert_bound(driver: sqlite3.Connection, target: str, columns: NDArray[Any]) -> None:
    """Insert many rows in each statement: executemany would wait for the GIL on every row.

    Binding values is most of the cost, so an integer that all of many rows share is written out.
    """
    terms = ["?"] * len(columns)
    if columns.shape[1] >= _MANY_ROWS and columns.dtype.kind == "i":
        varies = (columns != columns[:, :1]).any(axis=1)
        terms = np.where(varies, "?", columns[:, 0].astype(str)).tolist()
        columns = columns[varies]
    width, left = columns.shape
    values = array(columns.dtype.char, columns.T.tobytes())  # Quicker to bind from than a list.
    most = driver.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // len(terms)
    for size in _ROWS_PER_STATEMENT:
        while size <= min(left, most):
            first = len(values) - left * width
            statement = _statement(target, ",".join(terms), size)
            driver.execute(statement, values[first : first + size * width])
            left -= size


@lru_cache
def _statement(target: str, terms: str, rows: int) -> str:
    """OR FAIL spares SQLite a journal for each statement. The transaction is undone anyway."""
    return f"INSERT OR FAIL INTO {target} VALUES {','.join([f'({terms})'] * rows)}"


def _insert_literal(driver: Any, target: str, rows: NDArray[Any]) -> None:
    """Insert numbers as literals, since PyMySQL's executemany spends its time on escaping."""
    with driver.cursor() as cursor:
        for first in range(0, len(rows), _ROWS_PER_PACKET):
            some = np.ascontiguousarray(rows[first : first + _ROWS_PER_PACKET])
            lists = orjson.dumps(some, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
            cursor.execute(f"INSERT INTO {target} VALUES {lists.translate(_PARENTHESES).decode()}")
