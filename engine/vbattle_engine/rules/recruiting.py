"""Bringing warriors onto the field: at the start, and when they are bought."""

from array import array

from vbattle_engine.body import Body
from vbattle_engine.deployment import deployment_of
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_schemas.battle import Shop
from vbattle_schemas.fields import Cell
from vbattle_world.setup.profile import Profile

_MOST_POINTS = 1_000_000_000


class Treasury:
    """What one side has to buy reinforcements with."""

    def __init__(self, state: State, side: int, shop: Shop, entrances: list[list[int]]) -> None:
        self.cause = state.stage.causes[side]
        self.endowment, self.income, self.every = shop.points, shop.income, shop.every
        self.cheapest = min([profile.price for profile in self.cause.shop])
        self.seats = [body for body in state.bodies if body.side == side and body.reserve]
        self.entrances = entrances
        self.points = self.bought = self.hand = 0

    def reserves(self) -> int:
        return len(self.seats) - self.bought


class Recruiter:
    def __init__(self, state: State) -> None:
        setup = state.stage.setup
        self._state = state
        # Each seat's starting spot in the first layout, then in the second.
        self._starts = array("i", [codes.NOBODY]) * (2 * len(setup.seats))
        deployment = deployment_of(state.stage)
        for hand, layout in enumerate(deployment.layouts if deployment else []):
            for seat, cell in layout.items():
                self._starts[2 * seat + hand] = state.grid.spot(cell)
        self.treasuries: list[Treasury] = []
        for side in range(len(setup.sides)):
            if shop := setup.sides[side].shop:
                ways = deployment.entrances(side) if deployment else []
                spots = [[state.grid.spot(cell) for cell in cells] for cells in ways]
                self.treasuries.append(Treasury(state, side, shop, spots))
        # Sides whose zones overlap must use one layout, or they might stand on each other.
        sides_in: dict[Cell, set[int]] = {}
        for layout in deployment.layouts if deployment else []:
            for seat, cell in layout.items():
                sides_in.setdefault(cell, set()).add(setup.seats[seat].side)
        self._one_layout = any([len(sides) > 1 for sides in sides_in.values()])

    def deploy(self) -> None:
        state = self._state
        for body in state.bodies:
            if not body.reserve:
                draw = (
                    state.roll(body.id, codes.ROLL_POOL) % len(body.pool)
                    if len(body.pool) > 1
                    else 0
                )
                spot = self._starts[2 * body.id + self._hand(body.side)] if state.has_map else -1
                state.enter(body, body.pool[draw], spot, 0)
        for treasury in self.treasuries:
            treasury.points = treasury.endowment
            treasury.bought = 0
            treasury.hand = self._hand(treasury.cause.side)
            self.report(treasury)

    def next_due(self) -> int:
        tick = self._state.tick
        due = codes.NEVER
        for treasury in self.treasuries:
            if treasury.income and treasury.reserves():
                due = min(due, tick - tick % treasury.every + treasury.every)
        return due

    def pay(self, treasury: Treasury) -> bool:
        """Add any income that is due. Returns whether some came, and there is enough to spend."""
        tick = self._state.tick
        if not (tick and treasury.income and treasury.reserves()) or tick % treasury.every:
            return False
        treasury.points = min(treasury.points + treasury.income, _MOST_POINTS)
        self.report(treasury)
        return treasury.points >= treasury.cheapest

    def recruit(self, treasury: Treasury, profile: Profile) -> Body | None:
        """Buy a warrior, who decides on the next tick. None if there is no room for it."""
        state = self._state
        spot = self._entrance(treasury, profile) if state.has_map else codes.NOBODY
        if state.has_map and spot == codes.NOBODY:
            return None
        body = treasury.seats[treasury.bought]
        treasury.bought += 1
        treasury.points -= profile.price
        self.report(treasury)
        state.enter(body, profile, spot, state.tick + 1)
        body.collect_reward(state.tick)  # It earns nothing for what came before.
        return body

    def report(self, treasury: Treasury) -> None:
        side = treasury.cause.side
        self._state.report_side(codes.POINTS, 1 << side, side, treasury.points, 0)

    def _hand(self, side: int) -> int:
        return self._state.roll(0 if self._one_layout else side, codes.ROLL_DEPLOY) & 1

    def _entrance(self, treasury: Treasury, profile: Profile) -> int:
        state = self._state
        for spot in treasury.entrances[treasury.hand]:
            passable = profile.gait.ticks[state.ground.terrain[spot]] > 0
            if passable and state.crowd.occupant[spot] == codes.NOBODY:
                return spot
        return codes.NOBODY
