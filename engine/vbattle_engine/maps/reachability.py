"""Reachability: which cells can be walked to from which."""

from collections.abc import Container, Iterable, Iterator, Mapping

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import AXIAL_STEPS, HexMap, Stagger, Terrain, from_axial, to_axial


class NeighbourTable:
    """A table of any cell's six neighbours, since flooding a large map asks for millions."""

    def __init__(self, stagger: Stagger) -> None:
        self._axis = 1 if stagger.endswith("r") else 0
        self._by_parity = []
        for parity in (0, 1):
            q, r = to_axial(stagger, (parity, parity))
            around = (from_axial(stagger, (q + dq, r + dr)) for dq, dr in AXIAL_STEPS)
            self._by_parity.append([(column - parity, row - parity) for column, row in around])

    def around(self, cell: Cell) -> list[Cell]:
        column, row = cell
        return [(column + dx, row + dy) for dx, dy in self._by_parity[cell[self._axis] & 1]]

    def flood(self, starts: Iterable[Cell], ground: Container[Cell]) -> set[Cell]:
        """The cells of `ground` that are connected to any of the starts."""
        frontier = [cell for cell in starts if cell in ground]
        found = set(frontier)
        while frontier:
            column, row = here = frontier.pop()
            for dx, dy in self._by_parity[here[self._axis] & 1]:
                cell = column + dx, row + dy
                if cell not in found and cell in ground:
                    found.add(cell)
                    frontier.append(cell)
        return found

    def regions(self, ground: set[Cell]) -> Iterator[set[Cell]]:
        """The connected parts of some ground."""
        seen: set[Cell] = set()
        for cell in sorted(ground):
            if cell not in seen:
                region = self.flood([cell], ground)
                seen |= region
                yield region


def _can_enter(
    terrains: Mapping[str, Terrain], name: str, doors: bool, walls: bool, tags: set[str] | None
) -> bool:
    forms = [name]
    for form in forms:
        terrain = terrains[form]
        is_allowed = tags is None or not terrain.only or not tags.isdisjoint(terrain.only)
        if is_allowed and not terrain.blocks_movement:
            return True
        for can, result in (doors, terrain.opens_to), (walls, terrain.breaches_to):
            if can and result is not None and result not in forms:
                forms.append(result)
    return False


def reachable(
    hexmap: HexMap,
    start_cells: Iterable[Cell],
    *,
    opening: bool = True,
    breaching: bool = True,
    tags: Iterable[str] | None = None,
) -> set[Cell]:
    """The cells that a warrior could get to from any of these.

    `tags` are its name, tags and faction; with None, no restricted terrain keeps it out.
    """
    known = None if tags is None else set(tags)
    terrains = hexmap.terrains
    open_ = {name for name in terrains if _can_enter(terrains, name, opening, breaching, known)}
    ground = {cell for cell, name in hexmap.cells.items() if name in open_}
    return NeighbourTable(hexmap.stagger).flood(start_cells, ground)
