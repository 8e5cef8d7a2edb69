"""Who stands where, with quick searches of all that is in sight of a spot."""

from array import array

from vbattle_schemas import codes
from vbattle_world.bits import lowest_bit
from vbattle_world.hexgrid.grid import Grid
from vbattle_world.hexgrid.sight import Sight

_ONE = 1  # Declared with 64 bits, so that shifting it is safe in C.


class Crowd:
    """Each team has a plane of bits, one for each spot, and so have everyone, nobody and anywhere.

    Word i of a plane holds the 64 spots from i << grain. The words overlap by so much that any
    strip of sight lies within one of them.
    """

    def __init__(self, grid: Grid, teams: int, most_found: int) -> None:
        self.occupant = array("i", [codes.NOBODY]) * grid.size
        self.found = array("i", [0]) * most_found
        self._grid = grid
        self._grain = (64 - 2 * grid.margin).bit_length() - 1
        self._plane = (grid.size >> self._grain) + 1
        self._row = grid.stride >> self._grain  # How many words lie between one row and the next.
        self._everyone = teams * self._plane
        self._nobody = self._everyone + self._plane
        self._anywhere = self._nobody + self._plane
        full = array("Q", [0xFFFF_FFFF_FFFF_FFFF])
        self._words = array("Q", [0]) * self._anywhere + full * self._plane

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
        # What is sought is where two planes differ.
        ours = self._anywhere if aim == codes.AT_CELL else team * self._plane
        others = self._everyone if aim == codes.AT_ENEMY else self._nobody
        if not self._is_near(ours, others, spot, far):
            return 0
        strips = sight.strips
        masks, outer, inner = sight.look(spot), far * strips.count, max(near - 1, 0) * strips.count
        count = 0
        for strip in range(strips.radius - far, strips.radius + far + 1):
            start = spot + strips.offsets[strip]
            bits = self._strip(ours, others, start) & strips.discs[outer + strip]
            if bits:
                bits &= sight.masks[masks + strip] & ~strips.discs[inner + strip]
                count = self._list(bits, start, count, aim)
        return count

    def find_hidden(
        self, sight: Sight, spot: int, team: int, far: int, other_sight: Sight, other: int
    ) -> int:
        """Like `find`, for a team's enemies that are in sight of one spot but not of another.

        The other may be NOBODY, and has a sight of its own, as the ground may have changed.
        """
        grid, strips = self._grid, sight.strips
        if other == codes.NOBODY or grid.distance(spot, other) > far:
            return self.find(sight, spot, codes.AT_ENEMY, team, 1, far)
        masks, other_masks, disc = sight.look(spot), other_sight.look(other), far * strips.count
        dq, dr = grid.q[spot] - grid.q[other], grid.r[spot] - grid.r[other]
        count = 0
        for strip in range(strips.radius - far, strips.radius + far + 1):
            start = spot + strips.offsets[strip]
            bits = self._strip(team * self._plane, self._everyone, start)
            bits &= strips.discs[disc + strip] & sight.masks[masks + strip]
            if bits and 0 <= strip + dr < strips.count:
                known = (
                    other_sight.masks[other_masks + strip + dr] & strips.discs[disc + strip + dr]
                )
                bits &= ~(known >> dq if dq >= 0 else known << -dq)
            count = self._list(bits, start, count, codes.AT_ENEMY)
        return count

    def any_in_sight(self, sight: Sight, spot: int, aim: int, team: int, far: int) -> bool:
        return self.one_in_sight(sight, spot, aim, team, far) != codes.NOBODY

    def one_in_sight(self, sight: Sight, spot: int, aim: int, team: int, far: int) -> int:
        """The seat of some enemy of a team, or by `aim` of some member, or NOBODY."""
        ours, others = team * self._plane, self._everyone if aim == codes.AT_ENEMY else self._nobody
        if not self._is_near(ours, others, spot, far):
            return codes.NOBODY
        strips = sight.strips
        masks, disc = sight.look(spot), far * strips.count
        for strip in range(strips.radius - far, strips.radius + far + 1):
            start = spot + strips.offsets[strip]
            bits = self._strip(ours, others, start)
            bits &= strips.discs[disc + strip] & sight.masks[masks + strip]
            if bits:
                return self.occupant[start + lowest_bit(bits)]
        return codes.NOBODY

    def _is_near(self, plane: int, other_plane: int, spot: int, far: int) -> bool:
        """Whether two planes differ within `far` rows and columns of a spot. Most often, not."""
        corner = spot - far * self._grid.stride - far
        word = corner >> self._grain
        shift = corner - (word << self._grain)  # The grid's stride makes it the same in every row.
        bits = 0
        for _ in range(2 * far + 1):
            bits |= self._words[plane + word] ^ self._words[other_plane + word]
            word += self._row
        return bits >> shift & ((_ONE << (2 * far + 1)) - 1) != 0

    def _strip(self, plane: int, other_plane: int, start: int) -> int:
        """Where two planes differ, from a spot on."""
        word = start >> self._grain
        bits = self._words[plane + word] ^ self._words[other_plane + word]
        return bits >> (start - (word << self._grain))

    def _list(self, bits: int, start: int, count: int, aim: int) -> int:
        """Add what a strip holds to the `count` that are in `found`, and count them all."""
        while bits:
            spot = start + lowest_bit(bits)
            self.found[count] = spot if aim == codes.AT_CELL else self.occupant[spot]
            count += 1
            bits &= bits - 1
        return count

    def _flip(self, team: int, spot: int) -> None:
        word = spot >> self._grain
        for _ in range(64 >> self._grain):
            bit = _ONE << (spot - (word << self._grain))
            self._words[team * self._plane + word] ^= bit
            self._words[self._everyone + word] ^= bit
            word -= 1
