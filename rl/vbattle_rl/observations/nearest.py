"""Finds the allies and enemies that get a slot in a warrior's observation."""

from array import array

from vbattle_schemas import codes
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge

_OUT_OF_SIGHT = 1_000_000
_ENTRY = 4  # A seat, its q and r, and what is added to its distance.


class Nearest:
    """The nearest first, and those out of sight last. Ties go to the lower seat."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self.seats = array("i", [0]) * (slots + 1)  # The spare one takes whoever is pushed out.
        self.distances = array("i", [0]) * (slots + 1)
        self.clear()

    def clear(self) -> None:
        self.count = 0
        self.limit = codes.NEVER if self.slots else 0

    def admit(self, seat: int, distance: int) -> None:
        """Take in one who is nearer than `limit`."""
        slot = self.count
        while slot and self.distances[slot - 1] > distance:
            self.seats[slot] = self.seats[slot - 1]
            self.distances[slot] = self.distances[slot - 1]
            slot -= 1
        self.seats[slot] = seat
        self.distances[slot] = distance
        self.count = min(self.count + 1, self.slots)
        if self.count == self.slots:
            self.limit = self.distances[self.slots - 1]


class Census:
    """Where everyone is that a faction knows of, listed once for all who decide on one tick."""

    def __init__(self, allies: int, enemies: int, seats: int) -> None:
        self.allies = Nearest(allies)
        self.enemies = Nearest(enemies)
        self.friends = self.foes_seen = self.foes_dead = self._foes = 0
        self._team = codes.NOBODY
        # Friends fill it from the start, and foes from the middle.
        self._list = array("i", [0]) * (2 * seats * _ENTRY)
        self._middle = seats * _ENTRY

    def forget(self) -> None:
        self._team = codes.NOBODY

    def take(self, knowledge: Knowledge, me: Fighter) -> None:
        """Find those nearest to a warrior. Call `forget` first if its battle or tick is new."""
        if me.team != self._team:
            self._count(knowledge, me.team)
        q = knowledge.grid.q[me.spot] if knowledge.has_map else 0
        r = knowledge.grid.r[me.spot] if knowledge.has_map else 0
        self._search(self.allies, 0, self.friends, me.id, q, r)
        self._search(self.enemies, self._middle, self._foes, me.id, q, r)

    def nearest_foe(self) -> int:
        """Of those in sight."""
        return self.enemies.seats[0] if self.foes_seen else codes.NOBODY

    def _count(self, knowledge: Knowledge, team: int) -> None:
        friends = foes = seen = dead = 0
        grid, has_map = knowledge.grid, knowledge.has_map
        for other in knowledge.fighters:
            if other.hp <= 0:
                dead += 1 if other.known and other.team != team else 0
                continue
            if other.team == team:
                at = friends * _ENTRY
                friends += 1
            else:
                at = self._middle + foes * _ENTRY
                foes += 1
                seen += 1 if other.seen else 0
            self._list[at] = other.id
            self._list[at + 1] = grid.q[other.spot] if has_map else 0
            self._list[at + 2] = grid.r[other.spot] if has_map else 0
            self._list[at + 3] = 0 if other.seen else _OUT_OF_SIGHT
        self._team, self._foes = team, foes
        self.friends, self.foes_seen, self.foes_dead = friends, seen, dead

    def _search(self, nearest: Nearest, start: int, count: int, me: int, q: int, r: int) -> None:
        nearest.clear()
        for entry in range(count):
            at = start + entry * _ENTRY
            dq, dr = self._list[at + 1] - q, self._list[at + 2] - r
            distance = ((abs(dq) + abs(dr) + abs(dq + dr)) >> 1) + self._list[at + 3]
            if distance < nearest.limit and self._list[at] != me:
                nearest.admit(self._list[at], distance)
