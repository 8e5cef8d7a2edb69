# build: face
"""Buying reinforcements."""

from typing import Any

from vbattle_minds.tactics.policy import Assessment, assessment_of
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.orders import Order, simple_order
from vbattle_world.views.unit_view import UnitView

_SHARES = {"line": 0.6, "shooter": 0.3, "healer": 0.1}
_MOST_AT_ONCE = 6  # A commander's answer holds only so many orders.
_LOOK_AGAIN = Order("wait", ticks=1)

Offer = tuple[str, str, int]
"""A role, and the name and the price of the warrior who is the best value in it."""


def purchases(view: UnitView) -> list[Order]:
    """The best value in the role that the army is shortest of. It saves up for that if it must."""
    orders: list[Order] = []
    if not view.report.reserves:
        return orders
    compiled, key = view.knowledge.compiled, (purchases, view.bout.side)
    if key not in compiled.attachments:
        compiled.attachments[key] = _best_offers(compiled, view.bout.side)
    offers, can_save = compiled.attachments[key]
    army, points = _count_roles(view), view.report.points
    while len(orders) < min(view.report.reserves, _MOST_AT_ONCE):
        offer = _most_needed(offers, army, None if can_save else points)
        if offer is None or offer[2] > points:
            return orders
        points -= offer[2]
        army[offer[0]] += 1
        orders.append(simple_order("recruit", offer[1], None))
    return [*orders, _LOOK_AGAIN]


def _best_offers(compiled: CompiledSetup, side: int) -> tuple[list[Offer], bool]:
    """With whether the side has an income."""
    shop, warriors = compiled.setup.sides[side].shop, compiled.setup.profiles
    assessment = assessment_of(compiled)
    values: list[Any] = []
    for profile in shop.profiles if shop else ():
        value = assessment.menaces[profile] * warriors[profile].hp / warriors[profile].cost ** 2
        values.append((value, len(values), profile))
    best = {assessment.roles[profile]: warriors[profile] for _, _, profile in sorted(values)}
    offers = [(role, warrior.name, warrior.cost) for role, warrior in best.items()]
    return offers, bool(shop and shop.income)


def _count_roles(view: UnitView) -> dict[str, int]:
    assessment: Assessment = assessment_of(view.knowledge.compiled)
    army = dict.fromkeys(_SHARES, 0)
    for fighter in view.unit.roster:
        if fighter.record.seen:
            army[assessment.roles[fighter.record.stats.profile]] += 1
    return army


def _most_needed(offers: list[Offer], army: dict[str, int], most: Any) -> Any:
    """Of those that cost no more than `most`, if that is given."""
    best, least = None, 1e300
    for offer in offers:
        fullness: float = (army[offer[0]] + 1) / _SHARES[offer[0]]
        if fullness < least and (most is None or offer[2] <= most):
            best, least = offer, fullness
    return best
