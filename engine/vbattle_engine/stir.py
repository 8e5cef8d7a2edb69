"""Where things have moved, so that only the warriors near there need look about them again."""

from array import array

from vbattle_schemas import codes
from vbattle_world.stage import Stage


class Stir:
    """The map is cut into blocks as wide as sight, so a change is seen at most a block away."""

    def __init__(self, stage: Stage) -> None:
        setup, size = stage.setup, stage.sight
        self._grid = stage.grid
        self._width = self._grid.stride // size + 3
        self._blocks = array("i", [0]) * self._grid.size
        cells = [spot for spot in range(self._grid.size) if self._grid.holds(spot)]
        left = min([self._grid.q[spot] for spot in cells])
        top = min([self._grid.r[spot] for spot in cells])
        for spot in cells:
            column, row = (self._grid.q[spot] - left) // size, (self._grid.r[spot] - top) // size
            self._blocks[spot] = (row + 1) * self._width + column + 1
        self._count = max(self._blocks) + self._width + 2
        self._marks = array("i", [0]) * self._count  # The teams that have stirred in each block,
        self._nearby = array("i", [0]) * self._count  # and in it or beside it.
        self._teams = array("i", [1 << setup.sides[seat.side].team for seat in setup.seats])
        self.spots = array("i", [codes.NOBODY]) * len(setup.seats)
        self.moved = array("b", [0]) * len(setup.seats)
        self.everywhere = False  # The ground itself has changed.

    def note(self, seat: int, spot: int, now_at: int) -> None:
        """A warrior has left a spot, or come to it."""
        self.spots[seat] = now_at
        self.moved[seat] = True
        block, team = self._blocks[spot], self._teams[seat]
        if not self._marks[block] & team:
            self._marks[block] |= team
            for row in range(-1, 2):
                for column in range(-1, 2):
                    self._nearby[block + row * self._width + column] |= team

    def next_affected(self, seat: int) -> int:
        """The first warrior from this seat on whose view of its enemies may differ, or NOBODY."""
        while seat < len(self.spots):
            spot = self.spots[seat]
            if spot != codes.NOBODY and (
                self.everywhere
                or self.moved[seat]
                or self._nearby[self._blocks[spot]] & ~self._teams[seat]
            ):
                return seat
            seat += 1
        return codes.NOBODY

    def settle(self) -> None:
        self.everywhere = False
        for block in range(self._count):
            self._marks[block] = self._nearby[block] = 0
        for seat in range(len(self.moved)):
            self.moved[seat] = False
