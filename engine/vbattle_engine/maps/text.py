"""The text form of a map: a grid of characters, one to a cell."""

import json
import re
import string
from collections.abc import Callable, Iterable, Iterator

from vbattle_engine.maps.builder import MapBuilder, check_size, numbered_starts
from vbattle_engine.maps.errors import MapError, unknown_name
from vbattle_engine.maps.specs import Symbol, TextSpec
from vbattle_engine.maps.terrains import STANDARD_TERRAINS
from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import MAX_MAP_SIDE, HexMap, Stagger, Terrain
from vbattle_schemas.reading import printable

NO_CELL_MARK = "_"
LEGEND = {
    ".": Symbol(terrain="plain"),
    ":": Symbol(terrain="road"),
    "T": Symbol(terrain="forest"),
    "n": Symbol(terrain="hill"),
    "^": Symbol(terrain="mountain"),
    "%": Symbol(terrain="swamp"),
    ",": Symbol(terrain="ford"),
    "~": Symbol(terrain="water"),
    "=": Symbol(terrain="bridge"),
    "#": Symbol(terrain="wall"),
    "@": Symbol(terrain="rock"),
    "+": Symbol(terrain="door"),
    "/": Symbol(terrain="doorway"),
    ";": Symbol(terrain="rubble"),
    "!": Symbol(terrain="fire"),
    "&": Symbol(terrain="thicket"),
    "F": Symbol(place="flag"),
} | {digit: Symbol(place=f"start{digit}") for digit in "123456789"}

Locate = Callable[[int, int], str]
"""Names the place of a grid's character, from its row and its index in the row."""


def position_of(source: str, text: str, grid: str, row: int, index: int) -> str:
    """The position of a grid's character: in the file's `text`, if the grid is there row by row."""
    rows, lines = [line.rstrip() for line in grid.rstrip().splitlines()], text.splitlines()
    for first in range(len(lines) - len(rows) + 1):
        if all(wanted in lines[first + n] for n, wanted in enumerate(rows)):
            column = lines[first + row].rindex(rows[row]) + index + 1
            return f"{source}:{first + row + 1}:{column}"
    return f"{source}: line {row + 1}, column {index + 1} of the grid"


def builder_from_grid(
    spec: TextSpec, name: str, terrains: dict[str, Terrain], locate: Locate
) -> MapBuilder:
    """Read a typed grid. Raises MapError, or an InputError with the position of a bad character."""
    for character, symbol in spec.legend.items():
        if len(character) != 1 or character.isspace() or character == NO_CELL_MARK:
            raise MapError(f"legend: {character!r} must be one character, not a space or '_'")
        if symbol.terrain not in terrains:
            problem = unknown_name("terrain", symbol.terrain, terrains)
            raise MapError(f"legend: {character!r}: {problem}")
    if (mark := _separator(spec.grid.splitlines())) and mark not in spec.legend:
        terrain = LEGEND[mark].terrain
        raise MapError(
            f"the grid has {mark!r} between its cells, but that stands for {terrain}: put spaces "
            f"between them. If {terrain} is meant, add {mark!r}: {terrain} to the legend"
        )
    legend = LEGEND | spec.legend
    grid = _Grid(spec, locate)
    builder = MapBuilder(name, grid.stagger, terrains)
    for cell, character, row, index in grid.characters():
        if character not in legend:
            raise InputError(
                f"{locate(row, index)}: {character!r} is not in the legend, "
                f"which has {printable(' '.join(legend))} and {NO_CELL_MARK} for no cell"
            )
        symbol = legend[character]
        builder.cells[cell] = symbol.terrain
        if symbol.place:
            builder.places.setdefault(symbol.place, []).append(cell)
    return builder


def _separator(lines: Iterable[str]) -> str | None:
    """A comma or a semicolon, if that is every second character of each row, as in CSV."""
    rows = ["".join(line.split()) for line in lines if line.strip()]
    marks = {mark for row in rows for mark in row[1::2]}
    is_table = all(len(row) >= 3 and marks.isdisjoint(row[::2]) for row in rows)
    is_wide = max(map(len, rows), default=0) >= 5  # A narrower one is as likely to be a ford.
    return marks.pop() if is_table and is_wide and marks in ({","}, {";"}) else None


def _is_pushed(stagger: Stagger, row: int) -> bool:
    return stagger == ("odd-r" if row % 2 else "even-r")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class _Grid:
    """A typed grid, whose rows may be staggered, aligned or unspaced."""

    def __init__(self, spec: TextSpec, locate: Locate) -> None:
        self._locate = locate
        self._left, self._top = spec.origin
        numbered = enumerate(spec.grid.splitlines())
        self._lines = {row: line.rstrip() for row, line in numbered if line.strip()}
        if not self._lines:
            raise MapError("the grid has no cells")
        self._first = min(self._lines)
        lines = self._lines.values()
        self._margin = min(map(_indent, lines))
        has_gaps = any(re.search(r"\S\s", line) for line in lines)
        self._is_spaced = has_gaps or all(len(line.strip()) == 1 for line in lines)
        span = max(map(len, lines)) - self._margin
        if max(span // 2 if self._is_spaced else span, len(lines)) > MAX_MAP_SIDE:
            check_size((span + 1) // 2 if self._is_spaced else span, len(lines))
        self._is_staggered = len({_indent(line) % 2 for line in lines}) == 2
        first_is_indented = (_indent(self._lines[self._first]) - self._margin) % 2 == 1
        drawn: Stagger = "even-r" if first_is_indented != (self._top % 2 == 1) else "odd-r"
        self.stagger = spec.stagger or (drawn if self._is_staggered else "odd-r")
        if self._is_staggered and self.stagger.endswith("q"):
            raise MapError(f"with the stagger {self.stagger}, rows must not be indented")
        if self._is_staggered and self.stagger != drawn:
            self._margin -= 1

    def characters(self) -> Iterator[tuple[Cell, str, int, int]]:
        """Each cell and its character, with the row and index where that was typed."""
        for row, line in self._lines.items():
            y = self._top + row - self._first
            start = self._margin + (self._is_staggered and _is_pushed(self.stagger, y))
            if not self._is_spaced:
                start = _indent(line) if _indent(line) <= start + 1 else start
            for index, character in enumerate(line):
                if character.isspace():
                    continue
                x, is_between = divmod(index - start, 2 if self._is_spaced else 1)
                if is_between:
                    raise InputError(
                        f"{self._locate(row, index)}: {character!r} is between two cells; put "
                        "one space between cells, and indent every other row by one space"
                    )
                if character != NO_CELL_MARK:
                    yield (self._left + x, y), character, row, index


def write_text(hexmap: HexMap) -> str:
    """The map as a YAML document that reads back equal, but for its notices."""
    typed, listed = _split_places(hexmap)
    meanings = {cell: (terrain, typed.get(cell)) for cell, terrain in hexmap.cells.items()}
    characters, legend = _choose_characters(list(dict.fromkeys(meanings.values())))
    grid = list(_draw(hexmap, {cell: characters[meaning] for cell, meaning in meanings.items()}))
    if mark := _separator(grid):
        legend[mark] = LEGEND[mark].terrain
    changed = {
        name: _changed_fields(terrain, STANDARD_TERRAINS.get(name, Terrain()))
        for name, terrain in hexmap.terrains.items()
        if terrain != STANDARD_TERRAINS.get(name)
    }
    lines = [f"name: {_as_yaml(hexmap.name)}", f"stagger: {hexmap.stagger}"]
    if hexmap.origin != (0, 0):
        lines.append(f"origin: {_as_yaml(hexmap.origin)}")
    if hexmap.starts != numbered_starts(hexmap.places):
        lines.append(f"starts: {_as_yaml(hexmap.starts)}")
    for key, table in ("terrains", changed), ("legend", legend), ("places", listed):
        if table:
            lines.append(f"{key}:")
            lines += [f"  {_as_yaml(name)}: {_as_yaml(value)}" for name, value in table.items()]
    return "\n".join([*lines, "grid: |2", *grid]) + "\n"


def _draw(hexmap: HexMap, characters: dict[Cell, str]) -> Iterator[str]:
    left, top = hexmap.origin
    for y, row in enumerate(hexmap.rows, top):
        drawn = " ".join(characters.get((x, y), " ") for x in range(left, left + len(row)))
        yield " " * (2 + _is_pushed(hexmap.stagger, y)) + (drawn.rstrip() or NO_CELL_MARK)


def _as_yaml(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def _changed_fields(terrain: Terrain, base: Terrain) -> dict[str, object]:
    before = base.model_dump()
    return {key: value for key, value in terrain.model_dump().items() if value != before[key]}


def _split_places(hexmap: HexMap) -> tuple[dict[Cell, str], dict[str, object]]:
    """A cell shows one place in the grid, so a place that overlaps another is listed instead."""
    typed: dict[Cell, str] = {}
    listed: dict[str, object] = {}
    for name in dict.fromkeys([*hexmap.starts, *hexmap.places]):
        cells = hexmap.places[name]
        if typed.keys().isdisjoint(cells):
            typed |= dict.fromkeys(cells, name)
        else:
            listed[name] = cells
    return typed, listed


Meaning = tuple[str, str | None]


def _choose_characters(meanings: list[Meaning]) -> tuple[dict[Meaning, str], dict[str, object]]:
    usual = {(symbol.terrain, symbol.place): character for character, symbol in LEGEND.items()}
    characters = {meaning: usual[meaning] for meaning in meanings if meaning in usual}
    ideographs = map(chr, range(0x4E00, 0xA000))
    spare = (c for pool in (string.ascii_letters, ideographs) for c in pool if c not in LEGEND)
    legend: dict[str, object] = {}
    for terrain, place in meanings:
        if (terrain, place) not in characters:
            character = usual.get(("plain", place)) if place else None
            if character is None or character in characters.values():
                character = next(spare)
            characters[terrain, place] = character
            legend[character] = {"terrain": terrain, "place": place} if place else terrain
    return characters, legend
