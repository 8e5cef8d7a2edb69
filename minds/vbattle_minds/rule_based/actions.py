"""What a rule can do. Each gives an order for the squad, or None if it cannot be done now."""

from collections.abc import Callable

from vbattle_minds.rule_based.measures import SquadSituation
from vbattle_schemas.fields import Cell
from vbattle_world.views.orders import Order

_BOUND = 3  # The steps of one short move, and those between the waypoints of a long one.
_CHOICE = 8  # A squad takes the nearest of this many firing positions, from the best down.
_CAUTION = 4  # The ticks that a flanking squad spends to save each warrior one HP.


def _advance(now: SquadSituation) -> Order:
    return Order("attack", now.field.front)


def _attack_weakest(now: SquadSituation) -> Order | None:
    weakest = min(now.enemies_near, key=lambda each: each.hp, default=None)
    return Order("attack", weakest) if weakest else None


def _attack_shooters(now: SquadSituation) -> Order | None:
    shooter = now.field.nearest(list(filter(now.shoots, now.field.enemies)), now.cell)
    return Order("attack", shooter) if shooter else None


def _flank(now: SquadSituation) -> Order | None:
    rearmost = max(now.field.enemies, key=lambda each: now.steps_to(each.cell), default=None)
    if rearmost is None or now.cell is None:
        return None
    route = now.survey.route(now.cell, rearmost, caution=_CAUTION)
    return Order("attack", rearmost, cells=route.cells[_BOUND - 1 :: _BOUND]) if route else None


def _take_firing_position(now: SquadSituation) -> Order | None:
    if now.enemy is None or now.cell is None:
        return None
    return _nearest(now, "hold", now.survey.firing_positions(now.enemy)[:_CHOICE])


def _take_cover(now: SquadSituation) -> Order | None:
    return _nearest(now, "cover", now.survey.cover(now.cell, _BOUND)[:1]) if now.cell else None


def _regroup(now: SquadSituation) -> Order | None:
    return Order("hold", now.field.middle) if now.field.middle else None


def _support(now: SquadSituation) -> Order | None:
    field = now.field
    pressed = [each for each in field.friends if each.id in field.targets and each not in now.squad]
    friend = field.nearest(pressed, now.cell)
    return Order("support", friend) if friend else None


def _fall_back(now: SquadSituation) -> Order | None:
    home = now.field.side.home
    route = now.survey.route(now.cell, home) if now.cell and home else None
    return Order("move", route.cells[:_BOUND][-1]) if route and route.cells else None


def _nearest(now: SquadSituation, verb: str, cells: list[Cell]) -> Order | None:
    return Order(verb, min(cells, key=now.steps_to)) if cells else None


ACTIONS: dict[str, Callable[[SquadSituation], Order | None]] = {
    "attack": lambda now: Order("attack"),
    "advance": _advance,
    "attack_weakest": _attack_weakest,
    "attack_shooters": _attack_shooters,
    "flank": _flank,
    "hold": lambda now: Order("hold"),
    "take_firing_position": _take_firing_position,
    "take_cover": _take_cover,
    "regroup": _regroup,
    "support": _support,
    "fall_back": _fall_back,
}
ALWAYS_POSSIBLE = ("attack", "advance", "hold")
