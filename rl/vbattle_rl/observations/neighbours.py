# build: core
"""The neighbour index, which finds the allies and enemies that get a slot in an observation.

The nearest come first, and those out of sight last. Ties go to the lower seat. A *key* packs sight,
distance and seat, so that the least keys are the ones that are wanted.
"""

from vbattle_core.language import Array, Embedded, Pool, Record, Unsigned, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import hex_distance
from vbattle_world.hexgrid.occupancy import plane_of, spots_in_plane
from vbattle_world.setup.scenario import Scenario
from vbattle_world.views.knowledge import FighterRecord, Knowledge, occupant

_SEAT_BITS = 17
_OUT_OF_SIGHT = 1 << 29
_NO_KEY = 1 << 30
_MOST_COMPARED = 24  # Of more members than this, only those in the nearer rows are compared.
_VECTOR_WIDTH = 4  # Searches take members in multiples of this, for vector instructions.


class NeighbourGroup(Record):
    """The allies or the enemies of a team."""

    seats_by_team: Array[Array[int]]  # The seats that the group may have.
    are_allies: bool
    slots: int
    living: Array[int]
    seen: int
    dead: int
    # Its members: all who live or, if it is listed by row, those in sight.
    bases: Array[int]  # Their keys, without the distance.
    qs: Array[int]
    rs: Array[int]
    is_by_row: bool
    row_starts: Array[int]
    radii: Array[int]  # By seat, how far off the last slot was in its last search.
    keys: Array[int]  # Working space for one search.
    nearest: Array[int]  # The keys that the last search found, in order.


class NeighbourIndex(Record):
    """The positions of all whom a team knows of, listed once for all who decide on one tick."""

    allies: Embedded[NeighbourGroup]
    enemies: Embedded[NeighbourGroup]
    team: int  # The team that it was listed for, or NOBODY.


def allocate_index(
    index: NeighbourIndex, scenario: Scenario, allies: int, enemies: int, pool: Pool
) -> None:
    index.team, index.allies.slots, index.enemies.slots = codes.NOBODY, allies, enemies
    _allocate_group(index.allies, scenario, True, pool)
    _allocate_group(index.enemies, scenario, False, pool)


@inline
def seat_of(key: int) -> int:
    return key & ((1 << _SEAT_BITS) - 1)


@inline
def steps_of(key: int) -> int:
    """A key's distance, which is more than any on a map if the warrior is out of sight."""
    return key >> _SEAT_BITS


@inline
def steps_on_map(key: int) -> int:
    """A key's true distance, whether or not the warrior is in sight."""
    return steps_of(key & (_OUT_OF_SIGHT - 1))


@inline
def find_neighbours(index: NeighbourIndex, knowledge: Knowledge, me: FighterRecord) -> None:
    """Fill each group's `nearest`. Set `team` to NOBODY first, if the battle or the tick is new."""
    if index.team != me.team:
        index.team = me.team
        _list_group(index.allies, knowledge, me.team, codes.AT_ALLY)
        _list_group(index.enemies, knowledge, me.team, codes.AT_ENEMY)
    _search(index.allies, knowledge, me)
    _search(index.enemies, knowledge, me)


def _allocate_group(
    group: NeighbourGroup, scenario: Scenario, are_allies: bool, pool: Pool
) -> None:
    seats, rows, group.are_allies = scenario.seats, 0, are_allies
    for spot in range(scenario.grid.size if scenario.has_map else 0):
        rows = max(rows, scenario.grid.axial[spot].r + 1)
    group.seats_by_team.allocate(pool, scenario.teams)
    for team in range(scenario.teams):
        group.seats_by_team[team].allocate(pool, seats)
        group.seats_by_team[team].clear()
        for seat in range(seats):
            if (scenario.sides[scenario.actors[seat].side].team == team) == are_allies:
                group.seats_by_team[team].append(seat)
    group.living.allocate(pool, seats)
    group.radii.allocate(pool, seats)
    group.row_starts.allocate(pool, rows + 1)
    group.bases.allocate(pool, seats + _VECTOR_WIDTH)
    group.qs.allocate(pool, seats + _VECTOR_WIDTH)
    group.rs.allocate(pool, seats + _VECTOR_WIDTH)
    group.keys.allocate(pool, seats + _VECTOR_WIDTH)
    group.nearest.allocate(pool, group.slots)


@inline
def _list_group(group: NeighbourGroup, knowledge: Knowledge, team: int, aim: int) -> None:
    _count_members(group, knowledge, group.seats_by_team[team])
    count = len(group.living)
    group.is_by_row = count > _MOST_COMPARED and group.seen > group.slots > 0 and knowledge.has_map
    if group.is_by_row:
        count = _list_by_row(group, knowledge, plane_of(knowledge.occupancy, team, aim))
    else:
        _list_by_seat(group, knowledge)
    for spare in range(_VECTOR_WIDTH):
        group.bases[count + spare] = _NO_KEY


@inline
def _count_members(group: NeighbourGroup, knowledge: Knowledge, seats: Array[int]) -> None:
    living, fighters = group.living, knowledge.fighters
    living.resize(len(seats))
    count: int = 0
    seen: int = 0
    known: int = 0
    for seat in seats:
        living[count] = seat
        count += fighters[seat].hp > 0
        seen += fighters[seat].seen
        known += fighters[seat].known
    group.living.resize(count)
    group.seen, group.dead = seen, known - count


@inline
def _list_by_seat(group: NeighbourGroup, knowledge: Knowledge) -> None:
    living, bases, qs, rs = group.living, group.bases, group.qs, group.rs
    for member in range(len(living)):
        other = knowledge.fighters[living[member]]
        bases[member] = other.id + (0 if other.seen else _OUT_OF_SIGHT)
        if knowledge.has_map:
            cell = knowledge.grid.axial[other.spot]
            qs[member], rs[member] = cell.q, cell.r


def _list_by_row(group: NeighbourGroup, knowledge: Knowledge, plane: int) -> int:
    """List the members that are in sight, by row, and return how many there are."""
    spots = spots_in_plane(knowledge.occupancy, plane, group.keys)
    bases, qs, rs, starts = group.bases, group.qs, group.rs, group.row_starts
    starts.fill(len(spots))
    for member in range(len(spots) - 1, -1, -1):
        cell = knowledge.grid.axial[spots[member]]
        bases[member], qs[member], rs[member] = occupant(knowledge, spots[member]), cell.q, cell.r
        starts[cell.r] = member
    for row in range(len(starts) - 2, -1, -1):
        starts[row] = min(starts[row], starts[row + 1])
    return len(spots)


@inline
def _search(group: NeighbourGroup, knowledge: Knowledge, me: FighterRecord) -> None:
    q = knowledge.grid.axial[me.spot].q if knowledge.has_map else 0
    r = knowledge.grid.axial[me.spot].r if knowledge.has_map else 0
    group.nearest.resize(min(len(group.living) - (1 if group.are_allies else 0), group.slots))
    if len(group.living) <= _VECTOR_WIDTH:  # With a constant, the compiler drops the loops.
        _take_nearest(group, 0, _VECTOR_WIDTH, me.id, q, r)
        return
    if not group.is_by_row:
        _take_nearest(group, 0, len(group.living), me.id, q, r)
        return
    # It tries a few more rows than it last needed, and then as many as could hold anyone nearer.
    radius, needed, starts = -1, group.radii[me.id] + 1, group.row_starts
    while needed > radius:
        radius = min(needed, 4 * radius + 4) if radius >= 0 else needed
        first, stop = starts[max(r - radius, 0)], starts[min(r + radius + 1, len(starts) - 1)]
        _take_nearest(group, first, stop, me.id, q, r)
        needed = steps_of(group.nearest[group.slots - 1])
    group.radii[me.id] = needed


@inline
def _take_nearest(group: NeighbourGroup, first: int, stop: int, me: int, q: int, r: int) -> None:
    """Fill `nearest` from some members, with _NO_KEY where they run out. It has no branches."""
    bases, qs, rs, keys = group.bases[first:], group.qs[first:], group.rs[first:], group.keys
    count: int = (stop - first + _VECTOR_WIDTH - 1) & -_VECTOR_WIDTH
    for member in range(count):
        base = _NO_KEY if bases[member] == me else bases[member]
        keys[member] = base + (hex_distance(qs[member] - q, rs[member] - r) << _SEAT_BITS)
    nearest = group.nearest
    least: Unsigned = 0
    for slot in range(len(nearest)):
        above: Unsigned = _NO_KEY - least
        for member in range(count):
            excess: Unsigned = keys[member] - least  # One that has been taken wraps round.
            above = min(above, excess)
        nearest[slot] = least + above
        least = min(least + above + 1, _NO_KEY)
