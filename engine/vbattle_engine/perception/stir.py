"""Who has moved since the last look, so that only what they change need be worked out again."""

from array import array

from vbattle_schemas import codes
from vbattle_world.setup.stage import Stage


class Stir:
    def __init__(self, stage: Stage) -> None:
        seats = len(stage.setup.seats)
        self.spots = array("i", [codes.NOBODY]) * seats  # Where each is, if it is on the field,
        self.former = array("i", [codes.NOBODY]) * seats  # and where it was at the last look.
        self.seats = array("i", [0]) * seats  # The first `count` have moved, come or gone.
        self.count = 0
        self.everywhere = False  # The ground itself has changed.
        self._listed = array("b", [0]) * seats

    def note(self, seat: int, spot: int) -> None:
        """A warrior has come to a spot or, given NOBODY, has left its own."""
        self.spots[seat] = spot
        if not self._listed[seat]:
            self._listed[seat] = True
            self.seats[self.count] = seat
            self.count += 1

    def note_everyone(self) -> None:
        for seat in range(len(self.spots)):
            if self.spots[seat] != codes.NOBODY:
                self.note(seat, self.spots[seat])

    def settle(self) -> None:
        for index in range(self.count):
            seat = self.seats[index]
            self.former[seat] = self.spots[seat]
            self._listed[seat] = False
        self.count = 0
        self.everywhere = False
