"""Fills in a warrior's action mask, with the target of each action that it allows."""

from array import array
from typing import Any

from vbattle_rl.observations.frame import Frame
from vbattle_rl.observations.layout import Layout
from vbattle_rl.observations.nearest import Census, Nearest
from vbattle_rl.observations.sheet import Sheet
from vbattle_schemas import codes
from vbattle_world.setup.profile import Action
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge

_FIRST_MOVE, _APPROACH, _ADVANCE = 2, 8, 9


class Menu:
    """What is legal is for the faction's Knowledge to say. This only numbers it."""

    def __init__(self, layout: Layout, stage: Any, census: Census, sheet: Sheet) -> None:
        self._census = census
        self._sheet = sheet
        starts = [len(layout.actions) - sum(layout.widths)]
        for width in layout.widths:
            starts.append(starts[len(starts) - 1] + width)
        self._starts = array("i", starts)  # Where each of a warrior's own actions begins.
        self._verbs = codes.FIRST_ACTION + len(layout.widths)
        hexmap = stage.setup.map
        terrains = [hexmap.terrains[name] for name in set(hexmap.cells.values())] if hexmap else []
        self._clearable = any([each.opens_to or each.breaches_to for each in terrains])

    def write_walks(
        self, knowledge: Knowledge, me: Fighter, frame: Frame, goal: int, row: int
    ) -> None:
        sheet = self._sheet
        for direction in range(6):
            spot = me.spot + frame.steps[direction]
            if knowledge.can_enter(me, spot):
                sheet.allow(row, _FIRST_MOVE + direction, spot)
        foe = self._census.nearest_foe()
        if foe != codes.NOBODY and self._census.enemies.distances[0] > 1:
            sheet.allow(row, _APPROACH, knowledge.fighters[foe].spot)
        if goal != me.spot:
            sheet.allow(row, _ADVANCE, goal)

    def write_actions(self, knowledge: Knowledge, me: Fighter, frame: Frame, row: int) -> None:
        self._sheet.allow(row, codes.REST, codes.NOBODY)
        actions = me.profile.actions
        for verb in range(codes.FIRST_ACTION, min(len(actions), self._verbs)):
            action = actions[verb]
            if action.requires & ~me.flags:
                continue
            first = self._starts[verb - codes.FIRST_ACTION]
            stop = self._starts[verb - codes.FIRST_ACTION + 1]
            if action.aim == codes.AT_NOTHING:
                self._sheet.allow(row, first, codes.NOBODY)
            elif action.aim == codes.AT_ENEMY:
                self._warriors(knowledge, me, action, self._census.enemies, row, first, stop)
            elif action.aim == codes.AT_ALLY:
                self._sheet.allow(row, first, me.id)
                self._warriors(knowledge, me, action, self._census.allies, row, first + 1, stop)
            elif knowledge.has_map and (self._clearable or action.effect == codes.SMOKE):
                self._cells(knowledge, me, action, frame, row, first, stop)

    def _warriors(
        self,
        knowledge: Knowledge,
        me: Fighter,
        action: Action,
        nearest: Nearest,
        row: int,
        first: int,
        stop: int,
    ) -> None:
        for slot in range(min(nearest.count, stop - first)):
            if knowledge.has_map and nearest.distances[slot] > action.far:
                return
            if not knowledge.refusal(me, action.verb, nearest.seats[slot], codes.NOBODY):
                self._sheet.allow(row, first + slot, nearest.seats[slot])

    def _cells(
        self,
        knowledge: Knowledge,
        me: Fighter,
        action: Action,
        frame: Frame,
        row: int,
        first: int,
        stop: int,
    ) -> None:
        """In each direction, the farthest cell that the action may be aimed at."""
        ground = knowledge.ground
        for direction in range(min(6, stop - first)):
            for distance in range(action.far, action.near - 1, -1):
                spot = me.spot + distance * frame.steps[direction]
                # Most cells can be neither opened nor breached, which is quicker to see.
                if action.effect != codes.SMOKE and ground.soil(spot).becomes(action.effect) < 0:
                    continue
                if not knowledge.refusal(me, action.verb, codes.NOBODY, spot):
                    self._sheet.allow(row, first + direction, spot)
                    break
