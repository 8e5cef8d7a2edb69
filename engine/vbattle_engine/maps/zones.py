"""Start zones for a map that marks none."""

from vbattle_engine.maps.reachability import ground_of
from vbattle_engine.maps.terrains import is_free
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import HexMap, to_axial


def opposite_zones(hexmap: HexMap) -> list[list[Cell]]:
    """Two equal zones at the ends of the largest region, each up to a third of it, or none."""
    terrains, cells = hexmap.terrains, hexmap.cells
    ground = ground_of(hexmap, opening=False, breaching=False)
    region = max(ground.regions(), key=len, default=set[Cell]())
    free = {name for name, terrain in terrains.items() if is_free(terrain)}
    flag = set(hexmap.places.get("flag", ()))
    standing = [cell for cell in region if cells[cell] in free and cell not in flag]
    if len(standing) < 2:
        return []
    ordered = _lengthwise(hexmap, standing)
    third = max(1, len(ordered) // 3)
    # Cutting between whole lines of cells keeps the zones of a mirrored map mirrored.
    clean_cuts = (
        size
        for size in range(third, third // 2, -1)
        if ordered[size - 1][0] != ordered[size][0] and ordered[-size][0] != ordered[-size - 1][0]
    )
    size = next(clean_cuts, third)
    return [[cell for _, _, cell in end] for end in (ordered[:size], ordered[-size:])]


def _lengthwise(hexmap: HexMap, cells: list[Cell]) -> list[tuple[int, int, Cell]]:
    """The cells, with how far along and across they lie, in order along their longer extent."""
    is_pointy = hexmap.stagger.endswith("r")
    axials = [to_axial(hexmap.stagger, cell) for cell in cells]
    halves = [2 * q + r if is_pointy else 2 * r + q for q, r in axials]
    lines = [r if is_pointy else q for q, r in axials]
    # Lines of hexagons lie √3 half-cells apart.
    if (max(halves) - min(halves)) ** 2 >= 3 * (max(lines) - min(lines)) ** 2:
        return sorted(zip(halves, lines, cells, strict=True))
    return sorted(zip(lines, halves, cells, strict=True))
