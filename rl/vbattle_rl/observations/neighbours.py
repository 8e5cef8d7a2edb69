# build: core
"""Finds the allies and enemies that get a slot in a warrior's observation.

The nearest come first, and those out of sight last. Ties go to the lower seat. A *key* holds all
three, so that the least keys are the ones that are wanted.
"""

from vbattle_core.language import Array, Byte, Embedded, Pool, Record, Short, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance, hex_distance
from vbattle_world.hexgrid.occupancy import plane_of, spots_in_plane
from vbattle_world.setup.scenario import Scenario
from vbattle_world.views.knowledge import FighterRecord, Knowledge, occupant

_SEAT_BITS = 17
_OUT_OF_SIGHT = 1 << 29
_NO_KEY = 0x7FFF_FFFF
_FEW = 24  # So many are searched one by one.
_RUN = 64  # Distances are measured for so many at a time, which suits vector instructions.
_FAR_AWAY = 7000  # The coordinates of those who pad out a run.


class Group(Record):
    """The friends or the foes of a team."""

    rosters: Array[Array[int]]  # By team, the seats that it may have.
    are_friends: bool
    slots: int
    living: Array[int]
    seen: int
    dead: int
    # When they are many, those in sight are also listed row by row. Otherwise `seats` is empty.
    seats: Array[int]
    qs: Array[Short]
    rs: Array[Short]
    row_starts: Array[int]
    radii: Array[int]  # By seat, how far off the last slot was in its last search.
    # For one search.
    steps: Array[Short]
    is_near: Array[Byte]
    near: Array[int]
    keys: Array[int]  # The least so far, in order, and one to spare.
    nearest: Array[int]  # Those that it found.


class NeighbourIndex(Record):
    """Where everyone is that a team knows of, listed once for all who decide on one tick."""

    friends: Embedded[Group]
    foes: Embedded[Group]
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


def _allocate_group(group: Group, scenario: Scenario, are_friends: bool, pool: Pool) -> None:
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
    group.seats.allocate(pool, seats)
    group.radii.allocate(pool, seats)
    group.row_starts.allocate(pool, rows + 1)
    group.qs.allocate(pool, seats + _RUN)
    group.rs.allocate(pool, seats + _RUN)
    group.is_near.allocate(pool, seats + _RUN)
    group.near.allocate(pool, seats + _RUN)
    group.steps.allocate(pool, seats + _RUN)
    group.keys.allocate(pool, group.slots + 1)
    group.nearest = group.keys


@inline
def _list_group(group: Group, knowledge: Knowledge, team: int, aim: int) -> None:
    roster, living = group.rosters[team], group.living
    living.resize(len(roster))
    count: int = 0
    seen: int = 0
    known: int = 0
    for seat in roster:
        other = knowledge.fighters[seat]
        living[count] = seat
        count += other.hp > 0
        seen += other.seen
        known += other.known
    group.living.resize(count)
    group.seen, group.dead = seen, known - count
    group.seats.clear()
    if count > _FEW and seen > group.slots > 0 and knowledge.has_map:
        _list_by_row(group, knowledge, plane_of(knowledge.occupancy, team, aim))


def _list_by_row(group: Group, knowledge: Knowledge, plane: int) -> None:
    spots = spots_in_plane(knowledge.occupancy, plane, group.near)
    group.seats.resize(len(spots))
    seats, qs, rs, starts = group.seats, group.qs, group.rs, group.row_starts
    starts.fill(len(spots))
    for member in range(len(spots) - 1, -1, -1):
        cell = knowledge.grid.axial[spots[member]]
        seats[member], qs[member], rs[member] = occupant(knowledge, spots[member]), cell.q, cell.r
        starts[cell.r] = member
    for row in range(len(starts) - 2, -1, -1):
        starts[row] = min(starts[row], starts[row + 1])
    for member in range(len(spots), len(spots) + _RUN):
        qs[member] = rs[member] = _FAR_AWAY


@inline
def _search(group: Group, knowledge: Knowledge, me: FighterRecord) -> None:
    if len(group.seats):
        _search_rows(group, knowledge, me)
        return
    nearest, slots = group.keys, group.slots
    count: int = 0
    for seat in group.living:
        other = knowledge.fighters[seat]
        steps = distance(knowledge.grid, me.spot, other.spot) if knowledge.has_map else 0
        key = seat + (steps << _SEAT_BITS) + (0 if other.seen else _OUT_OF_SIGHT)
        count = _insert(nearest, count, slots, _NO_KEY if other is me else key)
    group.nearest.resize(min(len(group.living) - (1 if group.are_friends else 0), slots))


def _search_rows(group: Group, knowledge: Knowledge, me: FighterRecord) -> None:
    """It looks as far as it last had to, and then farther until it has enough."""
    here, radius = knowledge.grid.axial[me.spot], group.radii[me.id]
    wanted = group.slots + (1 if group.are_friends else 0)
    first, step = _find_within(group, here.q, here.r, radius), 1
    while len(group.near) < wanted:
        radius, step = radius + step, 2 * step
        first = _find_within(group, here.q, here.r, radius)
    count: int = 0
    for index in group.near:
        seat, steps = group.seats[first + index], group.steps[index]
        key = _NO_KEY if seat == me.id else seat + (steps << _SEAT_BITS)
        count = _insert(group.keys, count, group.slots, key)
    group.nearest.resize(group.slots)
    group.radii[me.id] = steps_of(group.nearest[group.slots - 1])


def _find_within(group: Group, q: int, r: int, radius: int) -> int:
    """List in `near` the members within a radius. Returns the member that they count from."""
    first = group.row_starts[max(r - radius, 0)]
    count = group.row_starts[min(r + radius + 1, len(group.row_starts) - 1)] - first
    qs, rs, steps = group.qs[first:], group.rs[first:], group.steps
    is_near = group.is_near[: (count + _RUN - 1) & -_RUN]
    farthest: Short = radius
    for member in range(len(is_near)):
        dq: Short = qs[member] - q
        dr: Short = rs[member] - r
        steps[member] = hex_distance(dq, dr)
    for member in range(len(is_near)):
        is_near[member] = steps[member] <= farthest
    group.near.find_nonzero(is_near)
    return first


@inline
def _insert(keys: Array[int], count: int, most: int, key: int) -> int:
    """Pass a key down a sorted list, which keeps the lesser at each place. Returns its length."""
    for slot in range(count):
        kept = keys[slot]
        keys[slot], key = min(kept, key), max(kept, key)
    keys[count] = key
    return min(count + 1, most)
