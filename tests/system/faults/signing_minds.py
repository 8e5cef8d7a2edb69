"""Minds whose every answer shows what they were asked."""

import zlib

from tests.support.protocol_minds import describe_view
from vbattle import Mind
from vbattle_world.views.orders import Order
from vbattle_world.views.view import View


def signed_order(view):
    """An order that depends on all that the view shows, with a hash of that as its `ticks`."""
    signature = 2 + zlib.crc32(repr(describe_view(view)).encode()) % 1_000_000
    if isinstance(view, View) and signature % 16 == 0:
        return Order("dance")
    choices = [order for order in view.choices if order.verb not in ("wait", "rest")]
    if not choices:
        return Order("rest" if isinstance(view, View) else "hold", ticks=signature)
    order = choices[signature // 16 % len(choices)]
    return Order(order.verb, order.target, cells=order.cells, ticks=signature)


class SigningMind(Mind):
    """A mind whose orders depend on nothing that it keeps, so a restart does not change them."""

    stateless = True

    def __init__(self):
        self.begun, self.ended = [], []

    def begin(self, bout):
        self.begun.append(bout.number)

    def decide(self, view):
        return signed_order(view)

    def command(self, view):
        return signed_order(view)

    def end(self, bout):
        self.ended.append(bout.number)


class RememberingMind(SigningMind):
    """A SigningMind that writes each battle into memory once, and counts them there."""

    stateless = False

    def feedback(self, view, event):
        """Having this makes the engine send events."""

    def end(self, bout):
        super().end(bout)
        role = f"{bout.faction} {bout.path}"
        self.memory[f"{role} {bout.number}"] = bout.result
        self.memory[role] = self.memory.get(role, 0) + 1
        self.memory.pop("obsolete", None)

    def save(self):
        return {"ended": self.ended}
