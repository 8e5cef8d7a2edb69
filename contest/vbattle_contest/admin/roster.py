"""The reader of a roster: a CSV file of people, as any spreadsheet saves it."""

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
# The spellings of each heading, as `_key` gives them.
_FULL_NAME = ("fullname", "name", "names", "studentname", "entrant")
_GIVEN_NAME = ("firstname", "givenname", "forename")
_FAMILY_NAME = ("lastname", "familyname", "surname", "name")
_ID = ("studentid", "studentnumber", "idnumber", "sisuserid", "id", "username")
_EMAIL = ("email", "emailaddress", "mail")
_JOINERS = "\u200c\u200d"  # Some scripts spell with them.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # In text that was copied from a terminal.
_MARKDOWN_FENCE = re.compile(r"^```.*", re.MULTILINE)

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and the row's cells."""


class Contact(NamedTuple):
    """The details that tie an entrant to the organiser's other records."""

    student_id: str | None = None
    email: str | None = None


def read_roster(path: Path, column: str | None = None) -> dict[str, Contact]:
    """Return each person's contact details under a distinct name, in the roster's order.

    `column` is the heading of the names, if that is not a usual one. A repeated row counts once,
    and namesakes get a number. Raises InputError, with the file and line of the problem.
    """
    file = printable(str(path))
    text = _MARKDOWN_FENCE.sub("", _COLOUR_CODE.sub("", read_text(path, MEGABYTE)))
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
        student_id, email = (_joined(cells, each) for each in contact_columns)
        student_id = re.sub(r"^(\d+)\.0$", r"\1", student_id)  # It was saved as a float.
        people[distinct] = Contact(student_id or None, email or None)
        if len(people) > MOST_ENTRANTS:
            raise InputError(f"{place}: a contest takes at most {MOST_ENTRANTS} entrants.")
    if not people:
        raise InputError(f"{file}:{start}: there are no names below the headings.")
    return people


def checked_name(text: str, place: str) -> str:
    """Return a cleaned name, or raise an InputError at `place` if it is empty or too long."""
    name = clean_text(text)
    if not name.strip(_JOINERS):
        raise InputError(f"{place}: the name is empty.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"{place}: the name is longer than {LONGEST_NAME} characters.")
    return name


def clean_text(text: str) -> str:
    """Return the text with single spaces, composed accents, and no invisible characters."""
    kept = (
        c
        for c in text
        if c.isspace() or c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _rows(text: str, delimiter: str, file: str) -> Iterator[Row]:
    """Yield the rows, without their trailing empty cells."""
    # Strict reading would refuse a space after a closing quote, so a last line is added
    # instead: it is lost only inside a quote that never closes.
    lines = io.StringIO(f"{text}\n{_NO_DELIMITER}\n")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if any(_NO_DELIMITER in cell and "\n" in cell for cell in raw):
                raise csv.Error("a quote is never closed")
            cells = [clean_text(cell) for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}:{line}: {error}.") from None


def _find_headings(text: str, file: str, column: str | None) -> tuple[str, Row, list[int]]:
    """Return the delimiter, the row of headings, and the columns that make up a name."""
    lines = text.split("\n")
    non_blank = (index for index, line in enumerate(lines) if line.strip(_DELIMITERS + " "))
    for index in islice(non_blank, _ROWS_ABOVE_HEADINGS):
        with suppress(csv.Error, InputError):  # A title above the headings need not be CSV.
            delimiter = _delimiter(lines[index:])
            _, cells = next(_rows(lines[index], delimiter, file))
            if columns := _name_columns(cells, column):
                return delimiter, (index + 1, cells), columns
    wanted = f"headed {printable(column)!r}" if column else "headed 'name'"
    raise InputError(
        f"{file}: there is no column {wanted}. "
        "Add a first row of headings, or choose one with --column HEADING."
    )


def _delimiter(lines: list[str]) -> str:
    """Find the delimiter in the first line. A lone heading has none, so "Lee, Ann" stays whole."""
    present = "".join(each for each in _DELIMITERS if each in lines[0])
    if len(present) < 2:
        return present or _NO_DELIMITER
    sample = "\n".join(line[:_SNIFFED_LINE] for line in lines[:_ROWS_ABOVE_HEADINGS])
    return csv.Sniffer().sniff(sample, present).delimiter


def _name_columns(headings: list[str], column: str | None) -> list[int]:
    first = partial(_first_column, headings)
    if column:
        return first(_key(column))
    given, family = first(*_GIVEN_NAME), first(*_FAMILY_NAME)
    if given and family and not first("fullname"):
        return given + family
    if first("surname", "lastname") and first("name") and not first("fullname"):
        return first("name") + first("surname", "lastname")
    return first(*_FULL_NAME)


def _first_column(headings: list[str], *spellings: str) -> list[int]:
    keys = [_key(heading) for heading in headings]
    return [keys.index(each) for each in spellings if each in keys][:1]


def _joined(cells: list[str], columns: list[int]) -> str:
    return " ".join(cells[i] for i in columns if i < len(cells))


def _key(heading: str) -> str:
    return re.sub(r"[ _:*#-]", "", clean_text(heading).casefold())
