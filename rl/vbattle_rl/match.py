"""One battle of an environment, and which of its warriors has which row."""

from array import array
from typing import Any

from vbattle_rl.observations.encoder import Encoder
from vbattle_runner.play.lane import Lane
from vbattle_schemas import codes
from vbattle_world.mind import Mind
from vbattle_world.setup.stage import ABSENT
from vbattle_world.views.view import View


class Puppet(Mind):
    """Sits where a controlled faction's mind would. The next step replaces each answer."""

    stateless = True

    def decide(self, view: View) -> Any:
        return view.choose(codes.WAIT, codes.NOBODY, codes.NOBODY)


class Match:
    """Like its lane, it is used again whenever the same lineup and map come round."""

    def __init__(self, lane: Lane, encoder: Encoder, seats: list[int], variant: Any) -> None:
        """`seats` has the seat in each row, or NOBODY: such a row has no view and no body."""
        self.lane = lane
        self.battle = lane.battle
        self.encoder = encoder
        self.variant = variant
        views, bodies = lane.battle.views, lane.battle.state.bodies
        self.views: tuple[View, ...] = tuple(
            [ABSENT if seat == codes.NOBODY else views[seat] for seat in seats]
        )
        self.rows = array("i", [codes.NOBODY]) * len(lane.battle.outlooks)  # By actor.
        for row, seat in enumerate(seats):
            if seat != codes.NOBODY:
                self.rows[seat] = row
        taken = [views[seat] for seat in seats if seat != codes.NOBODY]
        self.side = taken[0].me.side  # Whose reward and outcome stand for the whole battle's.
        self.bodies = [ABSENT if seat == codes.NOBODY else bodies[seat] for seat in seats]
        self.bodies += [body for body in bodies if self.rows[body.id] == codes.NOBODY]
        self.shown_at = codes.NOBODY  # The tick of its last step.
