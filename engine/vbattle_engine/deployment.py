"""Deployment: the cell in which each warrior starts.

Units stand side by side across their zone, and each unit's warriors from front to back in the
order of their file. Only distances and directions are used, so mirrored zones get mirrored armies.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby

from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.errors import InputError
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.hexmap import HexMap, to_axial
from vbattle_world.hexgrid.plane import to_plane
from vbattle_world.setup.compile_warrior import step_ticks

Point = complex


class Deployment:
    """The starting cells of one setup, in two mirror-image layouts for the seed to pick from.

    Raises InputError if a warrior has no cell to start in.
    """

    def __init__(self, setup: Setup, hexmap: HexMap) -> None:
        self._setup = setup
        self._map = hexmap
        self._fits: dict[tuple[int, tuple[int, ...], str], bool] = {}
        self.layouts = [self._lay_out(mirror) for mirror in (1, -1)]

    def entrances(self, side: int) -> list[list[Cell]]:
        """Where reinforcements may enter, best first, for each of the two layouts."""
        zone = self._zone(self._setup.sides[side].unit)
        if not zone:
            return [[], []]
        cells = self._map.places[zone]
        return [_outwards(cells, self._positions_in(zone, side, mirror)) for mirror in (1, -1)]

    def _lay_out(self, mirror: int) -> dict[int, Cell]:
        """The cell of each seat. `mirror` is 1 or -1."""
        cells: dict[int, Cell] = {}
        by_zone: dict[tuple[int, str], list[int]] = defaultdict(list)
        for index, seat in enumerate(self._setup.seats):
            if seat.reserve and self._setup.sides[seat.side].shop is None:
                continue  # A forward model's, which it fills itself.
            faction = self._setup.sides[seat.side].faction
            zone = self._zone(seat.unit)
            if seat.at is not None:
                if seat.at in cells.values() or not self._can_stand(index, seat.at):
                    raise InputError(
                        f"{seat.name} of {faction} cannot start at {list(seat.at)}: "
                        f"on the map '{self._map.name}' that cell is missing, blocked or taken"
                    )
                cells[index] = seat.at
            elif zone is None:
                raise InputError(
                    f"the map '{self._map.name}' has {len(self._map.starts)} start zones, so "
                    f"{faction} has none: give it a zone, or its warriors a cell with 'at'"
                )
            elif not seat.reserve:
                by_zone[seat.side, zone].append(index)
        # Where zones overlap, the layouts differ in who has the first pick.
        for (side, zone), seats in list(by_zone.items())[::mirror]:
            self._fill(zone, seats, self._positions_in(zone, side, mirror), cells)
        return cells

    def _fill(
        self,
        zone: str,
        seats: list[int],
        position_of: Callable[[Cell], Point],
        cells: dict[int, Cell],
    ) -> None:
        taken = set(cells.values())
        kinds = {tuple(self._setup.seats[seat].profiles): seat for seat in seats}.values()
        free = [cell for cell in dict.fromkeys(self._map.places[zone]) if cell not in taken]
        free = [cell for cell in free if all(self._can_stand(seat, cell) for seat in kinds)]
        if len(free) < len(seats):
            faction = self._setup.sides[self._setup.seats[seats[0]].side].faction
            raise InputError(
                f"no room to deploy: the zone '{zone}' of the map '{self._map.name}' has "
                f"{len(free)} free cells that {faction}'s warriors can stand in, for {len(seats)}"
            )
        chosen = _outwards(free, position_of)[: len(seats)]
        at = {cell: position_of(cell) for cell in chosen}
        chosen.sort(key=lambda cell: (at[cell].imag, at[cell].real))
        start = 0
        for _, members in groupby(seats, key=lambda seat: self._setup.seats[seat].unit):
            unit = list(members)
            unit_cells = chosen[start : start + len(unit)]
            unit_cells.sort(key=lambda cell: (-at[cell].real, abs(at[cell].imag), at[cell].imag))
            cells.update(zip(unit, unit_cells, strict=True))
            start += len(unit)

    def _positions_in(self, zone: str, side: int, mirror: int) -> Callable[[Cell], Point]:
        """What gives a cell's position in a zone: real towards the enemy, imaginary across."""
        team = self._setup.sides[side].team
        hostile = {self._zone(other.unit) for other in self._setup.sides if other.team != team}
        enemy = [cell for name in sorted(filter(None, hostile)) for cell in self._map.places[name]]
        origin = self._centre(self._map.places[zone])
        ahead = self._centre(enemy or list(self._map.cells)) - origin
        rotation = abs(ahead) / ahead if abs(ahead) > 1e-6 else 1

        def position_of(cell: Cell) -> Point:
            point = (self._point(cell) - origin) * rotation
            return Point(round(point.real, 5), round(point.imag * mirror, 5))

        return position_of

    def _zone(self, unit: int | None) -> str | None:
        while unit is not None:
            seat = self._setup.units[unit - len(self._setup.seats)]
            if seat.zone is not None:
                return seat.zone
            unit = seat.parent
        return None

    def _can_stand(self, index: int, cell: Cell) -> bool:
        if cell not in self._map.cells:
            return False
        seat = self._setup.seats[index]
        key = (seat.side, tuple(seat.profiles), self._map.cells[cell])
        if key not in self._fits:
            faction, terrain = self._setup.sides[seat.side].faction, self._map.terrain(cell)
            warriors = [self._setup.profiles[profile] for profile in seat.profiles]
            self._fits[key] = all(step_ticks(warrior, faction, terrain) for warrior in warriors)
        return self._fits[key]

    def _point(self, cell: Cell) -> Point:
        return to_plane(*to_axial(self._map.stagger, cell))

    def _centre(self, cells: list[Cell]) -> Point:
        return sum(self._point(cell) for cell in cells) / len(cells)


def _outwards(cells: list[Cell], position_of: Callable[[Cell], Point]) -> list[Cell]:
    """A zone's cells from its middle outwards, in ovals three times as wide as they are deep."""

    def rank(cell: Cell) -> tuple[float, float, float]:
        at = position_of(cell)
        return round(9 * at.real * at.real + at.imag * at.imag, 3), -at.real, at.imag

    return sorted(cells, key=rank)
