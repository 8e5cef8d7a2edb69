# build: core
"""Finds the allies and enemies that get a slot in a warrior's observation.

The nearest come first, and those out of sight last. Ties go to the lower seat. A *key* holds all
three, so that the least keys are the ones that are wanted.
"""

from vbattle_core.language import Array, Embedded, Pool, Record, Short, copy_record, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import hex_distance
from vbattle_world.views.knowledge import FighterRecord, Knowledge

_SEAT_BITS = 17
_OUT_OF_SIGHT = 1 << 29
_NO_KEY = 0x7FFF_FFFF
_FEW = 24  # So many are searched one by one.
_PER_BUCKET = 6  # Of those over the box that holds a group, empty ones included.


class Member(Record):
    key: int  # Without its distance.
    q: Short
    r: Short


class Group(Record):
    """The living friends or foes of a team. When they are many, they are sorted into buckets.

    For each bucket it has the least and greatest of the three hex coordinates, in arrays of their
    own so that the distances to all the buckets are found with vector instructions.
    """

    members: Array[Member]
    unsorted: Array[Member]
    starts: Array[int]  # Where each bucket's members begin. Empty if they are few.
    bounds: Array[Array[Short]]  # Least q, greatest q, and likewise for r and for q + r.
    gaps: Array[Short]  # From the warrior in hand to each bucket.
    nearest: Array[int]  # The keys that the last search found, in order.


class NeighbourIndex(Record):
    """Where everyone is that a team knows of, listed once for all who decide on one tick."""

    friends: Embedded[Group]
    foes: Embedded[Group]
    ally_slots: int
    enemy_slots: int
    team: int  # Whose it is, or NOBODY.
    foes_seen: int
    foes_dead: int


def allocate_index(
    index: NeighbourIndex, seats: int, allies: int, enemies: int, pool: Pool
) -> None:
    index.ally_slots, index.enemy_slots, index.team = allies, enemies, codes.NOBODY
    _allocate_group(index.friends, seats, allies, pool)
    _allocate_group(index.foes, seats, enemies, pool)


@inline
def seat_of(key: int) -> int:
    return key & ((1 << _SEAT_BITS) - 1)


@inline
def steps_of(key: int) -> int:
    """More than any on a map, if it is out of sight."""
    return key >> _SEAT_BITS


@inline
def find_neighbours(index: NeighbourIndex, knowledge: Knowledge, me: FighterRecord) -> None:
    """Fill each group's `nearest`. Set `team` to NOBODY first, if the battle or the tick is new."""
    if index.team != me.team:
        _list_everyone(index, knowledge, me.team)
    q = knowledge.grid.axial[me.spot].q if knowledge.has_map else 0
    r = knowledge.grid.axial[me.spot].r if knowledge.has_map else 0
    _search(index.friends, index.ally_slots, me.id, q, r)
    _search(index.foes, index.enemy_slots, me.id, q, r)


def _allocate_group(group: Group, seats: int, slots: int, pool: Pool) -> None:
    buckets = seats // _PER_BUCKET + 2
    group.members.allocate(pool, seats)
    group.unsorted.allocate(pool, seats)
    group.starts.allocate(pool, buckets + 1)
    group.gaps.allocate(pool, buckets)
    group.nearest.allocate(pool, slots + 1)  # The spare one takes whoever is pushed out.
    group.bounds.allocate(pool, 6)
    for bound in range(6):
        group.bounds[bound].allocate(pool, buckets)


def _list_everyone(index: NeighbourIndex, knowledge: Knowledge, team: int) -> None:
    index.friends.members.clear()
    index.foes.members.clear()
    index.team, index.foes_seen, index.foes_dead = team, 0, 0
    for other in knowledge.fighters:
        if other.hp <= 0:
            index.foes_dead += other.known and other.team != team
            continue
        index.foes_seen += other.seen and other.team != team
        group = index.friends if other.team == team else index.foes
        member = group.members.add()
        member.key = other.id if other.seen else other.id + _OUT_OF_SIGHT
        member.q = knowledge.grid.axial[other.spot].q if knowledge.has_map else 0
        member.r = knowledge.grid.axial[other.spot].r if knowledge.has_map else 0
    index.friends.starts.clear()
    index.foes.starts.clear()
    if len(index.friends.members) > _FEW:
        _sort_into_buckets(index.friends)
    if len(index.foes.members) > _FEW:
        _sort_into_buckets(index.foes)


def _sort_into_buckets(group: Group) -> None:
    """Squares of the axial plane, by a counting sort."""
    members, unsorted = group.members, group.unsorted[: len(group.members)]
    unsorted.copy_from(members)
    left, right, top, bottom = members[0].q, members[0].q, members[0].r, members[0].r
    for member in unsorted:
        left, right = min(left, member.q), max(right, member.q)
        top, bottom = min(top, member.r), max(bottom, member.r)
    shift, most = 0, len(members) // _PER_BUCKET
    while (((right - left) >> shift) + 1) * (((bottom - top) >> shift) + 1) > most:
        shift += 1
    width = ((right - left) >> shift) + 1
    group.starts.resize(width * (((bottom - top) >> shift) + 1) + 1)
    starts = group.starts
    starts.zero()
    for member in unsorted:
        starts[((member.r - top) >> shift) * width + ((member.q - left) >> shift)] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for member in unsorted:
        bucket = ((member.r - top) >> shift) * width + ((member.q - left) >> shift)
        starts[bucket] -= 1
        copy_record(members[starts[bucket]], member)
    _bound_buckets(group)


def _bound_buckets(group: Group) -> None:
    """Drop the empty ones, and find the bounds of the rest."""
    starts, bounds, count = group.starts, group.bounds, 0
    for bucket in range(len(starts) - 1):
        first, stop = starts[bucket], starts[bucket + 1]
        if first == stop:
            continue
        least_q = least_r = least_s = 0x7FFF
        most_q = most_r = most_s = 0
        for member in group.members[first:stop]:
            least_q, most_q = min(least_q, member.q), max(most_q, member.q)
            least_r, most_r = min(least_r, member.r), max(most_r, member.r)
            least_s, most_s = min(least_s, member.q + member.r), max(most_s, member.q + member.r)
        bounds[0][count], bounds[1][count], bounds[2][count] = least_q, most_q, least_r
        bounds[3][count], bounds[4][count], bounds[5][count] = most_r, least_s, most_s
        starts[count] = first
        count += 1
    starts[count] = len(group.members)
    group.starts.resize(count + 1)


@inline
def _search(group: Group, slots: int, me: int, q: Short, r: Short) -> None:
    group.nearest.clear()
    if not slots:
        return
    if not len(group.starts):
        _admit(group, group.members, slots, me, q, r)
        return
    starts, gaps = group.starts, _measure_gaps(group, q, r)
    least: Short = 0x7FFF
    for gap in gaps:
        least = min(least, gap)
    # The nearest buckets go first, so that most of the others need not be opened.
    for bucket in range(len(gaps)):
        if gaps[bucket] == least:
            _admit(group, group.members[starts[bucket] : starts[bucket + 1]], slots, me, q, r)
    farthest = steps_of(_limit(group, slots))
    for bucket in range(len(gaps)):
        if least < gaps[bucket] <= farthest:
            _admit(group, group.members[starts[bucket] : starts[bucket + 1]], slots, me, q, r)
            farthest = steps_of(_limit(group, slots))


def _measure_gaps(group: Group, q: Short, r: Short) -> Array[Short]:
    """No member of a bucket is nearer than its gap."""
    gaps = group.gaps[: len(group.starts) - 1]
    gaps.zero()
    for axis in range(3):
        least, most = group.bounds[2 * axis], group.bounds[2 * axis + 1]
        here: Short = q if axis == 0 else r if axis == 1 else q + r
        for bucket in range(len(gaps)):
            before: Short = least[bucket] - here
            beyond: Short = here - most[bucket]
            gaps[bucket] = max(gaps[bucket], max(before, beyond))
    return gaps


@inline
def _limit(group: Group, slots: int) -> int:
    """Only a lesser key would get a slot."""
    return group.nearest[slots - 1] if len(group.nearest) == slots else _NO_KEY


@inline
def _admit(group: Group, members: Array[Member], slots: int, me: int, q: int, r: int) -> None:
    keys, count, limit = group.nearest, len(group.nearest), _limit(group, slots)
    keys.resize(slots + 1)
    for member in members:
        key: int = member.key + (hex_distance(member.q - q, member.r - r) << _SEAT_BITS)
        if key >= limit or key == me:
            continue
        slot = count
        while slot and keys[slot - 1] > key:
            keys[slot] = keys[slot - 1]
            slot -= 1
        keys[slot] = key
        count = min(count + 1, slots)
        limit = keys[slots - 1] if count == slots else _NO_KEY
    group.nearest.resize(count)
