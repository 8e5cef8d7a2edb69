"""Keeping users' text from being obeyed by a terminal or a spreadsheet."""

import csv
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

_FORMULA_SIGNS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """With escapes, such as \\x1b, in place of control codes."""
    return "".join(
        ascii(letter)[1:-1]
        if letter in _REORDERING or unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        else letter
        for letter in text
    )


def write_csv(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def _inert(cell: str) -> str:
    if not cell.isprintable():
        cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
