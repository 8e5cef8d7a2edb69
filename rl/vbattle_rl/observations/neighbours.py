# build: core
"""Finds the allies and enemies that get a slot in a warrior's observation.

The nearest come first, and those out of sight last. Ties go to the lower seat. A *key* holds all
three, so that the least keys are the ones that are wanted.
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
_FEW = 96  # So many are all compared. Of more, only those in the nearer rows are.
_LANES = 4  # Searches take members in multiples of this, which suits vector instructions.


class NeighbourGroup(Record):
    """The friends or the foes of a team."""

    rosters: Array[Array[int]]  # By team, the seats that it may have.
    are_friends: bool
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
    keys: Array[int]  # Room for one search.
    nearest: Array[int]  # The keys that it found, in order.


class NeighbourIndex(Record):
    """Where everyone is that a team knows of, listed once for all who decide on one tick."""

    friends: Embedded[NeighbourGroup]
    foes: Embedded[NeighbourGroup]
    team: int  # Whose it is, or NOBODY.


def allocate_index(
    index: NeighbourIndex, scenario: Scenario, allies: int, enemies: int, pool: Pool
) -> None:
    index.team, index.friends.slots, index.foes.slots = codes.NOBODY, allies, enemies
    _allocate_group(index.friends, scenario, True, pool)
    _allocate_group(index.foes, scenario, False, pool)


@inline
def seat_of(key: int) -> int:
    return key & ((1 << _SEAT_BITS) - 1)


@inline
def steps_of(key: int) -> int:
    """More than any on a map, if it is out of sight."""
    return key >> _SEAT_BITS


@inline
def steps_on_map(key: int) -> int:
    """Whether or not it is in sight."""
    return steps_of(key & (_OUT_OF_SIGHT - 1))


@inline
def find_neighbours(index: NeighbourIndex, knowledge: Knowledge, me: FighterRecord) -> None:
    """Fill each group's `nearest`. Set `team` to NOBODY first, if the battle or the tick is new."""
    if index.team != me.team:
        index.team = me.team
        _list_group(index.friends, knowledge, me.team, codes.AT_ALLY)
        _list_group(index.foes, knowledge, me.team, codes.AT_ENEMY)
    _search(index.friends, knowledge, me)
    _search(index.foes, knowledge, me)


def _allocate_group(
    group: NeighbourGroup, scenario: Scenario, are_friends: bool, pool: Pool
) -> None:
    seats, rows, group.are_friends = scenario.seats, 0, are_friends
    for spot in range(scenario.grid.size if scenario.has_map else 0):
        rows = max(rows, scenario.grid.axial[spot].r + 1)
    group.rosters.allocate(pool, scenario.teams)
    for team in range(scenario.teams):
        group.rosters[team].allocate(pool, seats)
        group.rosters[team].clear()
        for seat in range(seats):
            if (scenario.sides[scenario.actors[seat].side].team == team) == are_friends:
                group.rosters[team].append(seat)
    group.living.allocate(pool, seats)
    group.radii.allocate(pool, seats)
    group.row_starts.allocate(pool, rows + 1)
    group.bases.allocate(pool, seats + _LANES)
    group.qs.allocate(pool, seats + _LANES)
    group.rs.allocate(pool, seats + _LANES)
    group.keys.allocate(pool, seats + _LANES)
    group.nearest.allocate(pool, group.slots)


@inline
def _list_group(group: NeighbourGroup, knowledge: Knowledge, team: int, aim: int) -> None:
    _count_heads(group, knowledge, group.rosters[team])
    count = len(group.living)
    group.is_by_row = count > _FEW and group.seen > group.slots > 0 and knowledge.has_map
    if group.is_by_row:
        count = _list_by_row(group, knowledge, plane_of(knowledge.occupancy, team, aim))
    else:
        _list_by_seat(group, knowledge)
    for spare in range(_LANES - 1):
        group.bases[count + spare] = _NO_KEY


@inline
def _count_heads(group: NeighbourGroup, knowledge: Knowledge, roster: Array[int]) -> None:
    living, fighters = group.living, knowledge.fighters
    living.resize(len(roster))
    count: int = 0
    seen: int = 0
    known: int = 0
    for seat in roster:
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
    """Returns how many there are."""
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
    group.nearest.resize(min(len(group.living) - (1 if group.are_friends else 0), group.slots))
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
    count: int = (stop - first + _LANES - 1) & -_LANES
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
