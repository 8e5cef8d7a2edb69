"""The map's own part in a battle: doors, breaches, smoke, hazards and scripted changes."""

from vbattle_engine.rules.script import MapScript
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_world.setup.profile import Action


class Landscape:
    def __init__(self, state: State) -> None:
        self._state = state
        self._periods: list[int] = []
        if state.has_map:
            self._periods = sorted({soil.hazard_every for soil in state.ground.soils} - {0})
        self._script = MapScript(state) if state.stage.setup.changes else None
        self.altered: list[int] = []  # Every spot that has changed in this battle.
        self.smoke: dict[int, int] = {}  # The tick on which each smoky spot clears.
        self.next_due = codes.NEVER

    def clear(self) -> None:
        self.altered = []
        self.smoke = {}
        if self._script is not None:
            self._script.clear()
        self._schedule()

    def take_up(self, smoke: dict[int, int]) -> None:
        self.smoke = dict(smoke)
        self._schedule()

    def clear_way(self, action: Action, spot: int) -> None:
        """Open a door, or breach a wall."""
        ground = self._state.ground
        self._change(spot, ground.soil(spot).becomes(action.effect), ground.smoky[spot] != 0)

    def lay_smoke(self, action: Action, spot: int) -> None:
        state = self._state
        cloud = {spot}
        for _ in range(action.smoke_radius):
            for inner in list(cloud):
                for direction in range(6):
                    if state.grid.holds(inner + state.grid.steps[direction]):
                        cloud.add(inner + state.grid.steps[direction])
        for spot in sorted(cloud):
            self.smoke[spot] = max(self.smoke.get(spot, 0), state.tick + action.smoke_ticks)
            if not state.ground.smoky[spot]:
                self._change(spot, state.ground.terrain[spot], True)
        self.next_due = min(self.next_due, state.tick + action.smoke_ticks)

    def play(self) -> None:
        """Clear the smoke, make the changes and inflict the hazards that are due on this tick."""
        state = self._state
        for spot in [spot for spot, until in self.smoke.items() if until <= state.tick]:
            del self.smoke[spot]
            self._change(spot, state.ground.terrain[spot], False)
        for spot, terrain in () if self._script is None else self._script.take_due():
            state.log.fold_cell(spot)
            self._change(spot, terrain, state.ground.smoky[spot] != 0)
        for seat in range(state.seats):
            if state.stir.spots[seat] != codes.NOBODY:
                soil = state.ground.soil(state.stir.spots[seat])
                if soil.hazard_every and state.tick % soil.hazard_every == 0:
                    body = state.bodies[seat]
                    body.hp_loss += soil.hazard_hp
                    body.ep_loss += soil.hazard_ep
                    state.strike(body)
                    state.report(codes.HAZARD, body, soil.hazard_hp, soil.hazard_ep)
        self._schedule()

    def report(self, spot: int, seen_by: int) -> None:
        state = self._state
        if state.log.on:
            state.log.add(codes.TERRAIN, seen_by, codes.NOBODY, codes.NOBODY, codes.FREE, spot)
            state.log.values(state.ground.terrain[spot], state.ground.smoky[spot], 0, 0)

    def _change(self, spot: int, terrain: int, smoky: bool) -> None:
        state = self._state
        state.ground = state.ground.changed(spot, terrain, smoky)
        state.stirred = state.stir.everywhere = True
        if spot not in self.altered:
            self.altered.append(spot)
        # Under fog, Perception reports it again to each team that comes to see it.
        self.report(spot, 0 if state.fog else state.everyone)

    def _schedule(self) -> None:
        tick = self._state.tick
        self.next_due = min(self.smoke.values()) if self.smoke else codes.NEVER
        for period in self._periods:
            self.next_due = min(self.next_due, tick - tick % period + period)
        if self._script is not None:
            self.next_due = min(self.next_due, self._script.next_due())
