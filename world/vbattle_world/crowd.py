"""Who stands where, with quick searches of all that is in sight of a spot."""

from array import array

from vbattle_schemas import codes
from vbattle_world.grid import Grid
from vbattle_world.sight import Sight

_ONE = 1  # Declared with 64 bits, so that shifting it is safe in C.


class Crowd:
    """Each team has a plane of bits, one for each spot, and the last plane has everyone.

    Word i of a plane holds the 64 spots from 32 × i, so any strip of sight lies in a single word.
    """

    def __init__(self, grid: Grid, teams: int, most_found: int) -> None:
        self.occupant = array("i", [codes.NOBODY]) * grid.size
        self.found = array("i", [0]) * most_found
        self._plane = grid.size // 32 + 1
        self._everyone = teams * self._plane
        self._words = array("Q", [0]) * ((teams + 1) * self._plane)
        # Powers of two leave distinct remainders when divided by 37.
        self._bit_of = array("b", [0]) * 37
        for bit in range(32):
            self._bit_of[(_ONE << bit) % 37] = bit

    def put(self, seat: int, team: int, spot: int) -> None:
        self.occupant[spot] = seat
        self._flip(team, spot)

    def remove(self, team: int, spot: int) -> None:
        self.occupant[spot] = codes.NOBODY
        self._flip(team, spot)

    def find(self, sight: Sight, spot: int, aim: int, team: int, near: int, far: int) -> int:
        """List in `found` what is in sight, from `near` to `far` steps away, and count it.

        By `aim`, that is the seats of a team's enemies, those of the team, or the spots of cells.
        """
        strips = sight.strips
        masks = sight.look(spot)
        inner, outer = max(near - 1, 0) * strips.count, far * strips.count
        count = 0
        margin = (strips.radius - far) * strips.per_row
        for strip in range(margin, strips.count - margin):
            start = spot + strips.offsets[strip]
            bits = sight.masks[masks + strip]
            bits &= strips.discs[outer + strip] ^ strips.discs[inner + strip]
            if aim != codes.AT_CELL:
                bits &= self._strip(aim, team, start)
            while bits:
                rest = bits & (bits - 1)
                other = start + self._bit_of[(bits ^ rest) % 37]
                self.found[count] = other if aim == codes.AT_CELL else self.occupant[other]
                count += 1
                bits = rest
        return count

    def any_in_sight(self, sight: Sight, spot: int, aim: int, team: int, far: int) -> bool:
        strips = sight.strips
        margin = (strips.radius - far) * strips.per_row
        for strip in range(margin, strips.count - margin):
            bits = self._strip(aim, team, spot + strips.offsets[strip])
            bits &= strips.discs[far * strips.count + strip]
            if bits and bits & sight.masks[sight.look(spot) + strip]:
                return True
        return False

    def _strip(self, aim: int, team: int, start: int) -> int:
        word = self._words[team * self._plane + (start >> 5)]
        if aim == codes.AT_ENEMY:
            word ^= self._words[self._everyone + (start >> 5)]
        return word >> (start & 31)

    def _flip(self, team: int, spot: int) -> None:
        bit = _ONE << (spot & 31)
        for plane in (team * self._plane, self._everyone):
            self._words[plane + (spot >> 5)] ^= bit
            self._words[plane + (spot >> 5) - 1] ^= bit << 32
