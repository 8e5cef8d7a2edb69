"""The `partner` mind: it observes, decides where to be, marches, recruits, and says why."""

import heapq
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from vbattle_minds.partner.army_observer import ArmyObserver
from vbattle_minds.partner.geometry import cells_of, middle_of
from vbattle_minds.partner.march import March, MarchGroup, march_groups
from vbattle_minds.partner.recruiter import Recruiter, RecruitingAim
from vbattle_minds.partner.styles import STYLES
from vbattle_schemas.fields import KEYWORD, REAL, Cell, Model
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.mind import Mind
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView

_INTERVAL = 6  # The ticks between decisions.
_AWAY_FROM_HOME = 4  # An ally this many cells from its home has marched out.
_MAX_RECRUITS = 6  # In one decision. An answer holds only so many orders.
_SAVING_TICKS = 100  # How long it saves up for a warrior, before it makes do with others.
_MAX_TINTED = 200  # These two limit the cells of a note's marks.
_MAX_DRAWN = 1000
_AT_STAKE = ("defend", "escort", "protect")  # Objectives that it would fail by leaving.


class PartnerOptions(Model):
    """The options of `partner`."""

    recruit: Annotated[RecruitingAim, KEYWORD] = "match"
    """Whether to recruit in the ally's style, or what the team lacks."""
    caution: Annotated[float, Field(ge=0, le=1000), REAL] = 1
    """The ticks that it will march to spare each warrior 1 HP. At 0 it takes the quickest way."""


class Purpose(NamedTuple):
    """What a partner is doing, in words, and the cell that it marches to for that, if any."""

    reason: str
    goal: Cell | None = None


_WAITING = Purpose("staying at home, as its ally does")


class PartnerState:
    """What a partner knows and intends in one battle."""

    def __init__(self, view: UnitView, options: PartnerOptions) -> None:
        self.ally, self.own = ArmyObserver(), ArmyObserver()
        teammates = [each for each in view.sides if not each.hostile]
        self._allies = [each for each in teammates if each.faction != view.faction]
        self._options = options
        self._recruiter = Recruiter(options.recruit, view.shop)
        self._standing_verbs: dict[int, str] = {}  # Each warrior's order, if that has no cell.
        self._has_rallied = False
        self._next_tick = self._saving_since = 0
        self._march = March(view, view.map, options.caution) if view.map else None

    def command(self, view: UnitView) -> list[Order]:
        """Observe both armies and give new orders, if a decision is due."""
        if view.tick < self._next_tick:  # Alerts can wait, since the next decision is soon.
            return []
        self.ally.observe(view, self._allies)
        self.own.observe(view, [view.unit])
        purpose = self.purpose(view)
        groups, orders = self._manoeuvre(view, purpose)
        recruits = self._recruits(view, purpose)
        if view.noting:
            self._explain(view, purpose, groups, recruits)
        orders += [Order("recruit", each.name) for each in recruits]
        pause = 1 if len(recruits) == _MAX_RECRUITS else _INTERVAL
        self._next_tick = view.tick + pause
        return [*orders, Order("wait", ticks=pause)]

    def purpose(self, view: UnitView) -> Purpose:
        """The first purpose that applies. Defending the ally comes before the others."""
        hexmap = view.map
        if hexmap is None or not self.ally.members:
            return Purpose("fighting as its warriors see fit")
        point = self.ally.point_of_attack(hexmap)
        self._has_rallied |= bool(point or self.own.signs)
        if point and view.objective.kind not in _AT_STAKE:
            return self.relief(view, point)
        if view.objective.kind != "kill":
            return Purpose("playing its objective")
        middle = middle_of(hexmap, cells_of(self.ally.members))
        homes = [side.home for side in self._allies if side.home]
        if all(hexmap.distance(middle, home) > _AWAY_FROM_HOME for home in homes):
            return Purpose("marching with its ally", middle)
        return Purpose("standing with its ally", middle) if self._has_rallied else _WAITING

    def relief(self, view: UnitView, point: Cell) -> Purpose:
        """The purpose to adopt when the ally is attacked at a point."""
        return Purpose("going to its ally's defence", point)

    def _manoeuvre(self, view: UnitView, purpose: Purpose) -> tuple[list[MarchGroup], list[Order]]:
        warriors = view.unit.members
        if purpose.goal is None or view.map is None or self._march is None:
            verb = "hold" if purpose is _WAITING else "attack"
            changed = [each for each in warriors if self._standing_verbs.get(each.id) != verb]
            self._standing_verbs |= {each.id: verb for each in changed}
            return [], [Order(verb, to=each) for each in changed]
        self._standing_verbs.clear()
        groups = march_groups(view.map, warriors)
        return groups, self._march.orders(view, groups, purpose.goal)

    def _recruits(self, view: UnitView, purpose: Purpose) -> list[Warrior]:
        ally, own = self.ally.model, self.own.model
        limit = min(view.reserves, _MAX_RECRUITS)
        if purpose is _WAITING and self._options.recruit == "match":
            # Points that it keeps can still follow a change of style.
            limit = min(limit, ally.recruits - own.recruits)
        saves = view.tick - self._saving_since < _SAVING_TICKS
        recruits = self._recruiter.choose(ally, own, view.points, limit, saves)
        if limit <= 0 or recruits:
            self._saving_since = view.tick
        return recruits

    def _explain(
        self, view: UnitView, purpose: Purpose, groups: list[MarchGroup], recruits: list[Warrior]
    ) -> None:
        ally = self.ally.model
        text = [f"{purpose.reason.capitalize()}."]
        if self.ally.members:
            text.append(f"Its ally is {STYLES[ally.style]}.")
        if recruits:
            names = ", ".join([each.name for each in recruits])
            text.append(f"Recruiting to {self._options.recruit}: {names}.")
        values = {
            f"ally's {style} {what}": counts[index]
            for what, counts in (("fielded", ally.fielded), ("lost", ally.lost))
            for index, style in enumerate(STYLES)
        }
        routes = [[group.middle, *group.route][:_MAX_DRAWN] for group in groups if group.route]
        marks = [
            _tint("danger", self._march.threats if self._march and routes else {}),
            _tint("ally attacked", self.ally.signs),
            *[{"shape": "path", "cells": cells, "label": "route"} for cells in routes[:3]],
        ]
        view.note(" ".join(text), values, [mark for mark in marks if mark["cells"]])


class Partner(Mind):
    """The `partner` commander. It orders each warrior itself, so its sub-units give no orders."""

    Options = PartnerOptions
    stateless = True
    state_class = PartnerState
    """The class of its state in a battle. A subclass can name another, to change its behaviour."""

    def __init__(self, **options: Any) -> None:
        self._options = PartnerOptions(**options)

    def command(self, view: UnitView) -> Any:
        if PartnerState not in view.scratch:
            units = [each.unit for each in view.bout.views if isinstance(each, UnitView)]
            is_under = any(view.unit.id == below.id for each in units for below in each.tree()[1:])
            view.scratch[PartnerState] = None if is_under else self.state_class(view, self._options)
        state = view.scratch[PartnerState]
        return state.command(view) if state else None


def _tint(label: str, values: dict[Cell, float]) -> dict[str, Any]:
    cells = heapq.nlargest(_MAX_TINTED, values, key=values.__getitem__)
    return {"label": label, "cells": cells, "values": [round(values[each], 2) for each in cells]}
