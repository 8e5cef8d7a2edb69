"""A CSV writer that keeps a spreadsheet from running users' text as a formula."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from vbattle_schemas.reading import printable

_FORMULA_SIGNS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def write_csv(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write a table, with an apostrophe before any text that looks like a formula."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def _inert(cell: str) -> str:
    if not cell.isprintable():
        cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
