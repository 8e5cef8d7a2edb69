"""Turns what a faction knows into numbers, in the order that Layout names them."""

from array import array
from typing import Any

from vbattle_rl.observations.frame import Frame
from vbattle_rl.observations.layout import BATTLE, BEARING, BODY, CELL, DOING, Layout
from vbattle_rl.observations.menu import Menu
from vbattle_rl.observations.nearest import Census, Nearest
from vbattle_rl.observations.sheet import Sheet
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_world.hexgrid.grid import Grid
from vbattle_world.hexgrid.ground import Ground
from vbattle_world.setup.stage import ABSENT
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.view import View

_BATTLE, _BEARING, _CELL = len(BATTLE), len(BEARING), len(CELL)
_DOING, _OWN_ACTIONS = len(BODY), len(BODY) + len(DOING)
_PER_TICK = 1 / 20  # `due` is 1 for anything further off than this many ticks.
_HALFWAY = 4  # The distance that reads as 0.5.


class Encoder:
    """Writes the views of one setup's battles into a sheet. It never sees the true state."""

    def __init__(self, layout: Layout, stage: Any, sheet: Sheet) -> None:
        if layout.has_map != stage.has_map:
            made, here = ("with", "none") if layout.has_map else ("without", "one")
            raise InputError(f"its layout is for battles {made} a map, and this has {here}.")
        setup = stage.setup
        self._sheet = sheet
        self._out = self._sheet.values
        self._census = Census(layout.allies, layout.enemies, len(setup.seats))
        self._menu = Menu(layout, stage, self._census, sheet)
        self._has_map = layout.has_map
        self._per_battle = 1 / max(setup.stop.ticks, 1)

        self._goal_at = _BATTLE + len(layout.objectives)
        self._warriors_at = self._goal_at + (_BEARING if layout.has_map else 0)
        self.block = len(layout.warrior_features)
        self._actions = len(layout.aims)
        self._states = layout.states
        self._states_at = _OWN_ACTIONS + self._actions + len(layout.kinds)
        self._bearing_at = self._states_at + layout.states

        kinds = [_place(warrior.name, layout.kinds) for warrior in setup.profiles]
        self._kinds = array("i", kinds)
        goals = [_place(side.objective.kind, layout.objectives) for side in setup.sides]
        self._objectives = array("i", goals)
        teams = [setup.sides[seat.side].team for seat in setup.seats]
        self._seats = len(teams)
        self._team_sizes = array("i", [teams.count(team) for team in range(stage.teams)])
        self._frames = tuple([ABSENT] * len(setup.sides))
        if layout.has_map:
            self._survey(stage, layout.terrain)

    def refresh(self) -> None:
        """Call this before observing another battle, or another tick."""
        self._census.forget()

    def observe(self, view: View, row: int, deciding: bool) -> None:
        """Fill a blank row for a living warrior. Unless it is deciding, it may only wait."""
        knowledge, me, census = view.knowledge, view.me, self._census
        frame = self._frames[me.side]
        census.take(knowledge, me)
        start = row * self._sheet.size
        self._write_battle(view, start)
        at = start + self._warriors_at
        self._write_warrior(me, me, knowledge.tick, at)
        at = self._write_others(knowledge, me, frame, census.allies, at + self.block)
        at = self._write_others(knowledge, me, frame, census.enemies, at)
        if self._has_map:
            goal = frame.goal if view.waypoint == codes.NOBODY else view.waypoint
            self._write_bearing(knowledge.grid, frame, me.spot, goal, start + self._goal_at)
            self._write_position(knowledge.ground, frame, me.spot, start + self._warriors_at)
            self._write_terrain(knowledge.ground, frame, me, at)
            if deciding:
                self._menu.write_walks(knowledge, me, frame, goal, row)
        if deciding:
            self._menu.write_actions(knowledge, me, frame, row)

    def describe(
        self, out: Any, at: int, warriors: list[Fighter], ground: Ground, tick: int, side: int
    ) -> None:
        """Write the time, then a block for each of these warriors that lives, into zeros."""
        self._out = out
        self._out[at] = min(tick * self._per_battle, 1.0)
        at += 1
        for warrior in warriors:
            if warrior is not None and warrior.hp > 0:
                self._write_warrior(warrior, ABSENT, tick, at)
                if self._has_map:
                    self._write_position(ground, self._frames[side], warrior.spot, at)
            at += self.block
        self._out = self._sheet.values

    def _survey(self, stage: Any, radius: int) -> None:
        self._frames = tuple([Frame(stage, cause.side, radius) for cause in stage.causes])
        soils = stage.ground.soils
        self._soils, self._profiles = len(soils), len(stage.setup.profiles)
        self._cover = array("d", [soil.terrain.cover for soil in soils])
        self._height = array("d", [soil.height / 2 for soil in soils])
        self._hazard = array("d", [1 if soil.hazard_every else 0 for soil in soils])
        self._opaque = array("d", [1 if soil.opaque else 0 for soil in soils])
        paces = []
        for cause in stage.causes:
            for profile in cause.profiles:
                usual = profile.warrior.move.ap
                paces += [ticks and usual / (usual + ticks) for ticks in profile.gait.ticks]
        self._pace = array("d", paces)

    def _write_battle(self, view: View, at: int) -> None:
        census, bout, tick = self._census, view.bout, view.knowledge.tick
        friends = self._team_sizes[bout.cause.team]
        self._out[at] = min(tick * self._per_battle, 1.0)
        self._out[at + 1] = census.friends / friends
        self._out[at + 2] = census.foes_seen / (self._seats - friends)
        self._out[at + 3] = census.foes_dead / (self._seats - friends)
        if bout.held_since != codes.NOBODY:
            self._out[at + 4] = min((1 + tick - bout.held_since) / (1 + bout.cause.ticks), 1.0)
        if self._objectives[bout.cause.side] != codes.NOBODY:
            self._out[at + _BATTLE + self._objectives[bout.cause.side]] = 1

    def _write_others(
        self, knowledge: Knowledge, me: Fighter, frame: Frame, nearest: Nearest, at: int
    ) -> int:
        """Returns where their slots end."""
        ground = knowledge.ground
        for slot in range(nearest.count):
            other = knowledge.fighters[nearest.seats[slot]]
            start = at + slot * self.block
            if other.seen:
                self._write_warrior(other, me, knowledge.tick, start)
            else:
                self._write_likeness(other, start)
            if self._has_map:
                start += self._bearing_at
                self._write_bearing(ground.grid, frame, me.spot, other.spot, start)
                self._out[start + _BEARING] = self._cover[ground.terrain[other.spot]]
        return at + nearest.slots * self.block

    def _write_likeness(self, warrior: Fighter, at: int) -> None:
        """What is still worth knowing of one who has gone out of sight."""
        self._out[at + 1] = warrior.hp / warrior.profile.hp
        self._out[at + 2] = max(warrior.ep / max(warrior.profile.ep, 1), -1.0)
        if warrior.leader:
            self._out[at + 5] = 1
        if self._kinds[warrior.profile.index] != codes.NOBODY:
            self._out[at + _OWN_ACTIONS + self._actions + self._kinds[warrior.profile.index]] = 1

    def _write_warrior(self, warrior: Fighter, me: Fighter, tick: int, at: int) -> None:
        self._write_likeness(warrior, at)
        self._out[at] = 1
        self._out[at + 3] = min(max(warrior.due - tick, 0) * _PER_TICK, 1.0)
        if me is not None and warrior.aim_seat == me.id:
            self._out[at + 4] = 1
        if warrior.boost is not None and tick <= warrior.boost_until:
            self._out[at + 6] = 1
        verb = warrior.verb
        # No warrior is ever doing `go`, so its column is the one for being stunned or recovering.
        column = codes.GO if verb <= codes.STUNNED else verb
        if 0 <= column < codes.FIRST_ACTION + self._actions:
            self._out[at + _DOING + column] = 1
        for bit in range(self._states):
            self._out[at + self._states_at + bit] = warrior.flags >> bit & 1

    def _write_bearing(self, grid: Grid, frame: Frame, origin: int, spot: int, at: int) -> None:
        q, r = grid.q[spot] - grid.q[origin], grid.r[spot] - grid.r[origin]
        distance = (abs(q) + abs(r) + abs(q + r)) >> 1
        per_step = 1 / max(distance, 1)
        self._out[at] = (q * frame.x_q + r * frame.x_r) * per_step
        self._out[at + 1] = (q * frame.y_q + r * frame.y_r) * per_step
        self._out[at + 2] = distance / (distance + _HALFWAY)

    def _write_position(self, ground: Ground, frame: Frame, spot: int, at: int) -> None:
        """Into a warrior's block: where it stands, from the middle of the map."""
        grid = ground.grid
        q, r = grid.q[spot] - grid.q[frame.centre], grid.r[spot] - grid.r[frame.centre]
        at += self._bearing_at
        self._out[at] = (q * frame.x_q + r * frame.x_r) * frame.scale
        self._out[at + 1] = (q * frame.y_q + r * frame.y_r) * frame.scale
        self._out[at + _BEARING] = self._cover[ground.terrain[spot]]

    def _write_terrain(self, ground: Ground, frame: Frame, me: Fighter, at: int) -> None:
        paces = (me.side * self._profiles + me.profile.index) * self._soils
        level = self._height[ground.terrain[me.spot]]
        for cell in range(frame.cells):
            spot = me.spot + frame.disc[cell]
            soil = ground.terrain[spot]
            self._out[at] = self._pace[paces + soil]
            self._out[at + 1] = self._cover[soil]
            self._out[at + 2] = min(max(self._height[soil] - level, -1.0), 1.0)
            self._out[at + 3] = self._hazard[soil]
            self._out[at + 4] = 1.0 if ground.smoky[spot] else self._opaque[soil]
            at += _CELL


def _place(name: str, names: tuple[str, ...]) -> int:
    return names.index(name) if name in names else codes.NOBODY
