"""Decides when a scenario's changes to the map come."""

from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_schemas.files.changes import Change
from vbattle_world.setup.stage import Stage


class Cue:
    """One change, in spots."""

    def __init__(self, stage: Stage, change: Change) -> None:
        self.change = change
        self.terrain = [soil.name for soil in stage.ground.soils].index(change.terrain)
        cells = tuple([stage.grid.spot(cell) for cell in change.cells])
        self._areas = [stage.place(name) for name in change.place] or [cells]
        self._approaches = [_around(stage, area, change.within) for area in self._areas]

    def spots(self, state: State) -> list[int]:
        """Those that it changes on this tick, if it comes now."""
        change = self.change
        if state.tick < change.tick:
            return []
        if change.side is None:
            return [spot for area in self._areas for spot in area]
        held = {body.spot for body in state.bodies if body.side == change.side - 1 and body.hp > 0}
        counts = [len(held & approach) for approach in self._approaches]
        return list(self._areas[counts.index(max(counts))]) if max(counts) >= change.count else []


def _around(stage: Stage, spots: tuple[int, ...], steps: int) -> set[int]:
    reached = set(spots)
    rim = reached
    for _ in range(steps):
        rim = {spot + step for spot in rim for step in stage.grid.steps} - reached
        rim = {spot for spot in rim if stage.grid.cell(spot) is not None}
        reached |= rim
    return reached


class MapScript:
    """The changes that are still to come in one battle."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._cues = [Cue(state.stage, change) for change in state.stage.setup.changes]
        self.clear()

    def clear(self) -> None:
        self._waiting = list(self._cues)
        self._owed: dict[int, int] = {}  # The terrain that each spot is yet to become.

    def next_due(self) -> int:
        """While it watches for warriors to come or go, that is every tick."""
        soonest = min([cue.change.tick for cue in self._waiting], default=codes.NEVER)
        return max(0 if self._owed else soonest, self._state.tick + 1)

    def take_due(self) -> list[tuple[int, int]]:
        """The spots to change now, each with its terrain. None changes so as to bury a warrior."""
        for cue in list(self._waiting):
            if spots := cue.spots(self._state):
                self._waiting.remove(cue)
                self._owed |= dict.fromkeys(spots, cue.terrain)
        due = [spot for spot, terrain in self._owed.items() if self._allows(spot, terrain)]
        return [(spot, self._owed.pop(spot)) for spot in due]

    def _allows(self, spot: int, terrain: int) -> bool:
        seat = self._state.crowd.occupant[spot]
        return seat == codes.NOBODY or self._state.bodies[seat].profile.gait.ticks[terrain] > 0
