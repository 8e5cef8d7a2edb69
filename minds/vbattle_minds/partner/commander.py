"""The commander itself: look, decide where to be, march, recruit, and say why."""

from typing import Annotated, Any, NamedTuple

from pydantic import Field

from vbattle_minds.partner.marching import Band, March, bands_of
from vbattle_minds.partner.recruiting import Aim, Recruiter
from vbattle_minds.partner.spacing import cells_of, middle_of
from vbattle_minds.partner.styles import STYLES
from vbattle_minds.partner.watch import Watch
from vbattle_schemas.fields import KEYWORD, REAL, Cell, Model
from vbattle_schemas.warrior import Warrior
from vbattle_world.mind import Mind
from vbattle_world.orders import Order
from vbattle_world.unit_view import Unit, UnitView

_PACE = 6  # The ticks between looks.
_ABROAD = 4  # An ally this many cells from its home has marched out.
_MOST_RECRUITS = 6  # At one look. An answer holds only so many orders.
_MOST_MARKED = 1000


class PartnerOptions(Model):
    recruit: Annotated[Aim, KEYWORD] = "match"
    """Whether to recruit in the ally's style, or what the team lacks."""
    caution: Annotated[float, Field(ge=0, le=1000), REAL] = 1
    """How many ticks longer it will march to spare a warrior 1 HP. At 0 it takes the shortest way."""


class Purpose(NamedTuple):
    reason: str
    verb: str
    """What its warriors do at the goal or, without one, where they are."""
    goal: Cell | None = None


_WAITING = Purpose("standing by while its ally does", "hold")


class Campaign:
    """What a partner knows and intends in one battle."""

    def __init__(self, view: UnitView, options: PartnerOptions) -> None:
        self.ally, self.own = Watch(), Watch()
        self._allies = [each for each in view.sides if each.faction != view.faction and each.unit]
        self._options = options
        self._recruiter = Recruiter(options.recruit, view.shop)
        self._standing: dict[int, str] = {}  # Each warrior's order, if that has no cell.
        self._has_rallied = False
        self._march = March(view, view.map, options.caution) if view.map else None

    def command(self, view: UnitView) -> list[Order]:
        self.ally.look(view, [side.unit for side in self._allies if side.unit])
        self.own.look(view, [view.unit])
        purpose = self.purpose(view)
        bands, orders = self._manoeuvre(view, purpose)
        recruits = self._recruits(view, purpose)
        if view.noting:
            self._explain(view, purpose, bands, recruits)
        orders += [Order("recruit", each.name) for each in recruits]
        return [*orders, Order("wait", ticks=1 if len(recruits) == _MOST_RECRUITS else _PACE)]

    def purpose(self, view: UnitView) -> Purpose:
        ground = view.map
        if ground is None or not self.ally.members:
            return Purpose("fighting as its warriors see fit", "attack")
        if point := self.ally.point_of_attack(ground):
            self._has_rallied = True
            return self.relief(view, point)
        if view.objective.kind != "kill":
            return Purpose("playing its objective", "attack")
        middle = middle_of(ground, cells_of(self.ally.members))
        homes = [side.home for side in self._allies if side.home]
        if all(ground.distance(middle, home) > _ABROAD for home in homes):
            return Purpose("marching with its ally", "attack", middle)
        if self.own.point_of_attack(ground):
            self._has_rallied = True
        if self._has_rallied:
            return Purpose("standing with its ally", "attack", middle)
        return _WAITING

    def relief(self, view: UnitView, point: Cell) -> Purpose:
        return Purpose("going to its ally's defence", "attack", point)

    def _manoeuvre(self, view: UnitView, purpose: Purpose) -> tuple[list[Band], list[Order]]:
        warriors = view.unit.members
        if purpose.goal is None or view.map is None or self._march is None:
            untold = [each for each in warriors if self._standing.get(each.id) != purpose.verb]
            self._standing |= {each.id: purpose.verb for each in untold}
            return [], [Order(purpose.verb, to=each) for each in untold]
        self._standing.clear()
        bands = bands_of(view.map, warriors)
        return bands, self._march.orders(view, bands, purpose.goal)

    def _recruits(self, view: UnitView, purpose: Purpose) -> list[Warrior]:
        ally, own = self.ally.model, self.own.model
        most = min(view.reserves, _MOST_RECRUITS)
        if purpose is _WAITING and self._options.recruit == "match":
            # Points that it keeps can still follow a change of style.
            most = min(most, ally.recruits - own.recruits)
        return self._recruiter.choose(ally, own, view.points, most)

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
        marks: list[dict[str, Any]] = []
        if signs := dict(list(self.ally.signs.items())[:_MOST_MARKED]):
            marks.append({"cells": [*signs], "values": [*signs.values()], "label": "ally attacked"})
        for band in [each for each in bands if each.route][:4]:
            cells = [band.middle, *band.route][:_MOST_MARKED]
            marks.append({"shape": "path", "cells": cells, "label": "route"})
        view.note(" ".join(text), values, marks)


class Partner(Mind):
    """Orders each warrior itself, so it has nothing to say to the units under its own."""

    Options = PartnerOptions
    stateless = True
    campaign = Campaign

    def __init__(self, **options: Any) -> None:
        self._options = PartnerOptions(**options)

    def command(self, view: UnitView) -> Any:
        if Campaign not in view.scratch:
            units = [each.unit for each in view.bout.views if isinstance(each, UnitView)]
            is_under = any(_is_under(view.unit, each) for each in units)
            view.scratch[Campaign] = None if is_under else self.campaign(view, self._options)
        campaign = view.scratch[Campaign]
        # News alone does not hurry it, since it looks more often than news can come.
        return campaign.command(view) if campaign and {"start", "timer"} & {*view.alerts} else None


def _is_under(unit: Unit, other: Unit) -> bool:
    return any(each.id == unit.id or _is_under(unit, each) for each in other.units)
