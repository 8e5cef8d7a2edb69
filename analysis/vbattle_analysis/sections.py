"""The sections that other packages add to a report's page."""

import logging
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, Any

from vbattle_analysis.frames import frame_of
from vbattle_analysis.report import Report
from vbattle_analysis.selection import Selection
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.reading import printable

if TYPE_CHECKING:
    import pandas

logger = logging.getLogger(__name__)

ENTRY_POINTS = "vbattle.reports"
PNG_SIGNATURE = b"\x89PNG"


@dataclass(frozen=True)
class Section:
    """A part of a report's page. Its text is shown as it is, and never read as HTML."""

    title: str
    text: str = ""
    """A blank line starts a new paragraph."""
    rows: Sequence[Mapping[str, Any]] = ()
    """A table, whose headings are the rows' keys: `frame.to_dict("records")` makes one."""
    picture: bytes | None = None
    """The content of a PNG or SVG file."""

    def __post_init__(self) -> None:
        if not (isinstance(self.title, str) and isinstance(self.text, str)):
            raise TypeError("a section's title and text are strings")
        if not (isinstance(self.rows, Sequence) and all(isinstance(r, Mapping) for r in self.rows)):
            raise TypeError('a section\'s rows are a list of dicts, as from to_dict("records")')
        picture = self.picture
        if picture is not None and not (
            isinstance(picture, bytes) and (picture.startswith(PNG_SIGNATURE) or b"<svg" in picture)
        ):
            raise TypeError("a section's picture is the bytes of a PNG or SVG file")


class Subject:
    """The report that a section is made for, as the section's function sees it."""

    def __init__(self, source: ResultsReader, report: Report) -> None:
        self._source, self._report = source, report
        self.summary = report.to_json()
        """What `vbattle report --json` prints."""
        self.tournament = report.run.tournament

    def frame(self, table: str = "battles") -> "pandas.DataFrame":
        """A table as from `vbattle.frame`, of only the battles that the report covers."""
        return frame_of(self._source, self._report.run, table, Selection(self._report.scope))


SectionMaker = Callable[[Subject], Section | None]


def added_sections(
    source: ResultsReader, report: Report, given: Iterable[tuple[str, SectionMaker]] = ()
) -> list[Section]:
    """The sections of installed packages, by name, and then those that are given.

    A maker that fails gives a section that says so.
    """
    installed = sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name)
    makers: list[tuple[str, SectionMaker]] = [(e.name, partial(_run_entry, e)) for e in installed]
    made = (_attempt(name, maker, Subject(source, report)) for name, maker in [*makers, *given])
    return [section for section in made if section]


def _run_entry(entry: EntryPoint, subject: Subject) -> Any:
    return entry.load()(subject)


def _attempt(name: str, maker: SectionMaker, subject: Subject) -> Section | None:
    try:
        section: object = maker(subject)
    except (Exception, SystemExit) as error:
        problem = f"raised {type(error).__name__}: {error}"
        places = traceback.extract_tb(error.__traceback__)
        theirs = [place for place in places if place.filename not in (__file__, "<string>")]
        where = f" ({theirs[0].filename}, line {theirs[0].lineno})" if theirs else ""
    else:
        if section is None or isinstance(section, Section):
            return section
        problem, where = f"returned a {type(section).__name__}, not a vbattle.Section", ""
    logger.warning("warning: %s", printable(f"the section {name} {problem}{where}"))
    return Section(name, f"This section is missing: it {problem}")
