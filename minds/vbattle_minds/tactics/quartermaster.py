"""Buying reinforcements."""

from collections import Counter

from vbattle_minds.tactics.chart import chart_of
from vbattle_minds.tactics.kit import Kit
from vbattle_world.setup.profile import Profile
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView

_SHARES = {"line": 0.6, "shooter": 0.3, "healer": 0.1}
_MOST_AT_ONCE = 6  # A commander's answer holds only so many orders.


def role_of(kit: Kit) -> str:
    return "healer" if kit.nurses else "shooter" if kit.shoots else "line"


def purchases(view: UnitView) -> list[Order]:
    """The best value in the role that the army is shortest of. It saves up for that if it must."""
    shop = view.bout.cause.shop
    if not view.reserves or not shop:
        return []
    kits = chart_of(view.bout).kits

    def value(profile: Profile) -> float:
        return kits[profile.index].menace * profile.hp / profile.price**2

    army = Counter(role_of(kits[each.profile.index]) for each in view.unit.members)
    picks = {role_of(kits[profile.index]): profile for profile in sorted(shop, key=value)}
    stock = view.knowledge.stage.setup.sides[view.bout.cause.side].shop
    can_save = stock is not None and stock.income > 0
    points = view.points
    orders: list[Order] = []
    while len(orders) < min(view.reserves, _MOST_AT_ONCE):
        roles = [role for role in picks if can_save or picks[role].price <= points]
        role = min(roles, key=lambda role: (army[role] + 1) / _SHARES[role], default=None)
        if role is None or picks[role].price > points:
            return orders
        points -= picks[role].price
        army[role] += 1
        orders.append(Order("recruit", picks[role].name))
    return [*orders, Order("wait", ticks=1)]  # There may be more to buy.
