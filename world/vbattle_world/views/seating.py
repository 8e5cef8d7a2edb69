"""Which mind sees which actor, for the engine and for whoever rebuilds its views."""

from vbattle_schemas.battle import Seat, UnitSeat
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.outlook import Bout, Outlook
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


def bouts_of(knowledge: Knowledge, side: int, first_index: int = 0) -> list[Bout]:
    """A bout for each mind of a side, with a view of each warrior and unit that it answers for."""
    setup = knowledge.stage.setup
    actors: dict[str, list[int]] = {}
    seats: list[Seat | UnitSeat] = [*setup.seats, *setup.units]
    for actor, seat in enumerate(seats):
        if seat.side == side and seat.mind is not None:
            actors.setdefault(seat.mind, []).append(actor)
    bouts: list[Bout] = []
    for path, ids in actors.items():
        bout = Bout(knowledge, side, path)
        bout.index = first_index + len(bouts)
        outlooks: list[Outlook] = [
            View(bout, actor) if actor < len(setup.seats) else UnitView(bout, actor)
            for actor in ids
        ]
        bout.outlooks = tuple(outlooks)
        bout.open(0, 0, False)
        bouts.append(bout)
    return bouts
