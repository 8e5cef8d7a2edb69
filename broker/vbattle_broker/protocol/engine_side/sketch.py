"""Writes a faction's knowledge into messages. `mirror` reads it back."""

from array import array
from typing import Any

import numpy as np

from vbattle_schemas import codes
from vbattle_schemas.events import CONDITIONS
from vbattle_world.setup.profile import Action
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.orders import Task
from vbattle_world.views.outlook import Outlook
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View

_WIDTH = 13


class Sketch:
    """What a mind has been told of one battle, so that it is told only what changes."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._told = array("i", [0]) * (_WIDTH * len(knowledge.fighters))
        self._boosts: list[Action | None] = [None] * len(knowledge.fighters)
        self._ground: tuple[bytes, bytes] | None = None
        self.fighters: dict[int, dict[str, Any]] = {}
        self.terrain: dict[int, dict[str, Any]] = {}

    def changed_fighters(self) -> list[dict[str, Any]]:
        changed = []
        for fighter in self._knowledge.fighters:
            if fighter.known and self._has_changed(fighter):
                described = _describe(fighter)
                self.fighters[fighter.id] = described
                changed.append(described)
        return changed

    def changed_terrain(self) -> list[dict[str, Any]]:
        knowledge = self._knowledge
        ground, original = knowledge.ground, knowledge.stage.ground
        if ground is original:
            return []
        before = self._ground or (bytes(original.terrain), bytes(original.smoky))
        now = self._ground = (bytes(ground.terrain), bytes(ground.smoky))
        if now == before:
            return []
        differs = np.frombuffer(b"".join(now), np.uint8) != np.frombuffer(
            b"".join(before), np.uint8
        )
        changed = []
        for spot in np.flatnonzero(differs.reshape(2, -1).any(axis=0)).tolist():
            self.terrain[spot] = {
                "cell": knowledge.grid.cell(spot),
                "terrain": ground.soil(spot).name,
                "smoke": ground.smoky[spot] != 0,
            }
            changed.append(self.terrain[spot])
        return changed

    def _has_changed(self, fighter: Fighter) -> bool:
        at = _WIDTH * fighter.id
        changes = (
            self._tell(at, 2 if fighter.seen else 1)
            + self._tell(at + 1, fighter.hp)
            + self._tell(at + 2, fighter.ep)
            + self._tell(at + 3, fighter.flags)
            + self._tell(at + 4, fighter.spot)
            + self._tell(at + 5, fighter.verb)
            + self._tell(at + 6, fighter.aim_seat)
            + self._tell(at + 7, fighter.aim_spot)
            + self._tell(at + 8, fighter.since)
            + self._tell(at + 9, fighter.due)
            + self._tell(at + 10, fighter.lost_at)
            + self._tell(at + 11, fighter.boost_until)
            + self._tell(at + 12, fighter.profile.index)
        )
        if self._boosts[fighter.id] is not fighter.boost:
            self._boosts[fighter.id] = fighter.boost
            return True
        return changes > 0

    def _tell(self, at: int, value: int) -> int:
        if self._told[at] == value:
            return 0
        self._told[at] = value
        return 1


def _describe(fighter: Fighter) -> dict[str, Any]:
    action = fighter.action()
    described: dict[str, Any] = {
        "id": fighter.id,
        "team": fighter.team,
        "profile": fighter.profile.index,
        "hp": fighter.hp,
        "ep": fighter.ep,
        "seen": fighter.seen,
        "doing": CONDITIONS.get(fighter.verb) if action is None else action.name,
        "since": fighter.since,
        "due": fighter.due,
    }
    if fighter.aim_seat != codes.NOBODY:
        described["target"] = fighter.aim_seat
    if fighter.stage.has_map:
        if fighter.aim_spot != codes.NOBODY:
            described["aim"] = fighter.stage.grid.cell(fighter.aim_spot)
        described["cell"] = fighter.stage.grid.cell(fighter.spot)
    if fighter.flags:
        described["states"] = sorted(fighter.states)
    if fighter.boost is not None:
        described["boost"] = _describe_boost(fighter, fighter.boost)
    if fighter.verb == codes.RECOVERING:
        described["recovering_from"] = fighter.recovering_from
    if fighter.lost_at:
        described["lost_at"] = fighter.lost_at
    return described


def _describe_boost(fighter: Fighter, boost: Action) -> dict[str, Any]:
    for cause in fighter.stage.causes:
        for profile in cause.profiles:
            if boost in profile.actions:
                return {"profile": profile.index, "verb": boost.name, "until": fighter.boost_until}
    raise ValueError("no warrior of this battle has that boost")


def describe_request(outlook: Outlook, with_legal: bool) -> dict[str, Any]:
    request: dict[str, Any] = {"actor": outlook.id, "reward": outlook.reward}
    if outlook.task is not None:
        request["task"] = _describe_task(outlook.task)
    if isinstance(outlook, View):
        _add_warrior(request, outlook, with_legal)
    elif isinstance(outlook, UnitView):
        _add_unit(request, outlook, with_legal)
    return request


def refusal_of(outlook: Outlook, answer: object) -> int:
    """Why the battle would refuse this answer, or 0."""
    if isinstance(outlook, View):
        view = outlook
        return view.read(answer)
    assert isinstance(outlook, UnitView)
    unit_view = outlook
    return unit_view.read(answer)


def _describe_task(task: Task) -> dict[str, Any]:
    described = {"verb": task.verb, "cells": task.cells, "tick": task.tick, "spread": task.spread}
    return described if task.seat == codes.NOBODY else described | {"target": task.seat}


def _add_warrior(request: dict[str, Any], view: View, with_legal: bool) -> None:
    knowledge, me = view.knowledge, view.me
    if view.waypoint != codes.NOBODY:
        request["waypoint"] = knowledge.grid.cell(view.waypoint)
    if view.task_done:
        request["task_done"] = True
    if not with_legal:
        return
    if me.verb == codes.RECOVERING:
        request["cancels"] = view.cancels
    legal: dict[str, Any] = {}
    for action in me.profile.actions:
        if action.requires & ~me.flags:
            continue
        if action.aim == codes.AT_NOTHING:
            legal[action.name] = ()
            continue
        count = knowledge.targets(me, action)
        if count and action.aim == codes.AT_CELL:
            legal[action.name] = [knowledge.grid.cell(knowledge.found[i]) for i in range(count)]
        elif count:
            legal[action.name] = [knowledge.found[i] for i in range(count)]
    request["legal"] = legal


def _add_unit(request: dict[str, Any], view: UnitView, with_legal: bool) -> None:
    request["unit"] = True
    request["alerts"] = view.alerts
    request["done"] = [unit.id for unit in view.unit.tree() if unit.done]
    request["points"] = view.points
    request["reserves"] = view.reserves
    if not with_legal:
        return
    enemies = [enemy.id for enemy in view.enemies]
    legal: dict[str, Any] = {"wait": [], "attack": enemies, "hold": [], "cover": [], "withdraw": []}
    if allies := view.allies:
        legal["support"] = [ally.id for ally in allies]
    if recruits := view.recruits:
        legal["recruit"] = [warrior.name for warrior in recruits]
    request["legal"] = legal
