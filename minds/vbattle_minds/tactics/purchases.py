"""Buying reinforcements."""

from collections import Counter
from typing import Any

from vbattle_minds.tactics.policy import assessment_of
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView

_SHARES = {"line": 0.6, "shooter": 0.3, "healer": 0.1}
_MOST_AT_ONCE = 6  # A commander's answer holds only so many orders.


def purchases(view: UnitView) -> list[Order]:
    """The best value in the role that the army is shortest of. It saves up for that if it must."""
    compiled = view.knowledge.compiled
    shop, warriors = compiled.setup.sides[view.bout.side].shop, compiled.setup.profiles
    if not view.reserves or shop is None:
        return []
    assessment = assessment_of(compiled)

    def value(profile: int) -> Any:
        return assessment.menaces[profile] * warriors[profile].hp / warriors[profile].cost ** 2

    army = Counter(assessment.roles[each.profile] for each in view.unit.members)
    picks = {assessment.roles[each]: warriors[each] for each in sorted(shop.profiles, key=value)}
    can_save = shop.income > 0
    points = view.points
    orders: list[Order] = []
    while len(orders) < min(view.reserves, _MOST_AT_ONCE):
        roles = [role for role in picks if can_save or picks[role].cost <= points]
        role = min(roles, key=lambda role: (army[role] + 1) / _SHARES[role], default=None)
        if role is None or picks[role].cost > points:
            return orders
        points -= picks[role].cost
        army[role] += 1
        orders.append(Order("recruit", picks[role].name))
    return [*orders, Order("wait", ticks=1)]  # There may be more to buy.
