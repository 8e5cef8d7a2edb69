"""A table of ranked factions in a terminal.

It looks like Rich's Table, which takes half a millisecond for each row.
"""

import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest

from rich.cells import cell_len

from vbattle_analysis.styled_text import Span, escaped, folded, print_spans, terminal_width

Cell = Sequence[Span]
"""Its lines."""

_GAP = 2
_NAMES = 1  # The column that is aligned left, and whose cells may be folded.
_FACTION = "Faction"
_BLANK, _NEW_LINE = Span(""), Span("\n")
_IN_ASCII = str.maketrans("─–·", "--.")


def print_ranking(
    rows: Mapping[str, Mapping[str, Cell | str]],
    merits: Iterable[Hashable],
    bold: str | None = None,
) -> None:
    """Print each faction's row, given the best first. Those of equal merit share a place.

    `bold` is the heading of the column that stands out.
    """
    headings: list[Cell] = [
        [escaped(name, "bold")] for name in ("", _FACTION, *next(iter(rows.values())))
    ]
    signs = {} if (sys.stdout.encoding or "utf").lower().startswith("utf") else _IN_ASCII
    body: list[list[Cell]] = []
    places: dict[Hashable, int] = {}
    for (faction, row), merit in zip(rows.items(), merits, strict=True):
        place = places.setdefault(merit, len(body) + 1)
        figures = [
            [Span(cell, "bold" * (heading == bold))] if isinstance(cell, str) else cell
            for heading, cell in row.items()
        ]
        figures = [[Span(text.translate(signs), style) for text, style in each] for each in figures]
        body.append([[Span(str(place), "dim")], [escaped(faction)], *figures])
    widths = _widths(headings, body, terminal_width() - _GAP * len(headings))
    headings = _folded(headings, widths)
    height = max(map(len, headings))
    headings = [[_BLANK] * (height - len(cell)) + list(cell) for cell in headings]
    rule = Span(f" {'─' * (sum(widths) + _GAP * (len(widths) - 1))}\n".translate(signs))
    spans = [_NEW_LINE, *_row(headings, widths), rule]
    for cells in body:
        spans += _row(_folded(cells, widths), widths)
    print_spans(*spans)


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


def _row(cells: Sequence[Cell], widths: Sequence[int]) -> Iterator[Span]:
    for line in zip_longest(*cells, fillvalue=_BLANK):
        spaces = 1
        for column, part in enumerate(line):
            spare = widths[column] - cell_len(part.text)
            before = 0 if column == _NAMES else spare
            if part.text:
                yield from (Span(" " * (spaces + before)), part)
            spaces = (spare - before if part.text else spaces + spare) + _GAP
        yield _NEW_LINE


def _folded(cells: Sequence[Cell], widths: Sequence[int]) -> list[Cell]:
    """Only a cell of one line can be too wide."""
    return [
        cell
        if cell_len(cell[0].text) <= width
        else [Span(line, cell[0].style) for line in folded(cell[0].text, width)]
        for cell, width in zip(cells, widths, strict=True)
    ]
