"""A table of ranked factions in a terminal.

It looks like Rich's Table, which takes half a millisecond for each row.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from vbattle_schemas.reading import printable

Cell = Sequence[Segment]
"""Its lines."""

BOLD, DIM = Style(bold=True), Style(dim=True)

_GAP = 2
_NAMES = 1  # The column that is aligned left, and whose cells may be folded.
_FACTION = "Faction"
_BLANK = Segment("")
_IN_ASCII = str.maketrans("─–·", "--.")


def print_ranking(
    console: Console,
    rows: Mapping[str, Mapping[str, Cell | str]],
    merits: Iterable[Hashable],
    bold: str | None = None,
) -> None:
    """Print each faction's row, given the best first. Those of equal merit share a place.

    `bold` is the heading of the column that stands out.
    """
    headings = [_cell(name, BOLD) for name in ("", _FACTION, *next(iter(rows.values())))]
    body: list[list[Cell]] = []
    places: dict[Hashable, int] = {}
    for (faction, row), merit in zip(rows.items(), merits, strict=True):
        place = places.setdefault(merit, len(body) + 1)
        figures = [
            [Segment(cell, BOLD if heading == bold else None)] if isinstance(cell, str) else cell
            for heading, cell in row.items()
        ]
        body.append([_cell(str(place), DIM), _cell(faction), *figures])
    widths = _widths(headings, body, console.width - _GAP * len(headings))
    headings = _folded(console, headings, widths)
    height = max(map(len, headings))
    headings = [[_BLANK] * (height - len(cell)) + list(cell) for cell in headings]
    rule = Segment(f" {'─' * (sum(widths) + _GAP * (len(widths) - 1))}\n")
    segments = [Segment.line(), *_row(headings, widths), rule]
    for cells in body:
        segments += _row(_folded(console, cells, widths), widths)
    if console.options.ascii_only:
        segments = [Segment(text.translate(_IN_ASCII), style) for text, style, _ in segments]
    console.print(Segments([*segments, Segment.line()]), crop=False)


def _cell(words: str, style: Style | None = None) -> Cell:
    return [Segment(printable(words), style)]


def _widths(headings: Sequence[Cell], body: Sequence[Sequence[Cell]], room: int) -> list[int]:
    """Where there is too little room, the longest names and headings are folded, but no figure."""
    least = [
        max(cell_len(line.text) for cell in column for line in cell)
        for column in zip(*body, strict=True)
    ]
    whole = [max(each, cell_len(line.text)) for each, [line] in zip(least, headings, strict=True)]
    least[_NAMES] = 0
    widths = whole
    for most in range(max(whole), len(_FACTION) - 1, -1):
        widths = [max(low, min(high, most)) for low, high in zip(least, whole, strict=True)]
        if sum(widths) <= room:
            break
    return widths


def _row(cells: Sequence[Cell], widths: Sequence[int]) -> Iterator[Segment]:
    for line in zip_longest(*cells, fillvalue=_BLANK):
        spaces = 1
        for column, part in enumerate(line):
            spare = widths[column] - cell_len(part.text)
            before = 0 if column == _NAMES else spare
            if part.text:
                yield from (Segment(" " * (spaces + before)), part)
            spaces = (spare - before if part.text else spaces + spare) + _GAP
        yield Segment.line()


def _folded(console: Console, cells: Sequence[Cell], widths: Sequence[int]) -> list[Cell]:
    """Only a cell of one line can be too wide."""
    folded = list(cells)
    for column, ((text, style, _), *_) in enumerate(cells):
        if cell_len(text) > widths[column]:
            lines = Text(text).wrap(console, widths[column], overflow="fold")
            folded[column] = [Segment(line.plain.rstrip(), style) for line in lines]
    return folded
