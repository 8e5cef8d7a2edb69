"""Reads the people in a roster: CSV, as any spreadsheet saves it."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable, read_text
from vbattle_schemas.reading.text_file import MEGABYTE

log = logging.getLogger(__name__)

MOST_ENTRANTS = 1000
LONGEST_NAME = 100

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"  # `read_text` refuses a file that has one.
_ROWS_ABOVE_HEADINGS = 20
_SNIFFED_LINE = 1000
_WHOLE = ("fullname", "name", "names", "studentname", "entrant")
_GIVEN = ("firstname", "givenname", "forename")
_FAMILY = ("lastname", "familyname", "surname", "name")
_ID = ("studentid", "studentnumber", "idnumber", "sisuserid", "id", "username")
_EMAIL = ("email", "emailaddress", "mail")
_JOINERS = "\u200c\u200d"  # Some scripts spell with them.

Row = tuple[int, list[str]]
"""The line on which it starts, and its cells."""


class Contact(NamedTuple):
    """What ties an entrant to the organiser's other records."""

    student_id: str | None = None
    email: str | None = None


def read_roster(path: Path, column: str | None = None) -> dict[str, Contact]:
    """Distinct names, in order. A repeated row counts once, and namesakes get a number."""
    file = printable(str(path))
    text = re.sub(r"(?m)^```.*", "", read_text(path, MEGABYTE))  # Pasted from Markdown.
    delimiter, (start, headings), columns = _find_headings(text, file, column)
    contact_columns = [_first_column(headings, *spellings) for spellings in (_ID, _EMAIL)]
    people: dict[str, Contact] = {}
    taken: set[str] = set()
    seen: dict[tuple[str, ...], int] = {}
    for line, cells in _rows(text, delimiter, file):
        if line <= start or not cells or cells == headings:
            continue
        place = f"{file}:{line}"
        if len(cells) > len(headings):
            raise InputError(
                f"{place}: there are more cells than headings. "
                f'Put "quotes" round any text that holds a {delimiter!r}.'
            )
        name = checked_name(_joined(cells, columns), place)
        if (first := seen.setdefault(tuple(map(str.casefold, cells)), line)) != line:
            log.warning("%s: repeats line %d, so %s is entered once", place, first, name)
            continue
        numbered = (name if n == 1 else f"{name} ({n})" for n in count(1))
        distinct = next(each for each in numbered if each.casefold() not in taken)
        if distinct != name:
            log.warning("%s: there is already a %s, so this is %s", place, name, distinct)
        taken.add(distinct.casefold())
        people[distinct] = Contact(*(_joined(cells, each) or None for each in contact_columns))
        if len(people) > MOST_ENTRANTS:
            raise InputError(f"{place}: a contest takes at most {MOST_ENTRANTS} entrants.")
    if not people:
        raise InputError(f"{file}:{start}: there are no names below the headings.")
    return people


def checked_name(text: str, place: str) -> str:
    name = tidy(text)
    if not name.strip(_JOINERS):
        raise InputError(f"{place}: the name is empty.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"{place}: the name is longer than {LONGEST_NAME} characters.")
    return name


def tidy(text: str) -> str:
    """With single spaces, composed accents, and no control codes or invisible marks."""
    kept = (
        c
        for c in text
        if c.isspace() or c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _rows(text: str, delimiter: str, file: str) -> Iterator[Row]:
    """Without their trailing empty cells."""
    # Strict reading would refuse a space after a closing quote, so a last line is added
    # instead: it is lost only inside a quote that never closes.
    lines = io.StringIO(f"{text}\n{_NO_DELIMITER}\n")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if any(_NO_DELIMITER in cell and "\n" in cell for cell in raw):
                raise csv.Error("a quote is never closed")
            cells = [tidy(cell) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}:{line}: {error}.") from None


def _find_headings(text: str, file: str, column: str | None) -> tuple[str, Row, list[int]]:
    """The delimiter, the row of headings, and the columns that make up a name."""
    lines = text.split("\n")
    filled = (at for at, line in enumerate(lines) if line.strip(_DELIMITERS + " "))
    for at in islice(filled, _ROWS_ABOVE_HEADINGS):
        with suppress(csv.Error, InputError):  # A title above the headings need not be CSV.
            delimiter = _delimiter(lines[at:])
            _, cells = next(_rows(lines[at], delimiter, file))
            if columns := _name_columns(cells, column):
                return delimiter, (at + 1, cells), columns
    wanted = f"headed {printable(column)!r}" if column else "headed 'name'"
    raise InputError(
        f"{file}: there is no column {wanted}. "
        "Add a first row of headings, or choose one with --column HEADING."
    )


def _delimiter(lines: list[str]) -> str:
    """It is in the first line. Under a lone heading there is none, so "Lee, Ann" stays whole."""
    present = "".join(each for each in _DELIMITERS if each in lines[0])
    if len(present) < 2:
        return present or _NO_DELIMITER
    sample = "\n".join(line[:_SNIFFED_LINE] for line in lines[:_ROWS_ABOVE_HEADINGS])
    return csv.Sniffer().sniff(sample, present).delimiter


def _name_columns(headings: list[str], column: str | None) -> list[int]:
    first = partial(_first_column, headings)
    if column:
        return first(_key(column))
    given, family = first(*_GIVEN), first(*_FAMILY)
    if given and family and not first("fullname"):
        return given + family
    if first("surname", "lastname") and first("name") and not first("fullname"):
        return first("name") + first("surname", "lastname")
    return first(*_WHOLE)


def _first_column(headings: list[str], *spellings: str) -> list[int]:
    keys = [_key(heading) for heading in headings]
    return [keys.index(each) for each in spellings if each in keys][:1]


def _joined(cells: list[str], columns: list[int]) -> str:
    return " ".join(cells[i] for i in columns if i < len(cells))


def _key(heading: str) -> str:
    return re.sub(r"[ _:*#-]", "", tidy(heading).casefold())
