"""The actions of rules. Each gives an order for the squad, or None if it cannot be done now."""

from collections.abc import Callable

from vbattle_minds.rule_based.measures import SquadSituation
from vbattle_schemas.fields import Cell
from vbattle_world.views.orders import Order

_BOUND = 3  # The steps of one short move, and those between the waypoints of a long one.
_TOP_POSITIONS = 8  # A squad takes the nearest of this many firing positions, from the best down.
_CAUTION = 4  # The ticks that a flanking squad spends to save each warrior one HP.


def _advance(squad: SquadSituation) -> Order:
    return Order("attack", squad.army.front)


def _attack_weakest(squad: SquadSituation) -> Order | None:
    weakest = min(squad.enemies_near, key=lambda each: each.hp, default=None)
    return Order("attack", weakest) if weakest else None


def _attack_shooters(squad: SquadSituation) -> Order | None:
    shooters = list(filter(squad.shoots, squad.army.enemies))
    shooter = squad.army.nearest(shooters, squad.cell)
    return Order("attack", shooter) if shooter else None


def _flank(squad: SquadSituation) -> Order | None:
    rearmost = max(squad.army.enemies, key=lambda each: squad.steps_to(each.cell), default=None)
    if rearmost is None or squad.cell is None:
        return None
    route = squad.survey.route(squad.cell, rearmost, caution=_CAUTION)
    return Order("attack", rearmost, cells=route.cells[_BOUND - 1 :: _BOUND]) if route else None


def _take_firing_position(squad: SquadSituation) -> Order | None:
    if squad.enemy is None or squad.cell is None:
        return None
    return _nearest(squad, "hold", squad.survey.firing_positions(squad.enemy)[:_TOP_POSITIONS])


def _take_cover(squad: SquadSituation) -> Order | None:
    if squad.cell is None:
        return None
    return _nearest(squad, "cover", squad.survey.cover(squad.cell, _BOUND)[:1])


def _regroup(squad: SquadSituation) -> Order | None:
    return Order("hold", squad.army.middle) if squad.army.middle else None


def _support(squad: SquadSituation) -> Order | None:
    army = squad.army
    under_fire = [each for each in army.allies if each.id in army.targets]
    ally = army.nearest([each for each in under_fire if each not in squad.members], squad.cell)
    return Order("support", ally) if ally else None


def _fall_back(squad: SquadSituation) -> Order | None:
    home = squad.army.side.home
    route = squad.survey.route(squad.cell, home) if squad.cell and home else None
    return Order("move", route.cells[:_BOUND][-1]) if route and route.cells else None


def _nearest(squad: SquadSituation, verb: str, cells: list[Cell]) -> Order | None:
    return Order(verb, min(cells, key=squad.steps_to)) if cells else None


ACTIONS: dict[str, Callable[[SquadSituation], Order | None]] = {
    "attack": lambda squad: Order("attack"),
    "advance": _advance,
    "attack_weakest": _attack_weakest,
    "attack_shooters": _attack_shooters,
    "flank": _flank,
    "hold": lambda squad: Order("hold"),
    "take_firing_position": _take_firing_position,
    "take_cover": _take_cover,
    "regroup": _regroup,
    "support": _support,
    "fall_back": _fall_back,
}
ALWAYS_POSSIBLE = ("attack", "advance", "hold")
