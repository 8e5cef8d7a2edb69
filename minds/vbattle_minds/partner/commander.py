"""The commander itself: look, decide where to be, march, recruit, and say why."""

import heapq
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from vbattle_minds.partner.army_observer import ArmyObserver
from vbattle_minds.partner.geometry import cells_of, middle_of
from vbattle_minds.partner.march import Band, March, bands_of
from vbattle_minds.partner.recruiter import Aim, Recruiter
from vbattle_minds.partner.styles import STYLES
from vbattle_schemas.fields import KEYWORD, REAL, Cell, Model
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.mind import Mind
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView

_PACE = 6  # The ticks between looks.
_ABROAD = 4  # An ally this many cells from its home has marched out.
_MOST_RECRUITS = 6  # At one look. An answer holds only so many orders.
_PATIENCE = 100  # The ticks for which it saves up for a warrior, before it makes do with others.
_MOST_TINTED = 200
_MOST_DRAWN = 1000
_AT_STAKE = ("defend", "escort", "protect")  # Objectives that it would fail by leaving.


class PartnerOptions(Model):
    recruit: Annotated[Aim, KEYWORD] = "match"
    """Whether to recruit in the ally's style, or what the team lacks."""
    caution: Annotated[float, Field(ge=0, le=1000), REAL] = 1
    """The ticks that it will march to spare a warrior 1 HP. At 0 it takes the quickest way."""


class Purpose(NamedTuple):
    reason: str
    goal: Cell | None = None


_WAITING = Purpose("staying at home, as its ally does")


class PartnerState:
    """What a partner knows and intends in one battle."""

    def __init__(self, view: UnitView, options: PartnerOptions) -> None:
        self.ally, self.own = ArmyObserver(), ArmyObserver()
        self._allies = [
            each for each in view.sides if each.faction != view.faction and not each.hostile
        ]
        self._options = options
        self._recruiter = Recruiter(options.recruit, view.shop)
        self._standing: dict[int, str] = {}  # Each warrior's order, if that has no cell.
        self._has_rallied = False
        self._next_look = self._saving_since = 0
        self._march = March(view, view.map, options.caution) if view.map else None

    def command(self, view: UnitView) -> list[Order]:
        if view.tick < self._next_look:  # It looks more often than news comes, so news can wait.
            return []
        self.ally.look(view, self._allies)
        self.own.look(view, [view.unit])
        purpose = self.purpose(view)
        bands, orders = self._manoeuvre(view, purpose)
        recruits = self._recruits(view, purpose)
        if view.noting:
            self._explain(view, purpose, bands, recruits)
        orders += [Order("recruit", each.name) for each in recruits]
        pause = 1 if len(recruits) == _MOST_RECRUITS else _PACE
        self._next_look = view.tick + pause
        return [*orders, Order("wait", ticks=pause)]

    def purpose(self, view: UnitView) -> Purpose:
        ground = view.map
        if ground is None or not self.ally.members:
            return Purpose("fighting as its warriors see fit")
        point = self.ally.point_of_attack(ground)
        self._has_rallied |= bool(point or self.own.signs)
        if point and view.objective.kind not in _AT_STAKE:
            return self.relief(view, point)
        if view.objective.kind != "kill":
            return Purpose("playing its objective")
        middle = middle_of(ground, cells_of(self.ally.members))
        homes = [side.home for side in self._allies if side.home]
        if all(ground.distance(middle, home) > _ABROAD for home in homes):
            return Purpose("marching with its ally", middle)
        return Purpose("standing with its ally", middle) if self._has_rallied else _WAITING

    def relief(self, view: UnitView, point: Cell) -> Purpose:
        return Purpose("going to its ally's defence", point)

    def _manoeuvre(self, view: UnitView, purpose: Purpose) -> tuple[list[Band], list[Order]]:
        warriors = view.unit.members
        if purpose.goal is None or view.map is None or self._march is None:
            verb = "hold" if purpose is _WAITING else "attack"
            untold = [each for each in warriors if self._standing.get(each.id) != verb]
            self._standing |= {each.id: verb for each in untold}
            return [], [Order(verb, to=each) for each in untold]
        self._standing.clear()
        bands = bands_of(view.map, warriors)
        return bands, self._march.orders(view, bands, purpose.goal)

    def _recruits(self, view: UnitView, purpose: Purpose) -> list[Warrior]:
        ally, own = self.ally.model, self.own.model
        most = min(view.reserves, _MOST_RECRUITS)
        if purpose is _WAITING and self._options.recruit == "match":
            # Points that it keeps can still follow a change of style.
            most = min(most, ally.recruits - own.recruits)
        saves = view.tick - self._saving_since < _PATIENCE
        recruits = self._recruiter.choose(ally, own, view.points, most, saves)
        if most <= 0 or recruits:
            self._saving_since = view.tick
        return recruits

    def _explain(
        self, view: UnitView, purpose: Purpose, bands: list[Band], recruits: list[Warrior]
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
        routes = [[band.middle, *band.route][:_MOST_DRAWN] for band in bands if band.route]
        marks = [
            _tint("danger", self._march.threats if self._march and routes else {}),
            _tint("ally attacked", self.ally.signs),
            *[{"shape": "path", "cells": cells, "label": "route"} for cells in routes[:3]],
        ]
        view.note(" ".join(text), values, [mark for mark in marks if mark["cells"]])


class Partner(Mind):
    """Orders each warrior itself, so it has nothing to say to the units under its own."""

    Options = PartnerOptions
    stateless = True
    campaign = PartnerState
    """A subclass can put its own here, to change a part of what it does."""

    def __init__(self, **options: Any) -> None:
        self._options = PartnerOptions(**options)

    def command(self, view: UnitView) -> Any:
        if PartnerState not in view.scratch:
            units = [each.unit for each in view.bout.views if isinstance(each, UnitView)]
            is_under = any(view.unit.id == below.id for each in units for below in each.tree()[1:])
            view.scratch[PartnerState] = None if is_under else self.campaign(view, self._options)
        campaign = view.scratch[PartnerState]
        return campaign.command(view) if campaign else None


def _tint(label: str, values: dict[Cell, float]) -> dict[str, Any]:
    cells = heapq.nlargest(_MOST_TINTED, values, key=values.__getitem__)
    return {"label": label, "cells": cells, "values": [round(values[each], 2) for each in cells]}
