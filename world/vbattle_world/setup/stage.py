# cython: boundscheck=True, nonecheck=True
"""A battle's setup, made ready for the rules and the minds. It never changes."""

from typing import Any
from weakref import WeakValueDictionary

from vbattle_schemas import codes
from vbattle_schemas.battle import Setup
from vbattle_schemas.files.warrior import Defence
from vbattle_world.hexgrid.grid import Grid
from vbattle_world.hexgrid.ground import Ground, ground_of
from vbattle_world.setup.profile import Profile

OBJECTIVES = ("kill", "hold", "reach", "defend", "escort", "protect", "survive")

ABSENT: Any = None
"""Stands for what exists only on a map. All that uses such a thing checks `has_map` first."""


class Cause:
    """One side: what it fields, and what it fights for."""

    def __init__(self, stage: "Stage", side: int) -> None:
        setup = stage.setup
        seat = setup.sides[side]
        self.side = side
        self.faction = seat.faction
        self.team = seat.team
        self.teammates = sum(
            [1 << i for i, other in enumerate(setup.sides) if other.team == seat.team]
        )
        self.profiles = tuple(
            [
                Profile(warrior, index, seat.faction, stage.ground)
                for index, warrior in enumerate(setup.profiles)
            ]
        )
        self.shop = tuple(
            [self.profiles[index] for index in seat.shop.profiles] if seat.shop else []
        )
        leaders = [i for i, each in enumerate(setup.seats) if each.leader and each.side == side]
        self.leader = leaders[0] if leaders else codes.NOBODY
        self.objective = OBJECTIVES.index(seat.objective.kind)
        self.ticks = codes.NEVER if seat.objective.ticks is None else seat.objective.ticks
        self.count = seat.objective.count
        self.place = stage.place(seat.objective.place)
        self.home = stage.middle(stage.place(setup.units[seat.unit - len(setup.seats)].zone))
        self.goal = stage.middle(self._nearest_home_first(stage))

    def _nearest_home_first(self, stage: Any) -> tuple[int, ...]:
        """Where its place has no one middle, this keeps the choice from favouring a side."""
        if self.home == codes.NOBODY:
            return self.place
        distance, cell = stage.setup.map.distance, stage.grid.cell
        ranked = sorted([(distance(cell(self.home), cell(spot)), spot) for spot in self.place])
        return tuple([spot for _, spot in ranked])


class Stage:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.sight = setup.sight
        self.teams = 1 + max([side.team for side in setup.sides])
        self.has_map = setup.map is not None
        self.radius = setup.sight
        for warrior in setup.profiles:
            for action in warrior.actions.values():
                if not isinstance(action, Defence):
                    self.radius = max(self.radius, action.range[1])
        self.ground: Ground = ground_of(setup.map, self.radius) if setup.map else ABSENT
        self.grid: Grid = self.ground.grid if setup.map else ABSENT
        self.most_found = len(setup.seats) + (2 * self.radius + 1) * (2 * self.radius + 1)
        self.causes = tuple([Cause(self, side) for side in range(len(setup.sides))])
        members: list[list[int]] = [[] for _ in setup.units]
        for seat, each in enumerate(setup.seats):
            unit: int | None = each.unit
            while unit is not None:
                members[unit - len(setup.seats)].append(seat)
                unit = setup.units[unit - len(setup.seats)].parent
        self.members = tuple([tuple(seats) for seats in members])

    def place(self, name: str | None) -> tuple[int, ...]:
        """The spots of a named place."""
        if name is None or self.setup.map is None:
            return ()
        return tuple([self.grid.spot(cell) for cell in dict.fromkeys(self.setup.map.places[name])])

    def middle(self, spots: tuple[int, ...]) -> int:
        """The one of these spots that is nearest to their centre, or NOBODY if there are none."""
        if not spots:
            return codes.NOBODY
        grid = self.grid
        count = len(spots)
        sum_q = sum_r = 0
        for spot in spots:
            sum_q += grid.q[spot]
            sum_r += grid.r[spot]
        best = codes.NOBODY
        least = 0
        for spot in spots:
            dq, dr = grid.q[spot] * count - sum_q, grid.r[spot] * count - sum_r
            flight = dq * dq + dq * dr + dr * dr
            if best == codes.NOBODY or flight < least:
                best, least = spot, flight
            # Ties go to the spot nearest the middle of the map, which a mirror leaves in place.
            elif flight == least and grid.off_centre(spot) < grid.off_centre(best):
                best = spot
        return best


_in_use: WeakValueDictionary[int, Stage] = WeakValueDictionary()


def stage_of(setup: Setup) -> Stage:
    """Battles of one setup share a stage, so that many in flight still fit the cache."""
    stage = _in_use.get(id(setup))  # A stage keeps its setup, which keeps the id unique.
    if stage is None:
        stage = _in_use[id(setup)] = Stage(setup)
    return stage
