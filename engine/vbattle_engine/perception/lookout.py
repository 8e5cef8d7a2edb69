"""Whose view of the enemy has changed, worked out from the side of those who moved.

Sight is symmetric, so the enemies that a mover newly sees, or no longer sees, are the only ones
for whom anything differs. The rest need not look.
"""

from array import array

from vbattle_engine.perception.stir import Stir
from vbattle_schemas import codes
from vbattle_world.bits import lowest_bit
from vbattle_world.hexgrid.crowd import Crowd
from vbattle_world.hexgrid.sight import Sight

_ONE = 1  # Declared with 64 bits, so that shifting it is safe in C.


class Lookout:
    def __init__(self, crowd: Crowd, stir: Stir, teams: list[int], reach: int) -> None:
        """`teams` has the team of each seat."""
        self._crowd = crowd
        self._stir = stir
        self._teams = array("i", teams)
        self._reach = reach
        self.witnesses = array("i", [codes.NOBODY]) * len(teams)  # An enemy that each one sees.
        self.alerted = array("b", [0]) * len(teams)  # An enemy has just come into its sight.
        self._saw_any = array("b", [0]) * len(teams)
        self._affected = array("Q", [0]) * (len(teams) // 64 + 1)

    def follow(self, before: Sight, now: Sight) -> None:
        """Take in all that has stirred. `before` is the sight of the ground at the last look."""
        stir = self._stir
        for index in range(stir.count):
            seat = stir.seats[index]
            self._saw_any[seat] = self.witnesses[seat] != codes.NOBODY
        for index in range(stir.count):
            seat = stir.seats[index]
            if self._saw_any[seat] and stir.former[seat] != codes.NOBODY:
                self._leave(seat, before, now)
            if stir.spots[seat] != codes.NOBODY:
                self._appear(seat, before, now)

    def next_affected(self, seat: int) -> int:
        """Take the first warrior from this seat on whose view of its enemies differs, or NOBODY."""
        for word in range(seat >> 6, len(self._affected)):
            bits = self._affected[word]
            if bits:
                self._affected[word] = bits & (bits - 1)
                return (word << 6) + lowest_bit(bits)
        return codes.NOBODY

    def _leave(self, seat: int, before: Sight, now: Sight) -> None:
        crowd, team = self._crowd, self._teams[seat]
        former, spot = self._stir.former[seat], self._stir.spots[seat]
        for index in range(crowd.find_hidden(before, former, team, self._reach, now, spot)):
            other = crowd.found[index]
            self._affect(other)
            if self.witnesses[other] == seat:
                self._find_witness(other, now)

    def _appear(self, seat: int, before: Sight, now: Sight) -> None:
        crowd, team = self._crowd, self._teams[seat]
        former, spot = self._stir.former[seat], self._stir.spots[seat]
        self._affect(seat)
        self._find_witness(seat, now)
        if self.witnesses[seat] == codes.NOBODY:
            return
        for index in range(crowd.find_hidden(now, spot, team, self._reach, before, former)):
            other = crowd.found[index]
            self._affect(other)
            self.alerted[other] = True
            if self.witnesses[other] == codes.NOBODY:
                self.witnesses[other] = seat

    def _find_witness(self, seat: int, sight: Sight) -> None:
        """Most often it still sees the one that it saw last."""
        spot, witness = self._stir.spots[seat], self.witnesses[seat]
        there = codes.NOBODY if witness == codes.NOBODY else self._stir.spots[witness]
        if there == codes.NOBODY or not sight.sees(spot, there, self._reach):
            self.witnesses[seat] = self._crowd.one_in_sight(
                sight, spot, codes.AT_ENEMY, self._teams[seat], self._reach
            )

    def _affect(self, seat: int) -> None:
        self._affected[seat >> 6] |= _ONE << (seat & 63)
