"""Who stands where, with quick searches of all that is in sight of a spot."""

from array import array

from vbattle_schemas import codes
from vbattle_world.grid import Grid
from vbattle_world.sight import Sight

_ONE = 1  # Declared with 64 bits, so that shifting it is safe in C.


class Crowd:
    """Each team has a plane of bits, one for each spot, and so have everyone and nobody.

    Word i of a plane holds the 64 spots from 32 × i, so any strip of sight lies in a single word.
    """

    def __init__(self, grid: Grid, teams: int, most_found: int) -> None:
        self.occupant = array("i", [codes.NOBODY]) * grid.size
        self.found = array("i", [0]) * most_found
        self._plane = grid.size // 32 + 1
        self._everyone = teams * self._plane
        self._nobody = (teams + 1) * self._plane
        self._words = array("Q", [0]) * ((teams + 2) * self._plane)
        # Powers of two leave distinct remainders when divided by 37.
        self._bit_of = array("b", [0]) * 37
        for bit in range(32):
            self._bit_of[(_ONE << bit) % 37] = bit

    def put(self, seat: int, team: int, spot: int) -> None:
        self.occupant[spot] = seat
        self._flip(team, spot)

    def remove(self, seat: int, team: int, spot: int) -> None:
        """Its successor may already have been put there, so a copy is updated in any order."""
        if self.occupant[spot] == seat:
            self.occupant[spot] = codes.NOBODY
        self._flip(team, spot)

    def find(self, sight: Sight, spot: int, aim: int, team: int, near: int, far: int) -> int:
        """List in `found` what is in sight, from `near` to `far` steps away, and count it.

        By `aim`, that is the seats of a team's enemies, those of the team, or the spots of cells.
        """
        strips = sight.strips
        masks = sight.look(spot)
        inner, outer = max(near - 1, 0) * strips.count, far * strips.count
        ours, others = team * self._plane, self._everyone if aim == codes.AT_ENEMY else self._nobody
        count = 0
        margin = (strips.radius - far) * strips.per_row
        for strip in range(margin, strips.count - margin):
            start = spot + strips.offsets[strip]
            bits = strips.discs[outer + strip]
            if aim != codes.AT_CELL:
                bits &= self._strip(ours, others, start)
            if not bits:
                continue
            bits &= sight.masks[masks + strip] & ~strips.discs[inner + strip]
            while bits:
                other = start + self._lowest(bits)
                self.found[count] = other if aim == codes.AT_CELL else self.occupant[other]
                count += 1
                bits &= bits - 1
        return count

    def any_in_sight(self, sight: Sight, spot: int, aim: int, team: int, far: int) -> bool:
        return self.one_in_sight(sight, spot, aim, team, far) != codes.NOBODY

    def one_in_sight(self, sight: Sight, spot: int, aim: int, team: int, far: int) -> int:
        """The seat of some enemy of a team, or by `aim` of some member, or NOBODY."""
        strips = sight.strips
        masks, disc = sight.look(spot), far * strips.count
        ours, others = team * self._plane, self._everyone if aim == codes.AT_ENEMY else self._nobody
        margin = (strips.radius - far) * strips.per_row
        for strip in range(margin, strips.count - margin):
            start = spot + strips.offsets[strip]
            bits = self._strip(ours, others, start) & strips.discs[disc + strip]
            if bits and bits & sight.masks[masks + strip]:
                return self.occupant[start + self._lowest(bits & sight.masks[masks + strip])]
        return codes.NOBODY

    def _strip(self, plane: int, other_plane: int, start: int) -> int:
        """Where two planes differ, from a spot on."""
        word = start >> 5
        return (self._words[plane + word] ^ self._words[other_plane + word]) >> (start & 31)

    def _lowest(self, bits: int) -> int:
        return self._bit_of[(bits & ~(bits - 1)) % 37]

    def _flip(self, team: int, spot: int) -> None:
        bit, word = _ONE << (spot & 31), spot >> 5
        self._words[team * self._plane + word] ^= bit
        self._words[team * self._plane + word - 1] ^= bit << 32
        self._words[self._everyone + word] ^= bit
        self._words[self._everyone + word - 1] ^= bit << 32
