"""The reader of a roster: a CSV file of people, from a spreadsheet or a learning platform."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from vbattle_contest.admin.roster_columns import Columns, find_columns
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable, read_text
from vbattle_schemas.reading.messages import shown
from vbattle_schemas.reading.text_file import MEGABYTE

log = logging.getLogger(__name__)

MOST_ENTRANTS = 1000
LONGEST_NAME = 100

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"  # `read_text` refuses a file that has one.
_ROWS_ABOVE_HEADINGS = 20
_SNIFFED_LINE = 1000
_COLUMNS_SHOWN = 12
_JOINERS = "\u200c\u200d"  # Some scripts spell with them.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # In text that was copied from a terminal.
_MARKDOWN_FENCE = re.compile(r"^```.*", re.MULTILINE)

Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and the row's cells."""


class Contact(NamedTuple):
    """The details that tie an entrant to the organiser's other records."""

    student_id: str | None = None
    email: str | None = None
    other_ids: tuple[str, ...] = ()


def read_roster(
    path: Path, names: Sequence[str] = (), id_heading: str | None = None
) -> dict[str, Contact]:
    """Return each person's contact details under a distinct name, in the roster's order.

    `names` are the headings of the name's parts, if those are not usual ones. A repeated row counts
    once, and namesakes get a number. Raises InputError, with the file and line of the problem.
    """
    file = printable(str(path))
    text = _MARKDOWN_FENCE.sub("", _COLOUR_CODE.sub("", read_text(path, MEGABYTE)))
    delimiter, (start, headings), columns = _find_headings(text, file, names, id_heading)
    people: dict[str, Contact] = {}
    taken: set[str] = set()
    seen: dict[tuple[str, ...], int] = {}
    for line, cells in _rows(text, delimiter, file):
        if line <= start or not cells or cells == headings:
            continue
        place = f"{file}:{line}"
        if not columns.is_person(cells):
            log.info("%s: %s is left out, as no student", place, shown(next(filter(None, cells))))
            continue
        if len(cells) > len(headings):
            raise InputError(
                f"{place}: there are more cells than headings. "
                f'Put "quotes" round any text that holds a {delimiter!r}.'
            )
        name = checked_name(columns.name_in(cells), place)
        if (first := seen.setdefault(tuple(map(str.casefold, cells)), line)) != line:
            log.warning("%s: repeats line %d, so %s is entered once", place, first, name)
            continue
        numbered = (name if n == 1 else f"{name} ({n})" for n in count(1))
        distinct = next(each for each in numbered if each.casefold() not in taken)
        if distinct != name:
            log.warning("%s: there is already a %s, so this is %s", place, name, distinct)
        taken.add(distinct.casefold())
        people[distinct] = Contact(
            columns.student_id_in(cells), columns.email_in(cells), columns.other_ids_in(cells)
        )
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


def _find_headings(
    text: str, file: str, names: Sequence[str], id_heading: str | None
) -> tuple[str, Row, Columns]:
    """Return the delimiter, the row of headings, and what the columns hold."""
    lines = text.split("\n")
    non_blank = (index for index, line in enumerate(lines) if line.strip(_DELIMITERS + " "))
    rows: list[tuple[str, Row]] = []
    for index in islice(non_blank, _ROWS_ABOVE_HEADINGS):
        with suppress(csv.Error, InputError):  # A title above the headings need not be CSV.
            delimiter = _delimiter(lines[index:])
            rows.append((delimiter, (index + 1, next(_rows(lines[index], delimiter, file))[1])))
    for delimiter, (line, cells) in rows:
        if columns := find_columns(cells, names, id_heading):
            # What other rows have too, such as the role "Student", is no heading.
            alike = (other for each, (_, other) in rows if each == delimiter and other != cells)
            if len(cells) == 1 or columns.name_in(cells) not in map(columns.name_in, alike):
                return delimiter, (line, cells), columns
    widest = max((cells for _, (_, cells) in rows), key=len, default=[])
    listed = ", ".join(map(shown, widest[:_COLUMNS_SHOWN])) or "none"
    if len(widest) > _COLUMNS_SHOWN:
        listed += f" and {len(widest) - _COLUMNS_SHOWN} more"
    given = [each for each in (*names, id_heading) if each]
    lacking = [each for each in given if not find_columns(widest, [each])]
    raise InputError(
        f"{file}: there is no column headed {shown(lacking[0] if lacking else 'name')}. "
        f"The columns are: {listed}. Choose the names with --column HEADING, twice if given and "
        "family names are apart. If those are not headings, add a first row that says: name"
    )


def _delimiter(lines: list[str]) -> str:
    """Find the delimiter in the first line. A lone heading has none, so "Lee, Ann" stays whole."""
    present = "".join(each for each in _DELIMITERS if each in lines[0])
    if len(present) < 2:
        return present or _NO_DELIMITER
    sample = "\n".join(line[:_SNIFFED_LINE] for line in lines[:_ROWS_ABOVE_HEADINGS])
    with suppress(csv.Error):
        return csv.Sniffer().sniff(sample, present).delimiter
    return max(present, key=lines[0].count)
